//! What the saved values of a type can look like, for checking a build against an older one.
#![allow(missing_debug_implementations, clippy::exhaustive_enums, reason = "no part of the API")]
#![allow(missing_docs)]

use std::any::{TypeId, type_name};
use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{Capture, Data, Loader, Saver, crate_of};
use crate::Result;
use crate::kernel::save::coroutines::obstacles::short;

#[derive(Clone)]
pub enum Shape {
    /// One of the `Definitions`.
    Named(String),
    Optional(Box<Shape>),
    List(Box<Shape>),
    Array(usize, Box<Shape>),
    Tuple(Vec<Shape>),
    Map(Box<Shape>, Box<Shape>),
    Record(Vec<(String, Shape)>),
    Enum(Vec<(String, Option<Shape>)>),
    /// A typical value, and then the extremes. A type that takes those takes all.
    Scalar(Vec<Data>),
    /// Only its own code knows what it saves. It has an example, if one could be found.
    Opaque(Option<Data>),
    /// Its owner and its name, which is empty for a boxed one.
    Coroutine(Option<String>, String),
}

/// The shapes that have names, which are those of their types without the modules.
pub(in crate::kernel) type Definitions = BTreeMap<String, Rc<Shape>>;

/// Those that one loader has been asked for.
#[derive(Default)]
pub(in crate::kernel) struct Shapes {
    names: FxHashMap<TypeId, String>,
    pub definitions: Definitions,
}

/// A type, as far as a check needs it.
#[derive(Clone, Copy)]
pub struct Reader {
    pub(in crate::kernel) shape: fn(&mut Loader) -> Shape,
    pub(in crate::kernel) load: fn(&Data, &mut Loader) -> Result,
}

impl Reader {
    pub(in crate::kernel) fn of<T: Capture>() -> Self {
        Self { shape: T::__shape, load: |data, loader| T::load(data, loader).map(drop) }
    }
}

type RoundTrip = fn(&Data, &mut Loader, &mut Saver) -> Result<Data>;

impl Shape {
    /// The words that begin other shapes in a manifest.
    pub(in crate::kernel) const KEYWORDS: [&str; 7] =
        ["option", "list", "array", "map", "scalar", "opaque", "coroutine"];

    /// Refers to the shape of `T`, which is defined once, so that it can contain itself.
    pub fn named<T: ?Sized + 'static>(
        loader: &mut Loader,
        define: impl Fn(&mut Loader) -> Self,
    ) -> Self {
        Self::define((TypeId::of::<T>(), type_name::<T>()), loader, &define)
    }

    fn define(
        (id, path): (TypeId, &str),
        loader: &mut Loader,
        define: &dyn Fn(&mut Loader) -> Self,
    ) -> Self {
        let Shapes { names, definitions } = loader.shared();
        if let Some(name) = names.get(&id) {
            return Self::Named(name.clone());
        }
        let short = short(path).replace(' ', "");
        let (mut name, mut count) = (short.clone(), 1);
        while definitions.contains_key(&name) || Self::KEYWORDS.contains(&&*name) {
            count += 1;
            name = format!("{short}#{count}");
        }
        names.insert(id, name.clone());
        definitions.insert(name.clone(), Rc::new(Self::Opaque(None)));
        let shape = Rc::new(define(loader));
        loader.shared::<Shapes>().definitions.insert(name.clone(), shape);
        Self::Named(name)
    }

    pub fn record(fields: &[(&str, Self)]) -> Self {
        Self::Record(fields.iter().map(|(key, it)| ((*key).to_owned(), it.clone())).collect())
    }

    pub fn of_field<S, T: Capture>(_: fn(&S) -> &T, loader: &mut Loader) -> Self {
        T::__shape(loader)
    }

    pub fn variants(variants: &[(&str, Option<Self>)]) -> Self {
        Self::Enum(variants.iter().map(|(key, it)| ((*key).to_owned(), it.clone())).collect())
    }

    /// As `fields_as_list`.
    #[must_use]
    pub fn into_list(self) -> Self {
        match self {
            Self::Record(fields)
                if fields.iter().enumerate().all(|(at, it)| it.0.parse() == Ok(at)) =>
            {
                Self::Tuple(fields.into_iter().map(|(_, shape)| shape).collect())
            }
            other => other,
        }
    }

    pub(in crate::kernel) fn list<T: Capture>(loader: &mut Loader) -> Self {
        Self::List(T::__shape(loader).into())
    }

    /// For a type that describes nothing: its example is found by trying what it loads.
    pub(in crate::kernel) fn by_trial<T: Capture>(loader: &mut Loader) -> Self {
        let round_trip: RoundTrip = |data, loader, saver| T::load(data, loader)?.save(saver);
        Self::named::<T>(loader, |loader| {
            Self::with_example(type_name::<T>(), Self::find_example(round_trip, loader))
        })
    }

    /// One example stands for all the values of the engine's and the standard library's plain types.
    fn with_example(path: &str, example: Option<Data>) -> Self {
        let is_plain = ["core", "alloc", "std", "glam", "ignifx", ""].contains(&crate_of(path))
            && !path.contains('<');
        match example {
            Some(example) if is_plain && example != Data::Null => Self::Scalar(vec![example]),
            example => Self::Opaque(example),
        }
    }

    pub(in crate::kernel) fn find_example(round_trip: RoundTrip, loader: &Loader) -> Option<Data> {
        let handle = Data::Int(1 << 32);
        let tagged = ["$entity", "$component", "$scene"].map(|it| Data::tagged(it, handle.clone()));
        let plain = [Data::Null, Data::Bool(true), Data::F32(0.5), Data::Int(1), handle];
        let others = [Data::Text("a".into()), Data::tagged("$signal", Data::Null)];
        let lists = [0, 2, 3, 4, 6, 9, 16].into_iter().flat_map(|length| {
            [Data::F32(0.5), Data::Int(1)].map(|item| Data::List(vec![item; length]))
        });
        let all = plain.into_iter().chain(tagged).chain(others).chain(lists);
        let world = loader.world;
        // What these note or number must not reach the caller's.
        let (mut loader, mut saver) =
            (Loader::new(world, super::Tolerance::default()), world.saver());
        all.chain([Data::Record(Vec::new())]).find_map(|data| {
            catch_unwind(AssertUnwindSafe(|| round_trip(&data, &mut loader, &mut saver))).ok()?.ok()
        })
    }
}
