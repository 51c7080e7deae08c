//! Each file in `fail/SUBJECT/` makes one mistake, and its `.stderr` is what the compiler says.
//!
//! To write or refresh some: `TRYBUILD=overwrite cargo test -p ignifx-ui-tests --test ui -- compiler trybuild=SUBJECT`.

use std::fs;
use std::path::{Path, PathBuf};

#[test]
fn the_compiler_says_what_the_snapshots_say() {
    trybuild::TestCases::new().compile_fail("fail/*/*.rs");
}

fn entries(folder: impl AsRef<Path>) -> impl Iterator<Item = PathBuf> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path())
}

/// Keeps a refreshed snapshot honest. `fail/recovery/` makes several mistakes on purpose, and
/// `fail/rustc/` has those that the compiler reports in its own words.
#[test]
fn one_mistake_gives_one_error_with_a_code() {
    let snapshots = entries(concat!(env!("CARGO_MANIFEST_DIR"), "/fail"))
        .flat_map(entries)
        .filter(|path| path.extension().is_some_and(|extension| extension == "stderr"));
    let mut count = 0;
    for path in snapshots {
        let text = fs::read_to_string(&path).unwrap();
        let errors: Vec<&str> = text.lines().filter(|line| line.starts_with("error")).collect();
        let is_in = |folder| path.parent().unwrap().ends_with(folder);
        let has_code = |error: &&str| error.contains("IGX-") || error.contains("IGX_");
        // A `yield` outside `coroutine!` is refused by the compiler too, whatever a macro does.
        let is_coded = errors.iter().all(|error| has_code(error) || error.contains("E0658"));
        assert!(is_in("recovery") || errors.len() == 1, "{}: {errors:#?}", path.display());
        assert!(is_in("rustc") || is_coded, "{}: {errors:#?}", path.display());
        count += 1;
    }
    assert!(count >= 90, "only {count} snapshots were found");
}
