use std::collections::BTreeSet;

use ignifx::prelude::*;

use crate::player::Player;
use crate::states::Ending;

/// All that a rewind does not undo.
#[resource(survives_rewind)]
pub struct Timeless {
    /// The numbers of the keys that have been found.
    pub keys: BTreeSet<u32>,
    /// Seconds of rewinding so far.
    pub sand_spent: f32,
    /// Whether time is running backwards.
    pub is_rewinding: bool,
}

/// Seconds of rewinding that the thief can still pay for.
pub fn sand_left(world: &World) -> Result<f32> {
    Ok((world.single::<Player>()?.sand - world.resource::<Timeless>().sand_spent).max(0.0))
}

/// Turns time back while a key is held, and stops it while the thief is down.
#[script(type_id = "hourglass/Rewinder", update_when_paused)]
pub struct Rewinder;

#[script]
impl Rewinder {
    fn awake(&mut self, cx: &mut Ctx) {
        *cx.resource_mut() = Timeless::default();
        cx.clear_history();
    }

    fn update(&mut self, cx: &mut Ctx) -> Result {
        let has_sand = sand_left(cx)? > 0.0;
        let is_rewinding = has_sand && cx.input().held("rewind");
        cx.resource_mut::<Timeless>().is_rewinding = is_rewinding;
        if is_rewinding {
            cx.resource_mut::<Timeless>().sand_spent += cx.time().unscaled_delta_time();
            cx.rewind(2);
        } else if cx.single::<Player>()?.is_down {
            cx.time_mut().pause();
            if !has_sand {
                cx.push_state(Ending { is_won: false });
            }
        }
        Ok(())
    }
}
