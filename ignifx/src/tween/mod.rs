//! Values that move over time.
//!
//! [`tween!`](crate::tween!) describes a [`Tween`]. A script starts it with
//! [`Ctx::tween`](crate::Ctx::tween), which gives a [`TweenHandle`]; a coroutine can yield it.

mod advance;
mod capture;
mod codes;
mod describe;
mod ease;
mod functions;
mod handle;
mod list;
mod migrate;
mod owner;
mod path;
mod registry;
mod start;
mod targets;
mod value;
mod wait;

pub use describe::{Sequence, Tween};
pub use ease::Ease;
pub use handle::TweenHandle;
pub(crate) use list::Tweens;
pub use value::Tweenable;

/// What `tween!` generates code for.
pub(crate) mod macro_support {
    pub use super::owner::WorldPose;
    pub use super::path::FieldPath;
    pub use super::registry::{NoTrack, TrackEntry};
}

/// Describes a [`Tween`] of a field: `tween!(Type.field => destination, seconds)`.
///
/// `Type` is `Transform`, a component, a script or a resource. The path may go on into the field,
/// as in `Transform.local_position.y` or `Rope.points[2].x`, and the compiler checks it.
/// `Transform.position` and `Transform.rotation` are the entity's in world space.
///
/// ```
/// use ignifx::prelude::*;
///
/// let mut app = App::headless();
/// let world = app.world_mut();
/// let lift = world.build_entity().position(Vec3::Y).spawn()?;
/// let rise = tween!(Transform.position.y => 3.0, 0.5).relative().ease(Ease::SineInOut);
/// let rising = world.tween(rise.on(lift))?;
/// while !rising.is_done(app.world()) {
///     app.step(1.0 / 60.0)?;
/// }
/// assert_eq!(app.world().world_position(lift)?, Vec3::Y * 4.0);
/// # Ok::<(), ignifx::Error>(())
/// ```
#[macro_export]
macro_rules! tween {
    (self . $($rest:tt)*) => {
        ::core::compile_error!(
            "IGX-2252: a tween names its field by type, not by value\nhelp: write `Self.` in place of `self.`"
        )
    };
    // What `self` is called inside a coroutine.
    (__self . $($rest:tt)*) => { $crate::tween!(self.) };
    (@path Transform . position $($rest:tt)*) => {
        $crate::tween!(@path $crate::__private::WorldPose . position $($rest)*)
    };
    (@path Transform . rotation $($rest:tt)*) => {
        $crate::tween!(@path $crate::__private::WorldPose . rotation $($rest)*)
    };
    (@path $($owner:ident)::+ $(. $field:tt $([$index:literal])*)+) => {
        const {
            &$crate::__private::FieldPath::new(
                ::core::concat!($(".", ::core::stringify!($field) $(, "[", $index, "]")*),+),
                |owner: &mut $($owner)::+| &mut owner $(. $field $([$index])*)+,
            )
        }
    };
    (@register Self $($rest:tt)*) => {
        // An item cannot name `Self`. `#[script]` has put the type's name in its place.
    };
    (@register $($path:tt)*) => {
        $crate::__private::inventory::submit!($crate::__private::TrackEntry(|| {
            #[allow(unused_imports)]
            use $crate::__private::NoTrack as _;
            $crate::tween!(@path $($path)*).registered()
        }));
    };
    ($($owner:ident)::+ $(. $field:tt $([$index:literal])*)+ => $to:expr, $seconds:expr $(,)?) => {
        $crate::tween::Tween::__of_field(
            {
                $crate::tween!(@register $($owner)::+ $(. $field $([$index])*)+);
                $crate::tween!(@path $($owner)::+ $(. $field $([$index])*)+)
            },
            $to,
            $seconds,
        )
    };
    ($($other:tt)*) => {
        ::core::compile_error!(
            "IGX-2252: this is not `Type.field => destination, seconds`\nhelp: write it like `tween!(Transform.local_position.y => 3.0, 0.5)`"
        )
    };
}
