//! Every coroutine type in the program, by the name that saves use. The macros submit them through
//! `inventory`, so that a load can make one that no code has started yet.
#![allow(missing_debug_implementations, clippy::exhaustive_structs, reason = "no part of the API")]
#![allow(missing_docs)]

use std::any::{Any, TypeId, type_name};
use std::collections::BTreeSet;
use std::marker::PhantomData;
use std::ops::Deref;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::frames::Name;
use super::{instances, sources};
use crate::capture::{Loader, PathMatch, Saver, last_segment};
use crate::coroutine::scheduler::{PoolRow, Scheduler, load_into_pool};
use crate::coroutine::support::{Description, Frame};
use crate::coroutine::{Body, Coroutine, Host};
use crate::kernel::save::state::ClosureName;
use crate::{Code, Component, Error, Outcome, Result, TypeInfo, World};

/// What each `coroutine!` that is not transient submits.
pub struct Declared {
    pub description: &'static Description,
    /// `None` unless its form is `Named`.
    pub known: Option<fn() -> CoroutineType>,
}

/// What `register_coroutine!` submits.
pub struct ByHand {
    /// The type of the coroutine, found without making one.
    pub identity: fn() -> TypeId,
    pub known: fn() -> CoroutineType,
}

inventory::collect!(Declared);
inventory::collect!(ByHand);

/// The type that a coroutine is a member of, or else is written for.
#[derive(Clone, Copy)]
pub struct Owner {
    rust_type: TypeId,
    rust_name: &'static str,
    info: &'static TypeInfo,
}

impl Owner {
    fn name(&self) -> &'static str {
        // The instances of a generic type cannot all go by its one id.
        self.info.type_id.filter(|_| !self.rust_name.contains('<')).unwrap_or(self.rust_name)
    }
}

pub type Start =
    fn(&CoroutineType, &mut Scheduler, &mut dyn FnMut(&mut dyn Frame) -> Result) -> Result<PoolRow>;

/// A coroutine type that a load can instantiate.
pub struct CoroutineType {
    pub(in crate::kernel) description: &'static Description,
    owner: Option<Owner>,
    /// Its own name if it is a member of its owner, and otherwise its Rust path.
    name: &'static str,
    path: &'static str,
    prototype: Box<dyn Prototype>,
    /// `None` if it gives a value, and so can only be yielded.
    pub(in crate::kernel) start: Option<Start>,
}

/// An unstarted coroutine with empty slots, which a load copies and fills in.
trait Prototype: Any {
    fn frame(&self) -> &dyn Frame;
    /// A copy of it, in the form that `Coroutine::boxed` gives.
    fn boxed_copy(&self) -> Result<Box<dyn Any>>;
}

impl<S: 'static, R: 'static, B: Body<S, R>> Prototype for Coroutine<S, R, B> {
    fn frame(&self) -> &dyn Frame {
        self.body.frame()
    }

    fn boxed_copy(&self) -> Result<Box<dyn Any>> {
        Ok(Box::new(Coroutine::<S, R>::new(
            self.body.copy_boxed(&mut crate::capture::Copier::whole())?,
        )))
    }
}

impl CoroutineType {
    /// `member` is its name within its owner, or a closure's. `inside` is the path of an item in the
    /// coroutine's function.
    pub fn new<S: 'static, R: 'static, B: Body<S, R>>(
        prototype: Coroutine<S, R, B>,
        start: Option<Start>,
        owner: Option<Owner>,
        member: Option<&'static str>,
        inside: &'static str,
    ) -> Self {
        let description = prototype.body.description();
        let path = inside.rsplit_once("::").map_or(inside, |(path, _)| path);
        let name = member.filter(|it| owner.is_some() || ClosureName::parse(it).is_some());
        Self {
            description,
            owner,
            name: name.unwrap_or(path),
            path,
            prototype: Box::new(prototype),
            start,
        }
    }

    pub fn by_hand<S: 'static, R: 'static, B: Body<S, R>>(
        mut example: Coroutine<S, R, B>,
        start: Option<Start>,
    ) -> Self {
        example.body.frame_mut().slots_mut().clear_all();
        let (_, step_closure) = example.body.frame().identity();
        Self::new(example, start, None, None, step_closure)
    }

    pub(super) fn frame(&self) -> &dyn Frame {
        self.prototype.frame()
    }

    fn name(&self) -> Name<'static> {
        Name {
            owner: self.owner.as_ref().map(Owner::name),
            name: self.name,
            source: None,
            fingerprint: None,
        }
    }

    /// The saved names of its owner and of itself. `None` if its owner is no type of this game.
    pub(super) fn saved_name(&self, world: &World) -> Option<(Option<String>, String)> {
        let kind = |owner: Owner| world.kinds.by_rust_type(owner.rust_type);
        let owner = match self.owner {
            Some(owner) => Some(world.kinds[kind(owner)?].sort_key().to_owned()),
            None => None,
        };
        Some((owner, self.name.to_owned()))
    }

    pub(super) fn is<C: 'static>(&self) -> bool {
        (&*self.prototype as &dyn Any).is::<C>()
    }

    /// An unstarted copy of this coroutine, boxed if `B` asks for that.
    pub(in crate::kernel) fn instance<S: 'static, R: 'static, B: Body<S, R>>(
        &self,
    ) -> Result<Coroutine<S, R, B>> {
        if let Some(it) = (&*self.prototype as &dyn Any).downcast_ref::<Coroutine<S, R, B>>() {
            return crate::Capture::copy(it);
        }
        self.prototype.boxed_copy()?.downcast().map(|boxed| *boxed).map_err(|_| {
            Error::new(Code::SAVE_MISMATCH, format!("{} is not what is expected here", self.name()))
        })
    }
}

/// The coroutine types whose function name passes `wanted`, and all instances of generic ones.
pub(super) fn named(wanted: impl Fn(&str) -> bool) -> impl Iterator<Item = CoroutineType> {
    let declared = inventory::iter::<Declared>().filter(move |it| wanted(it.description.name));
    let declared = declared.filter_map(|entry| entry.known);
    let registered = declared.chain(inventory::iter::<ByHand>().map(|entry| entry.known));
    registered.map(|known| known()).chain(instances::all())
}

/// Whether a body of this type is a known instance of a generic coroutine.
pub(in crate::kernel) fn is_registered(body: TypeId, step: TypeId) -> bool {
    inventory::iter::<ByHand>().any(|entry| (entry.identity)() == body)
        || instances::contains(body)
        // A trait's coroutine that borrows is boxed, so only an example shows its step closure.
        || inventory::iter::<ByHand>().any(|entry| (entry.known)().frame().identity().0 == step)
}

pub fn identity_of<S, R, B: 'static>(_: impl FnOnce() -> Coroutine<S, R, B>) -> TypeId {
    TypeId::of::<B>()
}

/// The saved names of a coroutine's owner and of itself.
pub(super) fn name_of(
    description: &Description,
    frame: &dyn Frame,
    saver: &Saver,
) -> Option<(Option<String>, &'static str)> {
    let identity = frame.identity();
    let known = named(|it| it == description.name).find(|it| it.frame().identity() == identity)?;
    let owner = known.owner.map(|it| saver.type_name(it.rust_type).unwrap_or(it.name()).to_owned());
    Some((owner, known.name))
}

/// A cache for one load, by the last segment of the name.
#[derive(Default)]
struct Candidates(FxHashMap<String, Vec<Rc<CoroutineType>>>);

/// The coroutine type that a saved name means in this build.
pub(in crate::kernel) fn find(wanted: &Name, loader: &mut Loader) -> Option<Rc<CoroutineType>> {
    loader.world.list_functions();
    find_by_name(wanted, loader).or_else(|| find_renamed(wanted, loader))
}

/// Tests whether a coroutine belongs to the owner that a saved one had.
fn owner_test<'a, 'w: 'a>(
    wanted: &'a Name,
    loader: &mut Loader<'w>,
) -> impl Fn(&&Rc<CoroutineType>) -> bool + Copy + use<'a, 'w> {
    let (world, owner_kind) = (loader.world, wanted.owner.and_then(|name| loader.kind_named(name)));
    move |known| match (known.owner, owner_kind) {
        (Some(owner), Some(_)) => world.kinds.by_rust_type(owner.rust_type) == owner_kind,
        (Some(owner), None) => wanted.owner.is_some_and(|name| {
            name == owner.name() || name == owner.rust_name || owner.info.old_ids.contains(&name)
        }),
        (None, _) => wanted.owner.is_none(),
    }
}

/// Every coroutine type in the program, for one save or load.
#[derive(Default)]
struct All(Option<Vec<Rc<CoroutineType>>>);

impl All {
    fn get(&mut self) -> &[Rc<CoroutineType>] {
        self.0.get_or_insert_with(|| named(|_| true).map(Rc::new).collect())
    }
}

pub(super) fn all(loader: &mut Loader) -> Vec<Rc<CoroutineType>> {
    loader.world.list_functions();
    loader.shared::<All>().get().to_vec()
}

/// The other coroutines of the same owner, and those of the same file where either has no owner.
pub(super) fn related(description: &Description, loader: &mut Loader) -> Vec<&'static Description> {
    let (all, owner_of) = (all(loader), |it: &Rc<CoroutineType>| Some(it.owner?.rust_type));
    let own = all.iter().find(|it| std::ptr::eq(it.description, description)).and_then(owner_of);
    let related = all.iter().filter(|it| match own.zip(owner_of(it)) {
        Some((own, other)) => own == other,
        None => it.description.file == description.file,
    });
    related.map(|it| it.description).filter(|it| it.name != description.name).collect()
}

/// The names of the coroutines that have the same owner as this one, or like it none.
pub(super) fn neighbours(frame: &dyn Frame, saver: &mut Saver) -> Vec<String> {
    let (all, identity) = (saver.shared::<All>().get(), frame.identity());
    let owner_of = |it: &Rc<CoroutineType>| it.owner.map(|owner| owner.rust_type);
    let owner = all.iter().find(|it| it.frame().identity() == identity).and_then(owner_of);
    let names = all.iter().filter(|it| owner_of(it) == owner).map(|it| it.description.name);
    BTreeSet::from_iter(names).into_iter().map(str::to_owned).collect()
}

/// The one with this name as an alias, or else the only new one whose body is much the same.
fn find_renamed(wanted: &Name, loader: &mut Loader) -> Option<Rc<CoroutineType>> {
    let (has_owner, last) = (owner_test(wanted, loader), last_segment(wanted.name));
    let mut candidates =
        Vec::from_iter(loader.shared::<All>().get().iter().filter(has_owner).cloned());
    if let Some(found) = only(candidates.iter().filter(|it| it.description.aliases.contains(&last)))
    {
        return Some(found);
    }
    let source = sources::find(wanted, loader)?;
    candidates.retain(|known| {
        let name = known.description.name;
        (name == last || source.neighbours.iter().all(|old| old != name))
            && known.description.aliases.is_empty()
            && matches!(sources::align(wanted, known.description, loader), Ok(Some(it)) if it.is_close())
    });
    only(candidates.iter())
}

fn find_by_name(wanted: &Name, loader: &mut Loader) -> Option<Rc<CoroutineType>> {
    let has_owner = owner_test(wanted, loader);
    let closure = ClosureName::parse(wanted.name);
    let last = if closure.is_some() { "closure" } else { last_segment(wanted.name) };
    let candidates = loader.shared::<Candidates>().0.entry(last.to_owned()).or_insert_with(|| {
        named(|name| name == last)
            .filter(|it| it.description.name == last || last_segment(it.name) == last)
            .map(Rc::new)
            .collect()
    });
    if let Some(closure) = closure {
        let candidates =
            Vec::from_iter(candidates.iter().filter(has_owner).map(|it| (it, it.name)));
        return closure.find(wanted.owner.is_some(), &candidates).map(|&it| it.clone());
    }
    // One that was found by a call or by `register_coroutine!` went by its path alone.
    let by_path = candidates.iter().filter(|it| wanted.owner.is_none() && it.path == wanted.name);
    let candidates = candidates.iter().filter(has_owner);
    let fitting = |fit| {
        candidates.clone().filter(move |known| PathMatch::of(wanted.name, known.name) == Some(fit))
    };
    // One of the same name in another module only matches if its owner or its fingerprint does too.
    let is_recognised = |known: &&Rc<CoroutineType>| {
        known.owner.is_some() || wanted.fingerprint == Some(known.description.fingerprint)
    };
    only(fitting(PathMatch::Exact))
        .or_else(|| only(by_path.filter(|it| it.name != it.path && it.owner.is_some())))
        .or_else(|| only(fitting(PathMatch::DependenciesMoved)))
        .or_else(|| only(fitting(PathMatch::Moved).filter(is_recognised)))
}

/// The one match; `None` if there are none, or several different ones.
fn only<'a>(mut found: impl Iterator<Item = &'a Rc<CoroutineType>>) -> Option<Rc<CoroutineType>> {
    let first = found.next()?;
    let identity = first.frame().identity();
    found.all(|other| other.frame().identity() == identity).then(|| first.clone())
}

/// Lets generated code use a bound only if it holds: otherwise the method call goes through `Deref`
/// to [`Fallback`].
pub struct Probe<T>(PhantomData<T>);
pub struct Fallback;

pub fn owner<T>() -> Probe<T> {
    Probe(PhantomData)
}

pub fn start_of<C>(_: &C) -> Probe<C> {
    Probe(PhantomData)
}

impl<T: Component> Probe<T> {
    pub fn owner(&self) -> Option<Owner> {
        Some(Owner { rust_type: TypeId::of::<T>(), rust_name: type_name::<T>(), info: T::INFO })
    }
}

impl<S: Host, R: Outcome + 'static, B: Body<S, R>> Probe<Coroutine<S, R, B>> {
    pub fn start(&self) -> Option<Start> {
        Some(load_into_pool::<S, R, B>)
    }
}

impl Fallback {
    pub fn owner(&self) -> Option<Owner> {
        None
    }

    pub fn start(&self) -> Option<Start> {
        None
    }
}

impl<T> Deref for Probe<T> {
    type Target = Fallback;

    fn deref(&self) -> &Fallback {
        &Fallback
    }
}
