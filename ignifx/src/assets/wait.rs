//! Loads as waits. Each gives back what was yielded, or the reason that it failed.

use std::mem;

use super::{AnyAsset, Asset, AssetBatch, AssetType};
use crate::coroutine::{IntoWait, Progress, Wait, WaitCtx};
use crate::{Result, World};

macro_rules! waits {
    ($([$($parameter:tt)*] $load:ty),*) => {$(
        impl<$($parameter)*> Wait for $load {
            type Output = Result<Self>;

            fn poll(&mut self, _: &mut WaitCtx) -> Progress<Result<Self>> {
                match self.outcome() {
                    Some(outcome) => Progress::Ready(outcome.map(|()| mem::take(self))),
                    None => Progress::Pending,
                }
            }

            fn cancel(&mut self, _: &mut World) {
                <$load>::cancel(self);
            }
        }

        impl<$($parameter)*> IntoWait for &$load {
            type Wait = $load;

            fn into_wait(self) -> $load {
                self.clone()
            }
        }
    )*};
}

waits!([T: AssetType] Asset<T>, [] AnyAsset, [] AssetBatch);
