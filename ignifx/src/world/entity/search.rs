//! Finding entities by name.

use crate::Entity;
use crate::world::{AsEntity, World};

impl World {
    /// Every entity: scene by scene, depth first.
    pub fn entities(&self) -> impl Iterator<Item = Entity> {
        self.scenes().flat_map(|scene| self.scene_entities(scene))
    }

    /// The first entity with this name, depth first. It looks through the whole world.
    pub fn find_by_name(&self, name: &str) -> Option<Entity> {
        self.find_all_by_name(name).next()
    }

    /// Every entity with this name, depth first.
    pub fn find_all_by_name(&self, name: &str) -> impl Iterator<Item = Entity> {
        self.entities().filter(move |&entity| self.name(entity) == Some(name))
    }

    /// Follows a path of names, such as `"Arm/Hand"`, from an entity. `..` is the parent, `.`
    /// stays, and a leading `/` starts at the roots of the entity's scene.
    pub fn find_path(&self, from: impl AsEntity, path: &str) -> Option<Entity> {
        if path.is_empty() {
            return None;
        }
        let from = self.existing(from).ok()?;
        let scene = self.scene_of(from)?;
        // `None` stands for the scene itself, above its roots.
        let mut place = (!path.starts_with('/')).then_some(from);
        for segment in path.split('/').filter(|segment| !matches!(*segment, "" | ".")) {
            let named = |entity: &Entity| self.name(*entity) == Some(segment);
            place = Some(match place {
                _ if segment == ".." => self.parent(place)?,
                Some(parent) => self.children(parent).find(named)?,
                None => self.roots(scene).find(named)?,
            });
        }
        place
    }
}
