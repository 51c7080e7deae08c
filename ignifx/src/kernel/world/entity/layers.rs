//! The 32 layers and their names.

use smol_str::SmolStr;

use crate::schema::LayerMask;
use crate::{AsEntity, Code, Error, Result, World};

const COUNT: u8 = 32;
/// Layers 0 to 7. The last three are spare.
const RESERVED: [&str; 8] =
    ["Default", "TransparentFX", "IgnoreRaycast", "Water", "UI", "", "", ""];

/// The names of an app's layers: eight reserved ones, then the game's from 8 on.
#[derive(Clone, Debug)]
pub struct Layers(Vec<SmolStr>);

impl Layers {
    /// By number, up to the last that was declared.
    pub(in crate::kernel) fn all_names(&self) -> &[SmolStr] {
        &self.0
    }

    pub(in crate::kernel) fn reserved() -> Self {
        Self(RESERVED.map(SmolStr::new_static).into())
    }

    pub(in crate::kernel) fn declare(&mut self, name: &str) -> Result {
        if RESERVED.contains(&name) {
            return Ok(());
        }
        if self.index(name).is_some() {
            let message = format!("the layer {name:?} is declared twice");
            return Err(Error::new(Code::DUPLICATE_LAYER, message));
        }
        if self.0.len() == usize::from(COUNT) {
            let message = format!("there is no room for the layer {name:?}: a game may have 24");
            return Err(Error::new(Code::TOO_MANY_LAYERS, message));
        }
        self.0.push(name.into());
        Ok(())
    }

    /// The number of the layer with this name.
    pub fn index(&self, name: &str) -> Option<u8> {
        (0..COUNT).find(|&layer| self.name(layer) == Some(name))
    }

    /// The number of the layer with this name.
    ///
    /// # Errors
    /// IGX-0303 if there is none.
    pub fn require(&self, name: &str) -> Result<u8> {
        self.index(name).ok_or_else(|| {
            let known = self.names(LayerMask::EVERYTHING).collect::<Vec<_>>().join(", ");
            let message = format!(
                "there is no layer {name:?}; use one of {known}, or declare it with \
                 `AppBuilder::layers`"
            );
            Error::new(Code::UNKNOWN_LAYER, message)
        })
    }

    /// The layer's name, if it has one.
    pub fn name(&self, layer: u8) -> Option<&str> {
        self.0.get(usize::from(layer)).map(SmolStr::as_str).filter(|name| !name.is_empty())
    }

    /// The mask of the layers with these names.
    ///
    /// # Errors
    /// IGX-0303 if one is unknown.
    pub fn mask(&self, names: impl IntoIterator<Item: AsRef<str>>) -> Result<LayerMask> {
        let mut layers = names.into_iter().map(|name| self.require(name.as_ref()));
        layers.try_fold(LayerMask::NOTHING, |mask, layer| Ok(mask.with(layer?)))
    }

    /// The names of the layers in `mask`, by number. Unnamed ones are left out.
    pub fn names(&self, mask: LayerMask) -> impl Iterator<Item = &str> {
        (0..COUNT).filter(move |&layer| mask.has(layer)).filter_map(|layer| self.name(layer))
    }
}

impl World {
    /// The names of the app's layers.
    pub fn layers(&self) -> &Layers {
        &self.layers
    }

    /// The entity's layer.
    pub fn layer(&self, entity: impl AsEntity) -> Option<u8> {
        self.node(entity).map(|node| node.layer)
    }

    /// Puts the entity on a layer. Its children stay on theirs.
    ///
    /// # Errors
    /// IGX-0303 if `layer` is above 31; IGX-0101 if the entity is destroyed.
    pub fn set_layer(&mut self, entity: impl AsEntity, layer: u8) -> Result {
        let index = self.living(entity)?.0.index;
        if layer >= COUNT {
            let message = format!("there is no layer {layer}: they go from 0 to 31");
            return Err(Error::new(Code::UNKNOWN_LAYER, message));
        }
        self.tree.nodes[index].layer = layer;
        self.note_entity_changed(index);
        Ok(())
    }
}
