//! [`Capture`](super::Capture) for the engine's own types, whose saved form is part of the file
//! format and must not follow their Rust names.

/// Implements `Capture` for a struct as a record with the given keys, each of which a save must
/// have. A field that is renamed keeps its key, and a new one does not compile until it is listed:
/// with a key, or as `transient`.
macro_rules! record {
    ($(
        $type:ident $(<$($generic:ident),*>)? {
            $($field:ident: $key:literal),* $(,)? $(; transient $($fresh:ident),*)?
        }
    )*) => {$(
        impl $(<$($generic: $crate::Capture),*>)? $crate::Capture for $type $(<$($generic),*>)? {
            #[inline]
            fn copy(&self) -> $crate::Result<Self> {
                Ok(Self {
                    $($field: $crate::Capture::copy(&self.$field)?,)*
                    $($($fresh: Default::default(),)*)?
                })
            }

            fn save(
                &self,
                saver: &mut $crate::capture::Saver,
            ) -> $crate::Result<$crate::capture::Data> {
                let entries = [$(($key.into(), $crate::Capture::save(&self.$field, saver)?)),*];
                Ok($crate::capture::Data::Record(entries.into()))
            }

            fn load(
                data: &$crate::capture::Data,
                loader: &mut $crate::capture::Loader,
            ) -> $crate::Result<Self> {
                Ok(Self {
                    $($field: data.load_entry($key, loader)?,)*
                    $($($fresh: Default::default(),)*)?
                })
            }
        }
    )*};
}
pub(crate) use record;

/// Implements `Capture` for `Clone` types that share nothing, by way of another type.
macro_rules! capture_as {
    ($($type:ty => $saved:ty: |$value:ident| $into:expr, |$read:ident| $from:expr;)*) => {$(
        impl $crate::Capture for $type {
            #[inline]
            fn copy(&self) -> $crate::Result<Self> {
                Ok(Clone::clone(self))
            }

            fn save(&self, saver: &mut $crate::capture::Saver) -> $crate::Result<$crate::capture::Data> {
                let $value = self;
                <$saved as $crate::Capture>::save(&$into, saver)
            }

            fn load(
                data: &$crate::capture::Data,
                loader: &mut $crate::capture::Loader,
            ) -> $crate::Result<Self> {
                let $read = <$saved as $crate::Capture>::load(data, loader)?;
                Option::from($from).ok_or_else(|| data.mismatch(concat!("a ", stringify!($type))))
            }
        }
    )*};
}
pub(crate) use capture_as;
