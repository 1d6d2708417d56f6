//! Reads the outline of a module: types, data, function headers and debug metadata.

use std::collections::HashMap;

use super::expand::Builder;
use super::lex::{Token, Tokens};
use super::simplify::simplify;
use super::{Datum, Function, Module, Op, Type};
use crate::Error;
use crate::origin::{Metadata, Node};
use crate::symbol::Symbols;

/// Words that promise something about a value or a symbol, and so may be ignored.
#[rustfmt::skip]
const HINTS: &[&str] = &[
    "align", "allocalign", "allocptr", "captures", "coldcc", "dead_on_return", "dead_on_unwind",
    "dereferenceable", "dereferenceable_or_null", "disjoint", "dso_local", "exact", "fastcc",
    "hidden", "immarg", "inbounds", "initializes", "internal", "local_unnamed_addr", "nneg",
    "noalias", "nofree", "nonnull", "notail", "noundef", "nsw", "nusw", "nuw", "preserve_mostcc", "private", "range",
    "readnone", "readonly", "returned", "samesign", "signext", "sret", "tail", "unnamed_addr",
    "weak", "writable", "writeonly", "zeroext",
];

pub struct Parser<'a, 's> {
    pub tokens: Tokens<'a>,
    pub symbols: &'s mut Symbols,
    types: HashMap<&'a str, Type>,
}

/// Parses the text of a module.
pub fn parse<'a>(text: &'a str, symbols: &mut Symbols) -> Result<(Module, Metadata<'a>), Error> {
    let mut parser = Parser {
        tokens: Tokens::new(text),
        symbols,
        types: HashMap::new(),
    };
    parser.named_types(text)?;
    let mut module = Module {
        data: Vec::new(),
        functions: Vec::new(),
    };
    let mut metadata = Metadata::default();
    while !parser.tokens.at_end() {
        match parser.tokens.next() {
            Token::EndOfLine => continue,
            Token::Word("define") => module.functions.push(parser.function()?),
            Token::Global(name) => module.data.extend(parser.datum(name)?),
            Token::Mark('!') => metadata.0.extend(parser.metadata()),
            Token::Word("source_filename" | "target" | "declare" | "attributes")
            | Token::Local(_) => {}
            other => return Err(parser.tokens.unexpected(other)),
        }
        parser.tokens.skip_line();
    }
    Ok((module, metadata))
}

impl<'a> Parser<'a, '_> {
    /// Reads the named types, which may refer to later ones, until a pass finds no new one.
    fn named_types(&mut self, text: &'a str) -> Result<(), Error> {
        loop {
            let (known, mut failure) = (self.types.len(), Ok(()));
            while !self.tokens.at_end() {
                if let (Token::Local(name), Token::Word("type")) =
                    (self.tokens.look(0), self.tokens.look(2))
                {
                    (0..3).for_each(|_| _ = self.tokens.next());
                    match self.ty() {
                        Ok(ty) => _ = self.types.insert(name, ty),
                        Err(error) => failure = Err(error),
                    }
                }
                self.tokens.skip_line();
            }
            self.tokens = Tokens::new(text);
            if failure.is_ok() || self.types.len() == known {
                return failure;
            }
        }
    }

    pub fn skip_hints(&mut self) {
        while matches!(self.tokens.look(0), Token::Word(word) if HINTS.contains(&word)) {
            let hint = self.tokens.next();
            // A parenthesis after one of these holds the operands of a constant expression.
            let is_flag = matches!(hint, Token::Word("inbounds" | "nsw" | "nusw" | "nuw"));
            if hint == Token::Word("align") {
                self.tokens.next();
            } else if !is_flag && self.tokens.eat(Token::Mark('(')) {
                let mut depth = 1;
                while depth > 0 && self.tokens.look(0) != Token::EndOfLine {
                    match self.tokens.next() {
                        Token::Mark('(') => depth += 1,
                        Token::Mark(')') => depth -= 1,
                        _ => {}
                    }
                }
            }
        }
    }

    /// Reads items separated by commas, and the mark that closes them.
    pub fn list<T>(
        &mut self,
        close: char,
        mut item: impl FnMut(&mut Self) -> Result<T, Error>,
    ) -> Result<Vec<T>, Error> {
        let mut items = Vec::new();
        while !self.tokens.eat(Token::Mark(close)) {
            if !items.is_empty() {
                self.tokens.expect(Token::Mark(','))?;
            }
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// Reads a type, and the hints on either side of it.
    pub fn ty(&mut self) -> Result<Type, Error> {
        self.skip_hints();
        let token = self.tokens.next();
        let ty = match token {
            Token::Word("void") => Some(Type::Void),
            Token::Word("ptr") => Some(Type::WORD),
            Token::Word(word) => {
                let bits = word
                    .strip_prefix('i')
                    .and_then(|digits| digits.parse().ok());
                bits.filter(|bits| (1..=64).contains(bits)).map(Type::Int)
            }
            Token::Local(name) => self.types.get(name).cloned(),
            Token::Mark('[') => {
                let length = self.tokens.number()?;
                self.tokens.expect(Token::Word("x"))?;
                let element = self.ty()?;
                self.tokens.expect(Token::Mark(']'))?;
                Some(Type::Array(length, Box::new(element)))
            }
            Token::Mark('{') => Some(Type::Struct {
                packed: false,
                fields: self.list('}', Self::ty)?,
            }),
            Token::Mark('<') if self.tokens.eat(Token::Mark('{')) => {
                let fields = self.list('}', Self::ty)?;
                self.tokens.expect(Token::Mark('>'))?;
                Some(Type::Struct {
                    packed: true,
                    fields,
                })
            }
            Token::Mark('<') => return Err(self.tokens.refuse("a vector type".to_owned())),
            _ => None,
        };
        let ty = ty.ok_or_else(|| self.tokens.unexpected(token))?;
        self.skip_hints();
        Ok(ty)
    }

    /// Reads a numbered node of metadata, as far as it tells where code was written.
    fn metadata(&mut self) -> Option<(usize, Node<'a>)> {
        let number = |token| match token {
            Token::Word(word) => word.parse().ok(),
            _ => None,
        };
        let (id, mut node) = (number(self.tokens.look(0))?, Node::default());
        while self.tokens.look(0) != Token::EndOfLine {
            let Token::Word(key) = self.tokens.next() else {
                continue;
            };
            match (key, self.tokens.look(1), number(self.tokens.look(2))) {
                ("DISubprogram", ..) => node.is_function = true,
                ("name" | "linkageName" | "filename", Token::Text(name), _) => node.name = name,
                ("line", line, _) => node.line = number(line).unwrap_or(0),
                ("scope", _, scope) => node.scope = scope,
                ("file", _, file) => node.file = file,
                ("inlinedAt", _, call) => node.inlined_at = call,
                _ => {}
            }
        }
        Some((id, node))
    }

    fn datum(&mut self, name: &str) -> Result<Option<Datum>, Error> {
        self.tokens.expect(Token::Mark('='))?;
        if self.tokens.eat(Token::Word("external")) || name.starts_with("llvm.") {
            return Ok(None);
        }
        self.skip_hints();
        let writable = match self.tokens.next() {
            Token::Word("global") => true,
            Token::Word("constant") => false,
            other => return Err(self.tokens.unexpected(other)),
        };
        let words = self.initial_words()?;
        if self.alignment() > 2 {
            return Err(self
                .tokens
                .refuse(format!("the alignment of `{name}`, above 2,")));
        }
        Ok(Some(Datum {
            symbol: self.symbols.intern(name),
            words,
            writable,
        }))
    }

    /// Reads the rest of a line, and gives the alignment that it states.
    pub fn alignment(&mut self) -> usize {
        let mut alignment = 1;
        while self.tokens.look(0) != Token::EndOfLine {
            if let (Token::Mark(','), Token::Word("align"), Token::Word(number)) =
                (self.tokens.next(), self.tokens.look(0), self.tokens.look(1))
            {
                alignment = number.parse().unwrap_or(1);
            }
        }
        alignment
    }

    fn function(&mut self) -> Result<Function, Error> {
        let result = self.ty()?;
        let symbol = match self.tokens.next() {
            Token::Global(name) => self.symbols.intern(name),
            other => return Err(self.tokens.unexpected(other)),
        };
        let mut builder = Builder::new(symbol, result, self.tokens.origin());
        self.tokens.expect(Token::Mark('('))?;
        let parameters = self.list(')', |parser| match (parser.ty()?, parser.tokens.next()) {
            (ty, Token::Local(name)) => Ok((name, ty)),
            (_, other) => Err(parser.tokens.unexpected(other)),
        })?;
        // An entry block without a label takes the first number that no parameter has.
        let numbered = parameters
            .iter()
            .filter(|(name, _)| name.parse::<usize>().is_ok())
            .count();
        builder.function.parameters = parameters.len();
        for (name, ty) in parameters {
            builder.define(name, ty, Op::Parameter);
        }
        self.tokens.skip_line();
        if self.tokens.look(1) != Token::Mark(':') {
            builder.enter(&numbered.to_string());
        }
        while !self.tokens.eat(Token::Mark('}')) {
            match (self.tokens.look(0), self.tokens.look(1)) {
                (Token::EndOfLine, _) if !self.tokens.at_end() => {}
                (Token::Word(label) | Token::Text(label), Token::Mark(':')) => builder.enter(label),
                _ => self.instruction(&mut builder)?,
            }
            self.tokens.skip_line();
        }
        Ok(simplify(builder.function))
    }
}
