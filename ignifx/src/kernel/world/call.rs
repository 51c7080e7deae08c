//! One callback with its payload.

use crate::coroutine::CoroutineReset;
use crate::{Callbacks, Contact, Scene};

macro_rules! calls {
    ($($name:literal $bit:ident for $roles:expr
        $(=> $variant:ident $(($argument:ident: $payload:ty))?)?;)*) => {
        /// A callback and its payload, as the scheduler hands them to generated code.
        #[derive(Clone, Copy)]
        #[allow(missing_debug_implementations, clippy::exhaustive_enums, reason = "no part of the API")]
        pub enum Call<'a> {
            $($(#[doc = $name] $variant $(($payload))?,)?)*
        }

        impl Call<'_> {
            #[inline(always)]
            pub(in crate::kernel) const fn bit(self) -> Callbacks {
                match self {
                    $($(Self::$variant { .. } => Callbacks::$bit,)?)*
                }
            }

            pub(in crate::kernel) const fn name(self) -> &'static str {
                match self {
                    $($(Self::$variant { .. } => $name,)?)*
                }
            }
        }
    };
}

ignifx_format::with_callbacks!(calls);
