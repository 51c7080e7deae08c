//! Variants, wide integers, tuples, sets and keyed maps.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use ignifx::prelude::*;

use super::inspecting;

#[derive(Clone, Debug, PartialEq, Field)]
enum Weapon {
    Fists,
    Sword {
        #[field(default = 3, max = 9)]
        damage: u8,
    },
    Bow(f32),
    Dual(Box<Weapon>, Box<Weapon>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Field)]
enum Slot {
    Head,
    Feet,
}

#[component]
struct Kit {
    #[field]
    weapon: Weapon,
    #[field(default = u64::MAX - 2, max = u64::MAX - 1)]
    seed: u64,
    #[field]
    debt: i128,
    #[field(default = 'a')]
    glyph: char,
    #[field]
    wait: Duration,
    #[field(min = -5)]
    tile: IVec2,
    #[field]
    count: std::ops::Range<u8>,
    #[field]
    floors: BTreeSet<u8>,
    #[field]
    armour: BTreeMap<Slot, u8>,
    #[field]
    levels: BTreeMap<u8, bool>,
}

fn kit(world: &World) -> &Kit {
    world.single().unwrap()
}

#[test]
fn a_variant_is_chosen_and_its_contents_are_edited() {
    let (ui, _) = &mut inspecting(Kit::default());
    ui.click("Fists");
    ui.click("Sword");
    assert_eq!(kit(ui).weapon, Weapon::Sword { damage: 3 });
    ui.enter("Damage", 0, "50");
    assert_eq!(kit(ui).weapon, Weapon::Sword { damage: 9 });
    ui.click("Sword");
    ui.click("Bow");
    ui.enter("Value", 0, "2.5");
    assert_eq!(kit(ui).weapon, Weapon::Bow(2.5));
    ui.click("Bow");
    ui.click("Dual");
    assert_eq!(kit(ui).weapon, Weapon::Dual(Weapon::Fists.into(), Weapon::Fists.into()));
    (0..3).for_each(|_| ui.click("Undo"));
    assert_eq!(kit(ui).weapon, Weapon::Sword { damage: 9 });
}

#[test]
fn wide_integers_are_shown_and_typed_exactly() {
    let (ui, _) = &mut inspecting(Kit::default());
    assert_eq!(ui.reads("Seed"), ["18446744073709551613"]);
    ui.enter("Seed", 0, "18446744073709551612");
    assert_eq!(kit(ui).seed, u64::MAX - 3);
    ui.enter("Seed", 0, "18446744073709551615");
    ui.enter("Debt", 0, &(i128::MIN + 1).to_string());
    assert_eq!((kit(ui).seed, kit(ui).debt), (u64::MAX - 1, i128::MIN + 1));
}

#[test]
fn characters_durations_vectors_and_ranges_are_edited_in_their_row() {
    let (ui, _) = &mut inspecting(Kit::default());
    ui.enter("Glyph", 0, "é");
    ui.enter("Glyph", 0, "two");
    ui.assert_says("one character");
    ui.enter("Wait", 0, "0.1");
    ui.enter("Tile", 1, "-80");
    ui.enter("Count", 1, "4");
    let it = kit(ui);
    assert_eq!((it.glyph, it.wait), ('é', Duration::from_millis(100)));
    assert_eq!((it.tile, &it.count), (IVec2::new(0, -5), &(0..4)));
}

#[test]
fn a_set_gains_unused_items_and_loses_none_to_an_edit() {
    let (ui, _) = &mut inspecting(Kit { floors: [7, 9].into(), ..Kit::default() });
    ui.click("7");
    ui.overwrite("9");
    ui.tap(Key::Enter);
    ui.assert_says("there already");
    let seven = ui.find("7");
    ui.drag(seven, seven + Vec2::X * 60.0);
    assert_eq!(kit(ui).floors, [7, 9].into());
    ui.click_beside("Floors", 1);
    ui.click_beside("Floors", 1);
    assert_eq!(kit(ui).floors, [0, 1, 7, 9].into());
    ui.click("×");
    assert_eq!(kit(ui).floors.len(), 3);
}

#[test]
fn a_map_takes_only_keys_of_its_kind() {
    let (ui, _) = &mut inspecting(Kit::default());
    ui.click_beside("Armour", 1);
    ui.click("Feet");
    ui.enter("Feet", 0, "4");
    assert_eq!(kit(ui).armour, [(Slot::Feet, 4)].into());
    for key in ["100", "20", "300"] {
        ui.enter("Levels", 1, key);
    }
    ui.assert_says("300 is out of range");
    assert_eq!(kit(ui).levels, [(20, false), (100, false)].into());
    assert!(ui.find("20").y < ui.find("100").y);
}

#[data(extensions("charm.json"))]
struct Charm {
    #[field(default = 2, max = 9)]
    luck: u8,
}

#[component]
struct Necklace {
    #[field]
    shared: Asset<Charm>,
    #[field]
    own: Charm,
}

#[test]
fn a_data_asset_is_named_by_its_address_or_edited_in_place() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.charm.json"), r#"{"luck": 7}"#).unwrap();
    std::fs::write(folder.path().join("b.charm.json"), r#"{"luck": 70}"#).unwrap();
    let ui = &mut super::open(App::builder().assets(AssetOptions::new().root(folder.path())));
    let hero = ui.spawn("Hero");
    ui.add(hero, Necklace::default()).unwrap();
    ui.select(hero);
    ui.enter("Shared", 0, "a.charm.json");
    assert_eq!(ui.get::<Necklace>(hero).unwrap().shared.value().unwrap().luck, 7);
    ui.enter("Shared", 0, "b.charm.json");
    assert_eq!(ui.reads("Shared"), ["Failed", "b.charm.json"]);
    ui.enter("Luck", 0, "50");
    assert_eq!(ui.get::<Necklace>(hero).unwrap().own.luck, 9);
}
