//! Shorthands for the whole crate. What they expand to, any crate could write.

/// Declares [`Code`](crate::Code) constants. Each subject lists its own, in a file named `codes.rs`.
macro_rules! codes {
    ($($(#[$doc:meta])* $name:ident = $number:literal;)*) => {
        impl $crate::Code {
            $($(#[$doc])* pub const $name: Self = Self::new($number);)*
        }
    };
}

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

/// Implements `Capture` for a struct as a record with the given keys. A renamed field keeps its
/// key, and a new one does not compile until it is listed. A save must have every key but an
/// `optional` one, which is left out while its value is empty or false. `transient` fields are
/// never saved.
macro_rules! record {
    ($(
        $type:ident $(<$($generic:ident),*>)? {
            $($field:ident: $key:literal),* $(,)?
            $(; optional $optional:ident: $optional_key:literal)?
            $(; transient $($fresh:ident),*)?
        }
    )*) => {$(
        impl $(<$($generic: $crate::Capture),*>)? $crate::Capture for $type $(<$($generic),*>)? {
            #[inline]
            fn copy(&self) -> $crate::Result<Self> {
                self.__copy_with(&mut $crate::capture::Copier::whole())
            }

            #[inline]
            fn matches_copy(&self, copy: &Self) -> bool {
                true $(&& $crate::Capture::matches_copy(&self.$field, &copy.$field))*
                    $(&& $crate::Capture::matches_copy(&self.$optional, &copy.$optional))?
            }

            #[inline]
            fn __copy_with(&self, copier: &mut $crate::capture::Copier) -> $crate::Result<Self> {
                Ok(Self {
                    $($field: $crate::Capture::__copy_with(&self.$field, copier)?,)*
                    $($optional: $crate::Capture::__copy_with(&self.$optional, copier)?,)?
                    $($($fresh: Default::default(),)*)?
                })
            }

            fn save(
                &self,
                saver: &mut $crate::capture::Saver,
            ) -> $crate::Result<$crate::capture::Data> {
                saver.__unpacked(&mut |saver| self.__pack(saver))
            }

            #[inline]
            fn __pack(&self, saver: &mut $crate::capture::Saver) -> $crate::Result {
                $(let optional = self.$optional.save(saver)?.unless_empty();)?
                let mut record = $crate::__private::RecordWriter::new(saver);
                $(record.try_put($key, |saver| $crate::Capture::__pack(&self.$field, saver))?;)*
                $(if let Some(data) = optional {
                    record.try_put($optional_key, |saver| $crate::Capture::__pack(&data, saver))?;
                })?
                record.finish()
            }

            fn load(
                data: &$crate::capture::Data,
                loader: &mut $crate::capture::Loader,
            ) -> $crate::Result<Self> {
                let place = &mut 0;
                Ok(Self {
                    $($field: data.__load_next((place, $key), loader)?,)*
                    $($optional: match data.get($optional_key) {
                        Some(_) => data.load_entry($optional_key, loader)?,
                        None => Default::default(),
                    },)?
                    $($($fresh: Default::default(),)*)?
                })
            }

            fn __shape(loader: &mut $crate::capture::Loader) -> $crate::capture::Shape {
                use $crate::capture::Shape;
                Shape::named::<Self>(loader, |loader| Shape::record(&[
                    $(($key, Shape::of_field(|it: &Self| &it.$field, loader)),)*
                    $(($optional_key, Shape::of_field(|it: &Self| &it.$optional, loader)),)?
                ]))
            }
        }
    )*};
}

/// Implements `Capture` for `Clone` types that share nothing, by way of another type.
macro_rules! capture_as {
    ($($type:ty => $saved:ty: |$value:ident| $into:expr, |$read:ident| $from:expr;)*) => {$(
        impl $crate::Capture for $type {
            #[inline]
            fn copy(&self) -> $crate::Result<Self> {
                Ok(Clone::clone(self))
            }

            #[inline]
            fn matches_copy(&self, copy: &Self) -> bool {
                let $value = self;
                let own: &$saved = &$into;
                let $value = copy;
                $crate::Capture::matches_copy(own, &$into)
            }

            fn save(&self, saver: &mut $crate::capture::Saver) -> $crate::Result<$crate::capture::Data> {
                let $value = self;
                <$saved as $crate::Capture>::save(&$into, saver)
            }

            #[inline]
            fn __pack(&self, saver: &mut $crate::capture::Saver) -> $crate::Result {
                let $value = self;
                <$saved as $crate::Capture>::__pack(&$into, saver)
            }

            #[inline]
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

/// Calls the macro `$each` with glam's integer vectors, by the type of their axes.
macro_rules! integer_vectors {
    ($each:ident) => {
        $each! {
            i8: I8Vec2 I8Vec3 I8Vec4,
            u8: U8Vec2 U8Vec3 U8Vec4,
            i16: I16Vec2 I16Vec3 I16Vec4,
            u16: U16Vec2 U16Vec3 U16Vec4,
            i32: IVec2 IVec3 IVec4,
            u32: UVec2 UVec3 UVec4,
            i64: I64Vec2 I64Vec3 I64Vec4,
            u64: U64Vec2 U64Vec3 U64Vec4,
            isize: ISizeVec2 ISizeVec3 ISizeVec4,
            usize: USizeVec2 USizeVec3 USizeVec4,
        }
    };
}

/// Gives `World` two private accessors for a subsystem that `App::builder` always adds.
macro_rules! built_in {
    ($visibility:vis $type:ty: $get:ident, $get_mut:ident) => {
        impl $crate::World {
            #[inline]
            $visibility fn $get(&self) -> &$type {
                self.subsystem().expect("every app has it")
            }

            #[inline]
            $visibility fn $get_mut(&mut self) -> &mut $type {
                self.subsystem_mut().expect("every app has it")
            }
        }
    };
}
