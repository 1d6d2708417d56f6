#![allow(missing_docs)]
use soarlet_build::*;
use soarlet_elf::*;
fn main() {
    let a: Vec<_> = std::env::args().collect();
    let ir = if a[1] == "-" {
        rcx::ir("soarlet-board-rcx").unwrap()
    } else {
        std::fs::read_to_string(&a[1]).unwrap()
    };
    let text = std::env::var("P")
        .map(|p| std::fs::read_to_string(p).unwrap())
        .unwrap_or_default();
    let image = soarlet_lower::compile(
        &ir,
        soarlet_lower::Options {
            plan: None,
            heap_end: 0xf000,
            tuning: soarlet_lower::Tuning {
                profile: &text,
                ..tuning::FIRMWARE
            },
        },
    )
    .unwrap_or_else(|e| panic!("{e}"));
    let elf = stamp::stamp(
        &image.elf,
        soarlet_images::SOURCES.unwrap(),
        "x",
        &image.plan,
    )
    .unwrap();
    let f = Firmware::parse(&elf).unwrap();
    let map = SourceMap::parse(&elf, &f).unwrap();
    println!(
        "{} image {} parts {:?} heaps {:?} stack {}",
        a[2],
        f.image.len(),
        [Part::Kernel, Part::Monitor, Part::Board].map(|it| map.text(it)),
        [
            Need::Chunking,
            Need::Substates,
            Need::Devices,
            Need::Nothing
        ]
        .map(|n| f.heap_for(n).len()),
        image.stack
    );
    std::fs::write(format!("/tmp/compactor/{}.elf", a[2]), elf).unwrap();
    std::fs::write(format!("/tmp/compactor/{}.lst", a[2]), image.listing).unwrap();
    if let Ok(out) = std::env::var("TRAIN") {
        let o = std::process::Command::new("/tmp/compactor/steps")
            .current_dir("/tmp/compactor/src")
            .arg(format!("/tmp/compactor/{}.elf", a[2]))
            .args(tuning::TRAINING)
            .output()
            .unwrap();
        eprint!("{}", String::from_utf8_lossy(&o.stderr));
        let mut steps = std::collections::BTreeMap::new();
        for l in String::from_utf8(o.stdout).unwrap().lines() {
            let w: Vec<_> = l.split(' ').collect();
            *steps
                .entry((w[0].parse().unwrap(), w[1].parse().unwrap()))
                .or_default() += w[2].parse::<f32>().unwrap() / 8.0;
        }
        std::fs::write(out, image.probes.profile(&steps)).unwrap();
    }
}
