//! Checking a component or resource, by loading the values that its old fields could have.

use super::Finding;
use super::manifest::Type;
use super::samples::{OldShapes, Samples, opaque_types};
use crate::capture::{ChangeKind, Data, Loader, Shape, Shapes};
use crate::kernel::save::state::ValueType;
use crate::{Error, Result};

/// The type that was `old`, and is `new`.
pub(super) struct Pair<'a> {
    pub name: &'a str,
    pub old: &'a Type,
    pub new: ValueType,
    pub shapes: OldShapes<'a>,
}

impl Pair<'_> {
    pub fn check(&self, loader: &mut Loader) -> Vec<Finding> {
        let info = self.new.info;
        let mut findings = if self.old.version > info.schema_version {
            let refusal = self.load(Vec::new(), loader).err();
            Vec::from_iter(refusal.map(|error| Finding::refusal(Some(self.name), &error)))
        } else if self.old.version < info.schema_version && info.migrate.is_some() {
            self.check_migrated(loader)
        } else {
            self.check_each_field(loader)
        };
        let location = Some((info.location.file(), info.location.line()));
        findings.extend(loader.take_changes().into_iter().map(Finding::from));
        findings.into_iter().map(|it| Finding { location, ..it }).collect()
    }

    fn load(&self, fields: Vec<(&String, Data)>, loader: &mut Loader) -> Result {
        let fields = fields.into_iter().map(|(key, value)| (key.clone().into(), value));
        self.new.try_loading(self.name, self.old.version, Data::Record(fields.collect()), loader)
    }

    fn check_each_field(&self, loader: &mut Loader) -> Vec<Finding> {
        let (new, mut findings) = (self.new.field_shapes(loader), Vec::new());
        let (all, definitions) =
            (Shape::Record(new.clone()), loader.shared::<Shapes>().definitions.clone());
        let still_there = opaque_types(&all, &definitions);
        for (key, shape) in &self.old.fields {
            let own = new.iter().find(|it| it.0 == *key);
            if own.is_some_and(|it| self.shapes.is_same(shape, &it.1, loader)) {
                continue;
            }
            let Samples { values, is_complete } = self.shapes.samples(shape, false);
            if values.is_empty() {
                // Any value shows whether a field still takes it.
                _ = self.load(vec![(key, Data::Null)], loader);
            }
            let outcomes = values.into_iter().map(|value| self.load(vec![(key, value)], loader));
            let errors = Vec::from_iter(outcomes.filter_map(Result::err));
            findings.extend(self.misfits(&errors));

            let is_sure = is_complete && opaque_types(shape, self.shapes.0).is_subset(&still_there);
            let is_aliased =
                own.is_none() && new.iter().any(|it| self.shapes.is_same(shape, &it.1, loader));
            let changes = loader.take_changes();
            if !is_sure && !is_aliased && errors.is_empty() && changes.is_empty() {
                let what = format!("`{}.{key}`, whose type has changed", self.new.info.name);
                findings.push(self.unchecked(&what));
            }
            findings.extend(changes.into_iter().map(Finding::from));
        }
        findings
    }

    /// A migration sees all the fields together, and does sums that extremes would overflow.
    fn check_migrated(&self, loader: &mut Loader) -> Vec<Finding> {
        let (name, mut findings) = (self.new.info.name, Vec::new());
        let mut columns = Vec::new();
        for (key, shape) in &self.old.fields {
            let Samples { values, is_complete } = self.shapes.samples(shape, true);
            findings.extend((!is_complete).then(|| self.unchecked(&format!("`{name}.{key}`"))));
            columns.extend((!values.is_empty()).then_some((key, values)));
        }
        let first = Vec::from_iter(columns.iter().map(|(key, values)| (*key, values[0].clone())));
        let others = columns.iter().enumerate().flat_map(|(at, (_, values))| {
            let first = &first;
            values[1..].iter().map(move |value| {
                let mut row = first.clone();
                row[at].1 = value.clone();
                row
            })
        });
        let rows = std::iter::once(first.clone()).chain(others);
        let errors = rows.filter_map(|row| self.load(row, loader).err());
        let (declined, errors): (Vec<_>, Vec<_>) =
            errors.partition(|it| it.message().starts_with("migrating "));
        findings.extend(declined.first().map(|error| {
            self.unchecked(&format!("`{name}`, since made-up values fail in {}", error.message()))
        }));
        findings.extend(self.misfits(&errors));
        findings
    }

    /// One for each place in the value, but for an enum one for each variant.
    fn misfits(&self, errors: &[Error]) -> Vec<Finding> {
        let mut seen = rustc_hash::FxHashSet::default();
        let is_new = |error: &&Error| {
            let message = error.message();
            let place = message.split(", but the save has").next().unwrap_or(message);
            let place = if place.contains("a variant of") { message } else { place };
            // The keys of a map are made up.
            let steps = place.split(": ").filter(|step| step.parse::<i128>().is_err());
            seen.insert(String::from_iter(steps))
        };
        errors.iter().filter(is_new).map(|it| Finding::misfit(Some(self.name), it)).collect()
    }

    fn unchecked(&self, what: &str) -> Finding {
        let message = format!("only a real save can check {what}");
        Finding::new(ChangeKind::Unchecked, Some(self.name), message)
    }
}
