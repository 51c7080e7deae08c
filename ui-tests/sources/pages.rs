//! Every page can be reached, has no dead link, and has its code compiled.

use std::fs;
use std::path::{Path, PathBuf};

use crate::{CRATES, files, workspace};

fn read(path: &Path) -> String {
    fs::read_to_string(path).unwrap()
}

fn manual() -> Vec<PathBuf> {
    files(&workspace().join("docs"), "md")
}

fn address(page: &Path) -> String {
    format!("docs/{}", page.file_name().unwrap().display())
}

/// The lines that are outside code blocks.
fn prose(text: &str) -> impl Iterator<Item = &str> {
    text.split("```").step_by(2).flat_map(str::lines)
}

/// What a link to this line has after its `#`, if the line is a heading.
fn anchor(line: &str) -> Option<String> {
    let title = line.strip_prefix('#')?.trim_start_matches('#').trim().to_lowercase();
    Some(
        title.replace(' ', "-").replace(|it: char| !it.is_alphanumeric() && !"-_".contains(it), ""),
    )
}

fn leads_somewhere(page: &Path, link: &str) -> bool {
    let (file, heading) = link.split_once('#').unwrap_or((link, ""));
    let target = if file.is_empty() { page.to_owned() } else { page.with_file_name(file) };
    let has_heading = || prose(&read(&target)).filter_map(anchor).any(|it| it == heading);
    link.starts_with("https://") || target.exists() && (heading.is_empty() || has_heading())
}

#[test]
fn no_link_is_dead() {
    let readmes = ["", "examples", "examples/hourglass", "ignifx-format", "ignifx-macros"];
    let readmes = readmes.map(|folder| workspace().join(folder).join("README.md"));
    let mut dead = Vec::new();
    for page in manual().into_iter().chain(readmes) {
        let text = read(&page);
        let links = prose(&text).flat_map(|line| line.split("](").skip(1));
        let links = links.filter_map(|rest| rest.split(')').next());
        let links = links.filter(|link| !leads_somewhere(&page, link));
        dead.extend(links.map(|link| format!("{}: {link}", page.display())));
    }
    assert!(dead.is_empty(), "{dead:#?}");
}

#[test]
fn the_sources_name_only_pages_that_exist() {
    for path in CRATES.iter().flat_map(|name| files(&workspace().join(name).join("src"), "rs")) {
        for page in read(&path).split('`').filter(|it| it.starts_with("docs/")) {
            assert!(workspace().join(page).exists(), "{} names {page}", path.display());
        }
    }
}

#[test]
fn the_readme_leads_to_every_page() {
    let readme = read(&workspace().join("README.md"));
    for page in manual() {
        assert!(readme.contains(&format!("({})", address(&page))), "{}", page.display());
    }
}

#[test]
fn every_block_of_rust_is_compiled() {
    let lists = ["tests/support/docs.rs", "tests/build.rs"].map(|it| read(&workspace().join(it)));
    for page in manual() {
        let (text, address) = (read(&page), address(&page));
        assert!(!text.contains("```rust,ignore"), "{address} has code that is ignored");
        let is_listed = lists.iter().any(|list| list.contains(&format!("{address}\"")));
        assert!(is_listed || !text.contains("```rust"), "add {address} to tests/support/docs.rs");
    }
}
