//! Seeded edits of generated bodies, which `build.rs` writes. Each is loaded from every frame.

use ignifx::coroutine::Startable;
use ignifx::prelude::*;
use ignifx::snapshot::LoadPolicy;
use ignifx_tests::run;

use super::patches::{finish, loaded, reports, started};

struct Case {
    /// The effect that each text, old or new, belongs to.
    effects: &'static [(&'static str, u32)],
    /// Whether it is one edit, of a kind that never needs a report.
    is_plain: bool,
    source: &'static str,
}

fn check<Old: Script, New: Script, A: Startable<Old>, B: Startable<New>>(
    old: fn() -> A,
    new: fn() -> B,
    Case { effects, is_plain, source }: Case,
) {
    let count = |lines: &[String], effect: u32| {
        lines.iter().filter(|line| effects.contains(&(line, effect))).count()
    };
    let (before, after) = (finish(&mut started(old())), finish(&mut started(new())));
    let [real, foreseen] = reports::<Old, New, A>(old);
    assert_eq!(real, foreseen, "a manifest does not agree with the loads of\n{source}");
    let mut game = started(old());
    while game.world().running_coroutines().count() > 0 {
        let (mut patched, changes) =
            loaded::<New>(&game.save_to_bytes().unwrap(), LoadPolicy::default());
        let lines = finish(&mut patched);
        let frame = game.world().time().frame_count();
        let context = format!("saved in frame {frame} of\n{source}\n{lines:?}\n{changes:?}");
        assert_eq!(lines.last(), after.last(), "it does not reach its end: {context}");
        assert!(changes.is_empty() || !is_plain, "it reports a plain edit: {context}");
        for &(text, effect) in effects.iter().filter(|_| changes.is_empty()) {
            let (old, new, played) =
                (count(&before, effect), count(&after, effect), count(&lines, effect));
            assert!(played <= old.max(new), "{text:?} is repeated: {context}");
            assert!(played >= old.min(new) || !is_plain, "{text:?} is lost: {context}");
        }
        run(&mut game, 1);
    }
}

// Clippy would take long to read what it is told to ignore.
#[cfg(not(clippy))]
include!(concat!(env!("OUT_DIR"), "/random_edits.rs"));
