//! How the asset service joins the world and the frame.

use super::{AnyAsset, AssetOptions, Assets};
use crate::{Failure, FailureSource, Result, World};

/// The event for an asset that has a new value, which its handles give already.
#[derive(Clone, Debug, PartialEq, Eq, crate::Capture)]
#[non_exhaustive]
pub struct AssetReplaced {
    /// The asset.
    pub asset: AnyAsset,
}

impl World {
    /// The app's assets.
    pub fn assets(&self) -> &Assets {
        &self.assets
    }

    pub(in crate::kernel) fn install_assets(&mut self, options: AssetOptions) -> Result {
        self.assets = Assets::new(options)?;
        Ok(())
    }
}

/// The system that makes finished loads visible.
pub(in crate::kernel) fn deliver_assets(world: &mut World, _: f32) {
    let dt = world.time().unscaled_delta_time();
    let (outbox, progress) = world.assets.deliver(dt);
    for error in outbox.errors {
        world.report(Failure::new(FailureSource::Asset, "an asset", error));
    }
    for asset in outbox.replaced {
        world.emit(AssetReplaced { asset });
    }
    if let Some(progress) = progress {
        world.emit(progress);
    }
}
