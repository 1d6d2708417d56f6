//! What each instruction does, and the bus cycles it takes to do it.
//!
//! The chip fetches one word ahead. So an instruction that leaves the straight line reads the word
//! after it, which it never runs, and the one where it lands. That matters where memories meet.

use crate::alu::{BYTE, WORD};
use crate::decode::{
    BitNumber, Control, EEPMOV_TAIL, Instruction, Mode, Rb, Rw, Target, decode, decode_memory_bit,
};
use crate::{Bus, Cpu, Outcome};

const SP: Rw = Rw(7);

/// The chip ignores bit 0 of a word's address.
#[inline(always)]
fn even(address: u16) -> u16 {
    address & !1
}

impl Cpu {
    /// Takes the interrupt with this vector number. Whether it is masked is the caller's business.
    #[inline]
    pub fn interrupt(&mut self, bus: &mut impl Bus, vector: u8) {
        bus.prefetch(even(self.pc));
        bus.internal(4);
        self.push(bus, self.pc);
        self.push(bus, u16::from_be_bytes([self.ccr.into(); 2]));
        self.ccr.set_masked(true);
        let handler = bus.read_word(2 * u16::from(vector));
        self.jump(bus, handler);
    }

    /// Executes one instruction.
    #[inline(always)]
    pub fn step(&mut self, bus: &mut impl Bus) -> Outcome {
        let [opcode, byte] = self.fetch(bus).to_be_bytes();
        // Each arm does the same. But with the opcode a constant the compiler folds the decoder
        // away, and one jump finds the operation. A row is that of the manual's operation code map.
        macro_rules! dispatch {
            (by_opcode: $($row:literal)*, by_row: $($uniform:literal)*) => {
                dispatch!($($row [0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15])*, $($uniform)*)
            };
            ($($row:literal [$($column:literal)*])*, $($uniform:literal)*) => {
                match opcode {
                    $($(_ if opcode == 16 * $row + $column => {
                        self.execute(bus, decode([16 * $row + $column, byte]))
                    })*)*
                    $(_ if opcode / 16 == $uniform => {
                        self.execute(bus, decode([16 * $uniform + opcode % 16, byte]))
                    })*
                    _ => unreachable!("every row has its arms"),
                }
            };
        }
        dispatch!(by_opcode: 0 1 4 5 6 7, by_row: 2 3 8 9 10 11 12 13 14 15)
    }

    #[inline(always)]
    fn execute(&mut self, bus: &mut impl Bus, instruction: Instruction) -> Outcome {
        use Instruction::*;

        let start = self.pc.wrapping_sub(2);
        match instruction {
            Illegal => return self.illegal(start),
            Nop => {}
            Sleep => return Outcome::Sleep,
            Stc(rd) => self.set_byte(rd, self.ccr.into()),
            Ldc(rs) => return self.control(self::Control::Ldc, self.byte(rs)),
            Control(operation, value) => return self.control(operation, value),

            Binary(operation, rs, rd) => {
                let result = self.ccr.binary(operation, self.byte(rs), self.byte(rd));
                self.set_byte(rd, result);
            }
            BinaryImmediate(operation, value, rd) => {
                let result = self.ccr.binary(operation, value, self.byte(rd));
                self.set_byte(rd, result);
            }
            Unary(operation, rd) => {
                let result = self.ccr.unary(operation, self.byte(rd));
                self.set_byte(rd, result);
            }
            MovW(rs, rd) => self.move_word(rd, self.word(rs)),
            MovWImmediate(rd) => {
                let value = self.fetch(bus);
                self.move_word(rd, value);
            }
            AddW(rs, rd) => {
                let sum = self.ccr.add::<WORD>(self.word(rd), self.word(rs), false);
                self.set_word(rd, sum);
            }
            SubW(rs, rd) => {
                let difference = self.compare_words(rs, rd);
                self.set_word(rd, difference);
            }
            CmpW(rs, rd) => _ = self.compare_words(rs, rd),
            Adds(n, rd) => self.set_word(rd, self.word(rd).wrapping_add(n.into())),
            Subs(n, rd) => self.set_word(rd, self.word(rd).wrapping_sub(n.into())),
            Mulxu(rs, rd) => {
                bus.internal(12);
                self.set_word(rd, (self.word(rd) & 0xff) * u16::from(self.byte(rs)));
            }
            Divxu(rs, rd) => {
                bus.internal(12);
                let result = self.ccr.divide(self.word(rd), self.byte(rs));
                self.set_word(rd, result);
            }

            LoadB(mode, rd) => {
                let address = self.address(bus, mode, 1);
                let value = bus.read_byte(address);
                self.ccr.moved::<BYTE>(value.into());
                self.set_byte(rd, value);
            }
            StoreB(rs, mode) => {
                let address = self.address(bus, mode, -1);
                self.ccr.moved::<BYTE>(self.byte(rs).into());
                bus.write_byte(address, self.byte(rs));
            }
            LoadW(mode, rd) => {
                let address = self.address(bus, mode, 2);
                self.move_word(rd, bus.read_word(even(address)));
            }
            StoreW(rs, mode) => {
                let address = self.address(bus, mode, -2);
                bus.write_word(even(address), self.ccr.moved::<WORD>(self.word(rs)));
            }
            Eepmov => match self.fetch(bus) {
                EEPMOV_TAIL => self.move_block(bus),
                _ => return self.illegal(start),
            },

            BitImmediate(operation, number, rd) => {
                let result = self.ccr.bit(operation, number, self.byte(rd));
                self.set_byte(rd, result);
            }
            BitRegister(operation, rn, rd) => {
                let result = self.ccr.bit(operation, self.byte(rn), self.byte(rd));
                self.set_byte(rd, result);
            }
            BitMemory { mode, writes } => {
                let Some((operation, number)) = decode_memory_bit(self.fetch(bus), writes) else {
                    return self.illegal(start);
                };
                let number = match number {
                    BitNumber::Immediate(number) => number,
                    BitNumber::Register(rn) => self.byte(rn),
                };
                let address = self.address(bus, mode, 0);
                let result = self.ccr.bit(operation, number, bus.read_byte(address));
                if writes {
                    bus.write_byte(address, result);
                }
            }

            Branch {
                condition,
                displacement,
            } => {
                // The target is fetched whichever way the branch goes.
                let target = self.relative(displacement);
                bus.prefetch(target);
                if self.ccr.holds(condition) {
                    self.pc = target;
                }
            }
            Jmp(target) => {
                if let Target::Vector(_) = target {
                    bus.internal(2);
                }
                let target = self.target(bus, target);
                self.jump(bus, target);
            }
            Bsr(displacement) => return self.call(bus, self.relative(displacement)),
            Jsr(target) => {
                let target = self.target(bus, target);
                return self.call(bus, target);
            }
            Rts => {
                self.resume(bus);
                return Outcome::Return;
            }
            Rte => {
                self.ccr = self.pop(bus).to_be_bytes()[0].into();
                self.resume(bus);
                return Outcome::ExceptionReturn;
            }
        }
        Outcome::Next
    }

    #[inline(always)]
    fn word(&self, Rw(n): Rw) -> u16 {
        self.r[usize::from(n & 7)]
    }

    #[inline(always)]
    fn set_word(&mut self, Rw(n): Rw, value: u16) {
        self.r[usize::from(n & 7)] = value;
    }

    #[inline(always)]
    fn byte(&self, Rb(n): Rb) -> u8 {
        (self.word(Rw(n)) >> (!n & 8)) as u8
    }

    #[inline(always)]
    fn set_byte(&mut self, Rb(n): Rb, value: u8) {
        let other_half = self.word(Rw(n)) & 0xff << (n & 8);
        self.set_word(Rw(n), other_half | u16::from(value) << (!n & 8));
    }

    #[inline(always)]
    fn move_word(&mut self, rd: Rw, value: u16) {
        self.ccr.moved::<WORD>(value);
        self.set_word(rd, value);
    }

    #[inline(always)]
    fn compare_words(&mut self, rs: Rw, rd: Rw) -> u16 {
        let (source, destination) = (self.word(rs), self.word(rd));
        self.ccr.subtract::<WORD>(destination, source, false)
    }

    /// Takes the word that was fetched ahead, and fetches the next.
    #[inline(always)]
    fn fetch(&mut self, bus: &mut impl Bus) -> u16 {
        let word = bus.peek_word(even(self.pc));
        self.pc = self.pc.wrapping_add(2);
        bus.prefetch(even(self.pc));
        word
    }

    #[inline(always)]
    fn illegal(&mut self, start: u16) -> Outcome {
        self.pc = start;
        Outcome::Illegal
    }

    #[inline(always)]
    fn control(&mut self, operation: Control, value: u8) -> Outcome {
        let ccr = u8::from(self.ccr);
        let ccr = match operation {
            Control::Orc => ccr | value,
            Control::Xorc => ccr ^ value,
            Control::Andc => ccr & value,
            Control::Ldc => value,
        };
        self.ccr = ccr.into();
        Outcome::CcrWritten
    }

    /// The effective address. A stepped register moves by `step`: up after use, or down before.
    #[inline(always)]
    fn address(&mut self, bus: &mut impl Bus, mode: Mode, step: i16) -> u16 {
        match mode {
            Mode::Indirect(rn) => self.word(rn),
            Mode::Displaced(rn) => self.word(rn).wrapping_add(self.fetch(bus)),
            Mode::Short(low) => 0xff00 | u16::from(low),
            Mode::Absolute => self.fetch(bus),
            Mode::Stepped(rn) => {
                bus.internal(2);
                let before = self.word(rn);
                let after = before.wrapping_add_signed(step);
                self.set_word(rn, after);
                if step < 0 { after } else { before }
            }
        }
    }

    /// `eepmov`: r4l bytes from @r5 to @r6. The manual counts two byte accesses more than it moves.
    #[inline(always)]
    fn move_block(&mut self, bus: &mut impl Bus) {
        bus.internal(1);
        bus.read_byte(self.r[5]);
        bus.read_byte(self.r[6]);
        while self.r[4] & 0xff != 0 {
            let byte = bus.read_byte(self.r[5]);
            bus.write_byte(self.r[6], byte);
            self.r[4] -= 1;
            self.r[5] = self.r[5].wrapping_add(1);
            self.r[6] = self.r[6].wrapping_add(1);
        }
    }

    #[inline(always)]
    fn relative(&self, displacement: i8) -> u16 {
        even(self.pc.wrapping_add_signed(displacement.into()))
    }

    #[inline(always)]
    fn target(&mut self, bus: &mut impl Bus, target: Target) -> u16 {
        match target {
            Target::Register(rn) => self.word(rn),
            Target::Absolute => {
                // This is the word fetched ahead, which the first word's charge has covered.
                let address = bus.peek_word(even(self.pc));
                self.pc = self.pc.wrapping_add(2);
                bus.internal(2);
                address
            }
            Target::Vector(at) => bus.read_word(even(at.into())),
        }
    }

    #[inline(always)]
    fn jump(&mut self, bus: &mut impl Bus, target: u16) {
        self.pc = even(target);
        bus.prefetch(self.pc);
    }

    #[inline(always)]
    fn call(&mut self, bus: &mut impl Bus, target: u16) -> Outcome {
        self.push(bus, self.pc);
        self.jump(bus, target);
        Outcome::Call
    }

    #[inline(always)]
    fn resume(&mut self, bus: &mut impl Bus) {
        let target = self.pop(bus);
        bus.internal(2);
        self.jump(bus, target);
    }

    #[inline(always)]
    fn push(&mut self, bus: &mut impl Bus, value: u16) {
        self.set_word(SP, self.sp().wrapping_sub(2));
        bus.write_word(even(self.sp()), value);
    }

    #[inline(always)]
    fn pop(&mut self, bus: &mut impl Bus) -> u16 {
        let value = bus.read_word(even(self.sp()));
        self.set_word(SP, self.sp().wrapping_add(2));
        value
    }
}
