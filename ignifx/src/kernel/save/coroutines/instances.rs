//! The instances of generic coroutines, found by the calls that start or yield them.
//!
//! A load needs an example of each, which is made by calling its function with default arguments.
#![allow(missing_debug_implementations, missing_docs, reason = "no part of the API")]

use std::any::{TypeId, type_name};
use std::marker::PhantomData;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::catalog::{self, CoroutineType, Start};
use crate::coroutine::support::Form;
use crate::coroutine::{Body, Coroutine};
use crate::kernel::save::state::support::Site;

type Make = dyn Fn(Option<Start>) -> CoroutineType + Send + Sync;

#[derive(Clone)]
struct Found {
    body: TypeId,
    make: Arc<Make>,
    start: Option<Start>,
}

/// Those that any world has listed. They hold for every world alike.
fn found() -> MutexGuard<'static, Vec<Found>> {
    static FOUND: Mutex<Vec<Found>> = Mutex::new(Vec::new());
    FOUND.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(super) fn contains(body: TypeId) -> bool {
    found().iter().any(|it| it.body == body)
}

pub(super) fn all() -> impl Iterator<Item = CoroutineType> {
    found().clone().into_iter().map(|it| (it.make)(it.start))
}

/// What a call makes, which is a `C`.
pub struct Instance<C>(Option<(TypeId, Arc<Make>)>, PhantomData<C>);

impl<C> Instance<C> {
    pub fn probe(&self) -> catalog::Probe<C> {
        catalog::owner()
    }

    pub fn add(&self, start: Option<Start>) {
        let mut found = found();
        let new = self.0.clone().filter(|(body, _)| found.iter().all(|it| it.body != *body));
        found.extend(new.map(|(body, make)| Found { body, make, start }));
    }
}

/// Probes the function `F`, whose signature is inferred as `Signature`.
pub struct Callee<F, Signature>(PhantomData<(F, Signature)>);

impl<F> Site<F> {
    pub fn probe<Signature>(self) -> Callee<F, Signature> {
        Callee(PhantomData)
    }
}

pub trait IsCoroutine<F> {
    type Output;

    fn instance(&self, function: F) -> Instance<Self::Output>;
}

impl<F, Signature, S: 'static, R: 'static, B: Body<S, R>> IsCoroutine<F> for Callee<F, Signature>
where
    F: Callable<Signature, Output = Coroutine<S, R, B>> + Send + Sync + 'static,
{
    type Output = F::Output;

    fn instance(&self, function: F) -> Instance<F::Output> {
        // A function that only passes a coroutine on is the game's code, and must not be called.
        let is_own_body = type_name::<B>().contains(&format!("{}::{{{{", type_name::<F>()));
        let is_nameless = matches!(B::form(), Some(Form::Generic | Form::OfPlainImpl));
        let make = move |start| CoroutineType::by_hand(function.call_with_examples(), start);
        let found = (is_nameless && is_own_body).then(|| (TypeId::of::<B>(), Arc::new(make) as _));
        Instance(found, PhantomData)
    }
}

/// The answer for any other function.
pub trait IsNoCoroutine<F> {
    fn instance(&self, _: F) -> Instance<()> {
        Instance(None, PhantomData)
    }
}

impl<F> IsNoCoroutine<F> for &Callee<F, ()> {}

pub trait Callable<Signature> {
    type Output;

    fn call_with_examples(&self) -> Self::Output;
}

macro_rules! callable {
    ($($first:ident $($rest:ident)*)?) => {
        callable!(@ $($first $($rest)*)?);
        $(callable!($($rest)*);)?
    };
    (@ $($argument:ident)*) => {
        impl<F, Output, $($argument: Default),*> Callable<fn($($argument),*)> for F
        where
            F: Fn($($argument),*) -> Output,
        {
            type Output = Output;

            fn call_with_examples(&self) -> Output {
                self($($argument::default()),*)
            }
        }
    };
}

callable!(A1 A2 A3 A4 A5 A6 A7 A8);
