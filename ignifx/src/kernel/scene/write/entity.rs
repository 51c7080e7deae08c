//! Writes the entries of entities and components.

use glam::Quat;
use ignifx_format::limits::JSON_DEPTH;
use ignifx_format::scene::{Property, keys};
use ignifx_format::{Comments, Data};

use super::comments::carry_props;
use super::preserved::Fields;
use super::value::{Encoder, Namer, floats};
use super::writer::{FileNode, SceneWriter};
use crate::scene::layers;
use crate::scene::read::unit_rotation;
use crate::scene::state::Origin;
use crate::schema::{Path, Reflect};
use crate::{Code, ComponentId, Entity, Error, Result, Transform};

impl<'w> SceneWriter<'w> {
    pub fn entity(&self, entity: Entity) -> Result<Data> {
        let (world, instance) = (self.world, self.instance_origin(entity));
        let node = world.file_origin(entity).map(|origin| {
            let expansion = self.expansion(origin);
            let planned = &expansion.entities[origin.index];
            self.file_node(origin, planned.scope, expansion.entity_entry(planned).node)
        });
        let own = node.filter(|it| it.scope == 0);
        self.comments.replace(own.map(|it| Comments::of(it.node)).unwrap_or_default());
        let [name, active, is_static, layer, tags, position, rotation, scale] =
            Property::ALL.map(|property| self.entry_property(entity, property, instance, node));
        let old_transform =
            node.and_then(|it| Some(FileNode { node: keys::get(it.node, "transform")?, ..it }));
        let transform = self.object(keys::TRANSFORM, [position?, rotation?, scale?], old_transform);
        let components = self.own_components(entity, instance.is_some())?;
        let components: Vec<Data> = components.into_iter().map(|(_, entry)| entry).collect();
        let values = [
            self.name(entity.into()).map(Data::Text),
            name?,
            Some(self.parent(entity).map_or(Data::Null, Data::Text)),
            active?,
            is_static?,
            layer?,
            tags?,
            Some(transform),
            instance.map(|origin| self.instance(origin)).transpose()?,
            (!components.is_empty() || self.commented(node, "components").is_some())
                .then_some(Data::List(components)),
        ];
        let entry = self.object(keys::ENTITY, values, node);
        // The file and its list of entities are two more levels.
        if entry.depth() + 2 > JSON_DEPTH {
            let message =
                format!("a value would lie more than {JSON_DEPTH} levels deep in the file");
            return Err(Error::new(Code::FILE_LIMIT, message).at(self.cannot_save(entity)));
        }
        Ok(entry)
    }

    /// The value of a property in the entity's own entry, unless it can be left out.
    fn entry_property(
        &self,
        entity: Entity,
        property: Property,
        instance: Option<Origin<'w>>,
        node: Option<FileNode<'w>>,
    ) -> Result<Option<Data>> {
        use Property::{Active, Layer, Static, Tags};
        let (world, value) = (self.world, self.property(entity, property)?);
        if let Some(shadowed) = instance.and_then(|it| self.shadowed_value(it, property)) {
            return Ok(Some(shadowed));
        }
        let is_written = match (property, instance) {
            (Active | Static | Layer | Tags, Some(root)) => self.is_set_on_entry(root, property),
            _ if self.commented(node, property.key()).is_some() => true,
            (Active, _) => !world.is_active(entity),
            (Static, _) => world.is_static(entity),
            (Layer, _) => value != Data::Text(layers::name(world, 0)),
            (Tags, _) => world.tags(entity).next().is_some(),
            _ => true,
        };
        Ok(is_written.then_some(value))
    }

    /// An unresolved `parent` is written back for as long as the entity is a root.
    fn parent(&self, entity: Entity) -> Option<String> {
        if let Some(parent) = self.world.parent(entity) {
            return self.name(parent.into());
        }
        let origin = self.world.file_origin(entity)?;
        let expansion = self.expansion(origin);
        let planned = Some(&expansion.entities[origin.index]).filter(|it| it.parent.is_none())?;
        let written =
            expansion.file(planned.scope).json.node(expansion.entity_entry(planned).parent?).text();
        Some(expansion.pinned(planned.scope, None, written).unwrap_or_else(|| written.to_owned()))
    }

    pub fn property(&self, entity: Entity, property: Property) -> Result<Data> {
        let world = self.world;
        let transform = world.transform(entity).unwrap_or(&Transform::IDENTITY);
        let channel = |numbers: &[f32]| match numbers.iter().all(|number| number.is_finite()) {
            true => Ok(floats(numbers)),
            false => {
                let message = format!("its {} is {numbers:?}, which is not finite", property.key());
                Err(Error::new(Code::NOT_FINITE, message).at(self.cannot_save(entity)))
            }
        };
        Ok(match property {
            Property::Name => Data::text(world.name(entity).unwrap_or_default()),
            Property::Active => Data::Bool(world.is_active(entity)),
            Property::Static => Data::Bool(world.is_static(entity)),
            Property::Layer => match (world.layer(entity).unwrap_or(0), self.unknown_layer(entity))
            {
                (0, Some(unknown)) => Data::text(unknown),
                (layer, _) => Data::Text(layers::name(world, layer)),
            },
            Property::Tags => {
                let mut tags: Vec<&str> = world.tags(entity).collect();
                tags.sort_unstable();
                Data::List(tags.into_iter().map(Data::text).collect())
            }
            Property::Position => channel(&transform.local_position.to_array())?,
            Property::Rotation => {
                channel(&self.rotation_as_written(entity, transform.local_rotation))?
            }
            Property::Scale => channel(&transform.local_scale.to_array())?,
        })
    }

    /// The numbers that the entity's file has, if they still give its rotation.
    fn rotation_as_written(&self, entity: Entity, rotation: Quat) -> [f32; 4] {
        let origin = self.world.file_origin(entity);
        let written =
            origin.and_then(|it| self.expansion(it).entities[it.index].properties.rotation);
        written.filter(|&it| unit_rotation(it) == rotation).unwrap_or(rotation.to_array())
    }

    /// The layer that the entity's file gave it, if this app has no such layer.
    fn unknown_layer(&self, entity: Entity) -> Option<&'w str> {
        let origin = self.world.file_origin(entity)?;
        let written = self.expansion(origin).entities[origin.index].properties.layer?.text();
        layers::number(self.world.layers(), written).is_none().then_some(written)
    }

    /// The entity's components, each with its index in the plan. In an instance, those that come
    /// from the prefab are left out.
    pub fn own_components(
        &self,
        entity: Entity,
        in_instance: bool,
    ) -> Result<Vec<(Option<usize>, Data)>> {
        let world = self.world;
        let mut entries = Vec::new();
        let mut live: Vec<ComponentId> =
            world.component_ids(entity).filter(|it| !world.is_destroyed(*it)).collect();
        if let Some(origin) = world.file_origin(entity) {
            for index in origin.components() {
                let place =
                    live.iter().position(|id| *id == origin.build.handles.components[index]);
                let id = place.map(|place| live.remove(place));
                if in_instance && origin.build.plan.components[index].is_inherited {
                    continue;
                }
                match id {
                    Some(id) => entries.push((Some(index), self.component(id)?)),
                    None if origin.build.plan.components[index].kind.is_some() => {
                        let destroyed = self.component_node(origin, index);
                        if destroyed.scope == 0 {
                            self.comments.borrow_mut().discard(destroyed.node);
                        }
                    }
                    None => entries.push((Some(index), self.unknown_component(origin, index))),
                }
            }
        }
        for id in live.into_iter().filter(|id| !self.implied.contains(id)) {
            match self.type_id(id) {
                Ok(_) => entries.push((None, self.component(id)?)),
                Err(error) => self.warnings.borrow_mut().push(error.at("a component is left out")),
            }
        }
        Ok(entries)
    }

    pub fn type_id(&self, id: ComponentId) -> Result<&'w str> {
        let kind = self.world.record(id).map(|record| &self.world.kinds[record.kind]);
        kind.and_then(|kind| kind.type_id.as_deref()).ok_or_else(|| {
            let what = self.world.describe(id);
            let message = format!(
                "{what} cannot be saved, since its type has no `type_id` or is not registered"
            );
            Error::new(Code::NO_TYPE_ID, message)
        })
    }

    pub fn component(&self, id: ComponentId) -> Result<Data> {
        let (world, type_id) = (self.world, self.type_id(id)?);
        let origin = world.entity_of(id).and_then(|entity| world.file_origin(entity));
        let planned = origin.and_then(|origin| Some((origin, origin.component(id)?)));
        let node = planned.map(|(origin, index)| self.component_node(origin, index));
        let (fields, commented) = (self.props(id)?, self.commented(node, "props"));
        let has_extras = |(origin, index): &(Origin<'_>, usize)| {
            origin.build.plan.extras.contains_key(&(*index as u32))
        };
        let props = match planned.filter(|it| has_extras(it) || commented.is_some()) {
            Some((origin, index)) => {
                let loaded = self.loaded_props(origin, index, &|subject| self.name(subject))?;
                let [loaded, mut now] = self.with_preserved(loaded, fields, origin, index);
                if let Some(props) = commented {
                    let schema = world.reflect(id)?.schema();
                    carry_props(&mut self.comments.borrow_mut(), props, &loaded, &mut now, schema);
                }
                now
            }
            None => fields.values,
        };
        let is_enabled = world.is_enabled_by_game(id);
        let values = [
            self.name(id.into()).map(Data::Text),
            Some(Data::text(type_id)),
            self.schema_version(id)
                .or(self.commented(node, "schemaVersion").map(|_| Data::number(1))),
            (!is_enabled || self.commented(node, "enabled").is_some())
                .then_some(Data::Bool(is_enabled)),
            Some(props).filter(|props| *props != Data::Object(Vec::new())),
        ];
        Ok(self.object(keys::COMPONENT, values, node))
    }

    pub fn schema_version(&self, id: ComponentId) -> Option<Data> {
        Some(self.world.type_info(id)?.schema_version).filter(|it| *it != 1).map(Data::number)
    }

    /// A component of a type that is not registered: as its file had it, with any overrides.
    fn unknown_component(&self, origin: Origin<'w>, index: usize) -> Data {
        let expansion = self.expansion(origin);
        let (component, old) = (&expansion.components[index], self.component_node(origin, index));
        let entry = expansion.component_entry(component);
        let mut props =
            keys::get(old.node, "props").map(|it| self.relink(it.into(), origin, component.scope));
        for patch in &component.patches {
            let value = patch.value.map(|value| self.relink(value.into(), origin, patch.scope));
            let props = props.get_or_insert(Data::Object(Vec::new()));
            props.patch_props(patch.op(), patch.keys, value);
        }
        let values = [
            self.component_name(origin, index).map(Data::Text),
            keys::get(old.node, "type").map(Data::from),
            (entry.schema_version != 1).then(|| Data::number(entry.schema_version)),
            (!component.enabled).then_some(Data::Bool(false)),
            props,
        ];
        self.object(keys::COMPONENT, values, Some(old))
    }

    fn component_node(&self, origin: Origin<'w>, index: usize) -> FileNode<'w> {
        let expansion = self.expansion(origin);
        let component = &expansion.components[index];
        self.file_node(origin, component.scope, expansion.component_entry(component).node)
    }

    /// The component's fields as they are.
    pub fn props(&self, id: ComponentId) -> Result<Fields> {
        if self.world.is_busy(id) {
            let script = self.world.describe(id);
            let message =
                format!("{script} cannot be saved while it is running; save from `defer`");
            return Err(Error::new(Code::BUSY, message));
        }
        let (component, name) = (self.world.reflect(id)?, |subject| self.name(subject));
        let place = || {
            let entity = self.world.entity_of(id).map(|entity| self.cannot_save(entity));
            format!("{}: {}", entity.unwrap_or_default(), component.schema().name)
        };
        let mut encoder = Encoder::new(self.world, &name);
        let values = encode(&mut encoder, component).map_err(|error| error.at(place()))?;
        self.warnings.borrow_mut().extend(encoder.dropped.into_iter().map(|(path, what)| {
            let owner = self.world.describe(id);
            let message = format!("`{path}` of {owner} is saved as null: it refers to {what}");
            Error::new(Code::UNRESOLVED_REFERENCE, message)
        }));
        Ok(Fields { values, unwritten: encoder.unwritten })
    }

    /// The fields that the plan gave a component. Empty if they cannot be encoded, as with a NaN
    /// default.
    pub fn loaded_props(&self, origin: Origin<'_>, index: usize, name: Namer<'_>) -> Result<Data> {
        let (plan, nothing) = (&origin.build.plan, Data::Object(Vec::new()));
        let Some(kind) = plan.components[index].kind else { return Ok(nothing) };
        let mut scratch = self.world.kinds[kind].component_type.make_default();
        plan.fill(index, &origin.build.handles, &mut *scratch)?;
        Ok(encode(&mut Encoder::new(self.world, name), &*scratch).unwrap_or(nothing))
    }

    fn cannot_save(&self, entity: Entity) -> String {
        format!("cannot save {:?}", self.world.name(entity).unwrap_or_default())
    }
}

fn encode(encoder: &mut Encoder<'_>, component: &dyn Reflect) -> Result<Data> {
    encoder.fields(component.schema(), |index| component.field_at(index), &Path::Root)
}
