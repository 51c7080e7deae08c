//! Loads as waits. Each gives back what was yielded, or the reason that it failed.

use std::mem;

use super::{AnyAsset, Asset, AssetBatch, AssetType};
use crate::coroutine::{IntoWait, Progress, Wait, WaitCtx};
use crate::{Capture, Error, Result, World};

/// Lasts into the next frame even if the load is over, since a restored or loaded game does not
/// have the same assets at hand as the one that ran straight through.
#[derive(Debug, Capture)]
pub struct Loading<L> {
    load: L,
    /// The frame of the `yield`.
    since: u64,
}

macro_rules! waits {
    ($([$($parameter:tt)*] $load:ty),*) => {$(
        impl<$($parameter)*> Wait for Loading<$load> {
            type Output = Result<$load>;

            fn begin(&mut self, cx: &mut WaitCtx) {
                self.since = cx.time().frame_count();
            }

            fn poll(&mut self, cx: &mut WaitCtx) -> Progress<Result<$load>> {
                match self.load.outcome().filter(|_| cx.time().frame_count() != self.since) {
                    Some(outcome) => Progress::Ready(outcome.map(|()| mem::take(&mut self.load))),
                    None => Progress::Pending,
                }
            }

            fn error(&self, result: &Result<$load>) -> Option<Error> {
                result.as_ref().err().cloned()
            }

            fn __failure(&mut self) -> Option<Error> {
                self.load.outcome()?.err()
            }

            fn cancel(&mut self, _: &mut World) {
                self.load.cancel();
            }
        }

        impl<$($parameter)*> IntoWait for $load {
            type Wait = Loading<Self>;

            fn into_wait(self) -> Self::Wait {
                Loading { load: self, since: 0 }
            }
        }

        impl<$($parameter)*> IntoWait for &$load {
            type Wait = Loading<$load>;

            fn into_wait(self) -> Self::Wait {
                self.clone().into_wait()
            }
        }
    )*};
}

waits!([T: AssetType] Asset<T>, [] AnyAsset, [] AssetBatch);
