//! The coroutines of a save manifest. One is checked by having [`resume::Target::load`] fill a [`DryFrame`].

use std::collections::BTreeMap;

use super::catalog::{self, CoroutineType};
use super::dry_frame::{CONSTANT, DryFrame, Values};
use super::frames::Name;
use super::outline::{Outline, Side};
use super::{locals, resume, sources};
use crate::Result;
use crate::capture::{ChangeKind, Data, Loader, Shape, last_segment};
use crate::coroutine::Fallback;
use crate::coroutine::support::{Frame, Local, Remake};
use crate::kernel::save::check::Finding;
use crate::kernel::save::check::manifest::{Coroutine, Fields, Yield};
use crate::kernel::save::check::samples::OldShapes;
use crate::kernel::save::state::{ClosureName, FunctionName};

/// Those of this build that a save can hold.
pub(in crate::kernel) fn list(loader: &mut Loader) -> BTreeMap<FunctionName, Coroutine> {
    let all = catalog::all(loader);
    let named = all.iter().filter_map(|it| Some((it.saved_name(loader.world)?, it)));
    let named = BTreeMap::from_iter(named).into_iter();
    named.map(|(name, known)| (name, describe(known, loader))).collect()
}

fn describe(known: &CoroutineType, loader: &mut Loader) -> Coroutine {
    let (description, slots) = (known.description, known.frame().slots());
    let mut yields = BTreeMap::new();
    let shapes = |number: u32, is_saved: &dyn Fn(usize) -> bool, loader: &mut Loader| -> Fields {
        let keys = description.keys(&description.stops[number as usize]);
        let saved =
            keys.filter(|&(local, _)| slots.slot(local).facts().is_captured && is_saved(local));
        let shape = |local: usize, loader: &mut Loader| {
            let (shape, of) =
                ((slots.slot(local).facts().reader.shape)(loader), &description.locals[local]);
            let is_constant = of.name == Local::LOOP && of.remake == Remake::Initial;
            if is_constant { Shape::record(&[(CONSTANT, shape)]) } else { shape }
        };
        saved.map(|(local, key)| (key.into(), shape(local, loader))).collect()
    };
    for ((number, stop), wait) in (1..).zip(&description.stops[1..]).zip(known.frame().wait_facts())
    {
        let blocks_saves =
            |local: usize| stop.uses(local) && !slots.slot(local).facts().is_captured;
        if !wait.is_captured || stop.in_scope().any(blocks_saves) {
            continue;
        }
        let is_saved = |local| {
            locals::is_sure_to_be_saved(description, number, local, slots.slot(local).facts())
        };
        let wait = description.checkpoint(number).is_none().then(|| (wait.reader.shape)(loader));
        yields.insert(number, Yield { wait, locals: shapes(number, &is_saved, loader) });
    }
    Coroutine {
        function: description.name.to_owned(),
        can_start: known.start.is_some(),
        outline: description.outline.to_owned(),
        arguments: shapes(0, &|_| true, loader),
        yields,
    }
}

/// `None` if it is no outline.
pub(in crate::kernel) fn count_yields(outline: &str) -> Option<usize> {
    Outline::parse(outline).ok().map(|it| it.yields.len())
}

/// The coroutines of the manifest that is being checked, each as the record that names it.
#[derive(Default)]
struct Listed(BTreeMap<FunctionName, Data>);

/// Has the loader know the old outlines, as it would from a save.
pub(in crate::kernel) fn prepare(all: &BTreeMap<FunctionName, Coroutine>, loader: &mut Loader) {
    for (id, (name @ (owner, own), coroutine)) in (0..).zip(all) {
        let neighbours = all.iter().filter(|it| it.0.0 == *owner).map(|it| it.1.function.clone());
        sources::assume(id, &coroutine.outline, neighbours.collect(), loader);
        let mut record = vec![("name".into(), Data::Text(own.clone().into()))];
        record.push(("source".into(), Data::Int(id.into())));
        record.extend(owner.clone().map(|it| ("of".into(), Data::Text(it.into()))));
        loader.shared::<Listed>().0.insert(name.clone(), Data::Record(record));
    }
}

/// Whether a value that held the `old` coroutine loads as the `new`. An empty name is any.
pub(in crate::kernel) fn is_same(
    (owner, name): (Option<&str>, &str),
    new: (Option<&str>, &str),
    loader: &mut Loader,
) -> bool {
    let record = loader.shared::<Listed>().0.get(&(owner.map(str::to_owned), name.into())).cloned();
    let Some(record) = record else { return new.1.is_empty() || new == (owner, name) };
    let found = Name::read(&record).ok().and_then(|name| catalog::find(&name, loader));
    let found = found.and_then(|it| it.saved_name(loader.world));
    found.is_some_and(|(owner, name)| new.1.is_empty() || new == (owner.as_deref(), &name))
}

/// What would become of the old coroutine at each of its yields.
pub(in crate::kernel) fn check<'a>(
    (saved_name, old): (&FunctionName, &'a Coroutine),
    shapes: OldShapes<'a>,
    loader: &mut Loader,
) -> Result<Vec<Finding>> {
    let heading = loader.shared::<Listed>().0.get(saved_name).cloned().unwrap_or_default();
    let name = Name::read(&heading)?;
    let known = catalog::find(&name, loader).filter(|it| it.start.is_some() || !old.can_start);
    let mut findings = Vec::from_iter(loader.take_changes().into_iter().map(Finding::from));
    let waits = old.yields.iter().filter(|(_, at)| at.wait.is_some());
    let Some(known) = known else {
        // One that is only ever yielded is missed by the one that waits for it.
        if old.can_start && waits.count() > 0 {
            resume::report_gone(&name, loader);
        }
        findings.extend(loader.take_changes().into_iter().map(Finding::from));
        return Ok(findings);
    };
    let (description, outline) = (known.description, Outline::parse(&old.outline)?);
    let (old_name, new_name) = (last_segment(&old.function), description.name);
    if old_name != new_name
        && !description.aliases.contains(&old_name)
        && ClosureName::parse(name.name).is_none()
    {
        let message = format!(
            "the coroutine {name} is taken to have been renamed `{new_name}`; \
             `#[saved(alias = \"{old_name}\")]` on that makes sure of it"
        );
        findings.push(Finding::new(ChangeKind::Renamed, name.owner, message));
    }
    let target = resume::Target::new(name, description, loader)?;
    for (&number, at) in waits {
        let mut values = Vec::new();
        let mut record = heading.clone();
        if let Data::Record(entries) = &mut record {
            entries.extend(stand_ins(old, number, &mut values));
            entries.extend(at.wait.as_ref().map(|it| ("wait".into(), stand_in(it, &mut values))));
            let passed = last_checkpoint(old, &outline, number);
            let passed = passed.map(|number| Data::Record(stand_ins(old, number, &mut values)));
            entries.extend(passed.map(|it| ("checkpoint".into(), it)));
        }
        let mut frame = DryFrame::new(&known, Values { shapes, all: &values });
        if let Err(error) = target.load(&mut frame, &record, loader) {
            resume::reset(&name, Fallback::End, error.message(), loader);
        }
        let changes = loader.take_changes();
        if changes.is_empty() {
            continue;
        }
        let counterpart =
            sources::align(&name, description, loader)?.and_then(|it| it.new_number(number));
        let line = description.stops.get(counterpart.unwrap_or(frame.counter()) as usize);
        let location = line.map(|stop| (description.file, stop.line));
        findings.extend(changes.into_iter().map(|mut change| {
            if change.kind != ChangeKind::Renamed {
                change.message = format!("if it was saved at its yield {number}, {change}");
            }
            Finding { location, ..change.into() }
        }));
    }
    Ok(findings)
}

fn last_checkpoint(old: &Coroutine, outline: &Outline, number: u32) -> Option<u32> {
    let sides = outline.sides(outline.yield_node(number)?);
    let is_passed = |number| outline.yield_node(number).is_some_and(|it| sides[it] == Side::Before);
    let mut earlier = old.yields.range(..number).rev();
    earlier.find(|(number, at)| at.wait.is_none() && is_passed(**number)).map(|it| *it.0)
}

/// What `locals::pack` would write, with the index in `values` of its shape for each value.
fn stand_ins<'a>(old: &'a Coroutine, number: u32, values: &mut Vec<&'a Shape>) -> locals::Fields {
    let mut record = |fields: &'a Fields| {
        let fields = fields.iter().map(|(key, it)| (key.clone().into(), stand_in(it, values)));
        Data::Record(fields.collect())
    };
    vec![
        ("arguments".into(), record(&old.arguments)),
        ("yield".into(), Data::Int(number.into())),
        ("locals".into(), record(&old.yields[&number].locals)),
    ]
}

fn stand_in<'a>(shape: &'a Shape, values: &mut Vec<&'a Shape>) -> Data {
    values.push(shape);
    Data::Int(values.len() as i128 - 1)
}
