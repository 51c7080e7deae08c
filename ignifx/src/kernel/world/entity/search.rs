//! Finding entities by name.

use super::tree::SHORT_WALK;
use crate::kernel::world::storage::Link;
use crate::{AsEntity, Entity, World};

impl World {
    /// Every entity: scene by scene, depth first.
    pub fn entities(&self) -> impl Iterator<Item = Entity> {
        self.scenes().flat_map(|scene| self.scene_entities(scene))
    }

    /// The first entity with this name, depth first. A name that several entities share takes a
    /// walk through the world, and any other is found at once.
    pub fn find_by_name(&self, name: &str) -> Option<Entity> {
        self.find_all_by_name(name).next()
    }

    /// Every entity with this name, depth first.
    pub fn find_all_by_name(&self, name: &str) -> impl Iterator<Item = Entity> {
        let holders = (self.tree.nodes.len() > SHORT_WALK).then(|| self.tree.holders_of(name));
        let is_listed = |&index: &u32| !self.tree.scenes[self.tree.nodes[index].scene].is_hidden;
        let only = holders.and_then(|it| it.only()).filter(is_listed);
        let walk = holders.is_none_or(|it| it.count > 1).then(|| self.entities());
        let named = walk.into_iter().flatten().filter(move |&it| self.name(it) == Some(name));
        only.map(|index| self.tree.entity(index)).into_iter().chain(named)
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
            place = Some(match place {
                _ if segment == ".." => self.parent(place)?,
                Some(parent) => self.first_named(self.node(parent)?.first_child, segment)?,
                None => self.first_named(self.tree.scenes[scene.0.index].first_root, segment)?,
            });
        }
        place
    }

    /// The first with this name in the list of siblings that begins with `first`.
    fn first_named(&self, first: Link, name: &str) -> Option<Entity> {
        let (tree, is_named) = (&self.tree, |&index: &u32| self.tree.name(index) == name);
        let mut siblings = tree.siblings_from(first).peekable();
        let found = siblings.by_ref().take(SHORT_WALK).find(is_named).or_else(|| {
            match siblings.peek().map(|_| tree.holders_of(name))? {
                holders if holders.count > 1 => siblings.find(is_named),
                holders => holders.only().filter(|&index| tree.first_sibling(index) == first),
            }
        });
        found.map(|index| tree.entity(index))
    }
}
