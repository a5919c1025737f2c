//! The viewer's files are compiled in, so a change to them has to rebuild the binary.

fn main() {
    println!("cargo::rerun-if-changed=web");
}
