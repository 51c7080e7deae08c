//! Shared borrows across a yield. What is borrowed is copied, and the copy is lent to later arms.
//!
//! Syntax only shows that a value may borrow. Whether it is copied or held as it is follows from its
//! type, and is inferred after the body by method probing, as a [`Class`](super::Class) is.

/// Each probe dereferences to the next, so `way` is that of the first whose bounds hold. `T` is the
/// type in question, `M` says whether its text is borrowed, and `H` whether it surely borrows.
macro_rules! probes {
    ($probe:ident [$($bounds:tt)*] => $way:ty, $next:ident $($rest:tt)*) => {
        pub struct $probe<T, M, H>($next<T, M, H>);

        impl<T, M, H> $probe<T, M, H> where $($bounds)* {
            pub fn way(&self) -> $way {
                stuck()
            }
        }

        impl<T, M, H> std::ops::Deref for $probe<T, M, H> {
            type Target = $next<T, M, H>;

            fn deref(&self) -> &Self::Target {
                &self.0
            }
        }

        probes!($next $($rest)*);
    };
    ($last:ident) => {};
}

mod containers;
mod copies;
mod finite;
mod plain;
mod sources;
mod variables;
mod ways;

pub use copies::{Argument, Behind, CopyOf, Flat, Nested, SliceOf};
pub use finite::{finite, ignored, over, root};
pub use plain::{BorrowedText, StaticText};
pub use sources::Source;
pub use variables::{Variable, either};
pub use ways::{Cloneable, Copies, Ends};
