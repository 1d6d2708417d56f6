//! Finds the addresses that a function's code calls, jumps to or mentions.

use crate::Machine;

pub fn references(machine: Machine, address: u32, code: &[u8]) -> Vec<u32> {
    match machine {
        Machine::H8 => h8(address, code.as_chunks().0),
        Machine::Arm => thumb(address, code.as_chunks().0),
    }
}

fn h8(mut address: u32, words: &[[u8; 2]]) -> Vec<u32> {
    let (mut found, mut words, mut runs_on) = (Vec::new(), words.iter(), false);
    while let Some(&[opcode, operand]) = words.next() {
        address = address.wrapping_add(2);
        // All but bra, rts and jmp go on to the next instruction, which may start another function.
        runs_on = !matches!(opcode, 0x40 | 0x54 | 0x5a);
        match opcode {
            0x40..=0x4f | 0x55 => found.push(address.wrapping_add_signed((operand as i8).into())),
            0x5a | 0x5e | 0x6a | 0x6b | 0x6e | 0x6f | 0x79 | 0x7b..=0x7f => {
                found.extend(
                    words
                        .next()
                        .map(|&word| u32::from(u16::from_be_bytes(word))),
                );
                address = address.wrapping_add(2);
            }
            _ => {}
        }
    }
    found.extend(runs_on.then_some(address));
    found
}

fn thumb(start: u32, halfwords: &[[u8; 2]]) -> Vec<u32> {
    let mut found = Vec::new();
    for (index, pair) in halfwords.windows(2).enumerate() {
        let address = start.wrapping_add(2 * index as u32);
        let [first, second] =
            [pair[0], pair[1]].map(|halfword| u32::from(u16::from_le_bytes(halfword)));
        if first >> 11 == 0b11110 && second >> 11 == 0b11111 {
            // A `bl` within 4 MiB.
            let offset = ((first << 21 | (second & 0x7ff) << 10) as i32) >> 9;
            found.push(address.wrapping_add(4).wrapping_add_signed(offset));
        } else if address.is_multiple_of(4) {
            // Perhaps a word of the literal pool.
            found.push(second << 16 | first);
        }
    }
    found
}
