//! Checking a patch against a save, and against the manifest of the release.

use std::collections::{BTreeMap, BTreeSet};

use ignifx::Code;
use ignifx::prelude::*;
use ignifx::snapshot::{LoadPolicy, PatchCheck, PatchReport, Verdict};
use tempfile::TempDir;

/// Each build has a `Hero` of the same id, with its own items around it.
macro_rules! builds {
    ($($module:ident $(($($option:tt)*))? { $($field:tt)* } { $($member:tt)* } { $($item:item)* })*) => {$(
        #[allow(dead_code, unused, clippy::all, clippy::pedantic)]
        mod $module {
            use std::collections::BTreeMap;
            use ignifx::prelude::*;

            #[script(register = false, type_id = "test/Hero" $(, $($option)*)?)]
            pub struct Hero { $($field)* }

            #[script]
            impl Hero { $($member)* }

            $($item)*
        }
    )*};
}

#[rustfmt::skip]
builds! {
    release
        { #[field] pub gold: u32, #[field] pub class: Class, pub bag: Vec<Item>, pub hurt: Signal<u32> }
        {
            fn awake(&mut self, cx: &mut Ctx) { self.connect(cx, &self.hurt, Self::on_hurt); }
            fn on_hurt(&mut self, _: &mut Ctx, damage: &u32) { self.gold -= damage; }
        }
        {
            #[derive(Default, Field)] pub enum Class { #[default] Knight, Thief }
            #[derive(Capture)] pub enum Item { Key, Bag(Vec<Item>), Potion { doses: u32, owner: Entity } }
        }
    grown
        { #[field] gold: u64, #[field] class: Option<Class>, bag: Vec<Item>, hurt: Signal<u32>, xp: f32 }
        {
            fn awake(&mut self, cx: &mut Ctx) { self.connect(cx, &self.hurt, Self::on_hit); }
            fn on_hit(&mut self, _: &mut Ctx, damage: &u32) { self.gold -= u64::from(*damage); }
        }
        {
            #[derive(Default, Field)] pub enum Class { Mage, #[default] Knight, Thief }
            #[derive(Capture)] pub enum Item { Key { uses: u8 }, Bag(Vec<Item>), Potion { doses: f64, owner: Option<Entity> } }
        }
    broken
        { #[field] coins: u32, #[field] class: Class, bag: Vec<Item>, hurt: Signal<u32> }
        {}
        {
            #[derive(Default, Field)] pub enum Class { #[default] Knight, Rogue }
            #[derive(Capture)] pub enum Item { Key, Bag(Vec<Item>), Potion { doses: u8, owner: Entity } }
        }
    mended
        { #[field(alias = "gold")] coins: u32, #[field] class: Class, #[capture(alias = "bag")] pack: Vec<Item>, hurt: Signal<u32> }
        { #[saved(alias = "on_hurt")] fn flinch(&mut self, _: &mut Ctx, _: &u32) {} }
        {
            #[derive(Default, Field)] pub enum Class { #[default] Knight, #[field(alias = "thief")] Rogue }
            #[derive(Capture)] pub enum Item { Key, Bag(Vec<Item>), Potion { #[capture(alias = "doses")] sips: u32, owner: Entity } }
        }
    migrated (schema_version = 2, migrate = upgrade)
        { #[field] gold: String, bag: Vec<super::release::Item>, hurt: Signal<u32> }
        { fn on_hurt(&mut self, _: &mut Ctx, _: &u32) {} }
        {
            fn upgrade(_: u32, props: &mut Props) -> Result {
                props.remove("class");
                props.insert("gold".into(), props["gold"].to_string().into());
                Ok(())
            }
        }
    half_migrated (schema_version = 2, migrate = upgrade)
        { #[field] gold: String, bag: Vec<super::release::Item>, hurt: Signal<u32> }
        { fn on_hurt(&mut self, _: &mut Ctx, _: &u32) {} }
        { fn upgrade(_: u32, props: &mut Props) -> Result { props.remove("class"); Ok(()) } }
    settings
        { #[field(serde)] extra: Extra, glow: f32, ledger: BTreeMap<u32, (f32, String)> }
        { fn shine(&mut self, cx: &mut Ctx) { cx.tween(tween!(Self.glow => 1.0, 1.0)); } }
        { #[derive(Default, serde::Serialize, serde::Deserialize)] pub struct Extra { volume: u8 } }
    other_settings
        { #[field(serde)] extra: Extra, glow: f32, ledger: BTreeMap<u32, (f32, u32)> }
        {}
        { #[derive(Default, serde::Serialize, serde::Deserialize)] pub struct Extra { volume: u8, pitch: u8 } }
    autosaving
        { #[field] gold: u32, #[field] class: super::release::Class, bag: Vec<super::release::Item>, hurt: Signal<u32> }
        {
            fn on_hurt(&mut self, _: &mut Ctx, _: &u32) {}
            fn on_restored(&mut self, cx: &mut Ctx) {
                std::fs::write(cx.save_folder().join("seen"), "").unwrap();
                cx.save_game("auto.save");
            }
        }
        {}
}

fn game<T: Script>() -> AppBuilder {
    App::builder().game_id("heroes").register::<T>()
}

fn manifest<T: Script>() -> String {
    game::<T>().build().unwrap().save_manifest().unwrap()
}

fn save() -> Vec<u8> {
    use release::{Class, Hero, Item};
    let mut app = game::<Hero>().build().unwrap();
    let owner = app.world_mut().spawn("Hero");
    let bag = vec![Item::Key, Item::Bag(vec![Item::Potion { doses: 300, owner }])];
    app.world_mut()
        .add(owner, Hero { gold: 5, class: Class::Thief, bag, ..Hero::default() })
        .unwrap();
    app.step(0.02).unwrap();
    app.save_to_bytes().unwrap()
}

fn check(game: AppBuilder, file: impl AsRef<[u8]>) -> Result<PatchReport> {
    let folder = TempDir::new().unwrap();
    std::fs::write(folder.path().join("file"), file).unwrap();
    PatchCheck::new(game).unwrap().against(folder.path().join("file"))
}

/// The reports against the release's save and against its manifest.
fn both<T: Script>() -> [PatchReport; 2] {
    [save(), manifest::<release::Hero>().into()].map(|file| check(game::<T>(), file).unwrap())
}

#[track_caller]
fn assert_finds(report: &PatchReport, expected: &[(Verdict, &str)]) {
    assert_eq!(report.findings.len(), expected.len(), "{report}");
    for &(verdict, words) in expected {
        let is_it = |it: &ignifx::snapshot::Finding| {
            it.verdict == verdict && it.to_string().contains(words)
        };
        assert!(report.findings.iter().any(is_it), "no {verdict:?} with {words:?} in\n{report}");
    }
}

#[test]
fn the_same_build_has_the_same_manifest_and_nothing_to_report() {
    assert_eq!(both::<release::Hero>(), [PatchReport::default(), PatchReport::default()]);
    let one = App::builder().register::<release::Hero>().register::<Stall>().build();
    let other = App::builder().register::<Stall>().register::<release::Hero>().build();
    let text = one.unwrap().save_manifest().unwrap();
    assert_eq!(text, other.unwrap().save_manifest().unwrap());
    assert!(!text.contains(".rs"), "{text}");
    assert!(
        text.contains("\ncomponent test/Hero 1\n  field gold u32\n  field class Class"),
        "{text}"
    );
    assert!(text.contains("\nfunction test/Hero on_hurt handler\n"), "{text}");
    assert!(text.contains("\n  variant potion { doses u32 owner Entity }\n"), "{text}");
}

#[script(register = false, type_id = "test/Stall")]
struct Stall {
    stock: BTreeMap<String, release::Item>,
}

#[script]
impl Stall {}

#[test]
fn wider_types_new_fields_and_a_matched_rename_pass() {
    for report in both::<grown::Hero>() {
        assert!(report.passes());
        assert_finds(&report, &[(Verdict::CarriedOver, "renamed `on_hit`")]);
    }
}

#[test]
fn every_problem_is_listed_with_its_annotation_though_the_first_refuses_the_load() {
    let refusal =
        game::<broken::Hero>().build().unwrap().load_from_bytes(&save(), LoadPolicy::default());
    assert_eq!(refusal.unwrap_err().code(), Code::SAVE_MISMATCH);
    for report in both::<broken::Hero>() {
        assert!(!report.passes());
        assert_finds(
            &report,
            &[
                (Verdict::Refused, "a variant of `Class`, but the save has \"thief\""),
                (Verdict::Refused, "doses: expected a whole number that fits `u8`"),
                (Verdict::Refused, "#[saved(alias = \"on_hurt\")]"),
                (Verdict::Lost, "`alias = \"gold\"`"),
            ],
        );
    }
}

#[test]
fn the_annotations_mend_them() {
    both::<mended::Hero>().iter().for_each(|report| assert_finds(report, &[]));
}

#[test]
fn a_migration_is_run() {
    both::<migrated::Hero>().iter().for_each(|report| assert_finds(report, &[]));
    for report in both::<half_migrated::Hero>() {
        assert_finds(&report, &[(Verdict::Refused, "gold: expected text")]);
    }
    let report = check(game::<release::Hero>(), manifest::<migrated::Hero>()).unwrap();
    assert_finds(&report, &[(Verdict::Refused, "version 2 of Hero")]);
}

#[test]
fn a_type_that_is_gone_is_one_finding() {
    for report in both::<Stall>().map(|it| it.to_string()) {
        assert!(
            report.starts_with("refuses the load: the save has the type `test/Hero`"),
            "{report}"
        );
        assert!(report.contains("`old_ids`") && report.lines().count() == 1, "{report}");
    }
}

#[test]
fn maps_serde_fields_and_tweened_fields_are_checked() {
    let old = manifest::<settings::Hero>();
    assert!(old.contains("\n  names test/Hero .glow f32\n"), "{old}");
    // Every build of this file is linked, with its tweens.
    let old = old.replace("test/Hero .glow", "test/Hero .shine");
    assert_finds(
        &check(game::<other_settings::Hero>(), old).unwrap(),
        &[
            (Verdict::Refused, "pitch"),
            (Verdict::Refused, "ledger: 1: expected a whole number"),
            (Verdict::Lost, "no `tween!` moves test/Hero.shine"),
        ],
    );
}

#[test]
fn a_check_writes_nothing() {
    let saves = TempDir::new().unwrap();
    let report = check(game::<autosaving::Hero>().save_folder(saves.path()), save()).unwrap();
    assert_finds(&report, &[]);
    assert_eq!(std::fs::read_dir(saves.path()).unwrap().count(), 0);
}

#[test]
fn a_file_that_cannot_be_checked_has_its_own_error() {
    let code = |game, file: &[u8]| check(game, file).unwrap_err().code();
    let (ours, theirs) = (game::<release::Hero>, || game::<release::Hero>().game_id("other"));
    let (save, text) = (save(), manifest::<release::Hero>());
    assert_eq!(code(ours(), &save[..save.len() - 1]), Code::BAD_SAVE_FILE);
    assert_eq!(code(ours(), b"{}"), Code::BAD_SAVE_FILE);
    assert_eq!(code(theirs(), &save), Code::OTHER_GAME);
    assert_eq!(code(theirs(), text.as_bytes()), Code::OTHER_GAME);
    assert_eq!(code(ours(), text.replacen(" 1\n", " 2\n", 1).as_bytes()), Code::SAVE_TOO_NEW);
    let wide = Vec::from_iter(
        "\u{feff}".encode_utf16().chain(text.encode_utf16()).flat_map(u16::to_le_bytes),
    );
    assert_eq!(code(ours(), &wide), Code::BAD_MANIFEST);
}

#[test]
fn a_manifest_survives_an_editor_and_a_loss_is_accepted_by_deleting_its_line() {
    let text = manifest::<release::Hero>();
    let expected = check(game::<broken::Hero>(), &text).unwrap();
    let edited = format!("\u{feff}# 1.0\n{}", text.replace("  ", "\t")).replace('\n', " \r\n");
    assert_eq!(check(game::<broken::Hero>(), edited).unwrap(), expected);
    let accepted = check(
        game::<broken::Hero>(),
        text.replace("  field gold u32\n  field class", "  field class"),
    );
    let verdicts = BTreeSet::from_iter(accepted.unwrap().findings.iter().map(|it| it.verdict));
    assert_eq!(verdicts, [Verdict::Refused].into());
}

#[test]
fn a_bad_merge_is_refused_with_its_line() {
    let (mut app, text) = (game::<release::Hero>().build().unwrap(), manifest::<release::Hero>());
    let lines = Vec::from_iter(text.lines());
    let first = |start: &str| lines.iter().position(|it| it.starts_with(start)).unwrap();
    let (field, outline, coroutine) = (first("  field"), first("  outline"), first("coroutine"));
    for (at, replacement, line, words) in [
        (field, "<<<<<<< HEAD", field, "merge conflict"),
        (outline + 1, "=======", outline + 1, "merge conflict"),
        (field, &format!("{0}\n{0}", lines[field]), field + 1, "listed twice"),
        (field, "  field gold", field, "cut short"),
        (field, "  field gold Doubloon", field, "nothing defines `Doubloon`"),
        (field, "  field gold u32 u32", field, "does not belong"),
        (outline + 1, "", coroutine, "outline has been edited"),
        (lines.len() - 1, "", lines.len() - 2, "cut short"),
    ] {
        let mut edited = lines.clone();
        edited[at] = replacement;
        let error = app.check_manifest(&edited.join("\n")).unwrap_err();
        assert_eq!(error.code(), Code::BAD_MANIFEST);
        let is_placed = error.message().starts_with(&format!("line {}:", line + 1));
        assert!(is_placed && error.message().contains(words), "{replacement:?}: {error}");
    }
}

#[test]
fn shapes_without_end_are_given_up_on() {
    let text = "ignifx save manifest 1\ncomponent test/Hero 1\n field gold A\n field bag Wide\n\
                value A ( A A )\nvalue Wide array 4000000000 array 4000000000 scalar [1]\nend";
    let report = game::<release::Hero>().build().unwrap().check_manifest(text).unwrap();
    assert!(report.to_string().contains("only a real save can check `Hero.bag`"), "{report}");
}
