//! Following what colliders are made from, beyond their own fields: assets and renderers.

use std::cell::RefCell;
use std::sync::Arc;

use glam::Affine3A;
use rustc_hash::FxHashMap;

use super::cache::ShapeCache;
use super::fields::{Source, fields};
use super::geometry::Geometry;
use super::recipe::Recipe;
use super::stand_ins::Restorer;
use super::{ColliderRecord, PhysicsMaterial};
use crate::assets::{AnyAsset, Asset, AssetType, LoadState};
use crate::physics::simulation::{Simulation, sort_dedup};
use crate::{Code, Entity, Error, RestoreCause, Result, Subsystem, World};

/// Frames between two looks for shapes that are no longer used.
const TRIM_INTERVAL: u64 = 256;

/// What colliders keep whatever is restored. None of it is game state.
#[derive(Default)]
pub(crate) struct Shapes {
    pub(super) cache: RefCell<ShapeCache>,
    #[cfg(feature = "window")]
    pub(super) watcher: Option<crate::Watcher>,
    /// The entities whose colliders are to be drawn when this frame ends.
    #[cfg(feature = "window")]
    pub(super) highlights: Vec<(Entity, crate::schema::Color)>,
}

built_in!(pub(super) Shapes: shapes, shapes_mut);

impl Subsystem for Shapes {
    const NAME: &'static str = "shapes";
    type State = ();

    #[cfg(feature = "window")]
    fn install(app: crate::AppBuilder) -> crate::AppBuilder {
        super::debug::install(super::renderers::install(app))
    }

    fn restore((): (), _: &mut World, _: RestoreCause) -> Result {
        Ok(())
    }

    fn play_stopped(world: &mut World) -> Result {
        world.shapes_mut().cache.get_mut().trim();
        Ok(())
    }
}

/// What the colliders were last made from. No save holds it: after a restore they are all read again.
#[derive(Default)]
pub(in crate::physics) struct Sources {
    /// False after a restore, until the built shapes are back.
    has_shapes: bool,
    /// The frame in which the assets were last looked at.
    frame: Option<u64>,
    /// The version of each asset that is in use. Its order has no effect.
    versions: FxHashMap<AnyAsset, u32>,
    /// Entities whose renderers a query found changed, for the next sync.
    pub(in crate::physics) stale: Vec<Entity>,
    #[cfg(feature = "window")]
    pub(super) renderers: super::renderers::Renderers,
}

impl Sources {
    /// Waits for an asset that is still loading, as a scene does, so that nothing falls through a
    /// floor that comes late and the speed of the disk does not change the game.
    pub(super) fn load<T: AssetType>(&mut self, world: &World, asset: &Asset<T>) -> Result<Arc<T>> {
        if asset.state() == LoadState::Loading {
            world.assets().wait(asset)?;
        }
        let value = asset.value()?;
        if !self.versions.contains_key::<AnyAsset>(asset) {
            self.versions.insert(AnyAsset::clone(asset), asset.version());
        }
        Ok(value)
    }

    /// A collider whose material has failed is still solid, with its own surface.
    pub(super) fn material(
        &mut self,
        world: &World,
        asset: &Asset<PhysicsMaterial>,
    ) -> Option<Arc<PhysicsMaterial>> {
        // A load that is waited for does not log its own failure.
        let was_loading = asset.state() == LoadState::Loading;
        let loaded = self.load(world, asset);
        if let (true, Err(error)) = (was_loading, &loaded) {
            tracing::warn!("{error}");
        }
        loaded.ok()
    }

    pub(super) fn recipe<'a>(
        &mut self,
        world: &World,
        entity: Entity,
        source: Source<'a>,
    ) -> Result<Recipe<'a>> {
        let recipe = match source {
            Source::Primitive(shape) => Recipe::Primitive(shape),
            Source::Heightfield(field) => Recipe::Heightfield(field),
            Source::Mesh(collider) => {
                let parts = match collider.mesh.state() {
                    LoadState::Empty => self.drawn(world, entity, collider.include_children),
                    _ => self.load(world, &collider.mesh).map(|it| vec![(it, Affine3A::IDENTITY)]),
                };
                let parts = parts.map_err(|cause| {
                    Error::new(Code::NO_MESH, format!("it has no mesh: {cause}")).caused_by(cause)
                })?;
                if parts.is_empty() {
                    let message = "it has no mesh; set `mesh`, or add a MeshRenderer or a Model";
                    return Err(Error::new(Code::NO_MESH, message));
                }
                Recipe::Meshes { parts, convex: collider.convex }
            }
        };
        recipe.check().map(|()| recipe)
    }

    #[cfg(not(feature = "window"))]
    fn drawn(
        &self,
        _: &World,
        _: Entity,
        _: bool,
    ) -> Result<Vec<(Arc<crate::mesh::Mesh>, Affine3A)>> {
        Ok(Vec::new())
    }

    /// Adds to `stale` the entities whose renderers have changed, and gives those.
    #[cfg_attr(not(feature = "window"), expect(unused_variables, reason = "nothing is drawn"))]
    pub(in crate::physics) fn collect_stale(&mut self, world: &mut World) -> &[Entity] {
        let known = self.stale.len();
        #[cfg(feature = "window")]
        self.renderers.take_changed(world, &mut self.stale);
        &self.stale[known..]
    }

    /// Whether the next sync will read all the colliders that are made from assets again.
    pub(in crate::physics) fn is_outdated(&self) -> bool {
        self.frame.is_none() || self.versions.iter().any(|(asset, &it)| asset.version() != it)
    }

    /// Whether an asset has a new value. It lets go of those that nothing else holds.
    fn poll_assets(&mut self) -> bool {
        let mut is_reloaded = false;
        self.versions.retain(|asset, version| {
            is_reloaded |= std::mem::replace(version, asset.version()) != *version;
            asset.handle_count() > 1
        });
        is_reloaded
    }
}

impl Simulation {
    /// Comes before a sync or a query. After a restore, it puts the built shapes back.
    #[inline]
    pub(in crate::physics) fn restore_shapes(&mut self, world: &World) {
        if std::mem::replace(&mut self.sources.has_shapes, true) {
            return;
        }
        // A file may have changed since the save.
        self.mark_sources_stale(world);
        let mut restorer = Restorer::default();
        for record in self.members.values().flat_map(|member| &member.colliders) {
            let &ColliderRecord { space_id, handle, ids, desc, .. } = record;
            let Geometry::Built(key) = desc.geometry else { continue };
            restorer.restore(&mut self.spaces[space_id].rapier.colliders, handle, || {
                let source = fields(world, ids.collider)?.source;
                let recipe = self.sources.recipe(world, ids.entity, source).ok();
                let recipe = recipe.filter(|it| it.fingerprint() == key.fingerprint)?;
                world.shapes().cache.borrow_mut().get(key, &recipe).ok()?
            });
        }
    }

    fn mark_sources_stale(&mut self, world: &World) {
        let has_sources = |(&component, &entity)| {
            let fields = fields(world, component)?;
            let is_plain =
                fields.material.is_none() && matches!(fields.source, Source::Primitive(_));
            (!is_plain).then_some(entity)
        };
        self.sources.stale.extend(self.entities.iter().filter_map(has_sources));
    }

    /// Comes after a sync, and syncs the colliders whose assets or renderers may have changed.
    #[inline]
    pub(in crate::physics) fn sync_sources(&mut self, world: &mut World) {
        let frame = world.time().frame_count();
        let last = self.sources.frame.replace(frame);
        if last != Some(frame) && self.sources.poll_assets() {
            self.mark_sources_stale(world);
        }
        let mut stale = std::mem::take(&mut self.sources.stale);
        #[cfg(feature = "window")]
        self.sources.renderers.take_changed(world, &mut stale);
        if !stale.is_empty() {
            sort_dedup(&mut stale);
            self.resting_joints.disturb(&stale);
            stale.into_iter().for_each(|entity| self.sync_colliders(world, entity));
            self.update_masses();
        }
        #[cfg(feature = "window")]
        self.sources.renderers.start_watching(world);
        if last != Some(frame) && frame.is_multiple_of(TRIM_INTERVAL) {
            world.shapes_mut().cache.get_mut().trim();
        }
    }
}
