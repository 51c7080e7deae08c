//! The game's own functions in a tween. Only those that have a name can be captured.

use std::any::TypeId;
use std::panic::Location;
use std::rc::Rc;

use super::value::Bits;
use crate::capture::{SavedFn, Saver};
use crate::{Result, World};

pub(super) type Easing = dyn Fn(f32) -> f32;
pub(super) type Setter = dyn Fn(&mut World, [Bits; 2], f32) -> Result;
pub(super) type Callback = dyn Fn(&mut World) -> Result;

/// A function of the game's, with what a save needs to find it again.
pub(super) struct UserFn<F: ?Sized> {
    pub(super) call: Rc<F>,
    /// Looked up when the tween starts, since that takes a world.
    name: Option<SavedFn>,
    /// Until then, whether it is zero-sized: a closure with captures never has a name.
    may_have_name: bool,
    captures: bool,
    item: TypeId,
    given_at: &'static Location<'static>,
}

impl<F: ?Sized> UserFn<F> {
    /// `call` wraps the function or closure of type `G` that the game gave.
    #[track_caller]
    pub(super) fn new<G: 'static>(call: Rc<F>) -> Self {
        let (item, given_at) = (TypeId::of::<G>(), Location::caller());
        let captures = size_of::<G>() > 0;
        Self { call, name: None, may_have_name: !captures, captures, item, given_at }
    }

    pub(super) fn named(name: SavedFn, call: Rc<F>) -> Self {
        let (item, given_at) = (name.item(), Location::caller());
        Self { call, name: Some(name), may_have_name: true, captures: false, item, given_at }
    }

    fn look_up(&mut self, world: &World) {
        self.name = SavedFn::of(world, self.item);
        self.may_have_name = self.name.is_some();
    }

    fn name(&self, given_to: &str, saver: Option<&Saver>) -> Result<Option<SavedFn>> {
        let name = self.name.clone().or_else(|| saver?.function(self.item));
        let is_named = name.is_some() || saver.is_none() && self.may_have_name;
        is_named
            .then_some(name)
            .ok_or_else(|| SavedFn::unnamed(given_to, self.given_at, self.captures))
    }
}

impl<F: ?Sized> Clone for UserFn<F> {
    fn clone(&self) -> Self {
        Self { call: self.call.clone(), name: self.name.clone(), ..*self }
    }
}

/// The functions of a step. All else in a tween is plain data.
#[derive(Clone, Default)]
pub(super) struct UserFns {
    pub(super) ease: Option<UserFn<Easing>>,
    pub(super) setter: Option<UserFn<Setter>>,
    pub(super) on_complete: Option<UserFn<Callback>>,
}

impl UserFns {
    pub(super) fn look_up(&mut self, world: &World) {
        self.ease.iter_mut().for_each(|it| it.look_up(world));
        self.setter.iter_mut().for_each(|it| it.look_up(world));
        self.on_complete.iter_mut().for_each(|it| it.look_up(world));
    }

    /// The saved names, in field order. Before the tween starts, only a `saver` can look them up.
    pub(super) fn names(&self, saver: Option<&Saver>) -> Result<[Option<SavedFn>; 3]> {
        Ok([
            self.ease.as_ref().map_or(Ok(None), |it| it.name("ease_with", saver))?,
            self.setter.as_ref().map_or(Ok(None), |it| it.name("setter", saver))?,
            self.on_complete.as_ref().map_or(Ok(None), |it| it.name("on_complete", saver))?,
        ])
    }
}
