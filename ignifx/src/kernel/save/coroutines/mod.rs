//! Coroutines as values that snapshots and save games hold.
//!
//! In memory a coroutine is copied as it is. In a file it has a name, which the [`catalog`] turns
//! into a blank of its type, and [`frames`] fills that in. [`obstacles`] says why one cannot be held.

pub(in crate::kernel) mod catalog;
pub(in crate::kernel) mod frames;
pub(in crate::kernel) mod obstacles;

use crate::capture::{Data, Loader, Saver};
use crate::coroutine::{Body, Coroutine};
use crate::{Capture, Code, Error, Result};

impl<S: 'static, R: 'static, B: Body<S, R>> Capture for Coroutine<S, R, B> {
    #[inline]
    fn copy(&self) -> Result<Self> {
        self.body.copy().map(Self::new)
    }

    fn save(&self, saver: &mut Saver) -> Result<Data> {
        frames::save(self.body.description(), self.body.frame(), saver)
    }

    fn load(data: &Data, loader: &mut Loader) -> Result<Self> {
        let name = frames::Name::read(data)?;
        let known = catalog::find(&name, loader).ok_or_else(|| {
            Error::new(Code::SAVE_MISMATCH, format!("the game has no coroutine {name} any more"))
        })?;
        let mut coroutine: Self = known.instance()?;
        frames::load(known.description, coroutine.body.frame_mut(), data, loader)
            .map_err(|error| error.at(name))?;
        Ok(coroutine)
    }
}
