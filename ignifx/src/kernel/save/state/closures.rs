//! Closures that capture nothing, as saves name them.
//!
//! The macros list a copy of each, since a new process has not run the line that makes the closure.
//! Its name is `function::{closure ID ID…}`: its own id, and then those of the function's other
//! closures. An id is `PLACE.CODE`, the hashes of what it is given to and of its tokens.
#![allow(missing_debug_implementations, missing_docs, reason = "no part of the API")]

use std::any::TypeId;
use std::collections::BTreeMap;
use std::marker::PhantomData;
use std::ops::Deref;
use std::rc::Rc;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::functions::{Codec, Easing, Functions, Setter, Takes, Work};
use crate::capture::{Capture, PathMatch};
use crate::{Ctx, Outcome, Script, World};

const OPENING: &str = "::{closure ";

/// The type whose function has the closure, or `()`, and the closure's name.
pub(super) type Key = (TypeId, &'static str);

/// The closures that have been made so far, by their types. It holds for every world alike.
fn made() -> MutexGuard<'static, BTreeMap<TypeId, Key>> {
    static MADE: Mutex<BTreeMap<TypeId, Key>> = Mutex::new(BTreeMap::new());
    MADE.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(super) fn key_of(closure: TypeId) -> Option<Key> {
    made().get(&closure).copied()
}

/// The parts of a closure's name.
pub(in crate::kernel) struct ClosureName<'a> {
    pub function: &'a str,
    id: &'a str,
    ids: &'a str,
}

impl<'a> ClosureName<'a> {
    pub fn parse(name: &'a str) -> Option<Self> {
        let (function, ids) = name.strip_suffix('}')?.rsplit_once(OPENING)?;
        Some(Self { function, id: ids.split(' ').next()?, ids })
    }

    /// The same closure, in a function that has been renamed.
    pub fn within<'b>(&self, function: &'b str) -> ClosureName<'b>
    where
        'a: 'b,
    {
        ClosureName { function, id: self.id, ids: self.ids }
    }

    /// Any saved name as messages give it, without ids.
    pub fn shown(name: &str) -> String {
        let Some(closure) = ClosureName::parse(name) else { return name.to_owned() };
        format!("{}::{{closure}}", Self::shown(closure.function))
    }

    /// The one of `candidates` that this closure has become, if that is beyond doubt. If they
    /// `are_members` of its owner, the same tokens mean the same in any function.
    pub fn find<'c, T>(&self, are_members: bool, candidates: &'c [(T, &'a str)]) -> Option<&'c T> {
        let all = candidates.iter().filter_map(|(it, name)| Some((it, Self::parse(name)?)));
        let fit = |name: &Self| PathMatch::of(self.function, name.function);
        let same =
            all.clone().filter(|(_, it)| it.id == self.id && (are_members || fit(it).is_some()));
        if let Some((found, _)) = same.min_by_key(|(_, it)| (fit(it).is_none(), fit(it))) {
            return Some(found);
        }
        // After an edit to the closure or to its place, the other half of its id is as it was.
        let closest = all.clone().filter_map(|(_, it)| fit(&it)).min()?;
        let present = Vec::from_iter(all.filter(|(_, it)| fit(it) == Some(closest)));
        let is_gone = |id: &&str| present.iter().all(|(_, it)| it.id != *id);
        [1, 0].into_iter().find_map(|half| {
            let is_alike = |id: &str| id.split('.').nth(half) == self.id.split('.').nth(half);
            let gone = self.ids.split(' ').filter(is_gone).filter(|id| is_alike(id));
            let is_new = |id: &str| self.ids.split(' ').all(|old| old != id);
            let mut new = present.iter().filter(|(_, it)| is_new(it.id) && is_alike(it.id));
            let (found, name) = new.next()?;
            (gone.count() == 1 && new.all(|(_, it)| it.id == name.id)).then_some(*found)
        })
    }
}

/// Carries the type of a closure or a function from where it is written.
pub struct Site<F>(PhantomData<fn(F) -> F>);

impl<F> Clone for Site<F> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<F> Copy for Site<F> {}

impl<F> Site<F> {
    #[allow(clippy::new_without_default)]
    pub fn new() -> Self {
        Self(PhantomData)
    }

    #[inline(always)]
    pub fn is(self, value: F) -> F {
        value
    }

    /// Never called.
    pub fn value(self) -> F {
        crate::coroutine::support::stuck()
    }

    pub fn is_named<Owner: 'static>(self, name: &'static str)
    where
        F: 'static,
    {
        // Otherwise it has become a function pointer, a type that other closures have too.
        if size_of::<F>() == 0 {
            made().insert(TypeId::of::<F>(), (TypeId::of::<Owner>(), name));
        }
    }
}

/// A closure's parameters and result. Those that the engine calls have their own `add`.
pub struct Shape<Parameters, R>(OtherShape<Parameters, R>);

/// That of a closure which was given to some other function with one of the engine's names.
pub struct OtherShape<Parameters, R>(PhantomData<(Parameters, R)>);

impl<Parameters, R> Deref for Shape<Parameters, R> {
    type Target = OtherShape<Parameters, R>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<Parameters, R> OtherShape<Parameters, R> {
    pub fn codec(&self) -> Option<Codec> {
        None
    }
}

type Name = &'static str;

macro_rules! arities {
    ($($takes:ident($($parameter:ident),*);)*) => {$(
        impl<F> Site<F> {
            pub fn $takes<$($parameter,)* R>(self) -> Shape<($($parameter,)*), R>
            where
                F: FnOnce($($parameter),*) -> R,
            {
                Shape(OtherShape(PhantomData))
            }
        }

        impl<$($parameter,)* R> OtherShape<($($parameter,)*), R> {
            pub fn add(&self, _: &mut Functions, _: Name, _: Option<Codec>, _: impl FnOnce($($parameter),*) -> R) {}

            pub fn add_setter(&self, _: &mut Functions, _: Name, _: Option<Codec>, _: impl FnOnce($($parameter),*) -> R) {}
        }
    )*};
}

arities! {
    takes_1(A);
    takes_2(A, B);
    takes_3(A, B, C);
}

impl<A, B, T: Capture, R> Shape<(A, B, &T), R> {
    pub fn codec(&self) -> Option<Codec> {
        Takes::<(), T>::CODEC
    }
}

impl<A, T: Capture, R> Shape<(A, &T), R> {
    pub fn codec(&self) -> Option<Codec> {
        Takes::<(), T>::CODEC
    }
}

impl<S: Script, T: 'static, R: Outcome> Shape<(&mut S, &mut Ctx<'_>, &T), R> {
    pub fn add<F>(&self, list: &mut Functions, name: Name, codec: Option<Codec>, closure: F)
    where
        F: Fn(&mut S, &mut Ctx, &T) -> R + 'static,
    {
        let run = move |this: &mut S, cx: &mut Ctx, it: &T| closure(this, cx, it).into_result();
        list.push(name, TypeId::of::<F>(), Box::new(()), Takes::method(run, codec));
    }
}

impl<T: 'static, R: Outcome> Shape<(&mut World, &T), R> {
    pub fn add<F>(&self, list: &mut Functions, name: Name, codec: Option<Codec>, closure: F)
    where
        F: Fn(&mut World, &T) -> R + 'static,
    {
        let run = move |world: &mut World, value: &T| closure(world, value).into_result();
        list.push(name, TypeId::of::<F>(), Box::new(()), Takes::<(), T>::function(run, codec));
    }
}

impl<V: 'static, R: Outcome> Shape<(&mut World, V), R> {
    pub fn add_setter<F>(&self, list: &mut Functions, name: Name, _: Option<Codec>, closure: F)
    where
        F: Fn(&mut World, V) -> R + 'static,
    {
        let set: Rc<Setter<V>> = Rc::new(move |world, value| closure(world, value).into_result());
        list.push(name, TypeId::of::<F>(), Box::new(set), None);
    }
}

impl<R: Outcome> Shape<(&mut World,), R> {
    pub fn add<F>(&self, list: &mut Functions, name: Name, _: Option<Codec>, closure: F)
    where
        F: Fn(&mut World) -> R + 'static,
    {
        let work: Rc<Work> = Rc::new(move |world| closure(world).into_result());
        list.push(name, TypeId::of::<F>(), Box::new(work), None);
    }
}

impl Shape<(f32,), f32> {
    pub fn add<F>(&self, list: &mut Functions, name: Name, _: Option<Codec>, closure: F)
    where
        F: Fn(f32) -> f32 + 'static,
    {
        list.push(name, TypeId::of::<F>(), Box::new(Rc::new(closure) as Rc<Easing>), None);
    }
}
