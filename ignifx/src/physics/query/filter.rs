//! Choosing the colliders that a query sees.

use crate::Entity;
use crate::physics::space::ColliderIds;
use crate::schema::LayerMask;

/// Which colliders a query sees. A [`LayerMask`] converts to one.
///
/// The default sees solid colliders on every layer but `IgnoreRaycast`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct Filter {
    layers: LayerMask,
    triggers: bool,
    ignored: Option<Entity>,
    /// The entity of the script that asks, or of the body that it is part of.
    pub(super) requester: Option<Entity>,
}

const IGNORE_RAYCAST: u8 = 2;

impl Default for Filter {
    fn default() -> Self {
        LayerMask::EVERYTHING.without(IGNORE_RAYCAST).into()
    }
}

impl From<LayerMask> for Filter {
    fn from(layers: LayerMask) -> Self {
        Self { layers, triggers: false, ignored: None, requester: None }
    }
}

impl Filter {
    /// Sees triggers too.
    pub fn with_triggers(self) -> Self {
        Self { triggers: true, ..self }
    }

    /// Does not see the colliders of this entity, or of its body. It replaces an earlier one.
    pub fn ignoring(self, entity: Entity) -> Self {
        Self { ignored: Some(entity), ..self }
    }

    pub(super) fn sees(&self, ids: ColliderIds, layers: u32, is_trigger: bool) -> bool {
        let is_ignored = |entity| [self.ignored, self.requester].contains(&Some(entity));
        layers & self.layers.bits() != 0
            && (self.triggers || !is_trigger)
            && !is_ignored(ids.entity)
            && !is_ignored(ids.owner)
    }
}
