//! Instructions in the assembly language of the chip's manual.

use super::{Address, Half, Inst, Part, Source};
use crate::symbol::{Constant, Symbols};

fn register(part: Part) -> String {
    let half = match part.half {
        Half::Low => "l",
        Half::High => "h",
        Half::Both => "",
    };
    format!("r{}{half}", part.reg.0)
}

impl Constant {
    pub fn text(self, symbols: &Symbols) -> String {
        match (
            self.symbol.map(|symbol| symbols.demangled(symbol)),
            self.offset,
        ) {
            (None, offset) => format!("{offset:#x}"),
            (Some(name), 0) => name,
            (Some(name), offset) => format!("{name}+{offset:#x}"),
        }
    }
}

impl Inst {
    pub fn text(&self, symbols: &Symbols) -> String {
        let place = |address: &Address| match address.base {
            None => format!("@{}", address.offset.text(symbols)),
            Some(base) if address.offset == Constant::ZERO => format!("@r{}", base.0),
            Some(base) => format!("@({},r{})", address.offset.text(symbols), base.0),
        };
        let name = |op: &dyn std::fmt::Debug| format!("{op:?}").to_lowercase();
        match self {
            Self::Move(to, from) => format!("mov {},{}", register(*from), register(*to)),
            Self::Test(part) => format!("mov {0},{0}", register(*part)),
            Self::Set(to, Constant::ZERO) if to.is_word() => format!("sub {0},{0}", register(*to)),
            Self::Set(to, value) => format!("mov #{},{}", value.text(symbols), register(*to)),
            Self::Load(to, address) => format!("mov {},{}", place(address), register(*to)),
            Self::Store(address, from) => format!("mov {},{}", register(*from), place(address)),
            Self::Alu(op, to, Source::Reg(from)) => {
                format!("{} {},{}", name(op), register(*from), register(*to))
            }
            Self::Alu(op, to, Source::Immediate(value)) => {
                format!("{} #{value:#x},{}", name(op), register(*to))
            }
            Self::Unary(op, part) => format!("{} {}", name(op), register(*part)),
            Self::Step(reg, step) => format!(
                "{} #{},r{}",
                if *step > 0 { "adds" } else { "subs" },
                step.abs(),
                reg.0
            ),
            Self::Compare(reg, number) => {
                let [low, high] = number.to_le_bytes();
                format!("cmp #{low:#x},r{0}l; subx #{high:#x},r{0}h", reg.0)
            }
            Self::Btst(part, bit) => format!("btst #{bit},{}", register(*part)),
            Self::WriteBit {
                address,
                bit,
                value,
            } => format!(
                "{} #{bit},{}",
                if *value { "bset" } else { "bclr" },
                place(address)
            ),
            Self::Mulxu(reg, factor) => format!("mulxu {},r{}", register(*factor), reg.0),
            Self::Divxu(reg, divisor) => format!("divxu {},r{}", register(*divisor), reg.0),
            Self::Push(reg) => format!("push r{}", reg.0),
            Self::Pop(reg) => format!("pop r{}", reg.0),
            Self::Call(call) => format!("jsr {}", call.target.text(symbols)),
            Self::MaskInterrupts(true) => "orc #0x80,ccr".to_owned(),
            Self::MaskInterrupts(false) => "andc #0x7f,ccr".to_owned(),
            Self::Sleep { unmasks } => if *unmasks {
                "andc #0x7f,ccr; sleep"
            } else {
                "sleep"
            }
            .to_owned(),
            other => name(other),
        }
    }
}
