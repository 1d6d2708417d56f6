//! Calls, and the `h8_` functions that stand for single instructions.

use super::Selector;
use super::value::{Word, halves, words_of};
use crate::h8::{Address, Argument, Inst, SP};
use crate::ir::{Type, Value};
use crate::symbol::{Constant, Symbol};

impl Selector<'_> {
    pub fn call(
        &mut self,
        callee: Symbol,
        values: &[Value],
        ty: &Type,
    ) -> Result<Vec<Word>, String> {
        let name = self.symbols.name(callee);
        if let Some(intrinsic) = name.strip_prefix("h8_") {
            return self
                .intrinsic(intrinsic, values, ty)
                .ok_or_else(|| format!("`{name}` with these arguments"));
        }
        let mut arguments = Vec::new();
        for value in values {
            for (word, half) in self
                .words(value)
                .into_iter()
                .zip(halves(&self.source.type_of(value)))
            {
                arguments.push(match word {
                    Word::Constant(constant) => Argument::Constant(constant),
                    Word::Undefined => Argument::Undefined,
                    _ => Argument::Reg(self.register(word, half).part(half)),
                });
            }
        }
        let results = self.new_parts(ty);
        self.emit(Inst::Invoke {
            callee,
            arguments,
            results: results.iter().map(|part| part.reg).collect(),
        });
        Ok(words_of(&results))
    }

    fn intrinsic(&mut self, name: &str, arguments: &[Value], ty: &Type) -> Option<Vec<Word>> {
        let widths: Vec<_> = arguments
            .iter()
            .map(|argument| self.bits(argument))
            .collect();
        let mut results = Vec::new();
        let inst = match (name, &widths[..], ty.bits()) {
            ("sleep", [], 0) => {
                let body = &mut self.output.blocks[self.block].body;
                Inst::Sleep {
                    unmasks: body
                        .pop_if(|last| last.it == Inst::MaskInterrupts(false))
                        .is_some(),
                }
            }
            ("set_stack", [16], 0) => Inst::Set(SP.word(), arguments[0].as_constant()?),
            ("mask_interrupts", [], 0) => Inst::MaskInterrupts(true),
            ("unmask_interrupts", [], 0) => Inst::MaskInterrupts(false),
            ("read_byte", [16], 8) => {
                results = self.new_parts(ty);
                Inst::Load(results[0], self.address(&arguments[0], true))
            }
            ("write_byte", [16, 8], 0) => Inst::Store(
                self.address(&arguments[0], true),
                self.registers(&arguments[1])[0],
            ),
            ("set_bit" | "clear_bit", [16, 8], 0) => {
                let bit = arguments[1].as_int().filter(|&bit| bit < 8)? as u8;
                let (base, offset) = match arguments[0].as_int() {
                    Some(short @ 0xff00..) => (None, Constant::number(short as u16)),
                    _ => (Some(self.registers(&arguments[0])[0].reg), Constant::ZERO),
                };
                Inst::WriteBit {
                    address: Address {
                        base,
                        offset,
                        volatile: true,
                    },
                    bit,
                    value: name == "set_bit",
                }
            }
            ("divxu", [16, 8], 16) => {
                results = self.copy(&arguments[0]);
                Inst::Divxu(results[0].reg, self.registers(&arguments[1])[0])
            }
            ("call_rom", [16, 16], 16)
            | ("call_rom2", [16, 16, 16], 16)
            | ("call_rom3", [16, 16, 16, 16], 16) => {
                let stacked = arguments[2..]
                    .iter()
                    .map(|argument| self.registers(argument)[0].reg)
                    .collect();
                results = self.copy(&arguments[1]);
                Inst::InvokeRom {
                    address: arguments[0].as_constant()?,
                    r6: results[0].reg,
                    stacked,
                }
            }
            _ => return None,
        };
        self.emit(inst);
        Some(words_of(&results))
    }
}
