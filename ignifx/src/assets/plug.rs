//! The service as a part of an app.

use super::{AnyAsset, AssetOptions, Assets};
use crate::{Failure, FailureSource, Result, World, resource};

/// The event for an asset that has a new value, which its handles give already.
#[derive(Clone, Debug, PartialEq, Eq, crate::Capture)]
#[non_exhaustive]
pub struct AssetReplaced {
    /// The asset.
    pub asset: AnyAsset,
}

#[resource(survives_restore)]
struct Service {
    #[init(Assets::unchecked(AssetOptions::default()))]
    assets: Assets,
}

impl World {
    /// The app's assets.
    pub fn assets(&self) -> &Assets {
        &self.resource::<Service>().assets
    }

    pub(crate) fn install_assets(&mut self, options: AssetOptions) -> Result {
        self.set_resource(Service { assets: Assets::new(options)? })
    }
}

/// The system that makes finished loads visible.
pub(crate) fn deliver_assets(world: &mut World, _: f32) {
    let dt = world.time().unscaled_delta_time();
    let delivery = world.resource_mut::<Service>().assets.deliver(dt);
    for error in delivery.errors {
        world.report(Failure::new(FailureSource::Asset, "an asset", error));
    }
    for asset in delivery.replaced {
        world.emit(AssetReplaced { asset });
    }
    if let Some(progress) = delivery.progress {
        world.emit(progress);
    }
}
