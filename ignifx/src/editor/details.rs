//! The selected entity and its components, or, with none selected, the resources.

use egui::collapsing_header::CollapsingState;
use egui::{Align, Button, ComboBox, Layout, RichText, ScrollArea, Ui};

use super::change::{Change, Owner};
use super::custom::EditorKey;
use super::editors::{self, Editor, widgets};
use super::session::Requests;
use super::style;
use crate::schema::{FieldInfo, FieldOptions, Kind, Schema, Value};
use crate::{ComponentId, Entity, Role, Transform, World};

const TRANSFORM: Schema = Schema::new(
    "Transform",
    &[
        FieldInfo::new("position", "position", Kind::Vec3),
        FieldInfo::new("rotation", "rotation", Kind::Quat),
        FieldInfo {
            options: FieldOptions { step: Some(0.01), ..FieldOptions::NONE },
            ..FieldInfo::new("scale", "scale", Kind::Vec3)
        },
    ],
);

pub(super) fn show(ui: &mut Ui, world: &mut World, requests: &mut Requests) {
    let selected = requests.selected;
    ScrollArea::vertical().id_salt(selected).auto_shrink(false).show(ui, |ui| {
        ui.push_id(selected, |ui| match selected {
            Some(entity) => show_entity(ui, world, entity, requests),
            None => show_resources(ui, world, requests),
        });
    });
}

fn show_entity(ui: &mut Ui, world: &World, entity: Entity, requests: &mut Requests) {
    show_properties(ui, world, entity, requests);
    show_transform(ui, world, entity, requests);
    for component in world.component_ids(entity).filter(|&it| !world.is_destroyed(it)) {
        ui.push_id(component, |ui| show_component(ui, world, component, requests));
    }
    let addable = widgets::pick(ui, "Add component", |query| {
        let held: Vec<_> =
            world.component_ids(entity).flat_map(|it| world.component_type(it)).collect();
        (world.registered_types().into_iter())
            .filter(|(_, it)| matches!(it.info().role, Role::Component | Role::Script))
            .filter(|(id, it)| query.is_in(id) && (it.info().allow_multiple || !held.contains(it)))
            .map(|(id, component_type)| (id.to_owned(), component_type))
            .collect()
    });
    requests.changes.extend(addable.map(|component_type| Change::Add(entity, component_type)));
}

fn show_properties(ui: &mut Ui, world: &World, entity: Entity, requests: &mut Requests) {
    let changes = &mut requests.changes;
    ui.horizontal(|ui| {
        let mut active = world.is_active(entity);
        if ui.checkbox(&mut active, "Active").changed() {
            changes.push(Change::Active(entity, active));
        }
        let name = widgets::text(ui, "name", world.name(entity).unwrap_or_default(), "Name");
        changes.extend(name.map(|name| Change::Name(entity, name)));
    });
    ui.horizontal_wrapped(|ui| {
        let current = world.layer(entity).unwrap_or_default();
        let name = editors::layer_name(world, current);
        ComboBox::from_id_salt("layer").selected_text(format!("Layer: {name}")).show_ui(ui, |ui| {
            for (layer, name) in (0..32).filter_map(|it| Some((it, world.layers().name(it)?))) {
                if ui.selectable_label(layer == current, name).clicked() {
                    changes.push(Change::Layer(entity, layer));
                }
            }
        });
        for tag in world.tags(entity) {
            if ui.button(format!("{tag} ×")).on_hover_text("Remove this tag").clicked() {
                changes.push(Change::Tag(entity, tag.to_owned(), false));
            }
        }
        let added =
            ui.allocate_ui([70.0, 20.0].into(), |ui| widgets::text(ui, "tag", "", "Add tag"));
        changes.extend(added.inner.map(|tag| Change::Tag(entity, tag, true)));
    });
}

fn show_transform(ui: &mut Ui, world: &World, entity: Entity, requests: &mut Requests) {
    let Some(&before) = world.transform(entity) else { return };
    let Transform { local_position, local_rotation, local_scale } = before;
    let mut values = [local_position.into(), local_rotation.into(), local_scale.into()];
    let mut changed = false;
    let body = |ui: &mut Ui| {
        changed = !Editor::new(ui, world, requests).fields(ui, &TRANSFORM, &mut values).is_empty();
    };
    card(ui, TRANSFORM.name, |_| {}, body);
    if let [Value::Vec3(local_position), Value::Quat(local_rotation), Value::Vec3(local_scale)] =
        values
        && changed
    {
        let transform = Transform { local_position, local_rotation, local_scale };
        requests.changes.push(Change::Transform(entity, transform));
    }
}

fn show_component(ui: &mut Ui, world: &World, component: ComponentId, requests: &mut Requests) {
    let Ok(reflect) = world.reflect(component) else { return };
    let mut change = None;
    let controls = |ui: &mut Ui| {
        if ui.add(Button::new("Remove").small().frame_when_inactive(false)).clicked() {
            change = Some(Change::Remove(vec![component]));
        }
        let mut enabled = world.is_enabled(component);
        if ui.checkbox(&mut enabled, "Enabled").changed() {
            change = Some(Change::Enabled(component, enabled));
        }
    };
    let (schema, owner) = (reflect.schema(), Owner::Component(component));
    card(ui, schema.name, controls, |ui| {
        let custom = world.component_type(component).map(EditorKey::Component);
        let custom = custom.and_then(|key| key.editor(world));
        if let Some(custom) = custom {
            let mut editor = Editor::new(ui, world, requests);
            let fields = custom.edit_fields(ui, &mut editor, schema, &reflect.fields());
            requests.changes.extend((!fields.is_empty()).then(|| Change::Fields(owner, fields)));
        }
        let mut rows = |ui: &mut Ui| {
            show_fields(ui, world, owner, schema, editors::values_of(reflect), requests);
        };
        if custom.is_some() { _ = ui.collapsing("Fields", rows) } else { rows(ui) }
    });
    requests.changes.extend(change);
}

fn show_resources(ui: &mut Ui, world: &mut World, requests: &mut Requests) {
    ui.weak("Nothing is selected. These are the resources.");
    for id in world.resource_type_ids() {
        let Some(resource) = world.reflect_resource_mut(id) else { continue };
        let (schema, values) = (resource.schema(), editors::values_of(resource));
        let body =
            |ui: &mut Ui| show_fields(ui, world, Owner::Resource(id), schema, values, requests);
        ui.push_id(id, |ui| card(ui, schema.name, |_| {}, body));
    }
}

fn show_fields(
    ui: &mut Ui,
    world: &World,
    owner: Owner,
    schema: &Schema,
    mut values: Vec<Value>,
    requests: &mut Requests,
) {
    for index in Editor::new(ui, world, requests).fields(ui, schema, &mut values) {
        let field = (schema.fields[index].key, std::mem::take(&mut values[index]));
        requests.changes.push(Change::Fields(owner, vec![field]));
    }
}

/// A box that folds, with `controls` at the right of its title.
fn card(ui: &mut Ui, title: &str, controls: impl FnOnce(&mut Ui), body: impl FnOnce(&mut Ui)) {
    style::card().show(ui, |ui| {
        ui.set_width(ui.available_width());
        let header = |ui: &mut Ui| {
            ui.label(RichText::new(title).strong().size(14.0));
            ui.with_layout(Layout::right_to_left(Align::Center), controls);
        };
        CollapsingState::load_with_default_open(ui.ctx(), ui.make_persistent_id(title), true)
            .show_header(ui, header)
            .body_unindented(body);
    });
}
