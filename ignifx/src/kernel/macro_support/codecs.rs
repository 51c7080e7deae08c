//! The ways in which a field is read and written. They have the same items, so that generated
//! code differs only in the trait it names.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value as Json;

use crate::Result;
use crate::capture::{
    self, Capture, Copier, Data, HeldSignals, Loader, RecordReader, Saver, Serde, Shape,
};
use crate::kernel::save::sharing;
use crate::schema::{CustomKind, Field, Kind, Range, Value};

/// Declares a trait for any [`Field`]. Asked for directly, that trait's error would list the types
/// that implement it.
macro_rules! field_trait {
    ($(#[$attribute:meta])* $name:ident) => {
        $(#[$attribute])*
        pub trait $name: Sized {
            const KIND: Kind;
            const RECURSIVE_KIND: Kind;
            fn initial() -> Self;
            fn to_value(&self) -> Value;
            fn from_value(value: Value) -> Result<Self>;
            fn assign(&mut self, value: Value) -> Result;
            fn is_valid(&self, range: Range) -> bool;
            fn __adopt_defaults(&mut self);
            fn copy(&self, copier: &mut Copier) -> Result<Self>;
            fn matches(&self, copy: &Self) -> bool;
            fn pack(&self, saver: &mut Saver) -> Result;
            fn load(data: &Data, loader: &mut Loader) -> Result<Self>;
            fn shape(loader: &mut Loader) -> Shape;
            fn fill(&mut self, record: &mut RecordReader<'_, '_>, keys: &[&'static str]);
        }

        #[diagnostic::do_not_recommend]
        impl<T: Field> $name for T {
            const KIND: Kind = <T as Field>::KIND;
            const RECURSIVE_KIND: Kind = <T as Field>::RECURSIVE_KIND;

            #[inline]
            fn initial() -> Self {
                Field::initial()
            }

            fn to_value(&self) -> Value {
                Field::to_value(self)
            }

            fn from_value(value: Value) -> Result<Self> {
                Field::from_value(value)
            }

            #[inline]
            fn assign(&mut self, value: Value) -> Result {
                Field::assign(self, value)
            }

            #[inline]
            fn is_valid(&self, range: Range) -> bool {
                Field::is_valid(self, range)
            }

            fn __adopt_defaults(&mut self) {
                Field::__adopt_defaults(self);
            }

            #[inline]
            fn copy(&self, copier: &mut Copier) -> Result<Self> {
                self.__copy_with(copier)
            }

            #[inline]
            fn matches(&self, copy: &Self) -> bool {
                self.matches_copy(copy)
            }

            #[inline]
            fn pack(&self, saver: &mut Saver) -> Result {
                self.__pack(saver)
            }

            fn load(data: &Data, loader: &mut Loader) -> Result<Self> {
                Capture::load(data, loader)
            }

            fn shape(loader: &mut Loader) -> Shape {
                T::__shape(loader)
            }

            fn fill(&mut self, record: &mut RecordReader<'_, '_>, keys: &[&'static str]) {
                record.fill(keys, self, Capture::load, |_, loader| T::__shape(loader));
            }
        }
    };
}

field_trait! {
    #[diagnostic::on_unimplemented(
        message = "IGX-2101: `{Self}` is not a type that a `#[field]` can hold",
        label = "not a field type",
        note = "use a number, `bool`, `char`, `String`, `Duration`, a vector, `Quat`, `Color`, `EntityRef`, `ComponentRef<T>` or `Asset<T>` of an `#[asset]` type, or a `Vec`, `Option`, tuple, range, set or map of those",
        note = "if it is or holds an enum or struct of your own, give that `#[derive(Field)]`; for any serde type, write `#[field(serde)]`; for state that is not saved in scenes, remove `#[field]`"
    )]
    FieldType
}

field_trait! {
    /// For a type that names `Entity`, which may still be one of the game's own.
    #[diagnostic::on_unimplemented(
        message = "IGX-2101: a `#[field]` cannot hold `{Self}`; write `EntityRef` in place of `Entity`",
        label = "use `EntityRef`, which a scene can leave empty",
        note = "for state that is not saved in scenes, keep `Entity` and remove `#[field]`"
    )]
    EntityFieldType
}

/// What [`Field`] is to other fields, for one marked `#[field(serde)]`.
#[diagnostic::on_unimplemented(
    message = "IGX-2101: a `#[field(serde)]` needs serde's two traits, and `{Self}` lacks one",
    label = "cannot be saved and loaded",
    note = "add `#[derive(Serialize, Deserialize)]` to the type"
)]
pub trait SerdeField: Sized {
    const KIND: Kind;
    fn to_value(&self) -> Value;
    fn assign(&mut self, value: Value) -> Result;
    fn copy(&self, copier: &mut Copier) -> Result<Self>;
    fn matches(&self, copy: &Self) -> bool;
    fn pack(&self, saver: &mut Saver) -> Result;
    fn load(data: &Data, loader: &mut Loader) -> Result<Self>;
    fn shape(loader: &mut Loader) -> Shape;
    fn fill(&mut self, record: &mut RecordReader<'_, '_>, keys: &[&'static str]);

    #[inline]
    fn is_valid(&self, _: Range) -> bool {
        true
    }
}

#[diagnostic::do_not_recommend]
impl<T: Serialize + DeserializeOwned + 'static> SerdeField for T {
    const KIND: Kind = Kind::Custom(CustomKind::of::<T>());

    fn to_value(&self) -> Value {
        match serde_json::to_value(self) {
            // JSON has no NaN or infinity, and serde_json writes `null` for them without a word.
            Ok(json) if holds(&json, Json::is_null) && T::deserialize(&json).is_err() => {
                Value::Unwritable(
                    "it would not read back; is a number in it NaN or infinite?".into(),
                )
            }
            // Only by way of text does the `f32` 0.1 not become 0.10000000149011612.
            Ok(json) if holds(&json, Json::is_f64) => {
                let text = serde_json::to_string(self);
                Value::Custom(text.and_then(|text| serde_json::from_str(&text)).unwrap_or(json))
            }
            Ok(json) => Value::Custom(json),
            Err(error) => Value::Unwritable(error.to_string()),
        }
    }

    fn assign(&mut self, value: Value) -> Result {
        let read = if let Value::Custom(json) = &value { T::deserialize(json).ok() } else { None };
        *self = read.ok_or_else(|| <T as SerdeField>::KIND.mismatch(&value))?;
        Ok(())
    }

    #[inline]
    fn copy(&self, copier: &mut Copier) -> Result<Self> {
        sharing::copy_by_serde(self, copier)
    }

    fn matches(&self, copy: &Self) -> bool {
        sharing::matches_by_serde(self, copy)
    }

    fn pack(&self, saver: &mut Saver) -> Result {
        capture::save_by_serde(self)?.__pack(saver)
    }

    fn load(data: &Data, _: &mut Loader) -> Result<Self> {
        capture::load_by_serde(data)
    }

    fn shape(loader: &mut Loader) -> Shape {
        let round_trip = |data: &Data, _: &mut Loader, _: &mut Saver| {
            capture::save_by_serde(&capture::load_by_serde::<T>(data)?)
        };
        Shape::named::<Serde<T>>(loader, |loader| {
            Shape::Opaque(Shape::find_example(round_trip, loader))
        })
    }

    fn fill(&mut self, record: &mut RecordReader<'_, '_>, keys: &[&'static str]) {
        record.fill(keys, self, SerdeField::load, |default, loader| {
            Shape::named::<Serde<T>>(loader, |_| {
                Shape::Opaque(capture::save_by_serde(default).ok())
            })
        });
    }
}

/// Any [`Capture`], without the list of types that implement it in its error.
#[diagnostic::on_unimplemented(
    message = "IGX-2800: `{Self}` cannot be captured for a save game",
    label = "not `Capture`",
    note = "if it is or holds a type of your own, give that `#[derive(Capture)]`; wrap a serde type in `capture::Serde`; or mark the field `#[transient]` to have it start afresh"
)]
pub trait CaptureType: Sized {
    fn copy(&self, copier: &mut Copier) -> Result<Self>;
    fn matches(&self, copy: &Self) -> bool;
    fn pack(&self, saver: &mut Saver) -> Result;
    fn load(data: &Data, loader: &mut Loader) -> Result<Self>;
    fn shape(loader: &mut Loader) -> Shape;
    fn fill(&mut self, record: &mut RecordReader<'_, '_>, keys: &[&'static str]);
    fn find_signals(&self, found: &mut HeldSignals);
}

#[diagnostic::do_not_recommend]
impl<T: Capture> CaptureType for T {
    #[inline]
    fn copy(&self, copier: &mut Copier) -> Result<Self> {
        self.__copy_with(copier)
    }

    #[inline]
    fn matches(&self, copy: &Self) -> bool {
        self.matches_copy(copy)
    }

    #[inline]
    fn pack(&self, saver: &mut Saver) -> Result {
        self.__pack(saver)
    }

    fn load(data: &Data, loader: &mut Loader) -> Result<Self> {
        Capture::load(data, loader)
    }

    fn shape(loader: &mut Loader) -> Shape {
        T::__shape(loader)
    }

    fn fill(&mut self, record: &mut RecordReader<'_, '_>, keys: &[&'static str]) {
        record.fill(keys, self, Capture::load, |_, loader| T::__shape(loader));
    }

    #[inline]
    fn find_signals(&self, found: &mut HeldSignals) {
        self.__find_signals(found);
    }
}

fn holds(json: &Json, test: fn(&Json) -> bool) -> bool {
    match json {
        Json::Array(items) => items.iter().any(|it| holds(it, test)),
        Json::Object(members) => members.values().any(|it| holds(it, test)),
        _ => test(json),
    }
}
