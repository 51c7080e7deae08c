//! Where the HUD's panels and texts go, and which is on top.

use egui::{Align, Align2, Rect};
use glam::Vec2;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::render::components::shown;
use crate::render::{Anchor, HudPanel, HudText};
use crate::{Entity, World};

#[derive(Clone, Copy)]
pub(super) enum Element<'w> {
    Panel(&'w HudPanel),
    Text(&'w HudText),
}

/// A place among what shares a panel. Higher is on top.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    order: i32,
    state: Option<usize>,
    is_text: bool,
    age: usize,
}

/// What is shown, from back to front, each with the area that it is placed within.
pub(super) fn lay_out(world: &World, screen: Rect) -> Vec<(Element<'_>, Rect)> {
    let rank = |entity: Entity, order, is_text, age| Rank {
        order,
        state: world.state_depth_of(entity),
        is_text,
        age,
    };
    // A disabled panel still places what it holds.
    let all = world.query_refs::<HudPanel>().filter_map(|it| it.entity(world).zip(it.get(world)));
    let panels: FxHashMap<Entity, (&HudPanel, Rank)> = (all.zip(0..))
        .map(|((entity, it), age)| (entity, (it, rank(entity, it.order, false, age))))
        .collect();

    let place = |element, own: Rank, innermost: Option<Entity>| {
        let lineage = innermost.into_iter().chain(world.ancestors(innermost));
        let parents: SmallVec<[_; 4]> = lineage.filter_map(|it| panels.get(&it)).collect();
        let area = parents.iter().rev().fold(screen, |area, (panel, _)| panel_rect(panel, area));
        let ranks: SmallVec<[_; 4]> = parents.iter().rev().map(|it| it.1).chain([own]).collect();
        (ranks, element, area)
    };
    let shown_panels = shown::<HudPanel>(world).filter_map(|(entity, it)| {
        Some(place(Element::Panel(it), panels.get(&entity)?.1, world.parent(entity)))
    });
    let shown_texts = shown::<HudText>(world).zip(0..).map(|((entity, it), age)| {
        place(Element::Text(it), rank(entity, it.order, true, age), Some(entity))
    });
    let mut placed: Vec<_> = shown_panels.chain(shown_texts).collect();
    placed.sort_by(|a, b| a.0.cmp(&b.0));
    placed.into_iter().map(|(_, element, area)| (element, area)).collect()
}

pub(super) fn panel_rect(panel: &HudPanel, area: Rect) -> Rect {
    let size = area.size() * to_egui(panel.stretch) + to_egui(panel.size);
    anchored(size.max(egui::Vec2::ZERO), panel.anchor, panel.position, area)
}

pub(super) fn anchored(size: egui::Vec2, anchor: Anchor, position: Vec2, area: Rect) -> Rect {
    alignment(anchor).align_size_within_rect(size, area).translate(to_egui(position))
}

pub(super) fn to_egui(vector: Vec2) -> egui::Vec2 {
    vector.to_array().into()
}

/// The anchors are declared row by row.
fn alignment(anchor: Anchor) -> Align2 {
    let (column, row) = (anchor as usize % 3, anchor as usize / 3);
    Align2([column, row].map(|at| [Align::Min, Align::Center, Align::Max][at]))
}
