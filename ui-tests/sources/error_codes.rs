//! `docs/errors.md` lists exactly the codes that the sources can raise.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::PathBuf;

use crate::{CRATES, files, workspace};

/// Each `IGX-0306` in `text`, and each `IGX_0306`, as it is spelt inside an identifier.
fn mentioned(text: &str) -> impl Iterator<Item = u16> {
    text.split("IGX")
        .skip(1)
        .filter_map(|rest| rest.strip_prefix(['-', '_'])?.get(..4)?.parse().ok())
}

/// The number in `NAME = 306;`, a line of a list of codes.
fn declared(line: &str) -> Option<u16> {
    line.strip_suffix(';')?.split_once(" = ")?.1.parse().ok()
}

/// Each code that the sources declare or put in a message, with a file that does.
fn raised() -> BTreeMap<u16, PathBuf> {
    let mut codes = BTreeMap::new();
    for path in CRATES.iter().flat_map(|name| files(&workspace().join(name).join("src"), "rs")) {
        let is_list = path.ends_with("codes.rs");
        let text = fs::read_to_string(&path).unwrap();
        for line in text.lines().filter(|line| !line.trim_start().starts_with("//")) {
            let is_listed = is_list || path.ends_with("problem.rs") && line.contains(": u16 = ");
            let found = mentioned(line).chain(declared(line).filter(|_| is_listed));
            codes.extend(found.map(|code| (code, path.clone())));
        }
    }
    codes
}

fn page() -> String {
    fs::read_to_string(workspace().join("docs/errors.md")).unwrap()
}

fn documented() -> Vec<u16> {
    rows(&page())
}

/// The code of each row, which must also have a cause and a fix.
fn rows(text: &str) -> Vec<u16> {
    let code = |row: &str| {
        let cells = row.replace("\\|", "");
        let filled = cells.split('|').filter(|cell| !cell.trim().is_empty()).count();
        assert_eq!(filled, 3, "a row has a code, a cause and a fix: {row}");
        mentioned(row).next().unwrap()
    };
    text.lines().filter(|line| line.starts_with("| IGX")).map(code).collect()
}

#[test]
fn every_code_in_the_sources_has_a_row() {
    let (mut missing, documented) = (raised(), documented());
    missing.retain(|code, _| !documented.contains(code));
    assert!(missing.is_empty(), "add rows to docs/errors.md for {missing:#?}");
}

#[test]
fn every_row_is_for_a_code_in_the_sources() {
    let raised = raised();
    let stale: Vec<u16> =
        documented().into_iter().filter(|code| !raised.contains_key(code)).collect();
    assert!(stale.is_empty(), "nothing raises {stale:?}");
}

#[test]
fn no_code_has_two_rows() {
    let mut seen = BTreeSet::new();
    let repeated: Vec<u16> = documented().into_iter().filter(|code| !seen.insert(*code)).collect();
    assert!(repeated.is_empty(), "merge the rows for {repeated:?}");
}

#[test]
fn each_subject_has_one_table_in_order() {
    let (page, mut seen) = (page(), BTreeSet::new());
    for section in page.split("\n## ").skip(1) {
        let (heading, codes) = (section.lines().next().unwrap(), rows(section));
        assert!(seen.insert(heading), "merge the tables for {heading}");
        assert!(!codes.is_empty() && codes.is_sorted(), "{heading} has {codes:?}");
    }
}

#[test]
fn the_docs_mention_only_codes_that_have_a_row() {
    let documented = documented();
    for page in files(&workspace().join("docs"), "md") {
        for code in mentioned(&fs::read_to_string(&page).unwrap()) {
            assert!(documented.contains(&code), "{} mentions IGX-{code:04}", page.display());
        }
    }
}
