//! Whose bytes are whose, in a small program with a function of each part.

use rstest::{fixture, rstest};
use soarlet_elf::{Error, Firmware, Kind, Machine, Part};
use soarlet_lower::{Options, Tuning, compile};

/// The kernel and the monitor both divide. Only the monitor counts bits, and only the board fills.
const PROGRAM: &str = r#"
@table = constant [2 x i16] [i16 1, i16 2]
@_ZN15soarlet_monitor5COUNT17h0123456789abcdefE = global i16 0

define void @firmware_main() {
  %n = load volatile i16, ptr null, align 2
  call void @_ZN15soarlet_monitor3run17h0123456789abcdefE(i16 %n)
  call void @llvm.memset.p0.i16(ptr null, i8 0, i16 %n, i1 false)
  ret void
}
define void @_ZN15soarlet_monitor3run17h0123456789abcdefE(i16 %n) {
  %a = call i16 @"_ZN14soarlet_kernel4rete48_$LT$impl$u20$soarlet_kernel..Agent$LT$M$GT$$GT$4join17h0123456789abcdefE"(i16 %n)
  %b = udiv i16 %a, %n
  %c = call i16 @llvm.ctpop.i16(i16 %b)
  store i16 %c, ptr @_ZN15soarlet_monitor5COUNT17h0123456789abcdefE, align 2
  ret void
}
define i16 @"_ZN14soarlet_kernel4rete48_$LT$impl$u20$soarlet_kernel..Agent$LT$M$GT$$GT$4join17h0123456789abcdefE"(i16 %n) {
  %place = getelementptr i16, ptr @table, i16 %n
  %a = load i16, ptr %place, align 2
  %b = sdiv i16 %a, %n
  ret i16 %b
}"#;

#[fixture]
fn file() -> Vec<u8> {
    let tuning = Tuning {
        weights: &[("join", 1.0)],
        ..Tuning::default()
    };
    compile(
        PROGRAM,
        Options {
            plan: None,
            heap_end: 0xf000,
            tuning,
        },
    )
    .unwrap()
    .elf
}

#[rstest]
#[case("soarlet_kernel::rete::Agent::join", Part::Kernel, Kind::Code)]
#[case::called_by_the_kernel("__divide_i16", Part::Kernel, Kind::Code)]
#[case::called_by_the_monitor_and_by_that_helper("__divide_u16", Part::Kernel, Kind::Code)]
#[case("table", Part::Kernel, Kind::Data)]
#[case("soarlet_monitor::run", Part::Monitor, Kind::Code)]
#[case("__count_ones", Part::Monitor, Kind::Code)]
#[case("soarlet_monitor::COUNT", Part::Monitor, Kind::Zeroed)]
#[case("firmware_main", Part::Board, Kind::Code)]
#[case("__memset", Part::Board, Kind::Code)]
#[case("_start", Part::Board, Kind::Code)]
#[case("__unlock_text", Part::Board, Kind::Data)]
fn each_symbol_has_its_part(
    file: Vec<u8>,
    #[case] name: &str,
    #[case] part: Part,
    #[case] kind: Kind,
) {
    let symbols = Firmware::parse(&file).unwrap().symbols;
    let symbol = symbols.iter().find(|symbol| symbol.name == name).unwrap();
    assert_eq!((symbol.part, symbol.kind), (part, kind));
}

#[rstest]
fn code_that_moves_is_found_where_it_runs(file: Vec<u8>) {
    let firmware = Firmware::parse(&file).unwrap();
    assert_eq!(
        (firmware.machine, firmware.entry, firmware.build_id),
        (Machine::H8, 0x8000, 0)
    );
    let on_chip = firmware.function_at(0xff7c).unwrap();
    assert_eq!(on_chip.module, "soarlet_kernel::rete");
    assert_eq!(firmware.stack, 0xfdc0..on_chip.address);
    assert_eq!(firmware.function_at(0xf000).unwrap().section, ".overlay");
    assert_eq!(firmware.function_at(firmware.heap.start), None);
}

#[rstest]
fn another_machine_is_named(mut file: Vec<u8>) {
    file[19] = 3;
    assert!(matches!(
        Firmware::parse(&file),
        Err(Error::OtherMachine("386"))
    ));
}

#[rstest]
fn a_missing_symbol_is_named(mut file: Vec<u8>) {
    let at = file
        .windows(10)
        .position(|name| name == b"__heap_end")
        .unwrap();
    file[at] = b'x';
    assert!(matches!(
        Firmware::parse(&file),
        Err(Error::MissingSymbol("__heap_end"))
    ));
}

#[rstest]
fn a_damaged_file_is_refused_or_still_adds_up(file: Vec<u8>) {
    for at in 0..file.len() {
        assert!(Firmware::parse(&file[..at]).is_err(), "cut at {at}");
        for byte in [0, 0x7f, 0xff] {
            let mut damaged = file.clone();
            damaged[at] = byte;
            if let Ok(firmware) = Firmware::parse(&damaged) {
                let loaded = firmware
                    .symbols
                    .iter()
                    .filter(|symbol| symbol.kind != Kind::Zeroed);
                assert_eq!(
                    loaded.map(|symbol| symbol.size as usize).sum::<usize>(),
                    firmware.image.len()
                );
            }
        }
    }
}
