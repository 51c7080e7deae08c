//! Keeping the insides of public types and traits private.

/// The supertrait of a trait that only this crate implements. `For` is any type that tells
/// one such trait from another.
pub trait Sealed<For> {}

/// Implements `Debug` as the type's name alone, and asks nothing of its parameters.
macro_rules! opaque_debug {
    ($($name:ident $(<$($parameter:tt),*>)?),* $(,)?) => {$(
        impl $(<$($parameter),*>)? std::fmt::Debug for $name $(<$($parameter),*>)? {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.debug_struct(stringify!($name)).finish_non_exhaustive()
            }
        }
    )*};
}
pub(in crate::kernel) use opaque_debug;
