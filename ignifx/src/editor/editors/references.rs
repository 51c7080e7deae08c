//! References to entities, components and assets.

use egui::Ui;

use super::Editor;
use super::widgets::{self, MAX_CHOICES};
use crate::assets::AnyAsset;
use crate::editor::hierarchy::Query;
use crate::editor::style;
use crate::schema::{AssetKind, AssetValue, Target, Value};
use crate::{Entity, host};

const NONE: &str = "None";

impl Editor<'_> {
    pub fn entity(&mut self, ui: &mut Ui, value: &Value) -> Option<Value> {
        let world = self.world;
        let entity = if let Value::Entity(entity) = *value { Some(entity) } else { None };
        self.reference(ui, value, entity.filter(|&it| world.is_alive(it)), |query| {
            let found =
                world.entities().filter(|&it| world.is_alive(it) && query.matches(world, it));
            found.take(MAX_CHOICES).map(|entity| (entity, Value::Entity(entity))).collect()
        })
    }

    pub fn component(&mut self, ui: &mut Ui, target: Target, value: &Value) -> Option<Value> {
        let world = self.world;
        let entity = match *value {
            Value::Component(id) if !world.is_destroyed(id) => world.entity_of(id),
            _ => None,
        };
        self.reference(ui, value, entity, |query| {
            let entities = world.entities().filter(|&entity| query.matches(world, entity));
            (entities.flat_map(|entity| world.component_ids(entity).map(move |id| (entity, id))))
                .filter(|&(_, id)| host::is_instance(world, id, target) && !world.is_destroyed(id))
                .take(MAX_CHOICES)
                .map(|(entity, id)| (entity, Value::Component(id)))
                .collect()
        })
    }

    /// An address to type, with what went wrong if it did not load.
    pub fn asset(&mut self, ui: &mut Ui, kind: &AssetKind, value: &Value) -> Option<Value> {
        let asset = if let Value::Asset(asset) = value { Some(asset) } else { None };
        let handle = asset.map(AssetValue::handle);
        if let Some(error) = handle.as_ref().and_then(AnyAsset::error) {
            ui.colored_label(style::ERROR, "Failed").on_hover_text(error.to_string());
        }
        let name = kind.name;
        let hint =
            if asset.is_some() { format!("A {name} in memory") } else { format!("No {name}") };
        let current = asset.and_then(|asset| asset.address()).unwrap_or_default();
        match widgets::text(ui, "address", current, &hint)?.trim() {
            "" => Some(Value::None),
            address => {
                let loading = host::load_asset(self.world, address, kind);
                self.accept(loading).map(Value::from)
            }
        }
    }

    /// `entity` is the one that `value` leads to, if it still exists.
    fn reference(
        &mut self,
        ui: &mut Ui,
        value: &Value,
        entity: Option<Entity>,
        choices: impl FnOnce(&Query) -> Vec<(Entity, Value)>,
    ) -> Option<Value> {
        let world = self.world;
        let describe = |entity: Entity, value: &Value| {
            let name = world.name(entity).unwrap_or_default();
            match *value {
                Value::Component(id) => {
                    format!("{name} ({})", world.type_info(id).map_or("", |info| info.name))
                }
                _ => name.to_owned(),
            }
        };
        let label = match entity {
            Some(entity) => describe(entity, value),
            None if *value == Value::None => NONE.to_owned(),
            None => "Destroyed".to_owned(),
        };
        let button = ui.add_enabled(entity.is_some(), egui::Button::new("Go"));
        if button.on_hover_text("Select it").clicked() {
            self.requests.select = Some(entity);
        }
        widgets::pick(ui, &label, |query| {
            let none = query.is_in(NONE).then(|| (NONE.to_owned(), Value::None));
            let found = choices(query).into_iter();
            none.into_iter().chain(found.map(|(it, value)| (describe(it, &value), value))).collect()
        })
    }
}
