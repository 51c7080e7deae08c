use super::kind::AssetInfo;
use super::{AssetRoot, AssetType};

/// How an app loads assets.
#[derive(Clone, Debug)]
#[must_use]
pub struct AssetOptions {
    pub(crate) root: AssetRoot,
    pub(super) workers: usize,
    pub(super) unload_delay: f32,
    pub(in crate::kernel) blocking: Option<bool>,
    pub(super) kinds: Vec<&'static AssetInfo>,
}

impl Default for AssetOptions {
    fn default() -> Self {
        Self {
            root: AssetRoot::default(),
            workers: 6,
            unload_delay: 5.0,
            blocking: None,
            kinds: Vec::new(),
        }
    }
}

impl AssetOptions {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// What addresses are relative to. The default is the game's `assets` folder.
    pub fn root(mut self, root: impl Into<AssetRoot>) -> Self {
        self.root = root.into();
        self
    }

    /// How many files load at a time; 6 by default. With 0 the game thread loads them, at delivery.
    pub fn workers(mut self, count: usize) -> Self {
        self.workers = count;
        self
    }

    /// How many seconds an unused asset stays loaded; 5 by default.
    pub fn unload_delay(mut self, seconds: f32) -> Self {
        self.unload_delay = seconds;
        self
    }

    /// Whether each frame waits for the loads requested before it, so that a run does not depend
    /// on the speed of the disk. By default a headless app does.
    pub fn blocking(mut self, blocking: bool) -> Self {
        self.blocking = Some(blocking);
        self
    }

    /// Adds a type that does not register itself: a generic one, or one with `register = false`.
    pub fn register<T: AssetType>(mut self) -> Self {
        self.kinds.push(T::__INFO);
        self
    }
}
