//! Finds the callbacks that a type has outside its annotated impl block.
#![allow(non_camel_case_types, non_upper_case_globals, clippy::upper_case_acronyms)]

use crate::Callbacks;

/// Names the searched type in a module from which its own name may be out of reach.
pub trait Subject {
    type Is;
}

#[doc(hidden)]
#[macro_export]
macro_rules! __in_search_module {
    ($($search:tt)*) => {
        mod __unmarked {
            use $crate::__private::{self as __ig, Absent as _};
            #[allow(unused_imports)]
            use __ig::Fallback as _;
            pub(super) struct Search;
            type __Subject = <Search as __ig::Subject>::Is;
            $($search)*
        }
    };
}
pub use __in_search_module as in_search_module;

/// The compiler's error about duplicates cannot be reworded, but it names this macro.
#[doc(hidden)]
#[macro_export]
macro_rules! IGX_2118_write_this_callback_out_in_the_annotated_impl_block {
    ([$($header:tt)*] $($name:ident)*) => {
        #[allow(dead_code, non_upper_case_globals)]
        impl $($header)* {
            $(const $name: ::core::primitive::u8 = 0;)*
        }
    };
}
pub use IGX_2118_write_this_callback_out_in_the_annotated_impl_block;

/// A closure that gives these members. A generic one fails to be inferred, with this macro's name.
#[doc(hidden)]
#[macro_export]
macro_rules! IGX_2113_rename_the_helper_that_has_the_name_of_a_callback {
    ($type:ty: $($name:ident)*) => {
        &|| ($(<$type>::$name,)*)
    };
}
pub use IGX_2113_rename_the_helper_that_has_the_name_of_a_callback;

macro_rules! search {
    ($($name:literal $constant:ident for $roles:expr $(=> $variant:ident $(($($argument:tt)*))?)?;)*) => {
        /// Fails if a member is a function, which has no size, and is not among `seen`. The closure
        /// only gives the members' types, since evaluating them would slow `cargo check`.
        #[track_caller]
        pub const fn refuse_unmarked<$($constant),*>(seen: Callbacks, _: &impl Fn() -> ($($constant,)*)) {
            $(assert!(size_of::<$constant>() > 0 || seen.contains(Callbacks::$constant), concat!(
                "IGX-2113: this type's `", $name, "` would never be called: it is in a plain impl block, or a macro wrote it\n",
                "help: write it out in the one impl block that has the struct's attribute, such as `#[script]`; if it is a helper, rename it",
            ));)*
        }
    };
}
ignifx_format::with_callbacks!(search);

/// What `Type::update` is when the type has no such method.
pub trait Absent {
    const __of_another_role: u8 = 0;
    ignifx_macros::absent_callbacks!();
}

impl<T> Absent for T {}
