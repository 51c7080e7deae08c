//! The ways in which `on_hot_reload` can be written.

use crate::kernel::registry::Outline;
pub use crate::kernel::world::ReloadHook;
use crate::{Outcome, Result, World};

#[diagnostic::on_unimplemented(
    message = "IGX-2120: `on_hot_reload` cannot have this signature",
    label = "the engine cannot call this",
    note = "it takes `world: &mut World` and then `previous: &reload::Outline`, either of which may be left out, and returns nothing or a `Result`"
)]
pub trait OnHotReload<Parameters> {
    fn run(self, world: &mut World, previous: &Outline) -> Result;
}

macro_rules! signatures {
    ($($marker:ty: ($($type:ty),*) |$world:pat_param, $previous:pat_param| ($($argument:expr),*);)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<R: Outcome, F: FnOnce($($type),*) -> R> OnHotReload<$marker> for F {
            fn run(self, $world: &mut World, $previous: &Outline) -> Result {
                self($($argument),*).into_result()
            }
        }
    )*};
}

signatures! {
    (): () |_, _| ();
    World: (&mut World) |world, _| (world);
    Outline: (&Outline) |_, previous| (previous);
    (World, Outline): (&mut World, &Outline) |world, previous| (world, previous);
}
