//! Builds a function, spelling out intrinsics and division in simpler operations and in calls to
//! the routines of `runtime.ll`.

use std::collections::HashMap;

use super::{Binary, Block, End, Function, Local, Op, Predicate, Type, Value, ones};
use crate::origin::Origin;
use crate::symbol::{Symbol, Symbols};

pub struct Builder {
    pub function: Function,
    /// Of the instruction being read.
    pub origin: Origin,
    locals: HashMap<String, usize>,
    blocks: HashMap<String, usize>,
    current: usize,
}

impl Builder {
    pub fn new(symbol: Symbol, result: Type, origin: Origin) -> Self {
        let function = Function {
            symbol,
            origin,
            parameters: 0,
            result,
            locals: Vec::new(),
            blocks: Vec::new(),
            possible_ones: Vec::new(),
        };
        Self {
            function,
            origin,
            locals: HashMap::new(),
            blocks: HashMap::new(),
            current: 0,
        }
    }

    /// The local of this name, which may be defined later.
    pub fn local(&mut self, name: &str, ty: Type) -> usize {
        *self.locals.entry(name.to_owned()).or_insert_with(|| {
            self.function.locals.push(Local {
                op: Op::Copy(Value::Undefined(ty.clone())),
                ty,
                origin: self.origin,
            });
            self.function.locals.len() - 1
        })
    }

    pub fn define(&mut self, name: &str, ty: Type, op: Op) {
        let local = self.local(name, ty);
        self.function.locals[local].op = op;
    }

    pub fn block(&mut self, name: &str) -> usize {
        *self.blocks.entry(name.to_owned()).or_insert_with(|| {
            self.function.blocks.push(Block::default());
            self.function.blocks.len() - 1
        })
    }

    pub fn enter(&mut self, name: &str) {
        self.current = self.block(name);
    }

    pub fn finish(&mut self, end: End) {
        let block = &mut self.function.blocks[self.current];
        (block.end, block.end_origin) = (end, self.origin);
    }

    pub fn emit(&mut self, ty: Type, op: Op) -> Value {
        let local = self.function.locals.len();
        let origin = self.origin;
        self.function.locals.push(Local { ty, op, origin });
        self.function.blocks[self.current].body.push(local);
        Value::Local(local)
    }

    fn bits(&self, value: &Value) -> u32 {
        self.function.type_of(value).bits()
    }

    pub fn binary(&mut self, op: Binary, a: &Value, b: &Value) -> Value {
        self.emit(
            self.function.type_of(a),
            Op::Binary(op, a.clone(), b.clone()),
        )
    }

    fn with_number(&mut self, op: Binary, a: &Value, number: u64) -> Value {
        self.binary(op, a, &Value::int(self.bits(a), number))
    }

    pub fn resize(&mut self, signed: bool, value: &Value, bits: u32) -> Value {
        self.emit(
            Type::Int(bits),
            Op::Resize {
                signed,
                value: value.clone(),
            },
        )
    }

    /// Resizes a constant where even a phi can use the result.
    pub fn resize_at_entry(&mut self, constant: Value, ty: Type) -> Value {
        let current = std::mem::take(&mut self.current);
        let resized = self.resize(false, &constant, ty.bits());
        self.current = current;
        resized
    }

    pub fn select(&mut self, condition: &Value, a: &Value, b: &Value) -> Value {
        self.emit(
            self.function.type_of(a),
            Op::Select(condition.clone(), a.clone(), b.clone()),
        )
    }

    fn less(&mut self, signed: bool, a: &Value, b: &Value) -> Value {
        self.emit(
            Type::BOOL,
            Op::Compare(Predicate::Less { signed }, a.clone(), b.clone()),
        )
    }

    /// Expands `udiv`, `urem`, `sdiv` or `srem`.
    pub fn divide(
        &mut self,
        name: &str,
        a: &Value,
        b: &Value,
        symbols: &mut Symbols,
    ) -> Option<Value> {
        let (bits, signed) = (self.bits(a), name.starts_with('s'));
        let wide = [16, 32].into_iter().find(|&wide| wide >= bits)?;
        let routine = symbols.intern(&format!(
            "__divide_{}{wide}",
            if signed { 'i' } else { 'u' }
        ));
        let arguments = vec![self.resize(signed, a, wide), self.resize(signed, b, wide)];
        let pair = Type::Struct {
            packed: false,
            fields: vec![Type::Int(wide); 2],
        };
        let both = self.emit(pair, Op::Call(routine, arguments));
        let result = self.emit(
            Type::Int(wide),
            Op::Extract(both, usize::from(name.ends_with("rem"))),
        );
        Some(self.resize(false, &result, bits))
    }

    /// Expands the intrinsic `llvm.NAME`, if it is a known one.
    pub fn intrinsic(
        &mut self,
        name: &str,
        ty: Type,
        arguments: &[Value],
        symbols: &mut Symbols,
    ) -> Option<Value> {
        let words: Vec<_> = name.split('.').collect();
        let (signed, bits) = (name.starts_with('s'), ty.bits());
        Some(match (&words[..], arguments) {
            (["trap"], []) => self.emit(ty, Op::Call(symbols.intern(crate::ABORT), Vec::new())),
            ([routine @ ("memcpy" | "memmove" | "memset"), ..], [to, from, length, _]) => {
                let arguments = vec![to.clone(), from.clone(), self.resize(false, length, 16)];
                self.emit(
                    ty,
                    Op::Call(symbols.intern(&format!("__{routine}")), arguments),
                )
            }
            ([op @ ("umin" | "smin" | "umax" | "smax"), _], [a, b]) => {
                let replace = if op.ends_with("min") {
                    self.less(signed, b, a)
                } else {
                    self.less(signed, a, b)
                };
                self.select(&replace, b, a)
            }
            (["ucmp" | "scmp", ..], [a, b]) => {
                let (below, above) = (self.less(signed, a, b), self.less(signed, b, a));
                let not_below = self.resize(false, &above, bits);
                self.select(&below, &Value::int(bits, u64::MAX), &not_below)
            }
            (["abs", _], [a, _]) => {
                let zero = Value::int(bits, 0);
                let (negative, negated) = (
                    self.less(true, a, &zero),
                    self.binary(Binary::Sub, &zero, a),
                );
                self.select(&negative, &negated, a)
            }
            ([op, "with", "overflow", _], [a, b]) => {
                let (result, overflow) = self.checked(op, a, b)?;
                let first = self.emit(
                    ty.clone(),
                    Op::Insert(Value::Undefined(ty.clone()), 0, result),
                );
                self.emit(ty, Op::Insert(first, 1, overflow))
            }
            ([op, "sat", _], [a, b]) => {
                let (result, overflow) = self.checked(op, a, b)?;
                let limit = if signed {
                    let sign = self.with_number(Binary::Ashr, a, (bits - 1).into());
                    self.with_number(Binary::Xor, &sign, ones(bits - 1))
                } else {
                    Value::int(bits, if *op == "uadd" { u64::MAX } else { 0 })
                };
                self.select(&overflow, &limit, &result)
            }
            ([op @ ("fshl" | "fshr"), _], [high, low, count]) if bits.is_power_of_two() => {
                self.funnel_shift(*op == "fshl", high, low, count)
            }
            (["bswap", _], [a]) => self.reverse(a, 8),
            (["bitreverse", _], [a]) => self.reverse(a, 1),
            (["ctpop", _], [a]) => self.count_ones(a, symbols),
            (["cttz", _], [a, _]) => {
                let (less, inverse) = (
                    self.with_number(Binary::Add, a, u64::MAX),
                    self.with_number(Binary::Xor, a, u64::MAX),
                );
                let trailing = self.binary(Binary::And, &less, &inverse);
                self.count_ones(&trailing, symbols)
            }
            (["ctlz", _], [a, _]) => {
                let mut smeared = a.clone();
                for step in 0..bits.next_power_of_two().ilog2() {
                    let shifted = self.with_number(Binary::Lshr, &smeared, 1 << step);
                    smeared = self.binary(Binary::Or, &smeared, &shifted);
                }
                let leading = self.with_number(Binary::Xor, &smeared, u64::MAX);
                self.count_ones(&leading, symbols)
            }
            _ => return None,
        })
    }

    /// The wrapped result of an operation such as `sadd`, and whether it overflowed.
    fn checked(&mut self, name: &str, a: &Value, b: &Value) -> Option<(Value, Value)> {
        let (bits, signed) = (self.bits(a), name.starts_with('s'));
        let op = match name {
            "uadd" | "sadd" if bits.is_multiple_of(8) => Binary::Add,
            "usub" | "ssub" if bits.is_multiple_of(8) => Binary::Sub,
            "umul" | "smul" if bits <= 32 => {
                let (a, b) = (
                    self.resize(signed, a, 2 * bits),
                    self.resize(signed, b, 2 * bits),
                );
                let product = self.binary(Binary::Mul, &a, &b);
                let result = self.resize(false, &product, bits);
                let widened = self.resize(signed, &result, 2 * bits);
                return Some((
                    result,
                    self.emit(
                        Type::BOOL,
                        Op::Compare(Predicate::NotEqual, widened, product),
                    ),
                ));
            }
            _ => return None,
        };
        let result = self.binary(op, a, b);
        let overflow = match name {
            "uadd" => self.less(false, &result, a),
            "usub" => self.less(false, a, b),
            _ => self.emit(Type::BOOL, Op::Overflows(op, a.clone(), b.clone())),
        };
        Some((result, overflow))
    }

    fn funnel_shift(&mut self, left: bool, high: &Value, low: &Value, count: &Value) -> Value {
        let top = u64::from(self.bits(high) - 1);
        let (kept, other, along, against) = if left {
            (high, low, Binary::Shl, Binary::Lshr)
        } else {
            (low, high, Binary::Lshr, Binary::Shl)
        };
        let (count, entering) = if let Some(known) = count
            .as_int()
            .map(|count| count & top)
            .filter(|&count| count > 0)
        {
            (
                Value::int(self.bits(high), known),
                self.with_number(against, other, top + 1 - known),
            )
        } else {
            // Two steps, since a shift by the whole width has no defined result.
            let count = self.with_number(Binary::And, count, top);
            let (once, rest) = (
                self.with_number(against, other, 1),
                self.with_number(Binary::Xor, &count, top),
            );
            (count, self.binary(against, &once, &rest))
        };
        let kept = self.binary(along, kept, &count);
        self.binary(Binary::Or, &kept, &entering)
    }

    /// Reverses the order of the groups of `width` bits.
    fn reverse(&mut self, value: &Value, width: u32) -> Value {
        let bits = self.bits(value);
        (0..bits)
            .step_by(width as usize)
            .fold(Value::int(bits, 0), |reversed, at| {
                let shifted = self.with_number(Binary::Lshr, value, at.into());
                let group = self.with_number(Binary::And, &shifted, ones(width));
                let placed = self.with_number(Binary::Shl, &group, (bits - width - at).into());
                self.binary(Binary::Or, &reversed, &placed)
            })
    }

    fn count_ones(&mut self, value: &Value, symbols: &mut Symbols) -> Value {
        let bits = self.bits(value);
        let count = (0..bits).step_by(16).fold(Value::int(8, 0), |count, at| {
            let shifted = self.with_number(Binary::Lshr, value, at.into());
            let word = self.resize(false, &shifted, 16);
            self.emit(
                Type::Int(8),
                Op::Call(symbols.intern("__count_ones"), vec![word, count]),
            )
        });
        self.resize(false, &count, bits)
    }
}
