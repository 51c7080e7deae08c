//! Parents, children and sibling order.

use crate::kernel::world::events::{ChildAdded, ChildRemoved, ParentChanged};
use crate::kernel::world::storage::Link;
use crate::{AsEntity, Code, Entity, Error, Result, World};

#[derive(PartialEq)]
enum Keep {
    WorldPose,
    LocalValues,
}

impl World {
    /// The entity's parent.
    pub fn parent(&self, entity: impl AsEntity) -> Option<Entity> {
        self.node(entity)?.parent.get().map(|parent| self.tree.entity(parent))
    }

    /// The entity's children, in order.
    pub fn children<E: AsEntity>(&self, entity: E) -> impl Iterator<Item = Entity> + use<'_, E> {
        let first = self.node(entity).map_or(Link::NONE, |node| node.first_child);
        self.tree.siblings_from(first).map(|index| self.tree.entity(index))
    }

    /// Everything beneath the entity, depth first.
    pub fn descendants<E: AsEntity>(&self, entity: E) -> impl Iterator<Item = Entity> + use<'_, E> {
        let subtree = self.index_of(entity).into_iter().flat_map(|root| self.tree.subtree(root));
        subtree.skip(1).map(|index| self.tree.entity(index))
    }

    /// The entity's parent, that one's parent, and so on.
    pub fn ancestors<E: AsEntity>(&self, entity: E) -> impl Iterator<Item = Entity> + use<'_, E> {
        let parent = self.node(entity).map_or(Link::NONE, |node| node.parent);
        self.tree.lineage(parent).map(|index| self.tree.entity(index))
    }

    /// Makes `child` the last child of `parent`, or the last root of its scene, without moving it
    /// in the world. Its subtree joins the parent's scene.
    ///
    /// # Errors
    /// IGX-0306 if `parent` is `child` or lies beneath it; IGX-0101 if either is destroyed.
    pub fn set_parent(&mut self, child: impl AsEntity, parent: Option<Entity>) -> Result {
        self.reparent(child.resolve(self), parent, &Keep::WorldPose)
    }

    /// As [`set_parent`](Self::set_parent), but keeps the local transform, so the entity moves.
    ///
    /// # Errors
    /// As `set_parent`.
    pub fn set_parent_keep_local(
        &mut self,
        child: impl AsEntity,
        parent: Option<Entity>,
    ) -> Result {
        self.reparent(child.resolve(self), parent, &Keep::LocalValues)
    }

    /// The entity, if it can take children.
    pub(in crate::kernel) fn check_parent(&self, parent: Entity) -> Result<Entity> {
        self.check_unpinned(parent).and_then(|()| self.living(parent))
    }

    fn reparent(&mut self, child: Entity, parent: Option<Entity>, keep: &Keep) -> Result {
        let index = self.living(child)?.0.index;
        self.check_unpinned(child)?;
        let new_link = parent.map(|parent| self.check_parent(parent)).transpose()?;
        let new_link = Link::from(new_link.map(|parent| parent.0.index));
        let (old_parent, old_link) = (self.parent(child), self.tree.nodes[index].parent);
        if old_link == new_link {
            return Ok(());
        }
        if new_link.get().is_some_and(|parent| self.tree.contains(index, parent)) {
            return Err(self.cycle_error(child, parent));
        }

        let mut local = *self.transforms.local(index);
        if *keep == Keep::WorldPose {
            let old_pose = self.transforms.pose(&self.tree, old_link);
            local = self.transforms.pose(&self.tree, new_link).adopt(&old_pose, &local);
        }
        *self.transforms.local_mut(index) = local;
        let scene = self.tree.nodes[new_link.get().unwrap_or(index)].scene;
        let moved = self.relocate(index, new_link, scene);
        self.refresh_holds(&moved);
        self.refresh_activity(child);
        self.refresh_stack_status(&moved);

        if let Some(parent) = old_parent {
            self.emit_about(parent, ChildRemoved { parent, child });
        }
        // A handler may move it again. That emits its own events, which must be the last.
        if let Some(parent) = parent.filter(|_| self.parent(child) == parent) {
            self.emit_about(parent, ChildAdded { parent, child });
        }
        if self.parent(child) == parent {
            self.emit_about(child, ParentChanged { entity: child, parent });
        }
        Ok(())
    }

    /// Relinks a subtree as the last under `parent`, or the last root, in `scene`. Returns the
    /// entities that another state owns as a result.
    pub(super) fn relocate(&mut self, index: u32, parent: Link, scene: u32) -> Vec<Entity> {
        let scenes = &self.tree.scenes;
        let same_owner = scenes[self.tree.nodes[index].scene].owner() == scenes[scene].owner();
        if self.tree.nodes[index].scene != scene {
            let entity = self.tree.entity(index);
            self.tree.scenes[scene].arrivals.iter_mut().for_each(|it| it.push(entity));
        }
        self.tree.unlink(index);
        self.tree.nodes[index].parent = parent;
        self.tree
            .visit(index, |tree, it| std::mem::replace(&mut tree.nodes[it].scene, scene) != scene);
        self.tree.link(index, None);
        self.note_entity_changed(index);
        let moved = self.tree.subtree(index).take_while(|_| !same_owner);
        moved.map(|index| self.tree.entity(index)).collect()
    }

    #[cold]
    fn cycle_error(&self, child: Entity, parent: Option<Entity>) -> Error {
        let name = self.name(child).unwrap_or_default();
        let message = match self.name(parent).filter(|_| parent != Some(child)) {
            Some(parent) => {
                format!("{name:?} cannot be a child of {parent:?}, which lies beneath it")
            }
            None => format!("{name:?} cannot be its own parent"),
        };
        Error::new(Code::PARENT_CYCLE, message)
    }

    /// The entity's position among its siblings, or among its scene's roots.
    pub fn sibling_index(&self, entity: impl AsEntity) -> Option<usize> {
        self.index_of(entity).map(|index| self.tree.position(index))
    }

    /// Moves the entity to `position` among its siblings; past the end, it goes last.
    ///
    /// # Errors
    /// IGX-0101 if it is destroyed.
    pub fn set_sibling_index(&mut self, entity: impl AsEntity, position: usize) -> Result {
        let index = self.living(entity)?.0.index;
        self.tree.unlink(index);
        let before = self.tree.nth_sibling(self.tree.first_sibling(index), position);
        self.tree.link(index, before);
        Ok(())
    }
}
