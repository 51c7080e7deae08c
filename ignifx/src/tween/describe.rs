//! Tweens as values, before they are started.

use std::fmt;
use std::marker::PhantomData;
use std::rc::Rc;

use super::functions::{Callback, Easing, Setter, UserFn, UserFns};
use super::owner::Owner;
use super::path::{FieldPath, SetterTrack, Track};
use super::value::{Bits, Offset, between, offset};
use super::{Ease, Tweenable};
use crate::subsystem::Contained;
use crate::{Code, Error, Outcome, Result, Subject, World};

/// A [`Tween`] with its type erased.
#[derive(Clone)]
pub(super) struct Step {
    pub(super) track: &'static dyn Track,
    pub(super) target: Option<Subject>,
    pub(super) from: Option<Bits>,
    pub(super) to: Bits,
    /// Set if `to` is relative to the start.
    pub(super) offset: Option<Offset>,
    pub(super) value_type: &'static str,
    pub(super) has_finite_ends: bool,
    pub(super) duration: f32,
    pub(super) delay: f32,
    /// Extra cycles; `None` for no end.
    pub(super) loops: Option<u32>,
    pub(super) ease: Ease,
    pub(super) yoyo: bool,
    pub(super) update_when_paused: bool,
    pub(super) fns: Option<Box<UserFns>>,
}

impl Step {
    /// Where it starts and ends, once the start is known.
    pub(super) fn ends(&self, start: Bits) -> [Bits; 2] {
        [start, self.offset.map_or(self.to, |offset| offset(start, self.to))]
    }

    pub(super) fn check(&self, is_last: bool) -> Result {
        let Self { duration, delay, loops, .. } = *self;
        let fault = if !(duration.is_finite() && duration > 0.0) {
            format!("the duration must be finite and above 0, not {duration}")
        } else if !(delay.is_finite() && delay >= 0.0) {
            format!("the delay must be finite and 0 or more, not {delay}")
        } else if loops.is_none() && !is_last {
            "it loops for ever, so the steps after it would never run".to_owned()
        } else if !self.has_finite_ends {
            "its start or destination is NaN or infinite".to_owned()
        } else {
            return Ok(());
        };
        Err(Error::new(Code::BAD_TWEEN_OPTION, fault))
    }
}

impl fmt::Debug for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, over {} s", self.track.name(), self.duration)
    }
}

/// A move of one value over time. Describe it with [`tween!`](crate::tween!) or
/// [`Tween::setter`], and start it with [`Ctx::tween`](crate::Ctx::tween) or [`World::tween`].
#[derive(Clone)]
#[must_use = "a tween does nothing until it is yielded or passed to `cx.tween(..)`"]
pub struct Tween<V>(pub(super) Step, pub(super) PhantomData<fn(V)>);

impl<V: Tweenable> Tween<V> {
    /// Moves anything, by calling `set` each frame with a value between `from` and `to`.
    #[track_caller]
    pub fn setter<R: Outcome, F>(from: V, to: V, seconds: f32, set: F) -> Self
    where
        F: Fn(&mut World, V) -> R + 'static,
    {
        let mut tween = Self::new(&SetterTrack, to, seconds).starting_at(from);
        let set = Contained::new(set);
        let setter = move |world: &mut World, ends, t| set(world, between(ends, t)).into_result();
        tween.fns().setter = Some(UserFn::<Setter>::new::<F>(Rc::new(setter)));
        tween
    }

    #[doc(hidden)]
    pub fn __of_field<O, M, F>(path: &'static FieldPath<O, M, F>, to: V, seconds: f32) -> Self
    where
        O: Owner<M>,
        F: Fn(&mut O) -> &mut V,
    {
        Self::new(path, to, seconds)
    }

    fn new(track: &'static dyn Track, to: V, duration: f32) -> Self {
        let step = Step {
            track,
            target: None,
            from: None,
            to: to.__pack(),
            offset: None,
            value_type: V::__NAME,
            has_finite_ends: to.__is_finite(),
            duration,
            delay: 0.0,
            loops: Some(0),
            ease: Ease::Linear,
            yoyo: false,
            update_when_paused: false,
            fns: None,
        };
        Self(step, PhantomData)
    }

    /// Starts from `value`, not from what the field holds when the delay runs out.
    pub fn starting_at(mut self, value: V) -> Self {
        self.0.from = Some(value.__pack());
        self.0.has_finite_ends &= value.__is_finite();
        self
    }

    /// Takes the destination as a change from the start value: it is added, or for a rotation,
    /// turns about the rotated axes. Every loop covers the same stretch.
    pub fn relative(mut self) -> Self {
        self.0.offset = Some(offset::<V>);
        self
    }
}

impl<V> Tween<V> {
    /// Whose field to move: an entity, or one component where an entity has several of the type.
    /// A tween of a resource or a setter just ends with that entity.
    pub fn on(mut self, target: impl Into<Subject>) -> Self {
        self.0.target = Some(target.into());
        self
    }

    /// The shape of the motion; linear by default.
    pub fn ease(mut self, ease: Ease) -> Self {
        self.0.ease = ease;
        self.0.fns.iter_mut().for_each(|fns| fns.ease = None);
        self
    }

    /// An easing of your own, from progress to the share of the way.
    #[track_caller]
    pub fn ease_with<F: Fn(f32) -> f32 + 'static>(mut self, ease: F) -> Self {
        let ease = Contained::new(ease);
        let ease = move |progress| (*ease)(progress);
        self.fns().ease = Some(UserFn::<Easing>::new::<F>(Rc::new(ease)));
        self
    }

    /// Seconds to wait first. Nothing is read or written meanwhile.
    pub fn delay(mut self, seconds: f32) -> Self {
        self.0.delay = seconds;
        self
    }

    /// How many *extra* cycles to run: 2 runs three.
    pub fn loops(mut self, extra: u32) -> Self {
        self.0.loops = Some(extra);
        self
    }

    /// Loops until it is stopped or its target is destroyed.
    pub fn forever(mut self) -> Self {
        self.0.loops = None;
        self
    }

    /// Runs every second cycle backwards.
    pub fn yoyo(mut self) -> Self {
        self.0.yoyo = true;
        self
    }

    /// Runs on unscaled time, and so goes on while the app is paused.
    pub fn update_when_paused(mut self) -> Self {
        self.0.update_when_paused = true;
        self
    }

    /// Called once the last value is written. A tween that is stopped never completes.
    #[track_caller]
    pub fn on_complete<R: Outcome, F: Fn(&mut World) -> R + 'static>(mut self, call: F) -> Self {
        let call = Contained::new(call);
        let call = move |world: &mut World| call(world).into_result();
        self.fns().on_complete = Some(UserFn::<Callback>::new::<F>(Rc::new(call)));
        self
    }

    /// This tween and then `next`, which gets the part of the frame that this one left unused.
    pub fn then(self, next: impl Into<Sequence>) -> Sequence {
        Sequence::from(self).then(next)
    }

    fn fns(&mut self) -> &mut UserFns {
        self.0.fns.get_or_insert_default()
    }
}

/// Tweens that run one after another, under one handle. [`Tween::then`] makes one.
#[derive(Clone, Debug)]
#[must_use = "a sequence does nothing until it is yielded or passed to `cx.tween(..)`"]
pub struct Sequence {
    pub(super) first: Step,
    pub(super) rest: Vec<Step>,
}

impl Sequence {
    /// Adds to the end.
    pub fn then(mut self, next: impl Into<Self>) -> Self {
        let next = next.into();
        self.rest.push(next.first);
        self.rest.extend(next.rest);
        self
    }

    /// The target of each step so far that has none of its own.
    pub fn on(mut self, target: impl Into<Subject>) -> Self {
        let target = target.into();
        self.steps().for_each(|step| _ = step.target.get_or_insert(target));
        self
    }

    /// [`Tween::update_when_paused`] for each step so far.
    pub fn update_when_paused(mut self) -> Self {
        self.steps().for_each(|step| step.update_when_paused = true);
        self
    }

    pub(super) fn steps(&mut self) -> impl Iterator<Item = &mut Step> {
        std::iter::once(&mut self.first).chain(&mut self.rest)
    }
}

impl<V> fmt::Debug for Tween<V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Tween").field(&self.0).finish()
    }
}

impl<V> From<Tween<V>> for Sequence {
    fn from(tween: Tween<V>) -> Self {
        Self { first: tween.0, rest: Vec::new() }
    }
}
