//! Work that waits for the next frame to open.

use std::panic::Location;

use super::signal::{Delivery, SavedDelivery};
use crate::capture::{Capture, Data, Loader, Saver};
use crate::kernel::error::panics::Contained;
use crate::kernel::save::state::{Obstacle, SavedFn};
use crate::{ComponentId, Failure, FailureSource, Outcome, Result, Scene, World};

type Work = Box<dyn FnOnce(&mut World) -> Result>;

pub(in crate::kernel) enum Deferred {
    Work {
        work: Contained<Work>,
        asked_by: Option<ComponentId>,
        place: &'static Location<'static>,
    },
    Named {
        function: SavedFn,
        asked_by: Option<ComponentId>,
    },
    Delivery(Delivery),
    /// Builds a scene that was asked for inside a callback.
    FinishLoad(Scene),
    Unload(Scene),
}

impl World {
    /// Runs `work` when the next frame opens, with no script on the call stack.
    ///
    /// Deferred work and deferred connections are served first in, first out.
    /// A game can be saved meanwhile only if `work` is a [`#[saved]`](macro@crate::saved) function,
    /// or a closure that captures nothing.
    #[track_caller]
    pub fn defer<R: Outcome, F: FnOnce(&mut World) -> R + 'static>(&mut self, work: F) {
        let (asked_by, place) = (self.running_script(), Location::caller());
        if let Some(function) = self.saved_function::<F>().filter(is_work) {
            return self.deferred.push_back(Deferred::Named { function, asked_by });
        }
        self.note_uncaptured(|| Obstacle::unnamed(None, "defer", place, size_of::<F>() > 0));
        let work: Work = Box::new(|world: &mut World| work(world).into_result());
        self.deferred.push_back(Deferred::Work { work: Contained::new(work), asked_by, place });
    }

    /// Serves what was queued before this call; what that queues waits a further frame.
    pub(in crate::kernel) fn run_deferred(&mut self) {
        for _ in 0..self.deferred.len() {
            let Some(next) = self.deferred.pop_front() else { return };
            let asked_by = match next {
                Deferred::Work { asked_by, .. } | Deferred::Named { asked_by, .. } => asked_by,
                _ => None,
            };
            // Dropping a delivery's value is game code too, so `next` moves under the guard.
            let outcome = self.catch_panics(|world| {
                match next {
                    Deferred::Work { work, .. } => work.into_inner()(world)?,
                    Deferred::Named { function, .. } => {
                        function.work().map_or(Ok(()), |work| work(world))?
                    }
                    Deferred::Delivery(delivery) => world.deliver_late(&delivery),
                    Deferred::FinishLoad(scene) => world.finish_load(scene)?,
                    Deferred::Unload(scene) => world.unload_now(scene),
                }
                Ok(())
            });
            if let Err(error) = outcome {
                let failure = Failure::new(FailureSource::Handler, "defer", error);
                self.report(Failure { component: asked_by, ..failure });
            }
        }
    }

    /// Runs `step`, and then at once whatever it has deferred.
    pub(in crate::kernel) fn with_deferred(&mut self, step: impl FnOnce(&mut World)) {
        let earlier = self.deferred.len();
        step(self);
        let newer = self.deferred.split_off(earlier.min(self.deferred.len()));
        let mut earlier = std::mem::replace(&mut self.deferred, newer);
        self.run_deferred();
        earlier.append(&mut self.deferred);
        self.deferred = earlier;
    }

    pub(in crate::kernel) fn copy_deferred(
        &self,
        obstacles: &mut Vec<Obstacle>,
    ) -> Result<Vec<SavedDeferred>> {
        let mut copies = Vec::new();
        for deferred in &self.deferred {
            copies.extend(match deferred {
                Deferred::Work { asked_by, place, work } => {
                    let (owner, captures) = (self.owner_name(*asked_by), size_of_val(&***work) > 0);
                    obstacles.push(Obstacle::unnamed(owner, "defer", place, captures));
                    None
                }
                Deferred::Named { function, asked_by } => {
                    Some(SavedDeferred::Named(function.clone(), *asked_by))
                }
                Deferred::Delivery(it) => {
                    self.copy_delivery(it, obstacles)?.map(SavedDeferred::Delivery)
                }
                Deferred::FinishLoad(scene) => Some(SavedDeferred::FinishLoad(*scene)),
                Deferred::Unload(scene) => Some(SavedDeferred::Unload(*scene)),
            });
        }
        Ok(copies)
    }

    pub(in crate::kernel) fn install_deferred(&mut self, saved: Vec<SavedDeferred>) {
        let restored = saved.into_iter().map(|saved| match saved {
            SavedDeferred::Named(function, asked_by) => Deferred::Named { function, asked_by },
            SavedDeferred::Delivery(delivery) => {
                Deferred::Delivery(self.restore_delivery(delivery))
            }
            SavedDeferred::FinishLoad(scene) => Deferred::FinishLoad(scene),
            SavedDeferred::Unload(scene) => Deferred::Unload(scene),
        });
        let restored = restored.collect();
        let replaced = std::mem::replace(&mut self.deferred, restored);
        self.drop_replaced(replaced);
    }
}

fn is_work(function: &SavedFn) -> bool {
    function.work().is_some()
}

/// A [`Deferred`] as snapshots hold it.
pub(in crate::kernel) enum SavedDeferred {
    Named(SavedFn, Option<ComponentId>),
    Delivery(SavedDelivery),
    FinishLoad(Scene),
    Unload(Scene),
}

#[derive(Capture)]
enum DeferredData {
    Call { function: Data, asked_by: Option<ComponentId> },
    Delivery(Data),
    FinishLoad(Scene),
    Unload(Scene),
}

impl SavedDeferred {
    pub fn copy(&self) -> Result<Self> {
        Ok(match self {
            Self::Named(function, asked_by) => Self::Named(function.clone(), *asked_by),
            Self::Delivery(delivery) => Self::Delivery(delivery.copy()?),
            Self::FinishLoad(scene) => Self::FinishLoad(*scene),
            Self::Unload(scene) => Self::Unload(*scene),
        })
    }

    pub fn save(&self, saver: &mut Saver) -> Result<Data> {
        let data = match self {
            Self::Named(it, by) => DeferredData::Call { function: it.save(saver)?, asked_by: *by },
            Self::Delivery(delivery) => DeferredData::Delivery(delivery.save(saver)?),
            Self::FinishLoad(scene) => DeferredData::FinishLoad(*scene),
            Self::Unload(scene) => DeferredData::Unload(*scene),
        };
        data.save(saver)
    }

    /// `None` for what the load has given up.
    pub fn load(data: &Data, loader: &mut Loader) -> Result<Option<Self>> {
        Ok(match DeferredData::load(data, loader)? {
            DeferredData::Call { function, asked_by } => {
                SavedFn::load_fitting(&function, loader, is_work)?
                    .map(|function| Self::Named(function, asked_by))
            }
            DeferredData::Delivery(data) => SavedDelivery::load(&data, loader)?.map(Self::Delivery),
            DeferredData::FinishLoad(scene) => Some(Self::FinishLoad(scene)),
            DeferredData::Unload(scene) => Some(Self::Unload(scene)),
        })
    }
}
