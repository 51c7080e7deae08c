//! The pages on the formats and the fixtures have the same keys.

use std::collections::BTreeSet;

use ignifx::capture::Data;

use crate::fixture;

const PAGES: [&str; 2] =
    [include_str!("../../../docs/save-files.md"), include_str!("../../../docs/replays.md")];

/// The maps whose keys the game chooses.
const BY_NAME: [&str; 11] = [
    "bindings",
    "types",
    "resources",
    "arguments",
    "locals",
    "actions",
    "rebound",
    "prefabs",
    "versions",
    "defaults",
    "within",
];

/// The keys that [`fixture::contents`] replaces with records.
const OF_ROWS: [&str; 3] = ["rows", "transforms", "names"];

/// The first word of each piece of code in the pages' descriptions of the files.
fn documented() -> BTreeSet<&'static str> {
    let described = PAGES.map(|page| page.split_once("\n## The ").unwrap().1);
    let code = described.into_iter().flat_map(|page| page.split('`').skip(1).step_by(2));
    let word = |code: &'static str| match code.strip_prefix("{\"") {
        Some(tagged) => tagged.split('"').next(),
        None => Some(code).filter(|it| it.chars().all(|it| it.is_alphanumeric() || it == '$')),
    };
    code.filter_map(word).filter(|it| !it.starts_with(char::is_uppercase)).collect()
}

#[derive(Default)]
struct Words {
    /// The keys that are the engine's.
    keys: BTreeSet<String>,
    /// Every key and every text.
    all: BTreeSet<String>,
}

impl Words {
    fn of_fixtures() -> Self {
        let mut words = Self::default();
        for file in std::fs::read_dir(fixture::folder()).unwrap() {
            let file = std::fs::read(file.unwrap().path()).unwrap();
            fixture::contents(&file).for_each(|body| words.gather(&body, "", true));
            crate::forging::with_contents(&file, |bytes| {
                let text = String::from_utf8_lossy(bytes);
                words
                    .all
                    .extend(OF_ROWS.into_iter().filter(|it| text.contains(it)).map(Into::into));
            });
        }
        words
    }

    fn gather(&mut self, data: &Data, under: &str, is_the_engines: bool) {
        match data {
            _ if under == "exact" => {}
            Data::Text(text) => _ = self.all.insert(text.to_string()),
            Data::List(items) => items.iter().for_each(|it| self.gather(it, "", is_the_engines)),
            Data::Map(all) => all.iter().for_each(|it| self.gather(&it.1, "", is_the_engines)),
            Data::Record(fields) => {
                let is_the_engines = is_the_engines && !["fields", "value"].contains(&under);
                for (key, value) in fields {
                    self.all.insert(key.to_string());
                    if key.starts_with('$') && under != "locals"
                        || is_the_engines && !BY_NAME.contains(&under)
                    {
                        self.keys.insert(key.to_string());
                    }
                    self.gather(value, key, is_the_engines);
                }
            }
            _ => {}
        }
    }
}

#[test]
fn every_key_in_a_fixture_is_documented() {
    let (documented, keys) = (documented(), Words::of_fixtures().keys);
    let missing = Vec::from_iter(keys.iter().filter(|key| !documented.contains(key.as_str())));
    assert!(keys.len() > 200 && missing.is_empty(), "{} keys: {missing:?}", keys.len());
}

#[test]
fn every_documented_key_and_variant_is_in_a_fixture() {
    let (mut missing, words) = (documented(), Words::of_fixtures().all);
    missing.retain(|word| !words.contains(*word));
    assert!(missing.is_empty(), "{missing:?}");
}
