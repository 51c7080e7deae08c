use super::{AnyAsset, LoadState};
use crate::Result;

/// Several loads that are waited for as one, as on a loading screen. It keeps them all loaded.
///
/// Make one with [`Assets::load_all`](super::Assets::load_all), or collect handles into it.
#[derive(Clone, Debug, Default)]
pub struct AssetBatch(Vec<AnyAsset>);

impl AssetBatch {
    /// Adds a member.
    pub fn push(&mut self, asset: impl Into<AnyAsset>) {
        self.0.push(asset.into());
    }

    /// The members, in the order they were added.
    pub fn assets(&self) -> &[AnyAsset] {
        &self.0
    }

    /// The mean progress of the members; 1 if there are none.
    pub fn progress(&self) -> f32 {
        let left: f32 = self.0.iter().map(|asset| 1.0 - asset.progress()).sum();
        1.0 - left / self.0.len().max(1) as f32
    }

    /// Whether every member has loaded or failed.
    pub fn is_done(&self) -> bool {
        self.0.iter().all(|asset| asset.state() != LoadState::Loading)
    }

    /// `None` until the batch [is done](Self::is_done), then the first failure if there was one.
    pub fn outcome(&self) -> Option<Result> {
        self.is_done().then(|| self.0.iter().find_map(AnyAsset::error).map_or(Ok(()), Err))
    }

    /// [Cancels](AnyAsset::cancel) every member that is still loading.
    pub fn cancel(&mut self) {
        self.0.iter_mut().for_each(AnyAsset::cancel);
    }
}

impl<A: Into<AnyAsset>> FromIterator<A> for AssetBatch {
    fn from_iter<I: IntoIterator<Item = A>>(assets: I) -> Self {
        Self(assets.into_iter().map(Into::into).collect())
    }
}

impl<A: Into<AnyAsset>> Extend<A> for AssetBatch {
    fn extend<I: IntoIterator<Item = A>>(&mut self, assets: I) {
        self.0.extend(assets.into_iter().map(Into::into));
    }
}
