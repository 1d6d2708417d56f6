//! Reads the body of an `sp` command.
//!
//! A syntax error ends the rule. Other problems are noted, and reading goes on.

mod actions;
mod conditions;

use rustc_hash::FxHashMap;

use crate::diagnostic::{Problem, quoted};
use crate::lexer::{Lexeme, Token, identifier_spelling, tokenize};
use crate::{Constant, Kind, Rule, Span, Support, Term, Variable, limits};

/// A rule in the order it was written.
#[derive(Debug)]
pub(crate) struct Draft {
    pub rule: Rule,
    /// Each place where a variable is written, in order.
    pub mentions: Vec<(Variable, Span)>,
}

type Parsed<T> = Result<T, Problem>;

/// Reads the rule in `text`, which lies at `span`.
pub(crate) fn parse(text: &str, span: Span, problems: &mut Vec<Problem>) -> Parsed<Draft> {
    if text.len() > limits::RULE_BYTES {
        return Err(too_large(span, limits::RULE_BYTES, "bytes"));
    }
    Parser {
        lexemes: tokenize(text, span)?,
        at: 0,
        depth: 0,
        patterns: 0,
        copied: 0,
        names: Vec::new(),
        variables: FxHashMap::default(),
        mentions: Vec::new(),
        problems,
    }
    .rule()
}

fn too_large(span: Span, limit: usize, things: &str) -> Problem {
    Problem::error(span, format!("this rule has more than {limit} {things}"))
        .help("split it into several rules")
}

struct Parser<'a, 'p> {
    lexemes: Vec<Lexeme<'a>>,
    at: usize,
    depth: usize,
    patterns: usize,
    /// Bytes that expanding shorthand has repeated.
    copied: usize,
    /// By variable; `None` for a hidden one.
    names: Vec<Option<&'a str>>,
    variables: FxHashMap<&'a str, Variable>,
    mentions: Vec<(Variable, Span)>,
    problems: &'p mut Vec<Problem>,
}

impl<'a> Parser<'a, '_> {
    fn rule(mut self) -> Parsed<Draft> {
        let mut rule = Rule {
            span: self.span(),
            name: match self.peek() {
                Token::Word(name) => (*name).to_owned(),
                Token::Constant(Constant::Symbol(name)) => name.clone(),
                _ => return Err(self.expected("the rule's name", "write `sp {name ...}`")),
            },
            ..Rule::default()
        };
        self.advance();
        self.header(&mut rule)?;
        rule.conditions = self.conditions()?;
        if !self.eat("-->") {
            let help = "a rule is `sp {name (condition)... --> (action)...}`";
            return Err(self.expected("a condition or `-->`", help));
        }
        rule.actions = self.actions()?;
        rule.variables = self.variable_names();
        Ok(Draft {
            rule,
            mentions: self.mentions,
        })
    }

    /// The documentation string and the flags.
    fn header(&mut self, rule: &mut Rule) -> Parsed<()> {
        loop {
            match self.peek() {
                Token::Documentation(text) => rule.documentation = Some(text.clone()),
                Token::Word(":o-support") => rule.support = Some(Support::O),
                Token::Word(":i-support") => rule.support = Some(Support::I),
                Token::Word(":default") => rule.kind = Kind::Default,
                Token::Word(":chunk") => rule.kind = Kind::Chunk,
                Token::Word(":interrupt") => rule.interrupt = true,
                // It has Soar's explainer watch the rule.
                Token::Word(":explain") => {}
                Token::Word(":template") => {
                    let message = "reinforcement learning is not supported";
                    return Err(Problem::error(self.span(), message)
                        .help("write out the rules that this template stands for"));
                }
                Token::Word(flag) if flag.starts_with(':') => {
                    let message = format!("unknown flag {}", quoted(flag));
                    return Err(Problem::error(self.span(), message).help(
                        "the flags are :o-support, :i-support, :default, :chunk and :interrupt",
                    ));
                }
                _ => return Ok(()),
            }
            self.advance();
        }
    }

    fn peek(&self) -> &Token<'a> {
        &self.lexemes[self.at].token
    }

    fn span(&self) -> Span {
        self.lexemes[self.at].span
    }

    /// From `start` to the end of the last token taken.
    fn since(&self, start: Span) -> Span {
        start.to(self.lexemes[self.at.saturating_sub(1)].span)
    }

    fn advance(&mut self) {
        self.at = (self.at + 1).min(self.lexemes.len() - 1);
    }

    fn sees(&self, signs: &[&str]) -> bool {
        matches!(self.peek(), Token::Sign(sign) if signs.contains(sign))
    }

    fn eat(&mut self, sign: &str) -> bool {
        let seen = self.sees(&[sign]);
        if seen {
            self.advance();
        }
        seen
    }

    fn expect(&mut self, sign: &str, help: &str) -> Parsed<()> {
        if self.eat(sign) {
            Ok(())
        } else {
            Err(self.expected(&quoted(sign), help))
        }
    }

    fn expected(&self, what: &str, help: &str) -> Problem {
        let found = match self.peek() {
            Token::End => "the end of the rule".to_owned(),
            _ => quoted(self.lexemes[self.at].text),
        };
        Problem::error(self.span(), format!("expected {what}, found {found}")).help(help)
    }

    /// Runs a part of the grammar that can hold itself.
    fn nested<T>(&mut self, part: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth == limits::NESTING {
            return Err(too_large(self.span(), limits::NESTING, "levels of nesting"));
        }
        self.depth += 1;
        let parsed = part(self);
        self.depth -= 1;
        parsed
    }

    /// Counts text that is repeated by expansion, so that a short rule cannot become a huge one.
    fn charge(&mut self, bytes: usize, span: Span) -> Parsed<()> {
        self.copied += bytes;
        if self.copied > limits::RULE_BYTES {
            return Err(too_large(span, limits::RULE_BYTES, "bytes when expanded"));
        }
        Ok(())
    }

    /// Takes a variable or a constant, if one comes next.
    fn term(&mut self) -> Parsed<Option<Term>> {
        let term = match *self.peek() {
            Token::Variable(name) => Term::Variable(self.variable(name)),
            Token::Word(word) => Term::Constant(Constant::Symbol(self.symbol(word)?)),
            Token::Constant(ref constant) => Term::Constant(constant.clone()),
            _ => return Ok(None),
        };
        self.advance();
        Ok(Some(term))
    }

    fn symbol(&mut self, word: &str) -> Parsed<String> {
        let span = self.span();
        if word.starts_with('@') {
            return Err(semantic_memory(span));
        }
        if word.starts_with('<') || word.ends_with('>') {
            let message = format!("{} is a symbol, not a variable", quoted(word));
            let help = "add the missing space or angle bracket, or put the symbol between bars";
            self.problems
                .push(Problem::warning(span, message).help(help));
        }
        let symbol = identifier_spelling(word).unwrap_or_else(|| word.to_owned());
        if symbol != word {
            let message = "a letter followed by digits is read in upper case, as in Soar 9.6.5";
            let (word, symbol) = (quoted(word), quoted(&symbol));
            let help = format!("{word} becomes {symbol}; bars keep the spelling");
            self.problems
                .push(Problem::warning(span, message).help(help));
        }
        Ok(symbol)
    }

    fn variable(&mut self, name: &'a str) -> Variable {
        let variable = *self.variables.entry(name).or_insert_with(|| {
            self.names.push(Some(name));
            Variable(self.names.len() - 1)
        });
        self.mentions.push((variable, self.span()));
        variable
    }

    fn hidden_variable(&mut self) -> Variable {
        self.names.push(None);
        Variable(self.names.len() - 1)
    }

    fn variable_names(&self) -> Vec<String> {
        let mut unused = (1_u32..)
            .map(|number| format!("v*{number}"))
            .filter(|name| !self.variables.contains_key(name.as_str()));
        let name = |name: &Option<&str>| name.map(str::to_owned).or_else(|| unused.next());
        self.names.iter().filter_map(name).collect()
    }
}

fn semantic_memory(span: Span) -> Problem {
    Problem::error(span, "semantic memory is not supported")
        .help("`@` here tests a long-term identifier; put it between bars if it is a symbol")
}
