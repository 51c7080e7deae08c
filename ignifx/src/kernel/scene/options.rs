/// How a scene is loaded. By default it replaces every scene that is not persistent, and becomes
/// the active one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct LoadOptions {
    pub(super) additive: bool,
    pub(super) active: Option<bool>,
    pub(super) persistent: bool,
    pub(super) keep_unknown: bool,
    pub(super) strict_hashes: bool,
    /// In a reload, the scene that it replaces.
    pub(super) replaces: Option<crate::Scene>,
}

record! {
    LoadOptions {
        additive: "additive",
        active: "active",
        persistent: "persistent",
        keep_unknown: "keepUnknown",
        strict_hashes: "strictHashes",
        replaces: "replaces",
    }
}

impl LoadOptions {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// Leaves the other scenes loaded, and the active scene as it is.
    pub fn additive(self) -> Self {
        Self { additive: true, ..self }
    }

    /// Whether it becomes the active scene, additive or not.
    pub fn active(self, active: bool) -> Self {
        Self { active: Some(active), ..self }
    }

    /// Makes it outlast later loads.
    pub fn persistent(self) -> Self {
        Self { persistent: true, ..self }
    }

    /// Keeps components of unregistered types as data, to be saved again, instead of failing.
    /// [`World::set_keep_unknown`](crate::World::set_keep_unknown) does so for every load.
    pub fn keep_unknown(self) -> Self {
        Self { keep_unknown: true, ..self }
    }

    /// Fails, instead of warning, if a prefab has changed since an instance of it was saved.
    pub fn strict_hashes(self) -> Self {
        Self { strict_hashes: true, ..self }
    }
}

/// How a scene is written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, crate::Capture)]
#[must_use]
pub struct SaveOptions {
    pub(super) flatten: bool,
}

impl SaveOptions {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// Writes instances as plain entities, so that the file needs no prefab.
    pub fn flatten(self) -> Self {
        Self { flatten: true }
    }
}
