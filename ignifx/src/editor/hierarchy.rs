//! The tree of scenes and entities.
//!
//! Only the rows in view are drawn. The list of rows is kept between frames, and the longer it
//! takes to make, the less often it is made again.

use egui::collapsing_header::paint_default_icon;
use egui::{Align2, Rect, ScrollArea, Sense, TextEdit, TextStyle, Ui, pos2, vec2};
use rustc_hash::FxHashSet;

use super::session::Requests;
use super::style;
use crate::{Entity, Scene, World};

const ROW_HEIGHT: f32 = 20.0;
const INDENT: f32 = 14.0;

/// How many entities a frame may look at, on average, to keep the rows fresh.
const VISITS_PER_FRAME: usize = 3000;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
enum Item {
    Scene(Scene),
    Entity(Entity),
}

#[derive(Default)]
pub(super) struct Hierarchy {
    query: String,
    /// Scenes that are closed, and entities that are open.
    toggled: FxHashSet<Item>,
    /// Each with its depth.
    rows: Vec<(Item, u16)>,
    frames_until_refresh: usize,
    /// The selection that has been brought into view.
    revealed: Option<Entity>,
}

impl Hierarchy {
    pub fn show(&mut self, ui: &mut Ui, world: &World, requests: &mut Requests) {
        let selected = requests.selected;
        let search = TextEdit::singleline(&mut self.query).hint_text("Search, or t:Type");
        if ui.add(search.desired_width(f32::INFINITY)).changed() {
            self.frames_until_refresh = 0;
        }
        let newly_selected = selected.filter(|_| self.revealed != selected);
        if let Some(entity) = newly_selected {
            self.toggled.extend(world.ancestors(entity).map(Item::Entity));
            world.scene_of(entity).map(|scene| self.toggled.remove(&Item::Scene(scene)));
            self.frames_until_refresh = 0;
        }
        self.revealed = selected;
        self.refresh(world);
        if !self.query.is_empty() {
            ui.weak(format!("{} found", self.rows.len()));
        }

        ui.spacing_mut().item_spacing.y = 0.0;
        let mut area = ScrollArea::vertical().auto_shrink(false);
        let is_new = |&(item, _): &(Item, u16)| Some(item) == newly_selected.map(Item::Entity);
        if let Some(row) = newly_selected.and_then(|_| self.rows.iter().position(is_new)) {
            let offset = row as f32 * ROW_HEIGHT - ui.available_height() / 2.0;
            area = area.vertical_scroll_offset(offset.max(0.0));
        }
        area.show_rows(ui, ROW_HEIGHT, self.rows.len(), |ui, range| {
            range.for_each(|row| self.show_row(ui, world, row, requests));
        });
    }

    fn refresh(&mut self, world: &World) {
        if self.frames_until_refresh > 0 {
            return self.frames_until_refresh -= 1;
        }
        self.rows.clear();
        let visits = if self.query.is_empty() {
            world.scenes().for_each(|scene| self.list(world, scene));
            self.rows.len()
        } else {
            let query = Query::new(&self.query);
            let found = world.entities().filter(|&entity| query.matches(world, entity));
            self.rows.extend(found.map(|entity| (Item::Entity(entity), 0)));
            world.entity_count()
        };
        self.frames_until_refresh = visits / VISITS_PER_FRAME;
    }

    fn list(&mut self, world: &World, scene: Scene) {
        if world.roots(scene).next().is_none() && scene != world.active_scene() {
            return;
        }
        self.rows.push((Item::Scene(scene), 0));
        if !self.is_open(Item::Scene(scene)) {
            return;
        }
        // Not recursion: a hierarchy may be deeper than the stack.
        let mut pending = Vec::from_iter(world.roots(scene).map(|root| (root, 1_u16)));
        pending.reverse();
        while let Some((entity, depth)) = pending.pop() {
            self.rows.push((Item::Entity(entity), depth));
            if self.is_open(Item::Entity(entity)) {
                let first = pending.len();
                pending.extend(world.children(entity).map(|it| (it, depth.saturating_add(1))));
                pending[first..].reverse();
            }
        }
    }

    fn is_open(&self, item: Item) -> bool {
        self.toggled.contains(&item) == matches!(item, Item::Entity(_))
    }

    fn show_row(&mut self, ui: &mut Ui, world: &World, row: usize, requests: &mut Requests) {
        let (item, depth) = self.rows[row];
        let visuals = ui.visuals().clone();
        let (entity, name, color, has_children) = match item {
            Item::Scene(scene) => (None, world.scene_name(scene), style::ACCENT, true),
            Item::Entity(entity) => {
                let color = match world.is_active_in_hierarchy(entity) {
                    false => visuals.weak_text_color(),
                    true if world.prefab_of(entity).is_some() => style::AXES[2],
                    true => visuals.text_color(),
                };
                let has_children = self.query.is_empty() && world.children(entity).next().is_some();
                (Some(entity), world.name(entity), color, has_children)
            }
        };
        let (_, rect) = ui.allocate_space(vec2(ui.available_width(), ROW_HEIGHT));
        let id = ui.make_persistent_id(item);
        let response = ui.interact(rect, id, Sense::CLICK);
        let is_selected = entity.is_some() && entity == requests.selected;
        if is_selected {
            ui.painter().rect_filled(rect, 3, visuals.selection.bg_fill);
        } else if response.hovered() {
            ui.painter().rect_filled(rect, 3, visuals.widgets.inactive.bg_fill);
        }
        if response.clicked() {
            requests.select = Some(entity);
            // It is in view already.
            self.revealed = entity;
        }

        let left = rect.left() + (f32::from(depth) * INDENT).min(rect.width() * 0.7);
        if has_children {
            let arrow = Rect::from_min_size(pos2(left, rect.top()), vec2(INDENT + 2.0, ROW_HEIGHT));
            let toggle = ui.interact(arrow, id.with("toggle"), Sense::CLICK);
            if toggle.clicked() || response.double_clicked() {
                if !self.toggled.remove(&item) {
                    self.toggled.insert(item);
                }
                self.frames_until_refresh = 0;
            }
            let icon = toggle.with_new_rect(Rect::from_center_size(arrow.center(), vec2(9.0, 9.0)));
            paint_default_icon(ui, f32::from(self.is_open(item)), &icon);
        }
        let name =
            name.map_or("(destroyed)", |name| if name.is_empty() { "(unnamed)" } else { name });
        let color = if is_selected { visuals.strong_text_color() } else { color };
        let (place, font) = (pos2(left + INDENT + 4.0, rect.center().y), TextStyle::Body);
        ui.painter().text(place, Align2::LEFT_CENTER, name, font.resolve(ui.style()), color);
    }
}

/// A search for part of a name, or, after `t:`, for part of the name of a component's type.
pub(super) struct Query {
    lowercase: String,
    by_type: bool,
}

impl Query {
    pub fn new(text: &str) -> Self {
        let after_prefix = text.strip_prefix("t:");
        let lowercase = after_prefix.unwrap_or(text).trim().to_lowercase();
        Self { lowercase, by_type: after_prefix.is_some() }
    }

    pub fn matches(&self, world: &World, entity: Entity) -> bool {
        if self.by_type {
            let mut types = world.component_ids(entity).filter_map(|id| world.type_info(id));
            types.any(|info| self.is_in(info.name))
        } else {
            world.name(entity).is_some_and(|name| self.is_in(name))
        }
    }

    pub fn is_in(&self, text: &str) -> bool {
        let wanted = self.lowercase.as_bytes();
        if wanted.is_empty() || !text.is_ascii() {
            return text.to_lowercase().contains(&self.lowercase);
        }
        text.as_bytes().windows(wanted.len()).any(|part| part.eq_ignore_ascii_case(wanted))
    }
}
