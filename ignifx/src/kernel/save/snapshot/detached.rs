//! A value that is saved without its game: a slot's summary, or one resource.

use smol_str::SmolStr;

use crate::assets::{await_saved, offer_made, save_made};
use crate::capture::{Capture, Data, Loader, Saver, Tolerance};
use crate::schema::LayerMap;
use crate::{Result, World};

const VALUE: &str = "value";
const LAYERS: &str = "layers";
const MADE_ASSETS: &str = "madeAssets";

/// What `save` gives, with the tables that its layers and assets refer to.
pub(super) fn save(world: &World, save: impl FnOnce(&mut Saver) -> Result<Data>) -> Result<Data> {
    let saver = &mut world.saver();
    Ok(Data::Record(vec![
        (VALUE.into(), save(saver)?),
        (LAYERS.into(), world.layers.all_names().to_vec().save(saver)?),
        (MADE_ASSETS.into(), save_made(saver)?),
    ]))
}

pub(super) fn value(saved: &Data) -> &Data {
    saved.get(VALUE).unwrap_or(&Data::Null)
}

/// What `load` makes of the saved value, and the loader, which has the changes.
pub(super) fn load<'w, T>(
    (saved, tolerance): (&Data, Tolerance),
    world: &'w World,
    load: impl FnOnce(&Data, &mut Loader<'w>) -> Result<T>,
) -> Result<(T, Loader<'w>)> {
    let mut loader = Loader::new(world, tolerance);
    loader.is_detached = true;
    if let Some(layers) = saved.get(LAYERS) {
        let layers = Vec::<SmolStr>::load(layers, &mut loader)?;
        *loader.shared() = LayerMap::between(&layers, world.layers.all_names());
    }
    if let Some(made) = saved.get(MADE_ASSETS).filter(|it| **it != Data::Null) {
        offer_made(made, &mut loader)?;
    }
    let loaded = load(value(saved), &mut loader)?;
    await_saved(&mut loader);
    Ok((loaded, loader))
}
