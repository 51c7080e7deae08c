//! What a coroutine can run on.

use crate::kernel::world::Loan;
use crate::{AsEntity, ComponentId, ComponentRef, Ctx, Script, Subject, World};

/// What a coroutine that takes a `Ctx` and no script runs on.
#[derive(Debug)]
#[non_exhaustive]
pub struct AnyScript;

/// What a coroutine that takes no `Ctx` and no script runs on: any script, or the app.
#[derive(Debug)]
#[non_exhaustive]
pub struct Anywhere;

/// What can name a script of type `S`: a [`ComponentRef`], or an entity, for its first `S`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not name a `{S}`",
    label = "expected an `Entity`, an `EntityRef` or a `ComponentRef<{S}>`",
    note = "`cx.single_ref::<{S}>()?` names the only one in the world"
)]
pub trait AsScript<S>: Copy {
    #[doc(hidden)]
    fn subject(self) -> Subject;
}

#[diagnostic::do_not_recommend]
impl<S, E: AsEntity> AsScript<S> for E {
    fn subject(self) -> Subject {
        self.handle().into()
    }
}

#[diagnostic::do_not_recommend]
impl<S> AsScript<S> for ComponentRef<S> {
    fn subject(self) -> Subject {
        self.into()
    }
}

/// Says that a coroutine written for `Self` can run on an `H`. It is sealed.
#[diagnostic::on_unimplemented(
    message = "IGX-2212: a coroutine written for `{Self}` cannot run on `{H}`",
    label = "this needs a script or a context that is not at hand here",
    note = "name its script, by an entity or a `ComponentRef`: `cx.start_on(door, Door::open())?` starts it, and `yield Door::open().on(door)` waits for its result"
)]
pub trait RunsOn<H>: Host {
    #[doc(hidden)]
    fn lend(host: &mut H) -> &mut Self;
}

#[diagnostic::do_not_recommend]
impl<S: Script> RunsOn<S> for S {
    #[inline]
    fn lend(host: &mut S) -> &mut S {
        host
    }
}

#[diagnostic::do_not_recommend]
impl<S: Script> RunsOn<S> for AnyScript {
    #[inline]
    fn lend(_: &mut S) -> &mut Self {
        // Of no size, so nothing is allocated.
        Box::leak(Box::new(Self))
    }
}

#[diagnostic::do_not_recommend]
impl RunsOn<AnyScript> for AnyScript {
    #[inline]
    fn lend(host: &mut Self) -> &mut Self {
        host
    }
}

#[diagnostic::do_not_recommend]
impl<H> RunsOn<H> for Anywhere {
    #[inline]
    fn lend(_: &mut H) -> &mut Self {
        Box::leak(Box::new(Self))
    }
}

/// What a coroutine is written for: a script, [`AnyScript`] or [`Anywhere`].
pub trait Host: Sized + 'static {
    /// Whether such a coroutine can run on that script, or with none on the app.
    #[doc(hidden)]
    fn can_run_on(world: &World, script: Option<ComponentId>) -> bool;

    /// Runs `visit` as `first` and then as its neighbours, for as long as it answers `true`.
    #[doc(hidden)]
    fn lend_each(
        world: &mut World,
        first: Option<ComponentId>,
        visit: impl FnMut(&mut Self, &mut Ctx, Loan) -> bool,
    );
}

impl<S: Script> Host for S {
    fn can_run_on(world: &World, script: Option<ComponentId>) -> bool {
        script.is_some_and(|script| world.check_script::<S>(script).is_ok())
    }

    #[inline(always)]
    fn lend_each(
        world: &mut World,
        first: Option<ComponentId>,
        visit: impl FnMut(&mut Self, &mut Ctx, Loan) -> bool,
    ) {
        if let Some(first) = first {
            world.lend_scripts(first, visit);
        }
    }
}

macro_rules! of_no_type {
    ($($host:ident: on the app $is_on_app:literal),*) => {$(
        impl Host for $host {
            fn can_run_on(world: &World, script: Option<ComponentId>) -> bool {
                script.map_or($is_on_app, |script| !world.is_destroyed(script))
            }

            #[inline(always)]
            fn lend_each(
                world: &mut World,
                first: Option<ComponentId>,
                mut visit: impl FnMut(&mut Self, &mut Ctx, Loan) -> bool,
            ) {
                world.lend_any_scripts(first, &mut |cx, loan| visit(&mut Self, cx, loan));
            }
        }
    )*};
}

of_no_type!(AnyScript: on the app false, Anywhere: on the app true);
