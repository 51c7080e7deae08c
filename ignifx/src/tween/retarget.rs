//! Pointing running tweens at the fields of a type that replaces their target's.

use std::any::TypeId;

use super::describe::Step;
use super::list::end;
use super::registry::Tracks;
use crate::{Code, Error, World};

impl World {
    /// A tween whose field no `tween!` names in the new type ends, with a warning.
    pub(crate) fn retarget_tweens(&mut self, old: TypeId, new: TypeId) -> Vec<Error> {
        let (tracks, mut lost) = (Tracks::default(), Vec::new());
        let mut retarget = |step: &mut Step| {
            let name = step.track.name();
            if name.owner_type != old {
                return true;
            }
            let found = tracks.find_in(new, name);
            let found = found.filter(|track| track.value_type() == Some(step.value_type));
            if found.is_none() && !lost.contains(&name.to_string()) {
                lost.push(name.to_string());
            }
            found.map(|track| step.track = track).is_some()
        };
        for index in 0..self.tweens().cold_data.len() {
            let list = self.tweens_mut();
            let Some(running) = list.running(index) else { continue };
            let later = running.cold.queued.iter_mut().map(|(step, _)| step);
            if !later.chain([&mut running.cold.step]).all(&mut retarget) {
                end(self, index);
                continue;
            }
            let (step, target) = (running.cold.step.clone(), running.hot.target);
            list.hot_data[index].key.track = list.begin(&step, target).key.track;
        }
        let warning = |name| {
            let message =
                format!("{name} has ended, since no `tween!` moves that field of the new type");
            Error::new(Code::NOT_CARRIED, message)
        };
        lost.into_iter().map(warning).collect()
    }
}
