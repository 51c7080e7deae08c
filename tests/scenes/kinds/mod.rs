//! Enums with data, wide integers, tuples, ranges, durations, sets and keyed maps.

mod evolution;
mod files;
mod overrides;
mod round_trip;

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::ops::{Range, RangeInclusive};
use std::time::Duration;

use ignifx::prelude::*;

use crate::fixture::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Field)]
enum Slot {
    Head,
    #[field(alias = "torso")]
    Chest,
    Boots,
}

#[derive(Clone, Debug, Default, PartialEq, Field)]
enum Weapon {
    #[default]
    Fists,
    #[field(alias = "blade")]
    Sword {
        #[field(default = 3, min = 1, alias = "power")]
        base_damage: i32,
        #[field(default = 1.5, rename = "range")]
        reach: f32,
    },
    Bow(#[field(default = 1.0, max = 90.0)] f32),
    Thrown(u8, String),
    Dual(Box<Self>, Box<Self>),
    Wand {
        spell: Asset<Note>,
        at: EntityRef,
    },
}

#[derive(Clone, Debug, PartialEq, Field)]
struct Cell(#[field(default = 1, min = 1)] u8, char);

#[component(type_id = "test/Kit")]
#[derive(Clone, Debug, PartialEq)]
struct Kit {
    #[field]
    weapon: Weapon,
    #[field]
    spares: Vec<Weapon>,
    #[field]
    seed: u64,
    #[field]
    debt: i64,
    #[field]
    index: usize,
    #[field]
    huge: (u128, i128),
    #[field(min = 9_007_199_254_740_993, max = u64::MAX - 1)]
    serial: Option<u64>,
    #[field(default = 'a')]
    glyph: char,
    #[field(min = -9)]
    tile: IVec2,
    #[field]
    cell: Cell,
    #[field(default = 2..5, max = 9)]
    count: Range<u32>,
    #[field]
    delay: RangeInclusive<f32>,
    #[field]
    cooldown: Duration,
    #[field]
    keys: HashSet<String>,
    #[field]
    worn: BTreeSet<Slot>,
    #[field]
    gear: HashMap<Slot, Weapon>,
    #[field(min = 0)]
    levels: BTreeMap<i64, i32>,
    #[field]
    legend: BTreeMap<char, bool>,
    #[field]
    board: HashMap<IVec2, Slot>,
    #[field]
    friends: HashSet<EntityRef>,
    #[field]
    ally: (u8, ComponentRef<Health>),
}

fn kit(props: Json) -> Project {
    let mut project = Project::new();
    project.load(json!([holding("A", "Kit", props)]));
    project
}

#[track_caller]
fn saved_props(project: &Project) -> Json {
    project.saved()["entities"][0]["components"][0]["props"].take()
}

fn sword(base_damage: i32, reach: f32) -> Weapon {
    Weapon::Sword { base_damage, reach }
}

/// A file with one kit, whose properties are this text.
fn with_props(props: &str) -> String {
    typed(&format!(
        r#"{{"name": "A", "components": [{{"type": "test/Kit", "props": {{{props}}}}}]}}"#
    ))
}
