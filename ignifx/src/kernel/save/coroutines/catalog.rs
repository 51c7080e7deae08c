//! The coroutines that are linked into the program, by the names that saves use.
#![allow(missing_debug_implementations, clippy::exhaustive_structs, reason = "no part of the API")]
#![allow(missing_docs)]

use std::any::{Any, TypeId, type_name};
use std::marker::PhantomData;
use std::ops::Deref;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::frames::Name;
use crate::capture::{Loader, PathMatch, Saver};
use crate::coroutine::scheduler::{PoolRow, Scheduler, load_into_pool};
use crate::coroutine::support::{Description, Frame};
use crate::coroutine::{Body, Coroutine, Host};
use crate::{Code, Component, Error, Outcome, Result, TypeInfo};

/// What each `coroutine!` that is not transient submits.
pub struct Declared {
    pub description: &'static Description,
    /// `None` unless its form is `Named`.
    pub known: Option<fn() -> Known>,
}

/// What `register_coroutine!` submits.
pub struct ByHand {
    /// The type of the coroutine, found without making one.
    pub identity: fn() -> TypeId,
    pub known: fn() -> Known,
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

type Start =
    fn(&Known, &mut Scheduler, &mut dyn FnMut(&mut dyn Frame) -> Result) -> Result<PoolRow>;

/// A coroutine that a load can make.
pub struct Known {
    pub(in crate::kernel) description: &'static Description,
    owner: Option<Owner>,
    /// Its own name if it is a member of its owner, and otherwise its Rust path.
    name: &'static str,
    blank: Box<dyn Blank>,
    /// `None` if it gives a value, and so can only be yielded.
    pub(in crate::kernel) start: Option<Start>,
}

/// A coroutine that has not begun and has no arguments.
trait Blank: Any {
    fn frame(&self) -> &dyn Frame;
    /// A copy of it, in the form that `Coroutine::boxed` gives.
    fn boxed_copy(&self) -> Result<Box<dyn Any>>;
}

impl<S: 'static, R: 'static, B: Body<S, R>> Blank for Coroutine<S, R, B> {
    fn frame(&self) -> &dyn Frame {
        self.body.frame()
    }

    fn boxed_copy(&self) -> Result<Box<dyn Any>> {
        Ok(Box::new(Coroutine::<S, R>::new(self.body.copy_boxed()?)))
    }
}

impl Known {
    /// `inside` is the path of an item in the coroutine's function.
    pub fn new<S: 'static, R: 'static, B: Body<S, R>>(
        blank: Coroutine<S, R, B>,
        start: Option<Start>,
        owner: Option<Owner>,
        is_member: bool,
        inside: &'static str,
    ) -> Self {
        let description = blank.body.description();
        let path = inside.rsplit_once("::").map_or(inside, |(path, _)| path);
        let name = if is_member && owner.is_some() { description.name } else { path };
        Self { description, owner, name, blank: Box::new(blank), start }
    }

    pub fn by_hand<S: 'static, R: 'static, B: Body<S, R>>(
        mut example: Coroutine<S, R, B>,
        start: Option<Start>,
    ) -> Self {
        example.body.frame_mut().slots_mut().into_iter().for_each(|slot| slot.clear());
        let (_, step_closure) = example.body.frame().identity();
        Self::new(example, start, None, false, step_closure)
    }

    pub(super) fn frame(&self) -> &dyn Frame {
        self.blank.frame()
    }

    fn name(&self) -> Name<'static> {
        Name { owner: self.owner.as_ref().map(Owner::name), name: self.name, fingerprint: None }
    }

    /// A blank of this coroutine, as it is or boxed.
    pub(in crate::kernel) fn instance<S: 'static, R: 'static, B: Body<S, R>>(
        &self,
    ) -> Result<Coroutine<S, R, B>> {
        if let Some(blank) = (&*self.blank as &dyn Any).downcast_ref::<Coroutine<S, R, B>>() {
            return blank.body.copy().map(Coroutine::new);
        }
        self.blank.boxed_copy()?.downcast().map(|boxed| *boxed).map_err(|_| self.out_of_place())
    }

    fn out_of_place(&self) -> Error {
        Error::new(Code::SAVE_MISMATCH, format!("{} is not what is expected here", self.name()))
    }
}

/// The coroutines that a load can make, of those whose function's name is `wanted`.
pub(super) fn named(wanted: impl Fn(&str) -> bool) -> impl Iterator<Item = Known> {
    let declared = inventory::iter::<Declared>().filter(move |it| wanted(it.description.name));
    let declared = declared.filter_map(|entry| entry.known);
    declared.chain(inventory::iter::<ByHand>().map(|entry| entry.known)).map(|known| known())
}

/// Whether a body of this type has been registered by hand.
pub(in crate::kernel) fn lists(body: TypeId) -> bool {
    inventory::iter::<ByHand>().any(|entry| (entry.identity)() == body)
}

pub fn identity_of<S, R, B: 'static>(_: impl FnOnce() -> Coroutine<S, R, B>) -> TypeId {
    TypeId::of::<B>()
}

#[derive(Default)]
struct Names(FxHashMap<TypeId, Option<(Option<Owner>, &'static str)>>);

/// The saved names of a coroutine's owner and of itself.
pub(super) fn name_of(
    description: &Description,
    frame: &dyn Frame,
    saver: &mut Saver,
) -> Option<(Option<String>, &'static str)> {
    let identity = frame.identity();
    let (owner, name) = (*saver.shared::<Names>().0.entry(identity.0).or_insert_with(|| {
        let known =
            named(|name| name == description.name).find(|it| it.frame().identity() == identity);
        known.map(|known| (known.owner, known.name))
    }))?;
    Some((owner.map(|it| saver.type_name(it.rust_type).unwrap_or(it.name()).to_owned()), name))
}

/// By the last part of their names.
#[derive(Default)]
struct Candidates(FxHashMap<String, Vec<Rc<Known>>>);

fn last_part(name: &str) -> &str {
    name.rsplit_once("::").map_or(name, |(_, last)| last)
}

/// The coroutine that goes by `wanted` now.
pub(in crate::kernel) fn find(wanted: &Name, loader: &mut Loader) -> Option<Rc<Known>> {
    let world = loader.world;
    let holder = wanted.owner.and_then(|name| world.kind_named(name));
    let has_owner = |known: &&Rc<Known>| match (known.owner, holder) {
        (Some(owner), Some(_)) => world.kinds.by_rust_type(owner.rust_type) == holder,
        (Some(owner), None) => wanted.owner.is_some_and(|name| {
            name == owner.name() || name == owner.rust_name || owner.info.old_ids.contains(&name)
        }),
        (None, _) => wanted.owner.is_none(),
    };
    let last = last_part(wanted.name);
    let candidates = loader.shared::<Candidates>().0.entry(last.to_owned()).or_insert_with(|| {
        named(|name| name == last).filter(|it| last_part(it.name) == last).map(Rc::new).collect()
    });
    let candidates = candidates.iter().filter(has_owner);
    let fitting = |fit| {
        candidates.clone().filter(move |known| PathMatch::of(wanted.name, known.name) == Some(fit))
    };
    // A namesake in another module is the same coroutine only if its owner or its yields say so.
    let is_recognised = |known: &&Rc<Known>| {
        known.owner.is_some() || wanted.fingerprint == Some(known.description.fingerprint)
    };
    only(fitting(PathMatch::Exact))
        .or_else(|| only(fitting(PathMatch::DependenciesMoved)))
        .or_else(|| only(fitting(PathMatch::Moved).filter(is_recognised)))
}

fn only<'a>(mut found: impl Iterator<Item = &'a Rc<Known>>) -> Option<Rc<Known>> {
    let first = found.next()?;
    let identity = first.frame().identity();
    found.all(|other| other.frame().identity() == identity).then(|| first.clone())
}

// Two probes. Each dereferences to a fallback for when its bound does not hold.

pub struct IfComponent<T>(Otherwise, PhantomData<T>);
pub struct IfStartable<C>(Otherwise, PhantomData<C>);
pub struct Otherwise;

pub fn owner<T>() -> IfComponent<T> {
    IfComponent(Otherwise, PhantomData)
}

pub fn start_of<C>(_: &C) -> IfStartable<C> {
    IfStartable(Otherwise, PhantomData)
}

impl<T: Component> IfComponent<T> {
    pub fn owner(&self) -> Option<Owner> {
        Some(Owner { rust_type: TypeId::of::<T>(), rust_name: type_name::<T>(), info: T::INFO })
    }
}

impl<S: Host, R: Outcome + 'static, B: Body<S, R>> IfStartable<Coroutine<S, R, B>> {
    pub fn start(&self) -> Option<Start> {
        Some(load_into_pool::<S, R, B>)
    }
}

impl Otherwise {
    pub fn owner(&self) -> Option<Owner> {
        None
    }

    pub fn start(&self) -> Option<Start> {
        None
    }
}

impl<T> Deref for IfComponent<T> {
    type Target = Otherwise;

    fn deref(&self) -> &Otherwise {
        &self.0
    }
}

impl<C> Deref for IfStartable<C> {
    type Target = Otherwise;

    fn deref(&self) -> &Otherwise {
        &self.0
    }
}
