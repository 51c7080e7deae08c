//! Making entities.

use std::marker::PhantomData;

use glam::{Quat, Vec3};
use smol_str::SmolStr;

use crate::kernel::world::events::{ChildAdded, EntityCreated};
use crate::kernel::world::storage::Link;
use crate::{AsEntity, Entity, Result, Scene, Transform, Uid, World};

impl World {
    /// Makes an active entity at the origin, as a root of the active scene.
    pub fn spawn(&mut self, name: impl AsRef<str>) -> Entity {
        let entity =
            self.spawn_quietly(name.as_ref(), None, self.active_scene(), Transform::IDENTITY);
        self.announce_entity(entity);
        entity
    }

    /// Starts describing an entity that needs more than a name. The builder holds the world, so
    /// where its arguments read `cx`, use [`Entity::build`].
    ///
    /// ```
    /// # use ignifx::prelude::*;
    /// # let mut app = App::headless();
    /// # let world = app.world_mut();
    /// let hero = world.spawn("Hero");
    /// let hat = world.build_entity().name("Hat").parent(hero).position(Vec3::Y).spawn()?;
    /// assert_eq!(world.parent(hat), Some(hero));
    /// # Ok::<(), ignifx::Error>(())
    /// ```
    pub fn build_entity(&mut self) -> EntityBuilder<'_> {
        EntityBuilder::new(self)
    }

    /// Makes an entity and runs no game code. `parent` must exist; without one, `scene` must.
    #[inline]
    pub(in crate::kernel) fn spawn_quietly(
        &mut self,
        name: &str,
        parent: Option<Entity>,
        scene: Scene,
        local: Transform,
    ) -> Entity {
        let parent = Link::from(parent.map(|parent| parent.0.index));
        let entity = self.tree.insert(name, parent, scene.0.index, self.next_serial.take_next());
        self.transforms.insert(entity.0.index, local);
        let node = &mut self.tree.nodes[entity.0.index];
        node.flags
            .set(super::Flags::COVERED, self.stack_status.covers(&self.tree.scenes[node.scene]));
        entity
    }

    /// Emits the events that [`spawn_quietly`](Self::spawn_quietly) held back.
    #[inline]
    pub(in crate::kernel) fn announce_entity(&mut self, entity: Entity) {
        if self.has_subscribers() {
            self.emit_about(entity, EntityCreated { entity });
            if let Some(parent) = self.parent(entity) {
                self.emit_about(parent, ChildAdded { parent, child: entity });
            }
        }
    }
}

impl Entity {
    /// As [`World::build_entity`], but the world is given last, so the arguments can read it:
    /// `Entity::build().position(cx.position()).spawn(cx)?`.
    pub fn build() -> EntityBuilder<'static, ()> {
        EntityBuilder::new(())
    }
}

/// An entity being described. `W` is the world from [`World::build_entity`], or `()` from
/// [`Entity::build`].
#[derive(Debug)]
#[must_use = "nothing is made until `spawn` is called"]
pub struct EntityBuilder<'w, W = &'w mut World> {
    world: W,
    lifetime: PhantomData<&'w ()>,
    entity: Description,
}

#[derive(Debug, Default)]
struct Description {
    name: SmolStr,
    parent: Option<Entity>,
    scene: Option<Scene>,
    position: Option<Vec3>,
    rotation: Option<Quat>,
    scale: Vec3,
    uid: Option<Uid>,
}

impl<W> EntityBuilder<'_, W> {
    fn new(world: W) -> Self {
        let name = SmolStr::new_static("Entity");
        let entity = Description { name, scale: Vec3::ONE, ..Description::default() };
        Self { world, lifetime: PhantomData, entity }
    }

    /// Its name; "Entity" by default.
    pub fn name(mut self, name: impl AsRef<str>) -> Self {
        self.entity.name = name.as_ref().into();
        self
    }

    /// Its parent, whose scene it joins.
    pub fn parent(mut self, parent: impl AsEntity) -> Self {
        self.entity.parent = Some(parent.handle());
        self
    }

    /// Its scene, if it has no parent; the active scene by default.
    pub fn scene(mut self, scene: Scene) -> Self {
        self.entity.scene = Some(scene);
        self
    }

    /// Its position in the world, even under a parent.
    pub fn position(mut self, position: Vec3) -> Self {
        self.entity.position = Some(position);
        self
    }

    /// Its rotation in the world, even under a parent.
    pub fn rotation(mut self, rotation: Quat) -> Self {
        self.entity.rotation = Some(rotation);
        self
    }

    /// Its local scale.
    pub fn scale(mut self, scale: Vec3) -> Self {
        self.entity.scale = scale;
        self
    }

    /// The uid it should have. If that is taken, it gets a new one.
    pub fn uid(mut self, uid: impl Into<Uid>) -> Self {
        self.entity.uid = Some(uid.into());
        self
    }
}

impl EntityBuilder<'_> {
    /// Makes the entity.
    ///
    /// # Errors
    /// IGX-0101 if the parent is destroyed or the scene unloaded.
    pub fn spawn(self) -> Result<Entity> {
        self.entity.spawn(self.world)
    }
}

impl EntityBuilder<'_, ()> {
    /// Makes the entity.
    ///
    /// # Errors
    /// IGX-0101 if the parent is destroyed or the scene unloaded.
    pub fn spawn(self, world: &mut World) -> Result<Entity> {
        self.entity.spawn(world)
    }
}

impl Description {
    #[inline]
    fn spawn(self, world: &mut World) -> Result<Entity> {
        let scene = self.scene.unwrap_or_else(|| world.active_scene());
        match self.parent {
            Some(parent) => world.check_parent(parent).map(drop)?,
            None => world.check_scene_open(scene)?,
        }
        let local = Transform { local_scale: self.scale, ..Transform::IDENTITY };
        let entity = world.spawn_quietly(&self.name, self.parent, scene, local);
        let mut pose = world.pose_mut_at(entity.0.index);
        if let Some(position) = self.position {
            pose.set_position(position);
        }
        if let Some(rotation) = self.rotation {
            pose.set_rotation(rotation);
        }
        if let Some(uid) = self.uid {
            world.uids.adopt(entity.into(), uid);
        }
        world.announce_entity(entity);
        Ok(entity)
    }
}
