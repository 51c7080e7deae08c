//! Visibility keeps subsystems off the kernel's insides only while none of them is `pub(crate)`.

use std::fs;

use crate::{files, workspace};

#[test]
fn the_kernel_has_no_crate_wide_visibility_and_no_features() {
    let sources = files(&workspace().join("ignifx/src/kernel"), "rs");
    assert!(sources.len() > 100);
    for file in sources {
        let text = fs::read_to_string(&file).unwrap();
        for banned in ["pub(crate)", "feature = \""] {
            assert!(!text.contains(banned), "{} has `{banned}`", file.display());
        }
    }
}
