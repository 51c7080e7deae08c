//! An editor for every kind of field.

use std::collections::BTreeMap;

use ignifx::assets::AssetFile;
use ignifx::prelude::*;

use super::{inspecting, open};

#[derive(Clone, Copy, Debug, Default, PartialEq, Field)]
enum Gait {
    #[default]
    Walk,
    Run,
}

#[component]
struct Numbers {
    /// Units per second.
    #[field(default = 5.0, min = 0.0, max = 50.0, step = 2.5)]
    top_speed: f32,
    #[field(default = 0.123456789)]
    precise: f64,
    #[field(default = 3, min = -5, group = "Counts")]
    lives: i32,
    #[field(default = 1.0, step = 0.5)]
    snapped: f32,
    #[field(default = 7, group = "Counts")]
    byte: u8,
    #[field(default = 11, readonly)]
    score: u32,
    #[field(hidden)]
    secret: u32,
}

fn numbers(world: &World) -> &Numbers {
    world.single().unwrap()
}

#[test]
fn typed_numbers_are_kept_within_the_range_and_the_type() {
    let (ui, _) = &mut inspecting(Numbers::default());
    for (label, text) in
        [("Top speed", "900"), ("Precise", "-1e-9"), ("Lives", "-80"), ("Byte", "300")]
    {
        ui.enter(label, 0, text);
    }
    let it = numbers(ui);
    assert_eq!((it.top_speed, it.precise, it.lives, it.byte), (50.0, -1e-9, -5, 255));
}

#[test]
fn nonsense_and_merely_looking_change_nothing() {
    let (ui, _) = &mut inspecting(Numbers::default());
    for text in ["NaN", "inf", "lots", "0.123"] {
        ui.enter("Precise", 0, text);
    }
    ui.enter("Snapped", 0, "1e300");
    ui.assert_says("IGX-0601");
    assert_eq!((numbers(ui).precise, numbers(ui).snapped), (0.123456789, 1.0));
}

#[test]
fn sliders_and_drags_move_by_the_step_and_one_drag_is_one_undo() {
    let (ui, _) = &mut inspecting(Numbers::default());
    let slider = ui.first_control("Top speed");
    ui.drag(slider, slider + Vec2::X * 67.0);
    let speed = numbers(ui).top_speed;
    assert!(speed > 10.0 && speed % 2.5 == 0.0, "{speed}");
    let knob = ui.beside("Snapped")[0].1;
    ui.drag(knob, knob + Vec2::X * 33.3);
    let snapped = numbers(ui).snapped;
    assert!(snapped > 5.0 && snapped % 0.5 == 0.0, "{snapped}");

    ui.click("Undo");
    assert_eq!((numbers(ui).top_speed, numbers(ui).snapped), (speed, 1.0));
    ui.shortcut(Key::Z);
    assert_eq!(numbers(ui).top_speed, 5.0);
    ui.shortcut(Key::Y);
    assert_eq!((numbers(ui).top_speed, numbers(ui).snapped), (speed, 1.0));
}

#[test]
fn hidden_readonly_group_and_tooltip_are_honoured() {
    let (ui, _) = &mut inspecting(Numbers::default());
    assert!(!ui.shows("Secret"));
    ui.enter("Score", 0, "99");
    assert_eq!((numbers(ui).score, ui.reads("Score")), (11, vec!["11".to_owned()]));

    let order = ["Top speed", "Snapped", "Score", "Counts", "Lives", "Byte"];
    assert!(order.map(|label| ui.find(label).y).is_sorted());

    let label = ui.find("Top speed");
    ui.frame(|it| _ = it.point_at(label));
    (0..15).for_each(|_| ui.settle());
    assert!(ui.shows("Units per second."));
}

#[test]
fn a_value_that_code_put_out_of_range_is_shown_and_left_alone() {
    let (ui, _) = &mut inspecting(Numbers::default());
    let it = ui.single_mut::<Numbers>().unwrap();
    (it.top_speed, it.snapped) = (71.0, f32::NAN);
    ui.settle();
    assert_eq!([ui.reads("Top speed"), ui.reads("Snapped")], [["71"], ["NaN"]]);
    assert_eq!(numbers(ui).top_speed, 71.0);
    ui.enter("Snapped", 0, "2");
    assert_eq!(numbers(ui).snapped, 2.0);
}

#[component]
struct Leaves {
    #[field]
    armed: bool,
    #[field(default = "Ada")]
    title: String,
    #[field]
    flat: Vec2,
    #[field]
    wide: Vec4,
    #[field]
    aim: Quat,
    #[field]
    tint: Color,
    #[field]
    gait: Gait,
    #[field]
    hits: LayerMask,
    #[field(serde)]
    pair: (u8, bool),
}

fn leaves(world: &World) -> &Leaves {
    world.single().unwrap()
}

#[test]
fn flags_text_vectors_colours_variants_and_layers_are_edited() {
    let (ui, _) = &mut inspecting(Leaves::default());
    ui.click_at(ui.first_control("Armed"));
    ui.enter("Title", 0, "Grace");
    ui.enter("Flat", 1, "2.5");
    ui.enter("Wide", 3, "-4");
    ui.enter("Tint", 0, "#00f");
    ui.click("Walk");
    ui.click("Run");
    ui.click("Nothing");
    ui.click("Default");
    let it = leaves(ui);
    assert_eq!((it.armed, it.title.as_str(), it.gait), (true, "Grace", Gait::Run));
    assert_eq!((it.flat, it.wide), (Vec2::Y * 2.5, Vec4::W * -4.0));
    assert_eq!((it.tint, it.hits), (Color::BLUE, LayerMask::from_bits(1)));
}

#[test]
fn a_rotation_keeps_the_angles_that_were_typed() {
    let (ui, _) = &mut inspecting(Leaves::default());
    ui.enter("Aim", 1, "135");
    assert_eq!(ui.reads("Aim"), ["0", "135", "0"]);
    assert!(leaves(ui).aim.abs_diff_eq(Quat::from_rotation_y(135_f32.to_radians()), 1e-6));
    ui.single_mut::<Leaves>().unwrap().aim = Quat::from_rotation_y(-120_f32.to_radians());
    ui.settle();
    assert_eq!(ui.reads("Aim"), ["0", "-120", "0"]);
}

#[test]
fn bad_json_and_bad_colours_are_refused_with_the_reason() {
    let (ui, _) = &mut inspecting(Leaves::default());
    for (label, text, says) in [
        ("Pair", "[1, tru", "IGX-2760"),
        ("Pair", "[300, true]", "300"),
        ("Tint", "blue", "is not a colour"),
    ] {
        ui.enter(label, 0, text);
        ui.assert_says(says);
    }
    assert_eq!((leaves(ui).pair, leaves(ui).tint), ((0, false), Color::WHITE));
    ui.enter("Pair", 0, "[9, true]");
    assert_eq!(leaves(ui).pair, (9, true));
}

#[test]
fn escape_drops_typed_text_and_selecting_another_entity_keeps_it() {
    let (ui, hero) = &mut inspecting(Leaves::default());
    let other = ui.spawn("Other");
    ui.add(other, Leaves::default()).unwrap();
    ui.click("Ada");
    ui.overwrite("Oops");
    ui.tap(Key::Escape);
    ui.click("Ada");
    ui.overwrite("Kept");
    ui.click("Other");
    let titles = [*hero, other].map(|it| ui.get::<Leaves>(it).unwrap().title.as_str());
    assert_eq!((titles, ui.selected()), (["Kept", "Ada"], Some(other)));
}

#[derive(Clone, Debug, PartialEq, Field)]
struct Wave {
    #[field(default = 4)]
    enemies: u32,
    #[field]
    reserves: Vec<Wave>,
}

#[component]
struct Containers {
    #[field(min = 2.0)]
    delays: Vec<f32>,
    #[field]
    corners: [u8; 2],
    #[field]
    waves: Vec<Wave>,
    #[field]
    prices: BTreeMap<String, i32>,
    #[field]
    limit: Option<u32>,
    #[field]
    fade: Curve,
}

fn containers(world: &World) -> &Containers {
    world.single().unwrap()
}

#[test]
fn lists_grow_with_valid_items_and_shrink_but_arrays_do_not() {
    let (ui, _) = &mut inspecting(Containers::default());
    assert_eq!(ui.reads("Corners"), ["2 items"]);
    ui.click("Corners");
    ui.click_beside("Delays", 1);
    ui.click_beside("Delays", 1);
    ui.enter("1", 0, "8");
    assert_eq!(containers(ui).delays, [2.0, 8.0]);
    ui.click("×");
    assert_eq!(containers(ui).delays, [2.0]);
}

#[test]
fn a_long_list_is_folded_and_paged() {
    let delays = (0..5000).map(|it| it as f32 + 2.5).collect();
    let (ui, _) = &mut inspecting(Containers { delays, ..Default::default() });
    assert!(!ui.shows("2.5"));
    ui.click("Delays");
    ui.click("Page ");
    ui.overwrite("100");
    ui.tap(Key::Enter);
    assert_eq!((ui.reads("4950"), ui.shows("2.5")), (vec!["4952.5".to_owned()], false));
}

#[test]
fn records_nest_as_deep_as_they_go() {
    let (ui, _) = &mut inspecting(Containers::default());
    ui.click_beside("Waves", 1);
    ui.click_beside("Reserves", 1);
    ui.enter("Enemies", 0, "9");
    let inner = Wave { enemies: 9, reserves: vec![] };
    assert_eq!(containers(ui).waves, [Wave { enemies: 4, reserves: vec![inner] }]);
}

#[test]
fn a_map_takes_new_keys_but_not_one_it_has() {
    let (ui, _) = &mut inspecting(Containers::default());
    ui.enter("Prices", 1, "sword");
    ui.enter("sword", 0, "30");
    ui.enter("Prices", 1, "sword");
    ui.assert_says("has the key \"sword\" already");
    assert_eq!(containers(ui).prices, BTreeMap::from([("sword".to_owned(), 30)]));
    ui.click("×");
    assert!(containers(ui).prices.is_empty());
}

#[test]
fn an_option_is_set_and_cleared() {
    let (ui, _) = &mut inspecting(Containers::default());
    ui.click("Not set");
    ui.enter("Limit", 0, "12");
    assert_eq!(containers(ui).limit, Some(12));
    ui.click_at(ui.first_control("Limit"));
    assert_eq!(containers(ui).limit, None);
}

#[test]
fn a_curve_gains_keys_that_stay_in_order() {
    let (ui, _) = &mut inspecting(Containers::default());
    ui.click_beside("Fade", 0);
    ui.click_beside("Fade", 0);
    ui.click("Fade");
    ui.enter("Key 1", 1, "10");
    assert_eq!(containers(ui).fade.evaluate(0.5), 5.0);
    ui.enter("Key 0", 0, "7");
    let keys = containers(ui).fade.keys().iter().map(|key| (key.time, key.value));
    assert_eq!(keys.collect::<Vec<_>>(), [(1.0, 0.0), (1.0, 10.0)]);
}

#[asset(name = "note", extensions("note"))]
struct Note(String);

impl Load for Note {
    fn load(file: &mut AssetFile) -> Result<Self, LoadError> {
        Ok(Self(file.text()?.to_string()))
    }
}

#[component]
struct References {
    #[field]
    friend: EntityRef,
    #[field]
    stats: ComponentRef<Numbers>,
    #[field]
    memo: Asset<Note>,
}

#[test]
fn references_are_picked_from_what_fits_and_can_be_followed() {
    let (ui, hero) = &mut inspecting(References::default());
    let [orc, troll] = ["Orc", "Troll"].map(|name| ui.spawn(name));
    ui.add(orc, Leaves::default()).unwrap();
    let stats = ui.add(troll, Numbers::default()).unwrap();
    ui.click_beside("Friend", 1);
    ui.type_text("OR");
    ui.tap(Key::Enter);
    ui.click_beside("Stats", 1);
    assert!(!ui.shows("Orc (Leaves)"));
    ui.click("Troll (Numbers)");
    let it = ui.get::<References>(*hero).unwrap();
    assert_eq!((it.friend, it.stats), (orc.into(), stats));

    ui.destroy(orc);
    ui.settle();
    assert_eq!(ui.reads("Friend"), ["Go", "Destroyed"]);
    ui.click_beside("Stats", 0);
    assert_eq!(ui.selected(), Some(troll));
}

#[test]
fn an_asset_is_loaded_by_its_address() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.note"), "hello").unwrap();
    let ui = &mut open(App::builder().assets(AssetOptions::new().root(folder.path())));
    let hero = ui.spawn("Hero");
    ui.add(hero, References::default()).unwrap();
    ui.select(hero);
    ui.enter("Memo", 0, "a.note");
    assert_eq!(ui.get::<References>(hero).unwrap().memo.get().unwrap().0, "hello");
    ui.enter("Memo", 0, "b.note");
    assert_eq!(ui.reads("Memo"), ["Failed", "b.note"]);
}

#[resource(type_id = "tests/Audio")]
struct Audio {
    #[field(default = 0.5)]
    loudness: f32,
}

#[test]
fn resources_are_edited_while_nothing_is_selected() {
    let ui = &mut open(App::builder().strict());
    ui.enter("Loudness", 0, "0.75");
    assert_eq!(ui.resource::<Audio>().loudness, 0.75);
    ui.click("Undo");
    assert_eq!(ui.resource::<Audio>().loudness, 0.5);
}
