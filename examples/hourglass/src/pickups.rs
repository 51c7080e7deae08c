//! What happens when the thief walks into things.

use ignifx::prelude::*;

use crate::effects::burst;
use crate::hud::{GOLD, Hud, JADE};
use crate::player::Player;
use crate::rewind::Timeless;

/// A grain of sand, which pays for a little more rewinding.
#[script(type_id = "hourglass/Grain")]
pub struct Grain {
    /// What it is worth, in seconds.
    #[field(default = 0.25, min = 0.0)]
    sand: f32,
}

#[script]
impl Grain {
    fn on_trigger_enter(&mut self, cx: &mut Ctx, contact: &Contact) -> Result {
        let Some(player) = cx.world_mut().get_mut::<Player>(contact.other) else { return Ok(()) };
        player.sand += self.sand;
        cx.destroy_entity();
        burst(cx, GOLD, 5)
    }
}

/// A key, which stays found however far time is turned back.
#[script(type_id = "hourglass/JadeKey")]
pub struct JadeKey {
    /// That of the gate which it opens.
    #[field]
    number: u32,
}

#[script]
impl JadeKey {
    fn on_trigger_enter(&mut self, cx: &mut Ctx, contact: &Contact) -> Result {
        if !cx.has::<Player>(contact.other) {
            return Ok(());
        }
        cx.resource_mut::<Timeless>().keys.insert(self.number);
        cx.destroy_entity();
        burst(cx, JADE, 16)
    }

    /// A rewind has brought the key back, but the thief may have it already.
    fn on_restored(&mut self, cx: &mut Ctx) {
        if cx.resource::<Timeless>().keys.contains(&self.number) {
            cx.destroy_entity();
        }
    }
}

/// Opens for a thief who has its key.
#[script(type_id = "hourglass/Gate")]
pub struct Gate {
    /// That of the key which opens it.
    #[field]
    number: u32,
    #[field]
    door: EntityRef,
}

#[script]
impl Gate {
    fn on_trigger_stay(&mut self, cx: &mut Ctx, contact: &Contact) -> Result {
        let has_key = cx.resource::<Timeless>().keys.contains(&self.number);
        if has_key && cx.has::<Player>(contact.other) {
            let sink = tween!(Transform.local_scale.y => 0.0, 0.5).ease(Ease::CubicIn);
            cx.tween(sink.on(self.door))?;
            cx.destroy_in(self.door, 0.5);
            cx.disable_self();
        }
        Ok(())
    }
}

/// Shows a hint while the thief is near.
#[script(type_id = "hourglass/Sign")]
pub struct Sign {
    #[field]
    text: String,
}

#[script]
impl Sign {
    fn on_trigger_enter(&mut self, cx: &mut Ctx, contact: &Contact) -> Result {
        if cx.has::<Player>(contact.other) {
            cx.single_mut::<Hud>()?.words = self.text.clone();
        }
        Ok(())
    }

    fn on_trigger_exit(&mut self, cx: &mut Ctx, contact: &Contact) -> Result {
        if cx.has::<Player>(contact.other) {
            cx.single_mut::<Hud>()?.words.clear();
        }
        Ok(())
    }
}
