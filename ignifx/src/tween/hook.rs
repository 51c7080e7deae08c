//! The game's own functions in a tween. Only those that have a name can be captured.

use std::any::TypeId;
use std::panic::Location;
use std::rc::Rc;

use super::Tweenable;
use super::value::{Bits, between};
use crate::world::{Obstacle, SavedFn};
use crate::{Result, World};

pub(super) type Easing = dyn Fn(f32) -> f32;
pub(super) type Setter = dyn Fn(&mut World, [Bits; 2], f32) -> Result;
pub(super) type Callback = dyn Fn(&mut World) -> Result;

pub(super) struct Hook<F: ?Sized> {
    pub(super) call: Rc<F>,
    /// Looked up when the tween starts, since that takes a world.
    name: Option<SavedFn>,
    item: TypeId,
    given_at: &'static Location<'static>,
}

impl<F: ?Sized> Hook<F> {
    /// `call` wraps the function or closure of type `G` that the game gave.
    #[track_caller]
    pub(super) fn new<G: 'static>(call: Rc<F>) -> Self {
        Self { call, name: None, item: TypeId::of::<G>(), given_at: Location::caller() }
    }

    pub(super) fn named(name: SavedFn, call: Rc<F>) -> Self {
        Self { call, item: name.item(), name: Some(name), given_at: Location::caller() }
    }

    fn look_up(&mut self, world: &World) {
        self.name = world.saved_function_of(self.item);
    }

    fn name(&self, given_to: &str) -> Result<SavedFn> {
        self.name.clone().ok_or_else(|| Obstacle::unnamed(None, given_to, self.given_at).error)
    }
}

impl<F: ?Sized> Clone for Hook<F> {
    fn clone(&self) -> Self {
        Self { call: self.call.clone(), name: self.name.clone(), ..*self }
    }
}

/// The functions of a step. All else in a tween is plain data.
#[derive(Clone, Default)]
pub(super) struct Hooks {
    pub(super) ease: Option<Hook<Easing>>,
    pub(super) setter: Option<Hook<Setter>>,
    pub(super) on_complete: Option<Hook<Callback>>,
}

impl Hooks {
    pub(super) fn look_up(&mut self, world: &World) {
        self.ease.iter_mut().for_each(|it| it.look_up(world));
        self.setter.iter_mut().for_each(|it| it.look_up(world));
        self.on_complete.iter_mut().for_each(|it| it.look_up(world));
    }

    /// In the order of the fields.
    pub(super) fn names(&self) -> Result<[Option<SavedFn>; 3]> {
        Ok([
            self.ease.as_ref().map(|it| it.name("ease_with")).transpose()?,
            self.setter.as_ref().map(|it| it.name("setter")).transpose()?,
            self.on_complete.as_ref().map(|it| it.name("on_complete")).transpose()?,
        ])
    }
}

pub(super) fn named_setter<V: Tweenable>(function: &SavedFn) -> Option<Rc<Setter>> {
    let set = function.pointer::<fn(&mut World, V) -> Result>()?;
    Some(Rc::new(move |world, ends, share| set(world, between(ends, share))))
}
