//! `size`, and what `check` says of memory.

use soarlet_elf::Firmware;

use crate::image::Image;
use crate::support::Project;

#[test]
fn the_rows_of_size_add_up_to_the_image() {
    for &target in &soarlet::targets::EMULATED[1..] {
        let project = Project::empty();
        let ran = project.soarlet(&format!("size --target {target} --csv"));
        let csv = ran.exits(0).stdout;
        assert!(csv.starts_with("part,section,symbol,bytes\n"));
        for part in ["kernel", "monitor", "board"] {
            assert!(csv.contains(&format!("\n{part},.text,")), "{part}");
        }
        project.write("size.csv", csv);
        let firmware = soarlet::firmware::Firmware::built_in(target).unwrap();
        let image = Firmware::parse(firmware.file()).unwrap().image;
        let total: u64 = project.column("size.csv", "bytes").iter().sum();
        assert_eq!(total, image.len() as u64);
    }
}

#[test]
fn size_shows_modules_and_the_memory_that_an_agent_leaves() {
    let project = Project::starter();
    let figure = |command: &str, name: &str| -> u64 {
        let table = project.soarlet(command).exits(0).stdout;
        let line = table.lines().find(|line| line.ends_with(name)).unwrap();
        let bytes = line.split_whitespace().next().unwrap();
        bytes.replace(',', "").parse().unwrap()
    };
    assert!(figure("size", " soarlet_kernel::rete::join") > 0);
    let heap = figure("size", "free heap");
    assert_eq!(heap, Image::new().elf.heap.len() as u64);
    for command in ["size --agent", "check"] {
        let command = format!("{command} scenarios/bumper.toml");
        let [agent, free] = ["agent image", "free heap"].map(|name| figure(&command, name));
        // It fires only in the top state.
        let heap = Image::new().elf.heap_for(soarlet_elf::Need::Devices);
        assert!(agent > 0 && agent + free == heap.len() as u64);
    }
}
