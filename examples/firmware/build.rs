fn main() -> Result<(), soarlet_host::Error> {
    soarlet_host::build("sorter.soar")
}
