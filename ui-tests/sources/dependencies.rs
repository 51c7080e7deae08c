//! A game can depend on the newest compatible release of any crate that ignifx uses.

use std::fs;

use crate::{CRATES, workspace};

#[test]
fn no_requirement_has_an_upper_bound() {
    let manifests =
        CRATES.into_iter().chain([""]).map(|it| workspace().join(it).join("Cargo.toml"));
    let text = String::from_iter(manifests.map(|path| fs::read_to_string(path).unwrap()));
    // The three crates are released together.
    let foreign = text.lines().filter(|line| !line.starts_with('#') && !line.starts_with("ignifx"));
    let is_bounded = |line: &&str| ["<", "\"=", "\"~"].iter().any(|sign| line.contains(sign));
    assert_eq!(Vec::from_iter(foreign.filter(is_bounded)), [""; 0]);
}
