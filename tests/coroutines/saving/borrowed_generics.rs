//! Arguments that borrow, in the coroutines of traits and of generic code.

use std::fmt::Display;
use std::panic::RefUnwindSafe;

use ignifx::prelude::*;

use super::exactly::continues_exactly;
use super::{Bard, notes_of};

trait Speaker: Script {
    coroutine!(
        fn spell(&mut self, word: &str);

        fn repeat(&mut self, word: &str) {
            yield self.spell(word);
            yield self.spell(word);
        }
    );
}

impl Speaker for Bard {
    coroutine!(
        fn spell(&mut self, word: &str) {
            for letter in word.chars() {
                yield;
                self.notes.push(letter.into());
            }
        }
    );
}

ignifx::register_coroutine!(<Bard as Speaker>::repeat(""));

#[test]
fn a_trait_and_its_impl_take_text() {
    assert_eq!(notes_of!(6, Bard::repeat(&String::from("ab"))), ["a", "b", "a", "b"]);
}

impl Bard {
    coroutine!(
        fn list<T: Capture + Clone + Display>(&mut self, items: &[T]) {
            for item in items {
                yield;
                self.notes.push(item.to_string());
            }
        }

        fn list_numbers(&mut self) {
            yield self.list(&[1, 2]);
        }
    );
}

#[test]
fn a_generic_coroutine_takes_a_slice_of_its_parameter() {
    assert_eq!(notes_of!(4, Bard::list_numbers()), ["1", "2"]);
}

#[script]
struct Shelf<T: Capture + Clone + Display + RefUnwindSafe> {
    items: Vec<T>,
    shown: Vec<String>,
}

#[script]
impl<T: Capture + Clone + Display + RefUnwindSafe> Shelf<T> {
    fn start(&mut self, cx: &mut Ctx) {
        self.start_coroutine(cx, self.show("No. "));
    }

    coroutine!(
        fn show(&mut self, prefix: &str) {
            for item in &self.items {
                yield;
                self.shown.push(format!("{prefix}{item}"));
            }
        }
    );
}

#[test]
fn a_generic_script_takes_text_and_loops_over_its_parameter() {
    let game = || {
        App::builder().strict().register_as::<Shelf<u8>>("tests/Shelf").setup(|world| {
            let entity = world.spawn("Shelf");
            world.add(entity, Shelf { items: vec![4_u8, 5], shown: Vec::new() }).map(drop)
        })
    };
    let app = continues_exactly(game, 4);
    assert_eq!(app.world().single::<Shelf<u8>>().unwrap().shown, ["No. 4", "No. 5"]);
}
