//! How one coroutine is saved and loaded. Start at [`frames::pack`] and [`resume::Target::load`].
//!
//! | Where | Its part |
//! | --- | --- |
//! | Code that `coroutine!` generates | A state machine with a slot for each local, which is a `Frame`; a `Description` of its yields and locals; and an entry in the [`catalog`] |
//! | `kernel/coroutine/scheduler/capture.rs` | Copies all running coroutines into a snapshot, and puts them back |
//! | `kernel/coroutine/scheduler/format.rs` | Saves that copy. It writes each one's script, flags and timers as one of the [`rows`], and leaves its body to [`frames`] |
//! | [`frames`] | Writes one body by name: its function, the yield it waits at, its locals and its wait |
//! | [`sources`] | Writes the [`outline`] of each body, once |
//! | [`resume`] | Reads a body back. If its code has changed, [`alignment`] diffs the two outlines, [`places`] ranks the new yields, [`moves`] looks in other coroutines, and [`locals`] and [`loops`] carry the variables over |
//! | [`catalog`] | Gives a coroutine its saved name, and for a load finds its type by that name |
//! | [`instances`] | Adds to the catalog the instances of generic coroutines that the game calls |
//! | [`dry_run`] | Lists the coroutines for a save manifest, and tries [`resume`] at each yield of an old one |
//! | [`obstacles`] | The errors for a coroutine that cannot be saved |
//!
//! A coroutine that is held as a value, such as one that another has yielded, reaches [`frames`]
//! through the `Capture` impl below.

mod alignment;
pub(in crate::kernel) mod catalog;
mod dry_frame;
pub(in crate::kernel) mod dry_run;
pub(in crate::kernel) mod frames;
pub(in crate::kernel) mod instances;
mod locals;
mod loops;
mod moves;
pub(in crate::kernel) mod obstacles;
mod outline;
mod places;
pub(in crate::kernel) mod resume;
pub(in crate::kernel) mod rows;
pub(in crate::kernel) mod sources;

use crate::capture::{Copier, Data, HeldSignals, Loader, Saver, Shape};
use crate::coroutine::{Body, Coroutine};
use crate::{Capture, Code, Error, Result};

impl<S: 'static, R: 'static, B: Body<S, R>> Capture for Coroutine<S, R, B> {
    #[inline]
    fn copy(&self) -> Result<Self> {
        self.body.copy(&mut Copier::whole()).map(Self::new)
    }

    #[inline]
    fn matches_copy(&self, copy: &Self) -> bool {
        self.body.matches(&copy.body)
    }

    #[inline]
    fn __copy_with(&self, copier: &mut crate::capture::Copier) -> Result<Self> {
        self.body.copy(copier).map(Self::new)
    }

    fn save(&self, saver: &mut Saver) -> Result<Data> {
        saver.__unpacked(&mut |saver| self.__pack(saver))
    }

    fn __pack(&self, saver: &mut Saver) -> Result {
        frames::pack(self.body.description(), self.body.frame(), saver)
    }

    fn load(data: &Data, loader: &mut Loader) -> Result<Self> {
        let name = frames::Name::read(data)?;
        let known = catalog::find(&name, loader).ok_or_else(|| {
            Error::new(Code::SAVE_MISMATCH, format!("the game has no coroutine {name} any more"))
        })?;
        let mut coroutine: Self = known.instance()?;
        let target = resume::Target::new(name, known.description, loader);
        target
            .and_then(|target| target.load(coroutine.body.frame_mut(), data, loader))
            .map_err(|error| error.at(name))?;
        Ok(coroutine)
    }

    fn __shape(loader: &mut Loader) -> Shape {
        let (all, world) = (catalog::all(loader), loader.world);
        let known = all.iter().find(|it| it.is::<Self>());
        let (owner, name) = known.and_then(|it| it.saved_name(world)).unwrap_or_default();
        Shape::Coroutine(owner, name)
    }

    fn __find_signals(&self, found: &mut HeldSignals) {
        found.has_destructor = true;
    }
}
