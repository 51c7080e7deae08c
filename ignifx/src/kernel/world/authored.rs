//! A copy of what was authored: scenes, entities and schema fields, and nothing of the running game.

use smol_str::SmolStr;

use super::entity::{Flags, SceneNode};
use super::resources::ResourceFields;
use super::storage::Serial;
use super::{KindId, Random, Status, Transform, Uid, World};
use crate::schema::{Reflect, Value};
use crate::{ComponentId, Entity, Failure, FailureSource, Scene};

pub(in crate::kernel) struct Authored {
    scenes: Vec<(Scene, SceneNode)>,
    active: Scene,
    /// Parents first.
    entities: Vec<AuthoredEntity>,
    /// In creation order.
    components: Vec<AuthoredComponent>,
    resources: Vec<ResourceFields>,
    /// The application and its systems, which live on, with their fields and switches.
    lasting: Vec<AuthoredComponent>,
    random: Random,
    time_scale: f32,
}

struct AuthoredEntity {
    handle: Entity,
    uid: Option<Uid>,
    name: SmolStr,
    parent: Option<Entity>,
    scene: Scene,
    flags: Flags,
    layer: u8,
    tags: Vec<SmolStr>,
    transform: Transform,
    /// As listed, which need not be creation order.
    components: Vec<ComponentId>,
}

struct AuthoredComponent {
    handle: ComponentId,
    uid: Option<Uid>,
    entity: Entity,
    kind: KindId,
    serial: Serial,
    enabled: bool,
    fields: Fields,
}

/// The values of a type's schema fields. They go by key, since a hot reload may replace the type.
pub(super) struct Fields(Vec<(&'static str, Value)>);

impl Fields {
    pub(super) fn of(owner: &dyn Reflect) -> Self {
        let fields = owner.schema().fields.iter().enumerate();
        Self(fields.filter_map(|(index, it)| Some((it.key, owner.field_at(index)?))).collect())
    }

    /// Writes them back as they were, even if code had put one out of its range.
    pub(super) fn assign_to(&self, owner: &mut dyn Reflect) -> crate::Result {
        let schema = owner.schema();
        let values =
            self.0.iter().filter_map(|(key, it)| Some((schema.index_of(key)?, it.clone())));
        values.map(|(index, value)| owner.__assign(index, value)).fold(Ok(()), Result::and)
    }
}

impl World {
    /// Copies the persistent scenes and those of the top state. No callback may be running.
    pub(in crate::kernel) fn copy_authored(&mut self) -> Authored {
        let resources = self.copy_resources();
        let scenes = self.scenes().map(|scene| (scene, self.tree.scenes[scene.0.index].clone()));
        let scenes: Vec<_> =
            scenes.filter(|(_, node)| !node.closing && !self.stack_status.covers(node)).collect();
        let entities = scenes.iter().flat_map(|&(scene, _)| self.scene_entities(scene));
        let entities: Vec<_> = entities.filter_map(|it| self.copy_entity(it)).collect();
        let components = entities.iter().flat_map(|it| self.component_ids(it.handle));
        let mut components: Vec<_> = components.filter_map(|it| self.copy_component(it)).collect();
        components.sort_unstable_by_key(|component| component.serial);
        let lasting = self.query_refs::<dyn Reflect>().map(ComponentId::from).filter(|&it| {
            let entity = self.entity_of(it);
            self.has_flag(entity, Flags::PINNED) && self.state_depth_of(entity).is_none()
        });
        let lasting = lasting.filter_map(|it| self.copy_component(it)).collect();
        let time_scale = self.time.time_scale();
        let (active, random) = (self.active_scene(), self.random.clone());
        Authored { scenes, active, entities, components, resources, lasting, random, time_scale }
    }

    fn copy_entity(&self, handle: Entity) -> Option<AuthoredEntity> {
        let node = self.node(handle).filter(|_| self.is_alive(handle))?;
        Some(AuthoredEntity {
            handle,
            uid: self.uid(handle),
            name: self.name(handle)?.into(),
            parent: self.parent(handle),
            scene: self.scene_of(handle)?,
            flags: node.flags & (Flags::ACTIVE | Flags::ACTIVE_IN_HIERARCHY | Flags::STATIC),
            layer: node.layer,
            tags: self.tags(handle).map(SmolStr::new).collect(),
            transform: *self.transform(handle)?,
            components: self.component_ids(handle).collect(),
        })
    }

    fn copy_component(&self, handle: ComponentId) -> Option<AuthoredComponent> {
        let record = self.record(handle).filter(|_| !self.is_destroyed(handle))?;
        Some(AuthoredComponent {
            handle,
            uid: self.component_uid(handle),
            entity: self.entity_of(handle)?,
            kind: record.kind,
            serial: record.serial,
            enabled: self.is_enabled_by_game(handle),
            fields: Fields::of(self.reflect(handle).ok()?),
        })
    }

    /// Rebuilds an emptied world, under the old handles so that every reference holds, and returns
    /// the entities and components for the caller to announce.
    pub(in crate::kernel) fn rebuild_authored(
        &mut self,
        authored: &Authored,
    ) -> (Vec<Entity>, Vec<ComponentId>) {
        let default = self.default_scene();
        let scenes = authored.scenes.iter().filter(|(scene, _)| *scene != default);
        self.tree.scenes.reissue(scenes.clone().map(|(scene, _)| scene.0));
        self.tree.nodes.reissue(authored.entities.iter().map(|it| it.handle.0));
        self.components.reissue(authored.components.iter().map(|it| it.handle.0));

        // A handle changes only if something that outlives the game has taken its slot.
        let mut new_scenes = rustc_hash::FxHashMap::from_iter([(default, default)]);
        for (old, node) in scenes {
            let scene = self.create_scene(&node.name);
            self.tree.scenes[scene.0.index].persistent = node.persistent;
            new_scenes.insert(*old, scene);
        }
        self.tree.active_scene = new_scenes.get(&authored.active).copied().unwrap_or(default);
        let mut new_entities = rustc_hash::FxHashMap::default();
        let mut entities = Vec::new();
        for old in &authored.entities {
            let parent = old.parent.map(|parent| new_entities[&parent]);
            let entity = self.rebuild_entity(old, parent, new_scenes[&old.scene]);
            new_entities.insert(old.handle, entity);
            entities.push(entity);
        }
        let components = authored.components.iter();
        let components =
            components.filter_map(|it| self.rebuild_component(it, new_entities[&it.entity]));
        let components = components.collect();
        for (old, &entity) in authored.entities.iter().zip(&entities) {
            self.put_components_first(entity, &old.components);
        }
        if let Err(error) = self.guard(|world| world.restore_lasting(authored)) {
            self.report(Failure::new(FailureSource::Callback, "leaving play mode", error));
        }
        (entities, components)
    }

    fn restore_lasting(&mut self, authored: &Authored) -> crate::Result {
        self.random = authored.random.clone();
        self.time.set_time_scale(authored.time_scale)?;
        for old in &authored.lasting {
            // A loaded game may have something else under that handle.
            if self.record(old.handle).is_none_or(|record| record.kind != old.kind) {
                continue;
            }
            self.set_status(
                old.handle,
                Status::DISABLED_BY_FAILURE | Status::DISABLED_BY_GAME,
                false,
            );
            self.apply_enabled(old.handle, old.enabled);
            self.reflect_mut(old.handle).map_or(Ok(()), |it| old.fields.assign_to(it))?;
        }
        self.restore_resources(&authored.resources)
    }

    fn rebuild_entity(
        &mut self,
        old: &AuthoredEntity,
        parent: Option<Entity>,
        scene: Scene,
    ) -> Entity {
        let entity = self.spawn_quietly(&old.name, parent, scene, old.transform);
        let node = &mut self.tree.nodes[entity.0.index];
        (node.flags, node.layer) = (old.flags, old.layer);
        old.tags.iter().for_each(|tag| self.tags.add(entity, tag.clone()));
        old.uid.iter().for_each(|uid| _ = self.adopt_uid(entity, uid.clone()));
        entity
    }

    fn rebuild_component(
        &mut self,
        old: &AuthoredComponent,
        entity: Entity,
    ) -> Option<ComponentId> {
        let inserted = self.insert_default(entity, self.kinds.current(old.kind));
        let filled = inserted.clone().and_then(|id| {
            self.set_status(id, Status::ENABLED, old.enabled);
            old.uid.iter().for_each(|uid| _ = self.adopt_uid(id, uid.clone()));
            self.guard(|world| old.fields.assign_to(world.reflect_mut(id)?))
        });
        if let Err(error) = filled {
            self.components.skip_reissue(old.handle.0);
            self.report(
                Failure::new(FailureSource::Callback, "leaving play mode", error).on(entity),
            );
        }
        inserted.ok()
    }
}
