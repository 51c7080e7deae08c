//! The functions that a save game can name: `#[saved]` ones, those of a `#[script]` impl, and the
//! [closures](super::closures) in either.
#![allow(
    missing_debug_implementations,
    clippy::exhaustive_structs,
    clippy::missing_errors_doc,
    reason = "no part of the API"
)]
#![allow(missing_docs)]

use std::any::{Any, TypeId};
use std::collections::BTreeMap;
use std::fmt::Display;
use std::marker::PhantomData;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::closures::{self, ClosureName};
use super::names::{FunctionEntry, FunctionName};
use crate::capture::{Capture, Data, Loader, Saver};
use crate::{Code, ComponentId, Ctx, Error, Outcome, Result, Script, World};

/// A function that a save can find again by name: a `#[saved]` one, one of a `#[script]` impl, or a
/// closure that captures nothing.
///
/// A subsystem that keeps the game's callbacks saves these in their place.
#[derive(Clone)]
pub struct SavedFn(Rc<Entry>);

opaque_debug!(SavedFn);

struct Entry {
    /// The script whose impl block has it.
    owner: Option<TypeId>,
    /// A method's name, or a free function's path.
    name: &'static str,
    /// The type of the function item, by which a call of `connect` or the like is recognised.
    item: TypeId,
    pointer: Box<dyn Any>,
    handler: Option<Handler>,
}

/// A function that signals and events can be connected to, with the type of their values erased.
pub struct Handler {
    pub(in crate::kernel) value_type: TypeId,
    /// `None` if the values cannot be captured.
    pub(in crate::kernel) codec: Option<Codec>,
    pub(in crate::kernel) is_method: bool,
    pub(in crate::kernel) call: Box<HandlerCall>,
}

pub(super) type Work = dyn Fn(&mut World) -> Result;
pub(super) type Setter<V> = dyn Fn(&mut World, V) -> Result;
pub(super) type Easing = dyn Fn(f32) -> f32;
type HandlerCall = dyn Fn(&mut World, Option<ComponentId>, &dyn Any) -> Result;

#[derive(Clone, Copy)]
pub struct Codec {
    pub(in crate::kernel) copy: fn(&dyn Any) -> Result<Rc<dyn Any>>,
    pub(in crate::kernel) save: fn(&dyn Any, &mut Saver) -> Result<Data>,
    pub(in crate::kernel) load: fn(&Data, &mut Loader) -> Result<Rc<dyn Any>>,
}

impl SavedFn {
    /// The function whose item has this type, as `TypeId::of::<F>()` gives it for an `F: Fn(..)`.
    /// A closure has a name only in the calls that `docs/saving.md` lists.
    pub fn of(world: &World, item: TypeId) -> Option<Self> {
        world.function_index().by_item.get(item)
    }

    /// The error for a function with no name, which `place` gave to the method `given_to`.
    /// `captures` says whether it is a closure that does so.
    pub fn unnamed(given_to: &str, place: impl Display, captures: bool) -> Error {
        let otherwise = match given_to {
            "connect" | "subscribe" => ", or connect to `source.transient()`",
            _ => "",
        };
        let message = match captures {
            true => format!(
                "the closure given to `{given_to}` at {place} captures a variable, which a save \
                 cannot hold; keep the value in a field or a resource and read it from there, or \
                 do the work in a coroutine{otherwise}"
            ),
            false => format!(
                "the function given to `{given_to}` at {place} has no name that a save could find \
                 it by; put `#[saved]` on it, or if it is a closure, write it in that call and put \
                 `#[saved]` on the free function around it; a `#[script]` impl needs neither\
                 {otherwise}"
            ),
        };
        Error::new(Code::NOT_CAPTURED, message)
    }

    /// The function, if it has the signature `P` and is no closure. One whose first parameter is `&mut World`
    /// returns a `Result` here, whichever outcome it was written with.
    pub fn pointer<P: Copy + 'static>(&self) -> Option<P> {
        self.0.pointer.downcast_ref().copied()
    }

    /// The function or closure, if it takes only the world.
    pub fn work(&self) -> Option<Rc<Work>> {
        self.closure()
            .or_else(|| Some(Rc::new(self.pointer::<fn(&mut World) -> Result>()?) as Rc<Work>))
    }

    /// The function or closure, if it takes the world and a `V`.
    pub fn setter<V: 'static>(&self) -> Option<Rc<Setter<V>>> {
        self.closure().or_else(|| {
            Some(Rc::new(self.pointer::<fn(&mut World, V) -> Result>()?) as Rc<Setter<V>>)
        })
    }

    /// The function or closure, if it maps an `f32` to another.
    pub fn easing(&self) -> Option<Rc<Easing>> {
        self.closure().or_else(|| Some(Rc::new(self.pointer::<fn(f32) -> f32>()?) as Rc<Easing>))
    }

    fn closure<F: ?Sized + 'static>(&self) -> Option<Rc<F>> {
        self.0.pointer.downcast_ref().cloned()
    }

    pub(in crate::kernel) fn handler(&self) -> Option<&Handler> {
        self.0.handler.as_ref()
    }

    /// The type of its item.
    pub fn item(&self) -> TypeId {
        self.0.item
    }

    /// Its name, without a path.
    pub fn short_name(&self) -> &'static str {
        match ClosureName::parse(self.0.name) {
            Some(_) => "a handler",
            None => self.0.name.rsplit("::").next().unwrap_or_default(),
        }
    }

    /// A method's name, or a free function's path.
    pub(super) fn name(&self) -> &'static str {
        self.0.name
    }

    pub(in crate::kernel) fn sort(&self) -> &'static str {
        match (self.handler(), self.work(), self.easing()) {
            (Some(_), ..) => "handler",
            (_, Some(_), _) => "work",
            (.., Some(_)) => "easing",
            _ => "other",
        }
    }
}

impl Capture for SavedFn {
    fn copy(&self) -> Result<Self> {
        Ok(self.clone())
    }

    #[inline]
    fn matches_copy(&self, copy: &Self) -> bool {
        Rc::ptr_eq(&self.0, &copy.0)
    }

    fn save(&self, saver: &mut Saver) -> Result<Data> {
        let owner = self.0.owner.and_then(|owner| saver.type_name(owner)).map(str::to_owned);
        (owner, self.0.name).save(saver)
    }

    fn load(data: &Data, loader: &mut Loader) -> Result<Self> {
        Self::find(&Capture::load(data, loader)?, loader, &|_| true)
    }
}

/// What one impl block, or one `#[saved]` function, declares.
#[derive(Default)]
pub struct Functions {
    owner: Option<TypeId>,
    found: Vec<SavedFn>,
    unnamed: Vec<Unnamed>,
    outlines: Vec<Outline>,
    code: Option<&'static str>,
}

/// A function's name, the hashes of its [`FunctionEntry`], and its aliases.
type Outline = (&'static str, [&'static str; 4], &'static [&'static str]);

/// A closure that no save can name.
pub(super) struct Unnamed {
    pub owner: Option<TypeId>,
    pub given_to: &'static str,
    pub place: &'static str,
    pub captures: bool,
}

impl Functions {
    /// Says that what follows is in an impl of `T`.
    pub fn set_owner<T: 'static>(&mut self) {
        self.owner = Some(TypeId::of::<T>());
    }

    pub fn add(&mut self, name: &'static str, item: impl Any, pointer: impl Any) {
        self.push(name, item.type_id(), Box::new(pointer), None);
    }

    pub fn add_handler(&mut self, name: &'static str, item: impl Any, handler: Option<Handler>) {
        if handler.is_some() {
            self.push(name, item.type_id(), Box::new(()), handler);
        }
    }

    pub(super) fn push(
        &mut self,
        name: &'static str,
        item: TypeId,
        pointer: Box<dyn Any>,
        handler: Option<Handler>,
    ) {
        let entry = Entry { owner: self.owner, name, item, pointer, handler };
        self.found.push(SavedFn(Rc::new(entry)));
    }

    pub fn describe(
        &mut self,
        name: &'static str,
        hashes: [&'static str; 4],
        aliases: &'static [&'static str],
    ) {
        self.outlines.push((name, hashes, aliases));
    }

    /// Gives the hash of the impl block.
    pub fn describe_type(&mut self, code: &'static str) {
        self.code = Some(code);
    }

    pub fn add_unnamed(&mut self, given_to: &'static str, place: &'static str, captures: bool) {
        self.unnamed.push(Unnamed { owner: self.owner, given_to, place, captures });
    }
}

/// The entry of a `#[saved]` function or a coroutine in the automatic registry.
pub struct SavedFnEntry(pub fn(&mut Functions));

inventory::collect!(SavedFnEntry);

/// Finds a function by the type of its item, or a closure by its own.
#[derive(Clone, Default)]
pub(in crate::kernel) struct ByItem {
    functions: FxHashMap<TypeId, SavedFn>,
    closures: FxHashMap<closures::Key, SavedFn>,
}

impl ByItem {
    pub fn get(&self, item: TypeId) -> Option<SavedFn> {
        self.functions.get(&item).or_else(|| self.closures.get(&closures::key_of(item)?)).cloned()
    }

    fn insert(&mut self, function: &SavedFn) {
        let Entry { owner, name, item, .. } = *function.0;
        self.functions.insert(item, function.clone());
        if ClosureName::parse(name).is_some() {
            self.closures.insert((owner.unwrap_or(TypeId::of::<()>()), name), function.clone());
        }
    }
}

#[derive(Default)]
pub(super) struct FunctionIndex {
    /// How many of the world's component types have been read; `None` before the first use.
    kinds_read: Option<usize>,
    pub(super) by_item: Rc<ByItem>,
    pub(super) unnamed: Vec<Unnamed>,
    /// By the type that has them, which free functions lack.
    functions: FxHashMap<Option<TypeId>, Vec<SavedFn>>,
    outlines: FxHashMap<Option<TypeId>, Vec<Outline>>,
    /// A hash of each type's impl block.
    pub(super) code: FxHashMap<TypeId, &'static str>,
}

impl FunctionIndex {
    fn read(&mut self, owner: Option<TypeId>, declare: fn(&mut Functions)) {
        let mut functions = Functions { owner, ..Functions::default() };
        declare(&mut functions);
        functions.found.iter().for_each(|it| Rc::make_mut(&mut self.by_item).insert(it));
        self.unnamed.append(&mut functions.unnamed);
        let owner = functions.owner;
        self.functions.entry(owner).or_default().append(&mut functions.found);
        self.outlines.entry(owner).or_default().append(&mut functions.outlines);
        self.code.extend(owner.zip(functions.code));
    }

    pub(super) fn functions_of(&self, owner: Option<TypeId>) -> &[SavedFn] {
        self.functions.get(&owner).map_or(&[], Vec::as_slice)
    }

    /// As `find_by_alias` takes them.
    pub(super) fn aliases_of(
        &self,
        owner: Option<TypeId>,
    ) -> impl Iterator<Item = (&'static str, &'static str, &'static [&'static str])> {
        self.outlines.get(&owner).into_iter().flatten().map(|it| (it.0, it.0, it.2))
    }

    /// The functions of `owner`, which saves call `name`, for a manifest.
    pub(super) fn entries(&self, owner: Option<TypeId>, name: Option<&str>) -> Vec<FunctionEntry> {
        let entry = |&(own, hashes, aliases): &Outline| {
            let function = self.functions_of(owner).iter().find(|it| it.name() == own);
            let sort = function.map_or("other", SavedFn::sort).to_owned();
            let [signature, body, shape, uses] = hashes.map(str::to_owned);
            let (owner, name) = (name.map(str::to_owned), own.to_owned());
            FunctionEntry { owner, name, sort, signature, body, shape, uses, aliases }
        };
        self.outlines.get(&owner).into_iter().flatten().map(entry).collect()
    }
}

impl World {
    /// The function item `F` by its name, if it has one.
    pub(in crate::kernel) fn saved_function<F: 'static>(&self) -> Option<SavedFn> {
        (size_of::<F>() == 0).then(|| SavedFn::of(self, TypeId::of::<F>())).flatten()
    }

    /// The saved names and the sorts of the functions and closures of a type, or of the free ones.
    pub(in crate::kernel) fn saved_functions(
        &self,
        owner: Option<(TypeId, &str)>,
    ) -> BTreeMap<FunctionName, String> {
        let ((rust_type, owner), index) = (owner.unzip(), self.function_index());
        let entry = |it: &SavedFn| ((owner.map(str::to_owned), it.name().into()), it.sort().into());
        index.functions_of(rust_type).iter().map(entry).collect()
    }

    /// Reads what the macros have listed, which also finds the instances of generic coroutines.
    pub(in crate::kernel) fn list_functions(&self) {
        drop(self.function_index());
    }

    pub(super) fn function_index(&self) -> std::cell::RefMut<'_, FunctionIndex> {
        let mut index = self.catalog.functions.borrow_mut();
        let kinds_read = index.kinds_read.replace(self.kinds.ids().count());
        if kinds_read.is_none() {
            inventory::iter::<SavedFnEntry>().for_each(|entry| index.read(None, entry.0));
        }
        for kind in self.kinds.ids().skip(kinds_read.unwrap_or(0)) {
            let component_type = self.kinds[kind].component_type;
            index.read(Some(component_type.rust_type), component_type.functions);
        }
        index
    }
}

/// Probes a return type, as `Probe` does.
pub struct Returns<R>(PhantomData<R>);

/// Probes the script `S` and the type `T` that a would-be handler takes a reference to.
pub struct Takes<S, T: ?Sized>(PhantomData<S>, PhantomData<T>);

/// The answers for a function that does not fit.
pub trait NoShape {
    const IS_OUTCOME: bool = false;
    const CODEC: Option<Codec> = None;

    fn outcome<R>(_: R) -> Result {
        Ok(())
    }

    fn method<P>(_: P, _: Option<Codec>) -> Option<Handler> {
        None
    }

    fn function<P>(_: P, _: Option<Codec>) -> Option<Handler> {
        None
    }
}

impl<R> NoShape for Returns<R> {}

impl<S, T: ?Sized> NoShape for Takes<S, T> {}

impl<R: Outcome> Returns<R> {
    pub const IS_OUTCOME: bool = true;

    pub fn outcome(returned: R) -> Result {
        returned.into_result()
    }
}

fn typed<T: 'static>(value: &dyn Any) -> Result<&T> {
    let wrong = || Error::new(Code::SAVE_MISMATCH, "a handler was sent a value of another type");
    value.downcast_ref().ok_or_else(wrong)
}

impl<S, T: Capture> Takes<S, T> {
    pub const CODEC: Option<Codec> = Some(Codec {
        copy: |value| Ok(Rc::new(typed::<T>(value)?.copy()?)),
        save: |value, saver| typed::<T>(value)?.save(saver),
        load: |data, loader| Ok(Rc::new(T::load(data, loader)?)),
    });
}

impl<S: Script, T: 'static> Takes<S, T> {
    pub fn method(
        run: impl Fn(&mut S, &mut Ctx, &T) -> Result + 'static,
        codec: Option<Codec>,
    ) -> Option<Handler> {
        let call = Box::new(move |world: &mut World, script: Option<_>, value: &dyn Any| {
            let (Some(script), value) = (script, typed(value)?) else { return Ok(()) };
            world.lend(script, |this, cx| run(this, cx, value))?
        });
        Some(Handler { value_type: TypeId::of::<T>(), codec, is_method: true, call })
    }
}

impl<S, T: 'static> Takes<S, T> {
    pub fn function(
        run: impl Fn(&mut World, &T) -> Result + 'static,
        codec: Option<Codec>,
    ) -> Option<Handler> {
        let call = Box::new(move |world: &mut World, _, value: &dyn Any| run(world, typed(value)?));
        Some(Handler { value_type: TypeId::of::<T>(), codec, is_method: false, call })
    }
}
