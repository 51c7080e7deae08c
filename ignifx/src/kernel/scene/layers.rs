//! Layers in files: by name, or by number for one that has no name.

use ignifx_format::rules::same_name;

use crate::{Layers, World};

pub(super) fn number(layers: &Layers, written: &str) -> Option<u8> {
    let typed = written.trim();
    layers.index(written).or_else(|| {
        let mut alike =
            (0..32).filter(|layer| layers.name(*layer).is_some_and(|name| same_name(name, typed)));
        match (alike.next(), alike.next()) {
            (Some(only), None) => Some(only),
            _ => typed.parse().ok().filter(|layer| *layer < 32),
        }
    })
}

pub(super) fn name(world: &World, layer: u8) -> String {
    world.layers().name(layer).map_or_else(|| layer.to_string(), str::to_owned)
}
