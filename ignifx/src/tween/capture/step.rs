//! Tweens as values, in snapshots and save games.

use std::borrow::Cow;
use std::marker::PhantomData;

use crate::capture::{Capture, Data, Loader, SavedFn, Saver};
use crate::tween::describe::Step;
use crate::tween::functions::{Callback, Easing, UserFn, UserFns};
use crate::tween::owner::OwnerKind;
use crate::tween::path::{SetterTrack, Track};
use crate::tween::registry::Tracks;
use crate::tween::value::{Bits, offset_for, setter_for};
use crate::tween::{Ease, Sequence, Tween, Tweenable};
use crate::{Code, Error, Result, Subject, World};

#[derive(Capture)]
struct SavedStep {
    /// The owner and the path, unless it has a setter.
    field: Option<(Cow<'static, str>, Cow<'static, str>)>,
    value_type: Cow<'static, str>,
    on: Option<Subject>,
    from: Option<Bits>,
    to: Bits,
    relative: bool,
    has_finite_ends: bool,
    duration: f32,
    delay: f32,
    /// Extra cycles, or -1 for no end.
    loops: i64,
    ease: Ease,
    yoyo: bool,
    update_when_paused: bool,
    ease_with: Option<SavedFn>,
    setter: Option<SavedFn>,
    on_complete: Option<SavedFn>,
}

impl Step {
    /// Looks up the saved names of the step's functions. In a game that saves, each needs one.
    #[inline]
    pub(in crate::tween) fn prepare_for_saving(&mut self, world: &mut World) {
        self.fns.iter_mut().for_each(|fns| fns.look_up(world));
        if world.expects_saves() {
            let tracks = world.tweens_mut().registered.get_or_insert_default();
            if let Err(error) = self.check_registered(tracks).and_then(|()| self.copy()) {
                world.report_unsaveable(error);
            }
        }
    }

    /// Checks that another process could find its field.
    fn check_registered(&self, tracks: &Tracks) -> Result {
        let name = self.track.name();
        if name.kind == OwnerKind::Setter || tracks.find(name.saved_owner, name.path).is_some() {
            return Ok(());
        }
        let message = format!(
            "{name} cannot be saved, since it says `Self` outside a `#[script]` or `#[coroutines]` \
             block, or in a generic one; write the type's name or an alias in its place"
        );
        Err(Error::new(Code::TWEEN_NOT_CAPTURED, message))
    }
}

impl Capture for Step {
    fn copy(&self) -> Result<Self> {
        self.fns.as_deref().map(|fns| fns.names(None)).transpose()?;
        Ok(self.clone())
    }

    fn save(&self, saver: &mut Saver) -> Result<Data> {
        saver.__unpacked(&mut |saver| self.__pack(saver))
    }

    fn __pack(&self, saver: &mut Saver) -> Result {
        self.check_registered(saver.shared())?;
        let names = self.fns.as_deref().map(|fns| fns.names(Some(saver))).transpose()?;
        let ([ease_with, setter, on_complete], name) =
            (names.unwrap_or_default(), self.track.name());
        let saved = SavedStep {
            field: (name.kind != OwnerKind::Setter)
                .then(|| (name.saved_owner.into(), name.path.into())),
            value_type: self.value_type.into(),
            on: self.target,
            from: self.from,
            to: self.to,
            relative: self.offset.is_some(),
            has_finite_ends: self.has_finite_ends,
            duration: self.duration,
            delay: self.delay,
            loops: self.loops.map_or(-1, i64::from),
            ease: self.ease,
            yoyo: self.yoyo,
            update_when_paused: self.update_when_paused,
            ease_with,
            setter,
            on_complete,
        };
        saved.__pack(saver)
    }

    fn load(data: &Data, loader: &mut Loader) -> Result<Self> {
        let saved = SavedStep::load(data, loader)?;
        let mut fns = UserFns::default();
        let (track, value_type): (&dyn Track, _) = match (&saved.field, saved.setter) {
            (Some((owner, path)), _) => find_track(owner, path, &saved.value_type, loader)?,
            (None, Some(function)) => {
                let found = setter_for(&saved.value_type, &function);
                let (value_type, call) = found.ok_or_else(|| bad_signature(&function))?;
                fns.setter = Some(UserFn::named(function, call));
                (&SetterTrack, value_type)
            }
            (None, None) => return Err(data.mismatch("a tween of a field, or one with a setter")),
        };
        if let Some(function) = saved.ease_with {
            let call = function.easing().ok_or_else(|| bad_signature(&function))?;
            fns.ease = Some(UserFn::<Easing>::named(function, call));
        }
        if let Some(function) = saved.on_complete {
            let call = function.work().ok_or_else(|| bad_signature(&function))?;
            fns.on_complete = Some(UserFn::<Callback>::named(function, call));
        }
        let loops = (saved.loops != -1).then(|| u32::try_from(saved.loops)).transpose();
        let loops = loops.map_err(|_| data.mismatch("a count of loops, or -1"))?;
        let has_fns = fns.ease.is_some() || fns.setter.is_some() || fns.on_complete.is_some();
        Ok(Self {
            track,
            target: saved.on,
            from: saved.from,
            to: saved.to,
            offset: offset_for(value_type).filter(|_| saved.relative),
            value_type,
            has_finite_ends: saved.has_finite_ends,
            duration: saved.duration,
            delay: saved.delay,
            loops,
            ease: saved.ease,
            yoyo: saved.yoyo,
            update_when_paused: saved.update_when_paused,
            fns: has_fns.then(|| Box::new(fns)),
        })
    }
}

/// The field that a saved tween moves, and the name of its type.
pub(super) fn find_track(
    owner: &str,
    path: &str,
    value_type: &str,
    loader: &mut Loader,
) -> Result<(&'static dyn Track, &'static str)> {
    let renamed = loader.type_name(owner);
    let tracks = loader.shared::<Tracks>();
    let track = renamed.and_then(|it| tracks.find(&it, path));
    let track = track.or_else(|| tracks.find_saved(owner, path));
    let found = track.and_then(|it| Some((it, it.value_type()?)));
    found.filter(|it| it.1 == value_type).ok_or_else(|| {
        let message = format!(
            "a saved tween cannot go on: no `tween!` moves {owner}{path} as a {value_type}"
        );
        Error::new(Code::TWEEN_NOT_CAPTURED, message)
    })
}

fn bad_signature(function: &SavedFn) -> Error {
    let message = format!(
        "a saved tween calls `{}`, which has another signature now; put it back, or load with \
         `drop_unknown`",
        function.short_name()
    );
    Error::new(Code::SAVE_NAMES_UNKNOWN, message)
}

impl<V: Tweenable> Capture for Tween<V> {
    fn copy(&self) -> Result<Self> {
        Ok(Self(self.0.copy()?, PhantomData))
    }

    fn save(&self, saver: &mut Saver) -> Result<Data> {
        self.0.save(saver)
    }

    fn load(data: &Data, loader: &mut Loader) -> Result<Self> {
        let step = Some(Step::load(data, loader)?).filter(|step| step.value_type == V::__NAME);
        let step = step.ok_or_else(|| data.mismatch(format_args!("a tween of a {}", V::__NAME)))?;
        Ok(Self(step, PhantomData))
    }
}

impl Capture for Sequence {
    fn copy(&self) -> Result<Self> {
        Ok(Self { first: self.first.copy()?, rest: self.rest.copy()? })
    }

    fn save(&self, saver: &mut Saver) -> Result<Data> {
        let steps = std::iter::once(&self.first).chain(&self.rest);
        steps.map(|step| step.save(saver)).collect::<Result<_>>().map(Data::List)
    }

    fn load(data: &Data, loader: &mut Loader) -> Result<Self> {
        let mut steps = Vec::<Step>::load(data, loader)?.into_iter();
        let first = steps.next().ok_or_else(|| data.mismatch("at least one tween"))?;
        Ok(Self { first, rest: steps.collect() })
    }
}
