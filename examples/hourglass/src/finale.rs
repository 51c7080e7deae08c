//! The last room: a cutscene, a fight and the prize.

use ignifx::prelude::*;

use crate::camera::Follow;
use crate::hud::Hud;
use crate::player::Player;
use crate::states::Ending;
use crate::warden::Warden;

/// The seconds of sand that the Warden gives, to make a fight of it.
const GIFT: f32 = 3.0;
const LAST_WORDS: &[&str] = &["Not... again...", "Take it, then."];

/// Directs the last room, from the moment that the thief steps into it.
#[script(type_id = "hourglass/Finale")]
pub struct Finale {
    #[field]
    warden: EntityRef,
    #[field]
    prize: EntityRef,
    has_begun: bool,
}

#[script]
impl Finale {
    fn on_trigger_enter(&mut self, cx: &mut Ctx, contact: &Contact) {
        if !self.has_begun && cx.has::<Player>(contact.other) {
            self.has_begun = true;
            self.start_coroutine(cx, self.play(contact.other));
        }
    }

    coroutine!(
        /// The game can be saved, or rewound, at any line of this.
        fn play(&self, cx: &mut Ctx, thief: Entity) -> Result {
            cx.single_mut::<Player>()?.is_watching = true;
            (yield show(self.warden, Vec3::new(-3.0, 2.5, -10.0)))?;
            let wake = tween!(Transform.local_position.y => 0.0, 1.5).ease(Ease::BackOut);
            cx.single_mut::<Follow>()?.shake = 0.5;
            yield wake.on(self.warden);
            (yield say("So. A thief with a pocketful of sand."))?;
            (yield say("I have flattened you before."))?;
            cx.single_mut::<Player>()?.sand += GIFT;
            (yield say("Take this sand, and press F5. I can wait."))?;
            (yield show(thief.into(), Vec3::new(0.0, 13.0, -15.0)))?;
            cx.single_mut::<Player>()?.is_watching = false;

            cx.set_enabled(cx.single_ref::<Warden>()?, true)?;
            yield wait_while(|| cx.is_alive(self.warden));
            cx.single_mut::<Follow>()?.shake = 0.8;
            let lower = tween!(Transform.local_position.y => 0.0, 2.0).ease(Ease::BounceOut);
            cx.tween(lower.on(self.prize))?;
            for line in LAST_WORDS {
                (yield say(line))?;
            }
            Ok(())
        }
    );
}

coroutine!(
    /// Takes the camera to something.
    fn show(cx: &mut Ctx, target: EntityRef, offset: Vec3) -> Result {
        cx.single_mut::<Follow>()?.target = target;
        let camera = cx.single_entity::<Follow>()?;
        yield tween!(Follow.offset => offset, 1.0).ease(Ease::SineInOut).on(camera);
        Ok(())
    }

    /// Spells a line out, and leaves time to read it.
    fn say(cx: &mut Ctx, line: &str) -> Result {
        cx.single_mut::<Hud>()?.words.clear();
        for letter in line.chars() {
            cx.single_mut::<Hud>()?.words.push(letter);
            yield wait_seconds(0.03);
        }
        yield wait_seconds(1.2);
        cx.single_mut::<Hud>()?.words.clear();
        Ok(())
    }
);

/// What the thief came for.
#[script(type_id = "hourglass/Prize")]
pub struct Prize;

#[script]
impl Prize {
    fn on_trigger_enter(&mut self, cx: &mut Ctx, contact: &Contact) {
        if cx.has::<Player>(contact.other) {
            cx.push_state(Ending { is_won: true });
        }
    }
}
