//! The packed form of a save: its size, its limits, and what a forged one can do.

use std::collections::{BTreeMap, HashMap};

use ignifx::capture::{Data, Loader, Saver};
use ignifx::prelude::*;
use ignifx::{Code, Random};
use ignifx_tests::{Log, code};

use crate::exactly::step;
use crate::fixture::{bodies, sections};
use crate::forging::{in_version_1, resealed, with_contents};
use crate::{chaos, reloaded};

fn played(frames: usize) -> App {
    let mut app = chaos::game(1).build().unwrap();
    (0..frames).for_each(|_| step(&mut app));
    app
}

fn holding<T: Component>(value: T) -> App {
    let mut app = App::headless();
    let entity = app.world_mut().spawn("It");
    app.world_mut().add(entity, value).unwrap();
    app
}

#[test]
fn rows_and_records_are_the_same_game() {
    let mut app = played(25);
    let (hash, rows) = (app.state_hash().unwrap(), app.save_to_bytes().unwrap());
    let records = in_version_1(&bodies(&rows).next().unwrap());
    assert!(rows.len() * 2 < records.len(), "{} and {}", rows.len(), records.len());
    for file in [rows, records] {
        let mut loaded = played(0);
        assert_eq!(loaded.load_from_bytes(&file, Default::default()).unwrap().changes, []);
        assert_eq!(loaded.state_hash().unwrap(), hash);
    }
}

#[test]
fn forged_bytes_with_a_true_checksum_are_refused_or_run() {
    let (good, random) = (played(25).save_to_bytes().unwrap(), Random::new(20));
    let cases = std::env::var("IGNIFX_FORGERIES").map_or(200, |it| it.parse().unwrap());
    let mut refused = 0;
    for case in 0..cases {
        let forged = with_contents(&good, |bytes| {
            // Most of the text is the manifest, and most of the rest is zeros.
            let places =
                Vec::from_iter((0..bytes.len()).filter(|&at| (1..32).contains(&bytes[at])));
            let at = places[random.range(0..places.len())];
            if bytes.len() > 1000 {
                bytes[at] = *random.pick(&[0, 1, 7, 10, 11, 0x7f, 0xff, bytes[at] + 1]).unwrap();
            }
        });
        let panics = Log::default();
        let heard = panics.clone();
        let builder = chaos::game(2).on_error(move |failure| {
            if failure.error.code() == Code::PANIC {
                heard.push(failure);
            }
        });
        let mut app = builder.build().unwrap();
        let hash = app.state_hash().unwrap();
        if let Err(error) = app.load_from_bytes(&forged, Default::default()) {
            assert_ne!(error.code(), Code::PANIC, "case {case}: {error}");
            assert_eq!(app.state_hash().unwrap(), hash, "case {case}");
            refused += 1;
        }
        (0..2).for_each(|_| step(&mut app));
        assert_eq!(panics.take(), [""; 0], "case {case}");
    }
    assert!((cases / 10..cases * 19 / 20).contains(&refused), "{refused} were refused");
}

#[test]
fn a_section_that_claims_another_length_is_refused() {
    let (good, mut app) = (played(1).save_to_bytes().unwrap(), played(0));
    let at = sections(&good)[1].start - 16;
    let true_length = u64::from_le_bytes(*good[at..].first_chunk().unwrap());
    for length in [0, true_length - 1, true_length + 1, 1 << 30, u64::MAX] {
        let mut forged = good.clone();
        forged[at..][..8].copy_from_slice(&length.to_le_bytes());
        assert_eq!(code(app.load_from_bytes(&resealed(forged), Default::default())), 2802);
    }
}

#[derive(Capture, Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Metal {
    Tin,
    Iron,
    Gold,
    Lead,
    Zinc,
}

#[derive(Capture, Clone, Debug, PartialEq)]
enum Stock {
    Ore { weight: u8 },
    Bars { count: u8 },
}

#[component]
struct Store {
    stock: HashMap<Metal, Stock>,
    prices: ignifx::capture::Serde<HashMap<String, u8>>,
}

#[test]
fn the_order_of_a_hash_table_is_not_in_the_hash() {
    let metals = [Metal::Tin, Metal::Iron, Metal::Gold, Metal::Lead, Metal::Zinc];
    let hash = |gold| {
        let stock = metals.map(|it| match it {
            Metal::Gold => (it, Stock::Bars { count: gold }),
            _ => (it, Stock::Ore { weight: 1 }),
        });
        let prices = HashMap::from(metals.map(|it| (format!("{it:?}"), it as u8))).into();
        holding(Store { stock: stock.into(), prices }).state_hash().unwrap()
    };
    let first = hash(1);
    assert!((0..10).all(|_| hash(1) == first));
    assert_ne!(hash(2), first);
}

/// Saves a record whose keys are constants of the program, as those of a struct are.
#[derive(Clone, Debug, Default, PartialEq)]
struct Glossary(BTreeMap<&'static str, Option<String>>);

impl Capture for Glossary {
    fn copy(&self) -> Result<Self> {
        Ok(self.clone())
    }

    fn save(&self, saver: &mut Saver) -> Result<Data> {
        let entries = self.0.iter().map(|(&key, value)| Ok((key.into(), value.save(saver)?)));
        entries.collect::<Result<_>>().map(Data::Record)
    }

    fn load(data: &Data, loader: &mut Loader) -> Result<Self> {
        BTreeMap::load(data, loader).map(Self)
    }
}

#[component]
struct Library {
    glossary: Glossary,
    after: Vec<Option<Option<Stock>>>,
}

#[test]
fn names_past_the_limits_of_their_table_survive() {
    let keys = (0..5000).map(|it| format!("key {it}")).chain(["é".repeat(200), String::new()]);
    let glossary = Glossary(keys.map(|it| (&*it.clone().leak(), Some(it))).collect());
    let after = vec![None, Some(None), Some(Some(Stock::Bars { count: 3 }))];
    let mut app = holding(Library { glossary: glossary.clone(), after: after.clone() });
    let loaded = reloaded(&mut app, App::builder());
    let library = loaded.world().single::<Library>().unwrap();
    assert!(library.glossary == glossary && library.after == after);
}
