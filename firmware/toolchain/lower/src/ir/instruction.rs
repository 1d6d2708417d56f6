//! Reads one instruction.

use super::expand::Builder;
use super::lex::Token;
use super::parse::Parser;
use super::{Access, Binary, End, Op, Predicate, Type, Value};
use crate::Error;

const COMMA: Token = Token::Mark(',');

fn binary_named(name: &str) -> Option<Binary> {
    Some(match name {
        "add" => Binary::Add,
        "sub" => Binary::Sub,
        "mul" => Binary::Mul,
        "and" => Binary::And,
        "or" => Binary::Or,
        "xor" => Binary::Xor,
        "shl" => Binary::Shl,
        "lshr" => Binary::Lshr,
        "ashr" => Binary::Ashr,
        _ => return None,
    })
}

impl Parser<'_, '_> {
    pub fn instruction(&mut self, builder: &mut Builder) -> Result<(), Error> {
        builder.origin = self.tokens.origin();
        let mut result = None;
        if let Token::Local(name) = self.tokens.look(0) {
            result = Some(name);
            self.tokens.next();
            self.tokens.expect(Token::Mark('='))?;
        }
        self.skip_hints();
        let name = match self.tokens.next() {
            Token::Word(name) => name,
            other => return Err(self.tokens.unexpected(other)),
        };
        if let Some(end) = self.terminator(name, builder)? {
            builder.finish(end);
            return Ok(());
        }
        let value = self.operation(name, builder)?;
        if let Some(result) = result {
            builder.define(result, builder.function.type_of(&value), Op::Copy(value));
        }
        Ok(())
    }

    fn value(&mut self, ty: &Type, builder: &mut Builder) -> Result<Value, Error> {
        if self.tokens.look(0) == Token::Word("ptrtoint") && *ty != Type::WORD {
            return Ok(builder.resize_at_entry(self.cast()?.0, ty.clone()));
        }
        let Token::Local(name) = self.tokens.look(0) else {
            return self.constant(ty);
        };
        self.tokens.next();
        Ok(Value::Local(builder.local(name, ty.clone())))
    }

    fn typed_value(&mut self, builder: &mut Builder) -> Result<Value, Error> {
        let ty = self.ty()?;
        self.value(&ty, builder)
    }

    fn next_typed_value(&mut self, builder: &mut Builder) -> Result<Value, Error> {
        self.tokens.expect(COMMA)?;
        self.typed_value(builder)
    }

    /// Reads `TYPE a, b`.
    fn pair(&mut self, builder: &mut Builder) -> Result<(Value, Value), Error> {
        let ty = self.ty()?;
        let a = self.value(&ty, builder)?;
        self.tokens.expect(COMMA)?;
        Ok((a, self.value(&ty, builder)?))
    }

    /// Reads a block's name, and the comma and the word `label` that may lead it.
    fn label(&mut self, builder: &mut Builder) -> Result<usize, Error> {
        self.tokens.eat(COMMA);
        self.tokens.eat(Token::Word("label"));
        match self.tokens.next() {
            Token::Local(name) => Ok(builder.block(name)),
            other => Err(self.tokens.unexpected(other)),
        }
    }

    /// Eats a comma that leads to another operand, and not to metadata.
    fn more_operands(&mut self) -> bool {
        self.tokens.look(1) != Token::Mark('!') && self.tokens.eat(COMMA)
    }

    fn terminator(&mut self, name: &str, builder: &mut Builder) -> Result<Option<End>, Error> {
        Ok(Some(match name {
            "unreachable" => End::Unreachable,
            "ret" if self.tokens.eat(Token::Word("void")) => End::Return(None),
            "ret" => End::Return(Some(self.typed_value(builder)?)),
            "br" if self.tokens.look(0) == Token::Word("label") => End::Jump(self.label(builder)?),
            "br" => End::Branch(
                self.typed_value(builder)?,
                self.label(builder)?,
                self.label(builder)?,
            ),
            "switch" => {
                let (value, default) = (self.typed_value(builder)?, self.label(builder)?);
                let mut cases = Vec::new();
                self.tokens.skip_line();
                while !self.tokens.eat(Token::Mark(']')) {
                    let case = self.typed_value(builder)?.as_int();
                    let case = case
                        .ok_or_else(|| self.tokens.refuse("a case that is no number".to_owned()))?;
                    cases.push((case, self.label(builder)?));
                    self.tokens.skip_line();
                }
                End::Switch {
                    value,
                    cases,
                    default,
                }
            }
            _ => return Ok(None),
        }))
    }

    fn operation(&mut self, name: &str, builder: &mut Builder) -> Result<Value, Error> {
        if let Some(op) = binary_named(name) {
            let disjoint = self.tokens.eat(Token::Word("disjoint"));
            let (a, b) = self.pair(builder)?;
            // LLVM writes a small offset from an aligned address this way.
            let is_offset = disjoint && b.as_int().is_some_and(|offset| offset <= 2);
            return Ok(builder.binary(if is_offset { Binary::Add } else { op }, &a, &b));
        }
        match name {
            "udiv" | "urem" | "sdiv" | "srem" => {
                let (a, b) = self.pair(builder)?;
                let result = builder.divide(name, &a, &b, self.symbols);
                result.ok_or_else(|| self.tokens.refuse(format!("`{name}` of more than 32 bits")))
            }
            "trunc" | "zext" | "sext" | "ptrtoint" | "inttoptr" => {
                let value = self.typed_value(builder)?;
                self.tokens.expect(Token::Word("to"))?;
                Ok(builder.resize(name == "sext", &value, self.ty()?.bits()))
            }
            "freeze" => self.typed_value(builder),
            "icmp" => self.comparison(builder),
            "select" => {
                let condition = self.typed_value(builder)?;
                let (a, b) = (
                    self.next_typed_value(builder)?,
                    self.next_typed_value(builder)?,
                );
                Ok(builder.select(&condition, &a, &b))
            }
            "phi" => self.phi(builder),
            "extractvalue" | "insertvalue" => self.member(name == "insertvalue", builder),
            "getelementptr" => self.element_address(builder),
            "alloca" | "load" | "store" => self.memory(name, builder),
            "call" => self.call(builder),
            _ => Err(self.tokens.unexpected(Token::Word(name))),
        }
    }

    fn comparison(&mut self, builder: &mut Builder) -> Result<Value, Error> {
        self.skip_hints();
        let token = self.tokens.next();
        let signed = matches!(token, Token::Word(word) if word.starts_with('s'));
        let (predicate, swapped) = match token {
            Token::Word("eq") => (Predicate::Equal, false),
            Token::Word("ne") => (Predicate::NotEqual, false),
            Token::Word("ult" | "slt") => (Predicate::Less { signed }, false),
            Token::Word("ugt" | "sgt") => (Predicate::Less { signed }, true),
            Token::Word("uge" | "sge") => (Predicate::AtLeast { signed }, false),
            Token::Word("ule" | "sle") => (Predicate::AtLeast { signed }, true),
            other => return Err(self.tokens.unexpected(other)),
        };
        let (a, b) = self.pair(builder)?;
        let (a, b) = if swapped { (b, a) } else { (a, b) };
        Ok(builder.emit(Type::BOOL, Op::Compare(predicate, a, b)))
    }

    fn phi(&mut self, builder: &mut Builder) -> Result<Value, Error> {
        let ty = self.ty()?;
        let mut incoming = Vec::new();
        while incoming.is_empty() || self.more_operands() {
            self.tokens.expect(Token::Mark('['))?;
            let value = self.value(&ty, builder)?;
            incoming.push((self.label(builder)?, value));
            self.tokens.expect(Token::Mark(']'))?;
        }
        Ok(builder.emit(ty, Op::Phi(incoming)))
    }

    fn member(&mut self, insert: bool, builder: &mut Builder) -> Result<Value, Error> {
        let whole = self.typed_value(builder)?;
        let inserted = insert.then(|| self.next_typed_value(builder)).transpose()?;
        self.tokens.expect(COMMA)?;
        let index = self.tokens.number()?;
        let ty = builder.function.type_of(&whole);
        match (
            inserted,
            ty.members().get(index).filter(|_| !self.more_operands()),
        ) {
            (_, None) => Err(self.tokens.refuse("a nested or missing member".to_owned())),
            (Some(value), _) => Ok(builder.emit(ty, Op::Insert(whole, index, value))),
            (None, Some(member)) => Ok(builder.emit(member.clone(), Op::Extract(whole, index))),
        }
    }

    fn element_address(&mut self, builder: &mut Builder) -> Result<Value, Error> {
        let mut ty = Type::Array(0, Box::new(self.ty()?));
        let mut address = self.next_typed_value(builder)?;
        while self.more_operands() {
            let index = self.typed_value(builder)?;
            let offset;
            (offset, ty) = match (&ty, index.as_int().map(|index| index as usize)) {
                (Type::Array(_, element), _) => {
                    let index = builder.resize(true, &index, 16);
                    let stride = Value::int(16, element.size() as u64);
                    (
                        builder.binary(Binary::Mul, &index, &stride),
                        (**element).clone(),
                    )
                }
                (Type::Struct { fields, .. }, Some(index)) if index < fields.len() => (
                    Value::int(16, ty.offset_of(index) as u64),
                    fields[index].clone(),
                ),
                _ => {
                    return Err(self
                        .tokens
                        .refuse("this index of `getelementptr`".to_owned()));
                }
            };
            address = builder.binary(Binary::Add, &address, &offset);
        }
        Ok(address)
    }

    fn memory(&mut self, name: &str, builder: &mut Builder) -> Result<Value, Error> {
        let volatile = self.tokens.eat(Token::Word("volatile"));
        let ty = self.ty()?;
        if name == "alloca" {
            if !matches!(self.tokens.look(1), Token::Word("align")) || self.alignment() > 2 {
                return Err(self
                    .tokens
                    .refuse("an `alloca` with a count or an alignment above 2".to_owned()));
            }
            return Ok(builder.emit(Type::WORD, Op::Alloca(ty.size())));
        }
        if ty.bits() == 0 {
            return Err(self.tokens.refuse(format!("a `{name}` of an aggregate")));
        }
        let stored = (name == "store")
            .then(|| self.value(&ty, builder))
            .transpose()?;
        let address = self.next_typed_value(builder)?;
        let access = Access {
            address,
            aligned: self.alignment() > 1,
            volatile,
        };
        Ok(match stored {
            Some(value) => builder.emit(Type::Void, Op::Store(access, value)),
            None => builder.emit(ty, Op::Load(access)),
        })
    }

    fn call(&mut self, builder: &mut Builder) -> Result<Value, Error> {
        let ty = self.ty()?;
        let name = match self.tokens.next() {
            Token::Global(name) => name,
            Token::Local(_) => {
                return Err(self
                    .tokens
                    .refuse("a call through a function pointer".to_owned()));
            }
            other => return Err(self.tokens.unexpected(other)),
        };
        let Some(intrinsic) = name.strip_prefix("llvm.") else {
            let arguments = self.arguments(builder)?;
            return Ok(builder.emit(ty, Op::Call(self.symbols.intern(name), arguments)));
        };
        if ["lifetime.", "assume", "experimental.noalias.", "sideeffect"]
            .iter()
            .any(|hint| intrinsic.starts_with(hint))
        {
            return Ok(Value::Undefined(ty));
        }
        let arguments = self.arguments(builder)?;
        let value = builder.intrinsic(intrinsic, ty, &arguments, self.symbols);
        value.ok_or_else(|| self.tokens.unexpected(Token::Word(name)))
    }

    fn arguments(&mut self, builder: &mut Builder) -> Result<Vec<Value>, Error> {
        self.tokens.expect(Token::Mark('('))?;
        self.list(')', |parser| parser.typed_value(builder))
    }
}
