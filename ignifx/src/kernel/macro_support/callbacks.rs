//! The link between a struct and its impl block.

use super::Functions;
use crate::kernel::registry::Outline;
use crate::kernel::world::{Call, Local, LocalScript, Transform, World};
pub use crate::kernel::world::{ReloadHook, Siblings};
use crate::{Callbacks, Component, ComponentType, Contact, Ctx, Outcome, Props, Result, Scene};

/// The callbacks of an impl block. A second block gets the compiler's error about conflicting
/// impls, which cannot be reworded but shows the trait's name.
#[allow(non_camel_case_types)]
pub trait IGX_2115_write_all_callbacks_in_one_impl_block {
    /// Can be named only if the struct has the block's attribute.
    type Struct;
    const CALLBACKS: Callbacks;
    const LOCAL_CALLBACKS: Callbacks;
    /// Those that need no report if the type has a method of their name.
    const SEEN: Callbacks = Self::CALLBACKS;
    const ON_HOT_RELOAD: Option<ReloadHook> = None;
    const SIBLINGS: Siblings = &[];
    const WITH_SIBLINGS: Callbacks = Callbacks::empty();
    fn invoke(&mut self, cx: &mut Ctx, call: Call<'_>) -> Result;

    fn functions(_: &mut Functions)
    where
        Self: 'static,
    {
    }

    #[inline(always)]
    fn invoke_local(&mut self, _: &mut Transform, _: Call<'_>) -> Result {
        Ok(())
    }

    fn as_local(&mut self) -> Option<LocalScript<'_>> {
        None
    }
}
pub(super) use IGX_2115_write_all_callbacks_in_one_impl_block as Callable;

impl<T: Callable> Local for T {
    fn run(&mut self, transform: &mut Transform, call: Call<'_>) -> Result {
        self.invoke_local(transform, call)
    }
}

/// [`Callable`] for a script, which must have it. Because `Self` is not the script, the compiler
/// shows this message and not that of the `Component` bound that led here.
#[diagnostic::on_unimplemented(
    message = "IGX-2113: `{T}` is a `#[script]`, but no `#[script] impl` block applies to it",
    label = "its callbacks would never be called",
    note = "put `#[script]` on its impl block too; if it has no callbacks, make it a `#[component]`"
)]
pub trait ImplOf<T> {
    const CALLBACKS: Callbacks;
    const LOCAL_CALLBACKS: Callbacks;
    const SEEN: Callbacks;
    const ON_HOT_RELOAD: Option<ReloadHook>;
    const SIBLINGS: Siblings;
    const WITH_SIBLINGS: Callbacks;
    fn invoke(this: &mut T, cx: &mut Ctx, call: Call<'_>) -> Result;
    fn functions(list: &mut Functions);
    fn invoke_local(this: &mut T, transform: &mut Transform, call: Call<'_>) -> Result;
    fn as_local(this: &mut T) -> Option<LocalScript<'_>>;
}

#[diagnostic::do_not_recommend]
impl<T: Callable + 'static> ImplOf<T> for () {
    const CALLBACKS: Callbacks = T::CALLBACKS;
    const LOCAL_CALLBACKS: Callbacks = T::LOCAL_CALLBACKS;
    const SEEN: Callbacks = T::SEEN;
    const ON_HOT_RELOAD: Option<ReloadHook> = T::ON_HOT_RELOAD;
    const SIBLINGS: Siblings = T::SIBLINGS;
    const WITH_SIBLINGS: Callbacks = T::WITH_SIBLINGS;

    #[inline(always)]
    fn invoke(this: &mut T, cx: &mut Ctx, call: Call<'_>) -> Result {
        this.invoke(cx, call)
    }

    fn functions(list: &mut Functions) {
        T::functions(list);
    }

    #[inline(always)]
    fn invoke_local(this: &mut T, transform: &mut Transform, call: Call<'_>) -> Result {
        this.invoke_local(transform, call)
    }

    #[inline]
    fn as_local(this: &mut T) -> Option<LocalScript<'_>> {
        this.as_local()
    }
}

macro_rules! struct_markers {
    ($($name:ident: $message:literal,)*) => {$(
        #[diagnostic::on_unimplemented(
            message = $message,
            label = "its struct has another attribute, or none",
            note = "give the struct and its impl block the same attribute"
        )]
        pub trait $name {
            type Holds;
        }
    )*};
}

struct_markers! {
    ComponentStruct: "IGX-2114: this impl block has `#[component]`, but the struct `{Self}` does not",
    ScriptStruct: "IGX-2114: this impl block has `#[script]`, but the struct `{Self}` does not",
    StateStruct: "IGX-2114: this impl block has `#[state]`, but the struct `{Self}` does not",
    GameSystemStruct: "IGX-2114: this impl block has `#[game_system]`, but the struct `{Self}` does not",
    ApplicationStruct: "IGX-2114: this impl block has `#[application]`, but the struct `{Self}` does not",
}

#[diagnostic::on_unimplemented(
    message = "IGX-2116: this impl block has a bound that the struct `{Self}` does not",
    label = "not on the struct",
    note = "put the same bound on the struct, so that the callbacks exist for every type argument"
)]
pub trait HasBound<const HASH: u64> {
    const HOLDS: () = ();
}

/// The compiler's error about a second `Default` cannot be reworded, but it names this macro.
#[doc(hidden)]
#[macro_export]
macro_rules! IGX_2119_remove_your_own_Default_and_give_first_values_with_field_default_or_init {
    ([$($parameters:tt)*] [$($type:tt)*] $members:tt) => {
        #[automatically_derived]
        impl $($parameters)* ::core::default::Default for $($type)* $members
    };
}
pub use IGX_2119_remove_your_own_Default_and_give_first_values_with_field_default_or_init;

pub const fn union(mut bits: &[Callbacks]) -> Callbacks {
    let mut all = Callbacks::empty();
    while let [first, rest @ ..] = bits {
        (all, bits) = (all.union(*first), rest);
    }
    all
}

#[diagnostic::on_unimplemented(
    message = "IGX-2120: this callback cannot take `{Self}`",
    label = "the engine passes `{Given}` here",
    note = "after `self`, a callback takes `cx: &mut Ctx`, its siblings and its payload, such as `dt: f32`; any may be left out"
)]
pub trait Argument<Given> {
    fn accept(given: Given) -> Self;
}

macro_rules! arguments {
    ($($($lifetime:lifetime)* $given:ident: $from:ty => $to:ty = $convert:expr;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($lifetime),*> Argument<$from> for $to {
            #[inline(always)]
            fn accept($given: $from) -> Self {
                $convert
            }
        }
    )*};
}

arguments! {
    'a 'w cx: &'a mut Ctx<'w> => &'a mut Ctx<'w> = cx;
    'a 'w cx: &'a mut Ctx<'w> => &'a Ctx<'w> = cx;
    'a contact: &'a Contact => &'a Contact = contact;
    'a contact: &'a Contact => Contact = *contact;
    dt: f32 => f32 = dt;
    flag: bool => bool = flag;
    scene: Scene => Scene = scene;
}

#[diagnostic::on_unimplemented(
    message = "IGX-2125: a callback returns nothing or a `Result<(), E>`, not `{Self}`",
    label = "the engine has no use for this value",
    note = "remove the return type, or write `-> Result` to use `?`"
)]
pub trait CallbackOutcome {
    fn finish(self) -> Result;
}

#[diagnostic::do_not_recommend]
impl<T: Outcome> CallbackOutcome for T {
    #[inline(always)]
    fn finish(self) -> Result {
        self.into_result()
    }
}

pub fn migrate<R: Outcome>(
    function: fn(u32, &mut Props) -> R,
    version: u32,
    props: &mut Props,
) -> Result {
    function(version, props).into_result()
}

#[diagnostic::on_unimplemented(
    message = "IGX-2112: `requires` names `{Self}`, which is not a component",
    label = "not a component",
    note = "put `#[component]` or `#[script]` on that struct, or remove it from `requires`",
    note = "a `Transform` need not be required: every entity has one"
)]
pub trait Requirable {
    fn component_type() -> ComponentType;
}

#[diagnostic::do_not_recommend]
impl<T: Component> Requirable for T {
    fn component_type() -> ComponentType {
        ComponentType::of::<T>()
    }
}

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
