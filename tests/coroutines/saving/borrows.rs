//! What is borrowed across a yield is copied, and the copy is saved.

use std::collections::HashMap;

use ignifx::prelude::*;

use super::{Bard, notes_of};

#[derive(Capture, Clone)]
struct Verse {
    words: Vec<String>,
    beats: u32,
    /// Handles do not keep a type from being copied.
    _handles: (Asset<Prefab>, Signal<()>, EntityRef, ComponentRef<Bard>, CoroutineHandle),
}

fn verse(text: &str, beats: u32) -> Verse {
    Verse { words: text.split(' ').map(Into::into).collect(), beats, _handles: Default::default() }
}

/// It is not `Clone`.
#[component]
struct Listener {
    #[field]
    seat: u32,
}

#[test]
fn a_loop_goes_over_the_items_that_were_there_at_its_head() {
    coroutine!(
        #[saved]
        fn repeat(bard: &mut Bard) {
            bard.notes = vec!["a".into(), "b".into(), "c".into()];
            for (index, note) in bard.notes.iter().enumerate().skip(1) {
                bard.notes.remove(0);
                yield;
                bard.notes.push(format!("{index}{note}"));
            }
        }
    );
    assert_eq!(notes_of!(4, repeat()), ["c", "1b", "2c"]);
}

#[test]
fn a_closure_in_the_head_sees_the_script_as_it_is_at_each_item() {
    coroutine!(
        #[saved]
        fn unheard(bard: &mut Bard, words: &[&str]) {
            for word in words.iter().filter(|word| !bard.notes.iter().any(|it| it == *word)) {
                yield;
                bard.notes.push((*word).to_owned());
            }
        }
    );
    assert_eq!(notes_of!(4, unheard(&["a", "b", "a", "c"])), ["a", "b", "c"]);
}

#[test]
fn queries_of_the_world_copy_only_what_is_looked_at() {
    coroutine!(
        #[saved]
        fn greet(bard: &mut Bard, cx: &mut Ctx) -> Result {
            let me = cx.entity();
            for seat in 1..=2 {
                let entity = cx.build_entity().name(format!("L{seat}")).parent(me).spawn()?;
                cx.add(entity, Listener { seat })?;
            }
            for child in cx.children(me) {
                let name = cx.name(child).unwrap_or("nobody");
                yield;
                bard.notes.push(name.to_owned());
            }
            for seat in cx.query::<Listener>().filter(|(_, it)| it.seat > 1).map(|(_, it)| it.seat)
            {
                yield;
                bard.notes.push(seat.to_string());
            }
            for (entity, _) in cx.query::<Listener>().filter(|(it, _)| cx.name(*it) != Some("L1")) {
                yield;
                bard.notes.extend(cx.name(entity).map(str::to_owned));
            }
            Ok(())
        }
    );
    assert_eq!(notes_of!(6, greet()), ["L1", "L2", "2", "L2"]);
}

#[test]
fn arguments_are_copied_at_the_call() {
    coroutine!(
        #[saved]
        fn sing(bard: &mut Bard, title: Option<&str>, verse: &Verse, lines: &[(&str, u32)]) {
            for &(line, frames) in lines {
                yield Bard::count("rest", frames);
                yield say(&format!("{} {line} {}", title.unwrap_or("-"), verse.beats));
            }
        }

        #[saved]
        fn say(bard: &mut Bard, mut text: &str) {
            bard.notes.pop();
            while let Some((word, rest)) = text.split_once(' ') {
                text = rest;
                yield;
                bard.notes.push(word.to_owned());
            }
            bard.notes.push(text.to_owned());
        }
    );
    let notes = notes_of!(8, {
        let (title, line) = (String::from("Ode"), String::from("la"));
        sing(Some(&title), &verse("a", 3), &[(&line, 1), ("li", 0)])
    });
    assert_eq!(notes, ["Ode", "la", "3", "Ode", "li", "3"]);
}

#[test]
fn references_and_helper_closures_last_across_yields() {
    #[derive(Capture)]
    struct Song {
        title: &'static str,
        keys: &'static [u8],
    }
    const SONGS: [Song; 2] = [Song { title: "A", keys: &[] }, Song { title: "B", keys: &[4] }];

    coroutine!(
        #[saved]
        fn recite(bard: &mut Bard, cx: &mut Ctx, number: usize) {
            let verses = HashMap::from([(1, verse("x", 1))]);
            let (song, picked) = (&SONGS[number], cx.random().pick(&verses[&1].words));
            let titled = |text: &str| format!("{} {text} {}", song.title, bard.notes.len());
            if let Some(Verse { words, beats, .. }) = verses.get(&1) {
                yield;
                let note = titled(&words[0].repeat(*beats as usize + 1));
                bard.notes.push(note);
            }
            for key in song.keys {
                yield;
                let note = titled(&format!("{key} {picked:?}"));
                bard.notes.push(note);
            }
        }
    );
    assert_eq!(notes_of!(4, recite(1)), ["B xx 0", "B 4 Some(\"x\") 1"]);
}
