//! Pointing running tweens at the fields of a type that replaces their target's.
//!
//! They stay in place meanwhile, so that those with closures go on too.

use std::any::TypeId;

use super::describe::Step;
use super::list::end;
use super::path::Track;
use super::registry::Tracks;
use crate::{CaptureReport, Code, Error, World};

/// The step's field after the replacement; `None` if no `tween!` names it in the new type.
fn new_track(step: &Step, [old, new]: [TypeId; 2], tracks: &Tracks) -> Option<&'static dyn Track> {
    let name = step.track.name();
    if name.owner_type != old {
        return Some(step.track);
    }
    tracks.find_in(new, name).filter(|track| track.value_type() == Some(step.value_type))
}

/// Names the tweens that [`migrate`] will end.
pub(super) fn report_lost(world: &mut World, types: [TypeId; 2], report: &mut CaptureReport) {
    let (list, tracks) = (world.tweens_mut(), Tracks::default());
    for index in 0..list.cold_data.len() {
        let Some(running) = list.running(index) else { continue };
        let mut steps = running.cold.queued.iter().map(|it| &it.0).chain([&running.cold.step]);
        if let Some(step) = steps.find(|step| new_track(step, types, &tracks).is_none()) {
            let name = step.track.name();
            let message = format!("{name}, since no `tween!` moves that field of the new type");
            report.left_out(Error::new(Code::NOT_CARRIED, message));
        }
    }
}

pub(super) fn migrate(world: &mut World, types: [TypeId; 2]) {
    let tracks = Tracks::default();
    let migrate = |step: &mut Step| new_track(step, types, &tracks).map(|it| step.track = it);
    for index in 0..world.tweens().cold_data.len() {
        let list = world.tweens_mut();
        let Some(running) = list.running(index) else { continue };
        let later = running.cold.queued.iter_mut().map(|(step, _)| step);
        if later.chain([&mut running.cold.step]).try_for_each(migrate).is_none() {
            end(world, index);
            continue;
        }
        let (step, target) = (running.cold.step.clone(), running.hot.target);
        list.hot_data[index].key.track = list.begin(&step, target).key.track;
    }
}
