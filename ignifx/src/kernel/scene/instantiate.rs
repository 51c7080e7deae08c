//! Making copies of a prefab from code.

use std::borrow::Cow;
use std::rc::Rc;
use std::sync::Arc;

use glam::{Quat, Vec3};
use ignifx_format::Severity;
use smallvec::SmallVec;
use smol_str::SmolStr;

use super::plan::{Handles, Plan};
use super::problem::{log, with_problems};
use super::state::Build;
use super::{CheckedScene, Prefab, read};
use crate::assets::{AnyAsset, Asset};
use crate::coroutine::support::{TakenAsOwn, hint};
use crate::schema::Target;
use crate::{
    AsEntity, Code, ComponentId, ComponentRef, Entity, Error, Pose, Result, Scene, Transform, World,
};

/// Where an instance goes. A position, a `(position, rotation)`, a [`Pose`] or a [`Transform`]
/// converts to it; the scale of the last two is not used.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placement {
    position: Vec3,
    rotation: Option<Quat>,
}

impl From<Vec3> for Placement {
    fn from(position: Vec3) -> Self {
        Self { position, rotation: None }
    }
}

impl From<(Vec3, Quat)> for Placement {
    fn from((position, rotation): (Vec3, Quat)) -> Self {
        Self { position, rotation: Some(rotation) }
    }
}

impl From<Pose> for Placement {
    fn from(pose: Pose) -> Self {
        (pose.position(), pose.facing()).into()
    }
}

impl From<Transform> for Placement {
    fn from(transform: Transform) -> Self {
        (transform.local_position, transform.local_rotation).into()
    }
}

/// The instance that an entity was made as part of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PrefabLink<'w> {
    /// The prefab's address. With nested prefabs, the outermost one's.
    pub address: &'w str,
    /// The instance's root.
    pub root: Entity,
}

/// What to instantiate: an `&Asset<Prefab>` or a [`scene!`](crate::scene!) converts to it.
#[derive(Clone, Copy, Debug)]
pub struct PrefabSource<'a>(PrefabSourceKind<'a>);

#[derive(Clone, Copy, Debug)]
enum PrefabSourceKind<'a> {
    Asset(&'a Asset<Prefab>),
    /// Loaded on first use.
    Checked(CheckedScene),
}

impl<'a> From<&'a Asset<Prefab>> for PrefabSource<'a> {
    fn from(asset: &'a Asset<Prefab>) -> Self {
        Self(PrefabSourceKind::Asset(asset))
    }
}

impl From<CheckedScene> for PrefabSource<'_> {
    fn from(scene: CheckedScene) -> Self {
        Self(PrefabSourceKind::Checked(scene))
    }
}

impl<'a> PrefabSource<'a> {
    fn asset(self, world: &mut World) -> Cow<'a, Asset<Prefab>> {
        match self.0 {
            PrefabSourceKind::Asset(asset) => Cow::Borrowed(asset),
            PrefabSourceKind::Checked(scene) => {
                let asset: Asset<Prefab> = world.assets().load(scene.address());
                // `plan_of` reports a failure.
                if world.assets().wait(&asset).is_ok() {
                    world.assets().keep(&asset);
                }
                Cow::Owned(asset)
            }
        }
    }
}

type Edit<'a> = Box<dyn FnOnce(&mut World, ComponentId) -> Result + 'a>;

/// An instance being described. `W` is the world from [`World::instantiate`], or `()` from
/// [`Asset::instantiate`].
#[must_use = "nothing is made until `spawn` is called"]
pub struct Instantiate<'a, W = &'a mut World> {
    world: W,
    prefab: PrefabSource<'a>,
    options: Options<'a>,
}

#[derive(Default)]
struct Options<'a> {
    name: Option<SmolStr>,
    parent: Option<Entity>,
    scene: Option<Scene>,
    position: Option<Vec3>,
    rotation: Option<Quat>,
    in_world_space: bool,
    edits: SmallVec<[(Target, Edit<'a>); 1]>,
}

impl<W> std::fmt::Debug for Instantiate<'_, W> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Instantiate").field("prefab", &self.prefab).finish_non_exhaustive()
    }
}

impl<W> TakenAsOwn<hint::OwnMethod> for Instantiate<'_, W> {}

impl Asset<Prefab> {
    /// Starts describing a copy of the prefab. It is [`World::instantiate`] with the world given
    /// last, so the arguments can read it.
    ///
    /// ```
    /// # use ignifx::prelude::*;
    /// #[script]
    /// struct Gun {
    ///     #[field]
    ///     bullet: Asset<Prefab>,
    /// }
    ///
    /// #[script]
    /// impl Gun {
    ///     fn start(&mut self, cx: &mut Ctx) -> Result {
    ///         self.bullet.instantiate().at(cx.pose()).spawn(cx)?;
    ///         Ok(())
    ///     }
    /// }
    /// ```
    pub fn instantiate(&self) -> Instantiate<'_, ()> {
        Instantiate { world: (), prefab: self.into(), options: Options::default() }
    }
}

impl CheckedScene {
    /// As [`Asset::instantiate`].
    pub fn instantiate<'a>(self) -> Instantiate<'a, ()> {
        Instantiate { world: (), prefab: self.into(), options: Options::default() }
    }
}

impl World {
    /// Starts describing a copy of a prefab, which must be loaded. A prefab in a scene's or another
    /// prefab's field always is. One from [`scene!`](crate::scene!) is waited for the first time,
    /// and then stays loaded until [`unload_unused`](crate::assets::Assets::unload_unused).
    ///
    /// The builder holds the world, so where its arguments read `cx`, use [`Asset::instantiate`].
    pub fn instantiate<'a>(&'a mut self, prefab: impl Into<PrefabSource<'a>>) -> Instantiate<'a> {
        Instantiate { world: self, prefab: prefab.into(), options: Options::default() }
    }

    /// The instance that the entity was made as part of, whether by a scene or by code.
    pub fn prefab_of(&self, entity: impl AsEntity) -> Option<PrefabLink<'_>> {
        let origin = self.file_origin(self.existing(entity).ok()?)?;
        let Build { plan, handles } = &**origin.build;
        let (root, instance) = plan.entities[origin.index].instance?;
        let address = &plan.bundle.root.instances[instance as usize].address;
        Some(PrefabLink { address, root: handles.entities[root as usize] })
    }

    /// The plan of the prefab, which is compiled once and cached, and the assets to hold during the
    /// build.
    fn plan_of(&mut self, asset: &Asset<Prefab>) -> Result<(Rc<Plan>, Vec<AnyAsset>)> {
        let prefab = asset.value().map_err(|cause| {
            let message = format!("cannot instantiate the prefab: {}", cause.message());
            Error::new(Code::PREFAB_NOT_LOADED, message).caused_by(cause)
        })?;
        let key = Arc::as_ptr(&prefab).addr();
        if let Some((_, plan)) = self.scene_state.prefabs.get(&key)
            && plan.are_assets_loaded()
        {
            return Ok((plan.clone(), Vec::new()));
        }
        let ((plan, held), warnings) = with_problems(|problems| {
            let bundle = prefab.open(problems).instance_of(asset.address().unwrap_or_default())?;
            bundle.check_hashes(Severity::Warning, problems);
            Some(read::compile(self, &bundle, self.scene_state.keep_unknown, problems))
        })?;
        log(&warnings);
        let (plan, state) = (Rc::new(plan), &mut self.scene_state);
        // Sweeping only when the cache has doubled keeps the cost per insertion constant.
        if state.prefabs.len() >= state.sweep_prefabs_at {
            state.prefabs.retain(|_, (prefab, _)| prefab.strong_count() > 0);
            state.sweep_prefabs_at = 2 * state.prefabs.len();
        }
        state.prefabs.insert(key, (Arc::downgrade(&prefab), plan.clone()));
        Ok((plan, held))
    }
}

impl<'a, W> Instantiate<'a, W> {
    /// Its name; by default that of the prefab's only root, or else of the prefab.
    pub fn name(mut self, name: impl AsRef<str>) -> Self {
        self.options.name = Some(name.as_ref().into());
        self
    }

    /// Its parent, whose scene it joins.
    pub fn parent(mut self, parent: impl AsEntity) -> Self {
        self.options.parent = Some(parent.handle());
        self
    }

    /// Its scene, if it has no parent; the active scene by default.
    pub fn scene(mut self, scene: Scene) -> Self {
        self.options.scene = Some(scene);
        self
    }

    /// Its position, or its position and rotation, relative to its parent.
    pub fn at(mut self, placement: impl Into<Placement>) -> Self {
        let Placement { position, rotation } = placement.into();
        self.options.position = Some(position);
        self.options.rotation = rotation.or(self.options.rotation);
        self
    }

    /// Its position in the world, even under a parent. The rotation is then the world's too.
    pub fn position(self, position: Vec3) -> Self {
        self.at(position).in_world_space()
    }

    /// Its rotation relative to its parent.
    pub fn rotation(mut self, rotation: Quat) -> Self {
        self.options.rotation = Some(rotation);
        self
    }

    /// Takes the position and rotation as the world's, even under a parent.
    pub fn in_world_space(mut self) -> Self {
        self.options.in_world_space = true;
        self
    }

    /// Changes the instance's first `T`, parents first, before any of its callbacks runs.
    pub fn with<T: ?Sized + 'static>(mut self, edit: impl FnOnce(&mut T) + 'a) -> Self {
        let edit = |world: &mut World, id| {
            edit(ComponentRef::<T>::to(Some(id)).require(world)?);
            world.reflect(id)?.validate()
        };
        self.options.edits.push((Target::of::<T>(), Box::new(edit)));
        self
    }
}

impl Instantiate<'_> {
    /// Makes the instance, and gives the prefab's only root, or else a new entity that holds them.
    ///
    /// `on_attach` runs before this returns. `awake` and `on_enable` do too inside a callback;
    /// otherwise they wait for the enable flush.
    ///
    /// # Errors
    /// IGX-0301 if the prefab is not loaded, IGX-0101 if the parent or scene is gone, IGX-0201 if
    /// it has no component for a [`with`](Self::with), IGX-0606 if that leaves a field out of range,
    /// and whatever is wrong with the file. Nothing is made then.
    pub fn spawn(self) -> Result<Entity> {
        self.options.spawn(self.prefab, self.world)
    }
}

impl Instantiate<'_, ()> {
    /// Makes the instance, and gives the prefab's only root, or else a new entity that holds them.
    ///
    /// # Errors
    /// As the `spawn` of [`World::instantiate`].
    pub fn spawn(self, world: &mut World) -> Result<Entity> {
        self.options.spawn(self.prefab, world)
    }
}

impl Options<'_> {
    fn spawn(mut self, prefab: PrefabSource, world: &mut World) -> Result<Entity> {
        let prefab = prefab.asset(world);
        let scene = self.scene.unwrap_or_else(|| world.active_scene());
        match self.parent {
            Some(parent) => world.check_parent(parent).map(drop)?,
            None => world.check_scene_open(scene)?,
        }
        world.check_depth()?;
        let (plan, _held_until_built) = world.plan_of(&prefab)?;
        let mut handles = plan.empty_handles();
        let added = world
            .build_plan(&plan, &mut handles, plan.everything(), (self.parent, scene))
            .and_then(|added| self.apply(world, &prefab, &handles, &added).map(|()| added));
        let root = handles.entities[0];
        let added = added.inspect_err(|_| world.discard_if_made(root))?;
        let build = Rc::new(Build { plan, handles });
        world.record_origins(&build);
        world.announce_build(&build.handles.entities, added);
        Ok(root)
    }

    /// Applies the builder's name, placement and edits, before any callback has run.
    fn apply(
        &mut self,
        world: &mut World,
        prefab: &Asset<Prefab>,
        handles: &Handles,
        added: &[ComponentId],
    ) -> Result {
        let root = handles.entities[0];
        if let Some(name) = &self.name {
            world.set_name(root, name)?;
        }
        if self.in_world_space {
            let mut pose = world.pose_mut(root)?;
            self.position.into_iter().for_each(|position| pose.set_position(position));
            self.rotation.into_iter().for_each(|rotation| pose.set_rotation(rotation));
        } else if let Some(local) = world.transform_mut(root) {
            local.local_position = self.position.unwrap_or(local.local_position);
            self.rotation.into_iter().for_each(|rotation| local.set_local_rotation(rotation));
        }
        for (target, edit) in self.edits.drain(..) {
            let is_target = |id: &&ComponentId| {
                world.record(**id).is_some_and(|it| world.kinds[it.kind].is_a(target.type_id()))
            };
            let Some(&id) = added.iter().find(is_target) else {
                let (address, name) = (prefab.address().unwrap_or_default(), target.name());
                let message =
                    format!("the prefab \"{address}\" has no {name} for `with` to change");
                return Err(Error::new(Code::MISSING_COMPONENT, message));
            };
            world.catch_panics(|world| edit(world, id))?;
        }
        Ok(())
    }
}
