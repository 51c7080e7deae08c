//! Waiting for the coroutine of another script.

use ignifx::prelude::*;

use super::{Bard, notes_of};

#[script]
struct Drum {
    beats: u32,
}

#[script]
impl Drum {
    coroutine!(
        #[saved]
        fn roll(&mut self, beats: u32) -> u32 {
            for _ in 0..beats {
                yield;
                self.beats += 1;
            }
            self.beats
        }
    );

    coroutine!(
        #[saved]
        fn flourish(&mut self) {
            yield Self::roll(2);
        }
    );
}

#[coroutines]
impl Bard {
    coroutine!(
        #[saved]
        fn conduct(&mut self, cx: &mut Ctx) -> Result {
            let entity = cx.spawn("Drum");
            let drum = cx.add(entity, Drum::default())?;
            yield cx.start_on(entity, Drum::flourish())?;
            self.note(cx, "flourished");
            let beats = yield Drum::roll(2).on(entity);
            self.note(cx, beats);
            let (beats, ()) = yield all_of((Drum::roll(2).on(drum), wait_next_frame()));
            self.note(cx, beats);
            Ok(())
        }
    );
}

#[test]
fn it_goes_on_from_any_frame() {
    assert_eq!(notes_of!(10, Bard::conduct()), ["flourished@2", "4@4", "6@6"]);
}
