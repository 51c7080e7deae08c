//! Layers in files: by name, or by number for one that has no name.

use crate::World;

pub(super) fn number(world: &World, written: &str) -> Option<u8> {
    world.layers().index(written).or_else(|| written.parse().ok().filter(|layer| *layer < 32))
}

pub(super) fn name(world: &World, layer: u8) -> String {
    world.layers().name(layer).map_or_else(|| layer.to_string(), str::to_owned)
}
