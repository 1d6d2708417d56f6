//! Rust functions give the same results on the emulated brick as on the host.

use soarlet_build::{rcx, scratch};
use soarlet_elf::Firmware;
use soarlet_lower::Tuning;
use soarlet_rcx::Brick;

const EDGES: [u32; 14] = [
    0,
    1,
    2,
    0x7f,
    0x80,
    0xff,
    0x100,
    0x7fff,
    0x8000,
    0xffff,
    0x7fff_ffff,
    0x8000_0000,
    0xffff_ff80,
    u32::MAX,
];
const RANDOM_PAIRS: usize = 200;
const TUNING: Tuning = Tuning {
    weights: &[("control", 2.0), ("memory", 0.3)],
    profile: "",
    on_chip: &[],
    optional: &[],
    recursion: &[(&["descend"], 8)],
};

/// A brick that runs cases on request.
struct Server {
    brick: Brick,
    mailbox: usize,
}

impl Server {
    fn boot(firmware: &Firmware) -> Self {
        let mut brick = Brick::boot(&firmware.image).unwrap();
        brick.set_symbols(firmware.functions().map(|function| {
            (
                function.address as u16,
                function.size as u16,
                function.name.clone(),
            )
        }));
        // The start-up code takes less than this.
        brick.run(1_000_000).unwrap();
        Self {
            brick,
            mailbox: firmware.heap.start as usize,
        }
    }

    fn read(&self, index: usize) -> u32 {
        let &[a, b, c, d] = self.brick.memory()[self.mailbox + 4 * index..]
            .first_chunk()
            .unwrap();
        u32::from_le_bytes([b, a, d, c])
    }

    fn run(&mut self, case: u16, a: u32, b: u32) -> u32 {
        let words = [1, case.into(), a, b]
            .into_iter()
            .flat_map(|long| [long as u16, (long >> 16) as u16]);
        self.brick.write_memory(
            self.mailbox as u16,
            &words.flat_map(u16::to_be_bytes).collect::<Vec<_>>(),
        );
        for _ in 0..1000 {
            self.brick.run(2000).unwrap_or_else(|stop| panic!("{stop}"));
            if self.read(0) == 0 {
                return self.read(2);
            }
        }
        panic!(
            "{}({a:#x}, {b:#x}) does not end",
            soarlet_cases::NAMES[usize::from(case)]
        );
    }
}

#[test]
fn every_case_agrees_with_the_host() {
    let image = rcx::build("soarlet-cases", None, TUNING).unwrap_or_else(|error| panic!("{error}"));
    std::fs::write(scratch().join("cases.lst"), &image.listing).unwrap();
    let firmware = Firmware::parse(&image.elf).unwrap();
    let mut server = Server::boot(&firmware);
    let mut random = fastrand::Rng::with_seed(1);
    let mut number =
        move || (random.i32(..) >> random.choice([0, 0, 8, 16, 20, 24]).unwrap()) as u32;
    let edges = EDGES.into_iter().flat_map(|a| EDGES.map(|b| (a, b)));
    let pairs: Vec<_> = edges
        .chain((0..RANDOM_PAIRS).map(|_| (number(), number())))
        .collect();
    let differences = (0..).zip(soarlet_cases::NAMES).filter_map(|(index, name)| {
        let differs =
            |&&(a, b): &&(u32, u32)| server.run(index, a, b) != soarlet_cases::run(index, a, b);
        pairs
            .iter()
            .find(differs)
            .map(|(a, b)| format!("{name}({a:#x}, {b:#x})"))
    });
    assert_eq!(
        differences.collect::<Vec<_>>(),
        [""; 0],
        "see target/firmware/cases.lst"
    );
    let deepest = (firmware.stack.end - u32::from(server.brick.lowest_stack())) as usize;
    assert!(
        (image.stack / 2..=image.stack).contains(&deepest),
        "{deepest} of {} bytes",
        image.stack
    );
}

#[test]
fn the_cases_use_all_that_the_lowering_accepts() {
    let instructions = "add alloca and ashr br call extractvalue freeze getelementptr insertvalue inttoptr load \
        lshr mul or phi ptrtoint ret sdiv select sext shl srem store sub switch trunc udiv unreachable urem volatile xor zext \
        eq ne sgt sle slt ugt ule ult";
    // Signed division brings in `abs`.
    let intrinsics = "bitreverse bswap ctlz ctpop cttz fshl fshr memcpy memmove memset scmp ucmp smax smin \
        umax umin sadd.sat ssub.sat uadd.sat usub.sat sadd.with ssub.with smul.with umul.with";
    let ir = rcx::ir("soarlet-cases").unwrap();
    let words: Vec<_> = ir
        .lines()
        .filter(|line| line.starts_with("  "))
        .flat_map(str::split_whitespace)
        .collect();
    let unused = instructions.split(' ').filter(|name| !words.contains(name));
    let uncalled = intrinsics
        .split(' ')
        .filter(|name| !ir.contains(&format!("@llvm.{name}.")));
    assert_eq!(unused.chain(uncalled).collect::<Vec<_>>(), [""; 0]);
}
