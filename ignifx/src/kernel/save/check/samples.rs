//! The values that an old build's shape stands for, and whether this build's is the same.

use std::collections::BTreeSet;
use std::rc::Rc;

use crate::capture::{Data, Definitions, Loader, Reader, Shape, Shapes};
use crate::kernel::save::coroutines::dry_run;
use crate::{Code, Error, Result};

/// How many values, with all that is in them, may be made for one shape.
const BUDGET: usize = 2_000_000;
const MAX_DEPTH: usize = 100;

/// The shapes of the old build.
#[derive(Clone, Copy)]
pub(in crate::kernel) struct OldShapes<'a>(pub &'a Definitions);

/// Values that have between them each variant, and the extremes of each number.
pub(in crate::kernel) struct Samples {
    /// The first is the plainest.
    pub values: Vec<Data>,
    /// Otherwise some part has no example.
    pub is_complete: bool,
}

impl<'a> OldShapes<'a> {
    /// With `is_typical`, numbers are small.
    pub fn samples(self, shape: &'a Shape, is_typical: bool) -> Samples {
        let mut maker = Maker {
            shapes: self.0,
            is_typical,
            is_complete: true,
            open: Vec::new(),
            budget: BUDGET,
        };
        Samples { values: maker.make(shape, false), is_complete: maker.is_complete }
    }

    /// Checks that every value of `old` loads. What cannot be told does not count as loading.
    pub fn check(
        self,
        old: &'a Shape,
        new: Reader,
        is_typical: bool,
        loader: &mut Loader,
    ) -> Result {
        if self.is_same(old, &(new.shape)(loader), loader) {
            return Ok(());
        }
        let Samples { values, is_complete } = self.samples(old, is_typical);
        values.iter().try_for_each(|value| (new.load)(value, loader))?;
        is_complete
            .then_some(())
            .ok_or_else(|| Error::new(Code::SAVE_MISMATCH, "its type has changed"))
    }

    pub(super) fn is_same(self, old: &Shape, new: &Shape, loader: &mut Loader) -> bool {
        self.compare(old, new, &mut BTreeSet::new(), loader)
    }

    /// `met` has the pairs of names that are being compared, or have been found the same.
    fn compare(
        self,
        old: &Shape,
        new: &Shape,
        met: &mut BTreeSet<[String; 2]>,
        loader: &mut Loader,
    ) -> bool {
        let mut same = |old: &Shape, new: &Shape| self.compare(old, new, met, loader);
        match (old, new) {
            (Shape::Named(old), Shape::Named(new)) => {
                let defined = loader.shared::<Shapes>().definitions.get(new).map(Rc::clone);
                let Some((was, is)) = self.0.get(old).zip(defined) else { return false };
                let is_leaf = matches!(*is, Shape::Scalar(_) | Shape::Opaque(_));
                (!is_leaf || type_name(old) == type_name(new))
                    && (!met.insert([old.clone(), new.clone()])
                        || self.compare(was, &is, met, loader))
            }
            (Shape::Optional(old), Shape::Optional(new)) | (Shape::List(old), Shape::List(new)) => {
                same(old, new)
            }
            (Shape::Array(was, old), Shape::Array(is, new)) => was == is && same(old, new),
            (Shape::Map(was, old), Shape::Map(is, new)) => same(was, is) && same(old, new),
            (Shape::Tuple(old), Shape::Tuple(new)) => {
                old.len() == new.len() && old.iter().zip(new).all(|(old, new)| same(old, new))
            }
            (Shape::Record(old), Shape::Record(new)) => {
                old.len() == new.len()
                    && old.iter().zip(new).all(|(old, new)| old.0 == new.0 && same(&old.1, &new.1))
            }
            // It may have gained variants.
            (Shape::Enum(old), Shape::Enum(new)) => old.iter().all(|(key, old)| {
                match (old, new.iter().find(|it| it.0 == *key).map(|it| &it.1)) {
                    (Some(old), Some(Some(new))) => same(old, new),
                    (old, new) => old.is_none() && new.is_some_and(Option::is_none),
                }
            }),
            (Shape::Scalar(old), Shape::Scalar(new)) => as_json(old) == as_json(new),
            (Shape::Opaque(old), Shape::Opaque(new)) => {
                as_json(old.as_slice()) == as_json(new.as_slice())
            }
            (Shape::Coroutine(was, old), Shape::Coroutine(is, new)) => {
                dry_run::is_same((was.as_deref(), old), (is.as_deref(), new), loader)
            }
            _ => false,
        }
    }
}

fn as_json(all: &[Data]) -> Vec<String> {
    all.iter().map(|it| it.to_json().to_string()).collect()
}

/// Without the number that tells it from its namesakes.
fn type_name(name: &str) -> &str {
    name.split('#').next().unwrap_or(name)
}

/// The names of the types in `shape` that only their own code can read.
pub(super) fn opaque_types<'a>(shape: &'a Shape, shapes: &'a Definitions) -> BTreeSet<&'a str> {
    let (mut found, mut met, mut left) = (BTreeSet::new(), BTreeSet::new(), vec![shape]);
    while let Some(shape) = left.pop() {
        match shape {
            Shape::Named(name) => {
                match shapes.get(name).filter(|_| met.insert(name)).map(|it| &**it) {
                    Some(Shape::Opaque(_)) => _ = found.insert(type_name(name)),
                    defined => left.extend(defined),
                }
            }
            Shape::Optional(item) | Shape::List(item) | Shape::Array(_, item) => left.push(item),
            Shape::Map(key, value) => left.extend([&**key, value]),
            Shape::Tuple(items) => left.extend(items),
            Shape::Record(fields) => left.extend(fields.iter().map(|it| &it.1)),
            Shape::Enum(variants) => left.extend(variants.iter().filter_map(|it| it.1.as_ref())),
            Shape::Scalar(_) | Shape::Opaque(_) | Shape::Coroutine(..) => {}
        }
    }
    found
}

struct Maker<'a> {
    shapes: &'a Definitions,
    is_typical: bool,
    is_complete: bool,
    /// The names that are being made.
    open: Vec<&'a str>,
    budget: usize,
}

impl<'a> Maker<'a> {
    /// With `is_repeat`, it is inside a value of its own type, so one is enough.
    fn make(&mut self, shape: &'a Shape, is_repeat: bool) -> Vec<Data> {
        if self.budget == 0 || self.open.len() > MAX_DEPTH {
            self.is_complete = false;
            return Vec::new();
        }
        let mut values: Vec<Data> = match shape {
            Shape::Named(name) => self.make_named(name, is_repeat),
            Shape::Optional(item) => [self.make(item, is_repeat), vec![Data::Null]].concat(),
            Shape::List(item) => {
                let lists = self.make(item, is_repeat).into_iter().map(|it| vec![it]);
                lists.chain([Vec::new()]).map(Data::List).collect()
            }
            Shape::Array(0, _) => vec![Data::List(Vec::new())],
            Shape::Array(length, item) => {
                let mut items = self.make(item, is_repeat);
                items.retain(|it| self.spend(size(it).saturating_mul(*length)));
                items.into_iter().map(|it| Data::List(vec![it; *length])).collect()
            }
            Shape::Tuple(items) => {
                self.rows(items, is_repeat).into_iter().map(Data::List).collect()
            }
            Shape::Map(key, value) => {
                let rows = self.rows([&**key, value], is_repeat).into_iter();
                let entries = rows.map(|row| vec![(row[0].clone(), row[1].clone())]);
                entries.chain([Vec::new()]).map(Data::from_entries).collect()
            }
            Shape::Record(fields) => {
                let keys = || fields.iter().map(|it| it.0.clone().into());
                let rows = self.rows(fields.iter().map(|it| &it.1), is_repeat).into_iter();
                rows.map(|row| Data::Record(keys().zip(row).collect())).collect()
            }
            Shape::Enum(variants) => Vec::from_iter(variants.iter().flat_map(|(key, contents)| {
                let Some(contents) = contents else { return vec![Data::Text(key.clone().into())] };
                let all = self.make(contents, is_repeat).into_iter();
                all.map(|it| Data::Record(vec![(key.clone().into(), it)])).collect()
            })),
            Shape::Scalar(all) => {
                all.iter().take(if self.is_typical { 1 } else { all.len() }).cloned().collect()
            }
            Shape::Opaque(Some(example)) => vec![example.clone()],
            Shape::Opaque(None) | Shape::Coroutine(..) => {
                self.is_complete = false;
                Vec::new()
            }
        };
        values.truncate(if is_repeat { 1 } else { values.len() });
        self.spend(1 + values.iter().map(size).sum::<usize>());
        values
    }

    fn make_named(&mut self, name: &'a str, is_repeat: bool) -> Vec<Data> {
        let repeats = self.open.iter().filter(|&&it| it == name).count();
        let Some(shape) = self.shapes.get(name).filter(|_| repeats < 2) else { return Vec::new() };
        self.open.push(name);
        let values = self.make(shape, is_repeat || repeats > 0);
        self.open.pop();
        values
    }

    /// The plainest value of each column, and then each other value with those.
    fn rows(
        &mut self,
        columns: impl IntoIterator<Item = &'a Shape>,
        is_repeat: bool,
    ) -> Vec<Vec<Data>> {
        let columns = Vec::from_iter(columns.into_iter().map(|it| self.make(it, is_repeat)));
        let first: Option<Vec<_>> = columns.iter().map(|it| it.first().cloned()).collect();
        let Some(first) = first else { return Vec::new() };
        let (cost, mut rows) = (first.iter().map(size).sum(), vec![first]);
        for (at, column) in columns.into_iter().enumerate() {
            for value in column.into_iter().skip(1).take_while(|_| self.spend(cost)) {
                let mut row = rows[0].clone();
                row[at] = value;
                rows.push(row);
            }
        }
        rows
    }

    fn spend(&mut self, cost: usize) -> bool {
        self.budget = self.budget.saturating_sub(cost);
        self.is_complete &= self.budget > 0;
        self.budget > 0
    }
}

fn size(data: &Data) -> usize {
    1 + match data {
        Data::List(items) => items.iter().map(size).sum(),
        Data::Record(fields) => fields.iter().map(|it| size(&it.1)).sum(),
        Data::Map(entries) => entries.iter().map(|it| size(&it.0) + size(&it.1)).sum(),
        _ => 0,
    }
}
