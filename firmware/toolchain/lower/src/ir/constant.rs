//! Reads constants, constant expressions and the initial values of data.

use super::lex::Token;
use super::parse::Parser;
use super::{Type, Value};
use crate::Error;
use crate::symbol::Constant;

fn zero(ty: &Type) -> Value {
    match ty {
        Type::Int(bits) => Value::int(*bits, 0),
        _ => Value::Aggregate(ty.clone(), ty.members().iter().map(zero).collect()),
    }
}

/// Decodes `\\` and `\XX`.
fn unescape(text: &str) -> Option<Vec<u8>> {
    let (mut bytes, mut rest) = (Vec::new(), text);
    while let Some((plain, escaped)) = rest.split_once('\\') {
        bytes.extend(plain.bytes());
        let (byte, length) = if escaped.starts_with('\\') {
            (b'\\', 1)
        } else {
            (u8::from_str_radix(escaped.get(..2)?, 16).ok()?, 2)
        };
        bytes.push(byte);
        rest = &escaped[length..];
    }
    bytes.extend(rest.bytes());
    Some(bytes)
}

/// Writes a constant into little-endian memory. Fails on an address at an odd offset.
fn lay_out(value: &Value, offset: usize, words: &mut [Constant]) -> Option<()> {
    match value {
        Value::Int { bits, value } => {
            for (at, byte) in (offset..).zip(&value.to_le_bytes()[..bits.div_ceil(8) as usize]) {
                words.get_mut(at / 2)?.offset |= u16::from(*byte) << (at % 2 * 8);
            }
        }
        Value::Address(address) if offset.is_multiple_of(2) => {
            *words.get_mut(offset / 2)? = *address
        }
        Value::Aggregate(ty, members) => {
            for (index, member) in members.iter().enumerate() {
                lay_out(member, offset + ty.offset_of(index), words)?;
            }
        }
        Value::Undefined(_) => {}
        Value::Address(_) | Value::Local(_) => return None,
    }
    Some(())
}

impl Parser<'_, '_> {
    pub fn initial_words(&mut self) -> Result<Vec<Constant>, Error> {
        let ty = self.ty()?;
        let mut words = vec![Constant::ZERO; ty.size().div_ceil(2)];
        lay_out(&self.constant(&ty)?, 0, &mut words)
            .ok_or_else(|| self.tokens.refuse("a pointer at an odd address".to_owned()))?;
        Ok(words)
    }

    fn typed_constant(&mut self) -> Result<Value, Error> {
        let ty = self.ty()?;
        self.constant(&ty)
    }

    pub fn constant(&mut self, ty: &Type) -> Result<Value, Error> {
        if let token @ Token::Word("inttoptr" | "ptrtoint") = self.tokens.look(0) {
            return match self.cast()? {
                (value, Type::WORD) if value.as_constant().is_some() => Ok(value),
                _ => Err(self.tokens.unexpected(token)),
            };
        }
        let token = self.tokens.next();
        let aggregate = |members| Some(Value::Aggregate(ty.clone(), members));
        let value = match token {
            Token::Global(name) => {
                Some(Value::Address(Constant::address(self.symbols.intern(name))))
            }
            Token::Word("true") => Some(Value::int(1, 1)),
            Token::Word("false" | "null" | "zeroinitializer") => Some(zero(ty)),
            // The unused bits of a register's byte are relied on to be zero.
            Token::Word("undef" | "poison") if !ty.bits().is_multiple_of(8) => Some(zero(ty)),
            Token::Word("undef" | "poison") => Some(Value::Undefined(ty.clone())),
            Token::Word("c") => match self.tokens.next() {
                Token::Text(text) => unescape(text).and_then(|bytes| {
                    aggregate(
                        bytes
                            .iter()
                            .map(|&byte| Value::int(8, byte.into()))
                            .collect(),
                    )
                }),
                _ => None,
            },
            Token::Mark('[') => aggregate(self.list(']', Self::typed_constant)?),
            Token::Mark('{') => aggregate(self.list('}', Self::typed_constant)?),
            Token::Mark('<') => {
                let value = self.constant(ty)?;
                self.tokens.expect(Token::Mark('>'))?;
                Some(value)
            }
            Token::Word(name @ ("add" | "sub" | "getelementptr")) => {
                self.expression(name)?.map(Value::from)
            }
            Token::Word(word) if ty.bits() > 0 => word
                .parse::<i64>()
                .ok()
                .map(|number| Value::int(ty.bits(), number as u64)),
            _ => None,
        };
        value.ok_or_else(|| self.tokens.unexpected(token))
    }

    /// Reads `inttoptr (...)` or `ptrtoint (...)`, and gives the operand and its new type.
    pub fn cast(&mut self) -> Result<(Value, Type), Error> {
        self.tokens.next();
        self.tokens.expect(Token::Mark('('))?;
        let value = self.typed_constant()?;
        self.tokens.expect(Token::Word("to"))?;
        let ty = self.ty()?;
        self.tokens.expect(Token::Mark(')'))?;
        Ok((value, ty))
    }

    /// Evaluates an expression, if it comes to an offset from at most one symbol.
    fn expression(&mut self, name: &str) -> Result<Option<Constant>, Error> {
        self.skip_hints();
        self.tokens.expect(Token::Mark('('))?;
        let mut stride = if name == "sub" { u16::MAX } else { 1 };
        if name == "getelementptr" {
            stride = self.ty()?.size() as u16;
            self.tokens.expect(Token::Mark(','))?;
        }
        Ok(match &self.list(')', Self::typed_constant)?[..] {
            [base, Value::Int { value, .. }] => base
                .as_constant()
                .map(|base| base.plus(stride.wrapping_mul(*value as u16))),
            _ => None,
        })
    }
}
