//! The world's most used mutators, repeated on [`Ctx`].
//!
//! They are reachable through `DerefMut` already, but that borrows `cx` before the arguments are
//! evaluated, which would reject `cx.destroy(self.target.get(cx))`.

use super::{AsEntity, Component, Ctx, Resource, Subject};
use crate::coroutine::{AsScript, CoroutineHandle, Startable};
use crate::{CallOutcome, Callable, ComponentId, ComponentRef, Entity, Result, Scene, Script};

macro_rules! forward {
    ($(fn $name:ident $([$($generics:tt)*])? ($($argument:ident: $ty:ty),*) $(-> $output:ty)?;)*) => {
        #[allow(clippy::missing_errors_doc, reason = "each links to the method that it repeats")]
        impl $crate::Ctx<'_> {
            $(
                #[doc = concat!("As [`World::", stringify!($name), "`](crate::World::", stringify!($name), ").")]
                #[inline]
                pub fn $name $(<$($generics)*>)? (&mut self, $($argument: $ty),*) $(-> $output)? {
                    self.world_mut().$name($($argument),*)
                }
            )*
        }
    };
}
pub(in crate::kernel) use forward;

forward! {
    fn spawn(name: impl AsRef<str>) -> Entity;
    fn add[T: Component](entity: impl AsEntity, value: T) -> Result<ComponentRef<T>>;
    fn add_with[T: Component](entity: impl AsEntity, fill: impl FnOnce(&mut T)) -> Result<ComponentRef<T>>;
    fn destroy(entity: impl AsEntity);
    fn destroy_in(entity: impl AsEntity, seconds: f32);
    fn set_sibling_index(entity: impl AsEntity, position: usize) -> Result;
    fn move_to_scene(entity: impl AsEntity, scene: Scene) -> Result;
    fn set_resource[T: Resource](value: T) -> Result;
    fn destroy_component(component: impl Into<ComponentId>);
    fn set_active(entity: impl AsEntity, active: bool) -> Result;
    fn set_enabled(component: impl Into<ComponentId>, enabled: bool) -> Result;
    fn set_parent(child: impl AsEntity, parent: Option<Entity>) -> Result;
    fn set_parent_keep_local(child: impl AsEntity, parent: Option<Entity>) -> Result;
    fn set_name(entity: impl AsEntity, name: impl AsRef<str>) -> Result;
    fn remove_tag(entity: impl AsEntity, tag: &str) -> bool;
    fn set_layer(entity: impl AsEntity, layer: u8) -> Result;
    fn add_tag(entity: impl AsEntity, tag: impl AsRef<str>) -> Result;
    fn emit[E: 'static](event: E);
    fn emit_about[E: 'static](subject: impl Into<Subject>, event: E);
    fn call[T: ?Sized + 'static](entity: impl AsEntity, call: impl Callable<T, Returns = impl CallOutcome>) -> Result;
    fn ask[T: ?Sized + 'static, R](entity: impl AsEntity, call: impl FnOnce(&mut T, &mut Ctx) -> R) -> Result<R>;
    fn try_ask[T: ?Sized + 'static, R](entity: impl AsEntity, call: impl FnOnce(&mut T, &mut Ctx) -> Result<R>) -> Result<R>;
    fn require_pair_of[A: ?Sized + 'static, B: ?Sized + 'static](first: impl AsEntity, second: impl AsEntity) -> Result<(&mut A, &mut B)>;
    fn start_on[S: Script](script: impl AsScript<S>, coroutine: impl Startable<S>) -> Result<CoroutineHandle>;
}

// No argument names `T`, so the macro's call could not infer it.
impl Ctx<'_> {
    /// As [`World::remove`](crate::World::remove).
    pub fn remove<T: ?Sized + 'static>(&mut self, entity: impl AsEntity) -> bool {
        self.world_mut().remove::<T>(entity)
    }
}
