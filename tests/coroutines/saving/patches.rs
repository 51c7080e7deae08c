//! Loading a save in another build. Each build is a script of the same id, in a module of its own.

use std::collections::BTreeSet;

use ignifx::capture::ChangeKind;
use ignifx::coroutine::{Fallback, Startable};
use ignifx::prelude::*;
use ignifx::snapshot::{ChangedCoroutines, LoadPolicy};
use ignifx_tests::run;

#[resource]
pub struct Transcript {
    pub lines: Vec<String>,
}

pub fn note(world: &mut World, line: impl std::fmt::Display) {
    world.resource_mut::<Transcript>().lines.push(line.to_string());
}

coroutine!(
    /// Takes two frames.
    pub fn say(world: &mut World, line: &str) {
        note(world, line);
        yield;
        yield;
    }

    pub fn try_say(line: &str) -> Result {
        yield say(line);
        Ok(())
    }
);

macro_rules! builds {
    ($($module:ident { $($members:tt)* })*) => {$(
        #[allow(dead_code, unused, clippy::all, clippy::pedantic)]
        mod $module {
            use ignifx::prelude::*;
            use crate::saving::patches::{note, say, try_say};

            #[script(register = false, type_id = "test/Guide")]
            pub struct Guide {
                #[init(7)]
                pub level: u32,
            }

            #[script]
            impl Guide {
                $($members)*
            }
        }
    )*};
}
pub(super) use builds;

pub fn started<T: Script>(coroutine: impl Startable<T>) -> App {
    let mut app = App::builder().strict().register::<T>().build().unwrap();
    let entity = app.world_mut().spawn("Guide");
    let guide = app.world_mut().add(entity, T::default()).unwrap();
    app.coroutines().start_on(guide, coroutine).unwrap();
    app
}

pub fn saved_after<T: Script>(frames: u32, coroutine: impl Startable<T>) -> Vec<u8> {
    let mut app = started(coroutine);
    run(&mut app, frames);
    app.save_to_bytes().unwrap()
}

pub fn loaded<T: Script>(save: &[u8], policy: LoadPolicy) -> (App, Vec<ignifx::capture::Change>) {
    let mut app = App::builder().strict().register::<T>().build().unwrap();
    let changes = app.load_from_bytes(save, policy).unwrap().changes;
    (app, changes)
}

pub fn finish(app: &mut App) -> Vec<String> {
    for _ in 0..2_000 {
        if app.world().running_coroutines().count() == 0 {
            return app.world().resource::<Transcript>().lines.clone();
        }
        run(app, 1);
    }
    panic!("it does not end");
}

/// The whole transcript, and after a bar the kinds of what the load reported. A second save, made
/// before the game has gone on, has to give the same transcript.
#[track_caller]
pub fn played<T: Script>(save: &[u8]) -> String {
    let (mut app, changes) = loaded::<T>(save, LoadPolicy::default());
    let (mut again, later) = loaded::<T>(&app.save_to_bytes().unwrap(), LoadPolicy::default());
    assert_eq!((later, again.state_hash().unwrap()), (vec![], app.state_hash().unwrap()));
    let lines = finish(&mut app);
    assert_eq!(finish(&mut again), lines);
    let kinds = changes.iter().map(|it| format!(" | {:?}", it.kind).replace("Coroutine", ""));
    lines.join(", ") + &kinds.collect::<String>()
}

/// What real loads report, of saves from every frame; and what a check against the old build's
/// manifest says that they would.
pub fn reports<Old: Script, New: Script, C: Startable<Old>>(
    old: impl Fn() -> C,
) -> [BTreeSet<String>; 2] {
    // The values that a check makes up are others than the game's.
    let gist = |message: &str| {
        let start = message.find("the coroutine").unwrap_or(0);
        message[start..].split(", but the save has").next().unwrap().to_owned()
    };
    let (mut game, mut real) = (started(old()), BTreeSet::new());
    let mut patched = App::builder().register::<New>().build().unwrap();
    // The other tests' coroutines would only take time.
    let is_ours = |entry: &&str| !entry.starts_with("coroutine - ") || entry.contains("patches::");
    let manifest = game.save_manifest().unwrap();
    let manifest = manifest.split("\n\n").filter(is_ours).collect::<Vec<_>>().join("\n");
    let foreseen = patched.check_manifest(&manifest).unwrap();
    for _ in 0..60 {
        if game.world().running_coroutines().count() > 0 {
            let (_, changes) = loaded::<New>(&game.save_to_bytes().unwrap(), LoadPolicy::default());
            real.extend(changes.iter().map(|it| gist(&it.message)));
            run(&mut game, 1);
        }
    }
    let losses = foreseen.findings.iter().filter(|it| it.change.kind != ChangeKind::Renamed);
    [real, losses.map(|it| gist(&it.change.message)).collect()]
}

#[rustfmt::skip]
builds! {
    quest {
        coroutine!(
            pub fn quest(&mut self, cx: &mut Ctx, hero: String, mut waves: Vec<String>) {
                note(cx, { hero });
                yield checkpoint("gate");
                note(cx, "gate");
                waves.push("boss".into());
                for wave in waves {
                    let mut kills = 0;
                    yield checkpoint("wave");
                    let spawned = vec![cx.spawn(wave.clone())];
                    note(cx, wave);
                    kills += 1;
                    yield;
                    note(cx, kills);
                }
            }

            pub fn errand(&mut self, cx: &mut Ctx, hero: String, mut stops: Vec<u32>) {
                note(cx, format!("{} {}", { hero }, stops.remove(0)));
                let mark = vec![cx.spawn("Mark")];
                note(cx, "paid");
                yield;
            }
        );
    }
    quest_needing_more {
        fn on_coroutine_reset(&mut self, cx: &mut Ctx, reset: &CoroutineReset) {
            note(cx, format!("{}: {:?}", reset.name, reset.fallback));
        }

        coroutine!(
            pub fn quest(&mut self, cx: &mut Ctx, hero: String, mut waves: Vec<String>) {
                note(cx, { hero });
                yield checkpoint("gate");
                note(cx, "gate");
                waves.push("boss".into());
                for wave in waves {
                    let mut kills = 0;
                    yield checkpoint("wave");
                    let spawned = vec![cx.spawn(wave.clone())];
                    note(cx, wave);
                    kills += 1;
                    yield;
                    note(cx, kills);
                    cx.destroy(spawned[0]);
                }
            }

            pub fn errand(&mut self, cx: &mut Ctx, hero: String, mut stops: Vec<u32>) {
                note(cx, format!("{} {}", { hero }, stops.remove(0)));
                let mark = vec![cx.spawn("Mark")];
                note(cx, "paid");
                yield;
                cx.destroy(mark[0]);
            }
        );
    }
    quest_with_a_new_checkpoint {
        coroutine!(pub fn errand(&mut self, cx: &mut Ctx, hero: String, mut stops: Vec<u32>) {
            note(cx, format!("{} {}", { hero }, stops.remove(0)));
            yield checkpoint("briefed");
            let mark = vec![cx.spawn("Mark")];
            note(cx, "paid");
            yield;
            cx.destroy(mark[0]);
        });
    }
    without {
        fn on_coroutine_reset(&mut self, cx: &mut Ctx, reset: &CoroutineReset) {
            note(cx, reset.fallback == ignifx::coroutine::Fallback::End);
        }
    }
}

fn errand() -> Vec<u8> {
    saved_after(0, quest::Guide::errand("Ada".into(), vec![4, 5]))
}

/// The transcript and the report, for a build whose script speaks when it is told of a reset.
fn told<T: Script>(save: &[u8], policy: LoadPolicy) -> (String, String) {
    let (mut app, changes) = loaded::<T>(save, policy);
    let [change] = &changes[..] else { panic!("{changes:?}") };
    (finish(&mut app).join(", "), change.message.clone())
}

#[test]
fn a_restart_goes_back_to_the_last_checkpoint_with_the_variables_of_then() {
    let save = saved_after(1, quest::Guide::quest("Ada".into(), vec!["rats".into()]));
    let (lines, report) = told::<quest_needing_more::Guide>(&save, LoadPolicy::default());
    assert_eq!(lines, r#"Ada, gate, rats, 1, boss, quest: Checkpoint("wave"), boss, 1"#);
    assert!(
        report.contains("`quest` of test/Guide") && report.contains("needs `spawned`"),
        "{report}"
    );
}

#[test]
fn a_checkpoint_takes_no_time_and_lasts_through_saves_and_snapshots() {
    let mut app = started(quest::Guide::quest("Ada".into(), Vec::new()));
    assert_eq!(app.world().resource::<Transcript>().lines, ["Ada", "gate", "boss"]);
    let snapshot = app.snapshot().unwrap();
    run(&mut app, 3);
    app.restore(&snapshot).unwrap();
    let (mut same, changes) =
        loaded::<quest::Guide>(&app.save_to_bytes().unwrap(), LoadPolicy::default());
    assert_eq!((changes, same.state_hash().unwrap()), (vec![], app.state_hash().unwrap()));
    let (lines, _) =
        told::<quest_needing_more::Guide>(&same.save_to_bytes().unwrap(), LoadPolicy::default());
    assert!(lines.ends_with(&format!("{:?}, boss, 1", Fallback::Checkpoint("wave"))), "{lines}");
}

#[test]
fn a_restart_has_the_arguments_that_were_given_though_they_were_moved_or_changed() {
    let (lines, _) = told::<quest_needing_more::Guide>(&errand(), LoadPolicy::default());
    assert_eq!(lines, "Ada 4, paid, errand: Start, Ada 4, paid");
}

#[test]
fn a_hot_reload_goes_back_to_a_checkpoint_too_and_tells_the_script() {
    let mut app = started(quest::Guide::quest("Ada".into(), Vec::new()));
    let types = [ignifx::ComponentType::of::<quest_needing_more::Guide>()];
    let report = app.world_mut().replace_types(types).unwrap();
    assert_eq!((report.kind, report.warnings.len()), (ignifx::reload::ReportKind::Patch, 1));
    assert_eq!(
        finish(&mut app).join(", "),
        r#"Ada, gate, boss, quest: Checkpoint("wave"), boss, 1"#
    );
}

#[test]
fn a_patch_can_add_the_checkpoint_that_old_saves_go_back_to() {
    assert_eq!(
        played::<quest_with_a_new_checkpoint::Guide>(&errand()),
        "Ada 4, paid, paid | AtCheckpoint"
    );
}

#[test]
fn the_script_is_told_of_one_that_is_gone_or_that_the_policy_ends() {
    let (lines, report) = told::<without::Guide>(&errand(), LoadPolicy::default());
    assert_eq!(lines, "Ada 4, paid, true");
    assert!(report.contains("#[saved(alias"), "{report}");
    let policy = LoadPolicy::default().changed_coroutines(ChangedCoroutines::Drop);
    assert_eq!(told::<quest_needing_more::Guide>(&errand(), policy).0, "Ada 4, paid, errand: End");
}

#[test]
fn it_ends_with_a_script_whose_type_the_load_drops() {
    let mut app = App::builder().strict().build().unwrap();
    let report = app.load_from_bytes(&errand(), LoadPolicy::default().drop_unknown()).unwrap();
    assert!(report.changes.iter().any(|change| change.kind == ChangeKind::TypeDropped));
    assert_eq!(app.world().running_coroutines().count(), 0);
    run(&mut app, 3);
}

#[rustfmt::skip]
builds! {
    scene {
        coroutine!(
            pub fn scene(&mut self, cx: &mut Ctx) { note(cx, "lock"); yield self.bow(2); note(cx, "unlock"); }
            fn bow(&mut self, cx: &mut Ctx, times: u32) { note(cx, "bow"); yield; yield; note(cx, times); }
            fn nod(&mut self, cx: &mut Ctx, times: u32) { note(cx, "bow"); yield; yield; note(cx, times); }
        );
    }
    scene_with_an_edited_part {
        coroutine!(
            pub fn scene(&mut self, cx: &mut Ctx) { note(cx, "lock"); yield self.bow(2); note(cx, "unlock"); }
            fn bow(&mut self, cx: &mut Ctx, count: u32) {
                yield; note(cx, "bow"); yield; note(cx, "rise"); yield say("thanks"); yield; note(cx, count);
            }
        );
    }
    scene_renamed {
        coroutine!(
            pub fn intro(&mut self, cx: &mut Ctx) { note(cx, "lock"); yield self.greet(2); note(cx, "unlock"); }
            fn greet(&mut self, cx: &mut Ctx, times: u32) { note(cx, "bow"); yield; yield; note(cx, times); note(cx, "!"); }
            fn nod(&mut self, cx: &mut Ctx, times: u32) { note(cx, "bow"); yield; yield; note(cx, times); }
        );
    }
    scene_renamed_to_one_of_two {
        coroutine!(
            pub fn intro(&mut self, cx: &mut Ctx) { note(cx, "lock"); yield self.bow(2); note(cx, "unlock"); }
            pub fn outro(&mut self, cx: &mut Ctx) { note(cx, "lock"); yield self.bow(2); note(cx, "unlock"); }
            fn bow(&mut self, cx: &mut Ctx, times: u32) { note(cx, "bow"); yield; yield; note(cx, times); }
        );
    }
    scene_with_an_alias {
        coroutine!(
            pub fn intro(&mut self, cx: &mut Ctx) { note(cx, "lock"); yield self.bow(2); note(cx, "unlock"); }
            #[saved(alias = "prologue", alias = "scene")]
            pub fn outro(&mut self, cx: &mut Ctx) { note(cx, "lock"); yield self.bow(2); note(cx, "credits"); }
            fn bow(&mut self, cx: &mut Ctx, times: u32) { note(cx, "bow"); yield; yield; note(cx, times); }
        );
    }
    scene_with_another_part {
        coroutine!(
            pub fn scene(&mut self, cx: &mut Ctx) { note(cx, "lock"); yield self.nod(3); note(cx, "unlock"); }
            fn nod(&mut self, cx: &mut Ctx, times: u32) { note(cx, "bow"); yield; yield; note(cx, times); }
        );
    }
    scene_whose_part_starts_over {
        coroutine!(
            pub fn scene(&mut self, cx: &mut Ctx) { note(cx, "lock"); yield self.bow(2); note(cx, "unlock"); }
            fn bow(&mut self, cx: &mut Ctx, times: u32) { note(cx, "bow"); note(cx, times); }
        );
    }
}

#[test]
fn a_running_sub_coroutine_follows_its_own_edits() {
    let save = saved_after(0, scene::Guide::scene());
    assert_eq!(
        played::<scene_with_an_edited_part::Guide>(&save),
        "lock, bow, rise, thanks, 2, unlock"
    );
    assert_eq!(
        played::<scene_whose_part_starts_over::Guide>(&save),
        "lock, bow, bow, 2, unlock | Restarted"
    );
    assert_eq!(
        played::<scene_with_another_part::Guide>(&save),
        "lock, bow, bow, 3, unlock | Adjusted"
    );
}

#[rustfmt::skip]
builds! {
    reward {
        coroutine!(
            pub fn quest(&mut self, cx: &mut Ctx) { note(cx, "pay"); note(cx, "lock"); yield self.talk(); yield self.leave(); }
            fn talk(&mut self, cx: &mut Ctx) { note(cx, "gift"); note(cx, "hello"); yield; }
            fn leave(&mut self, cx: &mut Ctx) { note(cx, "bye"); yield; }
        );
    }
    reward_in_a_later_part {
        coroutine!(
            pub fn quest(&mut self, cx: &mut Ctx) { note(cx, "lock"); yield self.talk(); yield self.leave(); }
            fn talk(&mut self, cx: &mut Ctx) { note(cx, "gift"); note(cx, "hello"); yield; }
            fn leave(&mut self, cx: &mut Ctx) { note(cx, "bye"); yield; note(cx, "pay"); }
        );
    }
    reward_in_the_caller {
        coroutine!(
            pub fn quest(&mut self, cx: &mut Ctx) { note(cx, "pay"); note(cx, "lock"); yield self.talk(); yield self.leave(); note(cx, "gift"); }
            fn talk(&mut self, cx: &mut Ctx) { note(cx, "hello"); yield; }
            fn leave(&mut self, cx: &mut Ctx) { note(cx, "bye"); yield; }
        );
    }
    reward_removed {
        coroutine!(
            pub fn quest(&mut self, cx: &mut Ctx) { note(cx, "lock"); yield self.talk(); yield self.leave(); }
            fn talk(&mut self, cx: &mut Ctx) { note(cx, "hello"); yield; }
            fn leave(&mut self, cx: &mut Ctx) { note(cx, "bye"); yield; }
        );
    }
}

#[test]
fn a_statement_that_had_run_and_has_moved_to_another_coroutine_is_reported() {
    let save = saved_after(0, reward::Guide::quest());
    let (lines, report) = told::<reward_in_a_later_part::Guide>(&save, LoadPolicy::default());
    assert_eq!(lines, "pay, lock, gift, hello, bye, pay");
    assert!(report.contains("is now in `leave`"), "{report}");
    assert_eq!(
        played::<reward_in_the_caller::Guide>(&save),
        "pay, lock, gift, hello, bye, gift | Adjusted"
    );
    assert_eq!(played::<reward_removed::Guide>(&save), "pay, lock, gift, hello, bye");
    let [real, foreseen] = reports::<_, reward_in_a_later_part::Guide, _>(reward::Guide::quest);
    assert!(!real.is_empty() && real == foreseen, "{real:#?}\n{foreseen:#?}");
}

#[test]
fn a_renamed_coroutine_is_found_if_only_one_new_one_matches_or_by_its_alias() {
    let save = saved_after(1, scene::Guide::scene());
    assert_eq!(played::<scene_renamed::Guide>(&save), "lock, bow, 2, !, unlock");
    assert_eq!(played::<scene_renamed_to_one_of_two::Guide>(&save), "lock, bow | Dropped");
    assert_eq!(played::<scene_with_an_alias::Guide>(&save), "lock, bow, 2, credits");
}

#[test]
fn a_manifest_foresees_what_becomes_of_sub_coroutines_and_renamed_ones() {
    fn agree<New: Script>(count: usize) {
        let [real, foreseen] = reports::<_, New, _>(scene::Guide::scene);
        // No save has `nod`, but one could.
        let foreseen = foreseen.into_iter().filter(|it| !it.contains("coroutine `nod`")).collect();
        let fates = |all: &BTreeSet<String>| {
            all.iter().map(|it| it.split(": ").next().unwrap().to_owned()).collect::<Vec<_>>()
        };
        assert_eq!((fates(&real), real.len()), (fates(&foreseen), count));
    }
    agree::<scene_with_an_edited_part::Guide>(0);
    agree::<scene_renamed::Guide>(0);
    agree::<scene_with_an_alias::Guide>(0);
    agree::<scene_renamed_to_one_of_two::Guide>(1);
    agree::<scene_whose_part_starts_over::Guide>(1);
}

#[test]
fn a_manifest_foresees_a_return_to_a_checkpoint() {
    let quest = || quest::Guide::quest("Ada".into(), vec!["rats".into()]);
    let [real, foreseen] = reports::<_, quest_needing_more::Guide, _>(quest);
    assert!(real.len() == 1 && real.is_subset(&foreseen), "{real:#?}\n{foreseen:#?}");
}

#[test]
fn hot_reload_goes_on_in_the_same_way() {
    let mut app = started(scene::Guide::scene());
    let types = [ignifx::ComponentType::of::<scene_with_an_edited_part::Guide>()];
    app.world_mut().replace_types(types).unwrap();
    assert_eq!(finish(&mut app).join(", "), "lock, bow, rise, thanks, 2, unlock");
}

#[rustfmt::skip]
builds! {
    three_waves {
        const WAVES: &[&str] = &["rats", "bats", "cats"];
        const REWARD: u32 = 10;
        coroutine!(pub fn fight(&mut self, cx: &mut Ctx) {
            let reward = Self::REWARD * 2;
            for (at, wave) in Self::WAVES.iter().enumerate() { note(cx, format!("{at} {wave}")); yield; }
            note(cx, reward);
        });
    }
    five_waves {
        const WAVES: &[&str] = &["ants", "rats", "bats", "cats", "boss"];
        const REWARD: u32 = 15;
        coroutine!(pub fn fight(&mut self, cx: &mut Ctx) {
            let reward = Self::REWARD * 2;
            for (at, wave) in Self::WAVES.iter().enumerate() { note(cx, format!("{at} {wave}")); yield; }
            note(cx, reward);
        });
    }
}

#[test]
fn constants_that_are_declared_outside_the_body_take_effect_too() {
    let save = saved_after(1, three_waves::Guide::fight());
    assert_eq!(played::<five_waves::Guide>(&save), "0 rats, 1 bats, 3 cats, 4 boss, 30");
}
