//! A frame that takes the shapes of an old build's values in place of the values.

use std::any::TypeId;
use std::ops::Range;

use super::catalog::CoroutineType;
use super::{loops, obstacles, sources};
use crate::capture::{Data, HeldSignals, Loader, Saver, Shape};
use crate::coroutine::support::{AnySlot, AnySlots, AnyWait, Entry, Facts, Frame, Local};
use crate::kernel::save::check::samples::OldShapes;
use crate::{Code, Error, Result};

/// The one key of a record around the iterator of a loop over constants.
pub(super) const CONSTANT: &str = "$constant";

/// The shapes that a saved value is an index into.
#[derive(Clone, Copy)]
pub(super) struct Values<'a> {
    pub shapes: OldShapes<'a>,
    pub all: &'a [&'a Shape],
}

/// Takes a value if the real slot, or the real wait, would take all of its shape.
struct DrySlot<'a> {
    facts: Facts,
    values: Values<'a>,
    /// Its coroutine and its local, if it has the iterator of a loop.
    of_loop: Option<(&'a CoroutineType, usize)>,
    is_filled: bool,
}

impl<'a> DrySlot<'a> {
    /// Whether an old loop over constants loads, once it is merged with the new constants.
    fn takes_merged(&self, old: &'a Shape, loader: &mut Loader) -> bool {
        let Some((known, local)) = self.of_loop else { return false };
        let new = sources::first_state(
            known.description,
            known.frame(),
            local,
            &mut loader.world.saver(),
        );
        let (Some(new), samples) = (new, self.values.shapes.samples(old, true)) else {
            return false;
        };
        let mut merged = samples.values.iter().map(|it| loops::merge(it, &blanked(it), &new));
        samples.is_complete && merged.all(|it| (self.facts.reader.load)(&it, loader).is_ok())
    }
}

/// The same structure with no values: how a loop began, as far as a manifest knows.
fn blanked(data: &Data) -> Data {
    match data {
        Data::List(items) => Data::List(items.iter().map(blanked).collect()),
        Data::Record(all) => {
            Data::Record(all.iter().map(|it| (it.0.clone(), blanked(&it.1))).collect())
        }
        _ => Data::Null,
    }
}

impl AnySlot for DrySlot<'_> {
    fn facts(&self) -> Facts {
        self.facts
    }

    fn load(&mut self, data: &Data, loader: &mut Loader) -> Result {
        let shape = if let Data::Int(at) = *data { self.values.all.get(at as usize) } else { None };
        let shape = shape.ok_or_else(|| Error::new(Code::SAVE_MISMATCH, "it has no shape"))?;
        let (shape, is_constant) = match shape {
            Shape::Record(fields)
                if let [(key, shape)] = &fields[..]
                    && key == CONSTANT =>
            {
                (shape, true)
            }
            _ => (*shape, false),
        };
        // No loop is ever at the far end of its type's range.
        let outcome =
            self.values.shapes.check(shape, self.facts.reader, self.of_loop.is_some(), loader);
        outcome.or_else(|error| {
            (is_constant && self.takes_merged(shape, loader)).then_some(()).ok_or(error)
        })?;
        self.is_filled = true;
        Ok(())
    }

    fn is_empty(&self) -> bool {
        !self.is_filled
    }

    fn pack(&self, _: &mut Saver) -> Result {
        Err(obstacles::running())
    }

    fn find_signals(&self, _: &mut HeldSignals) {}
    fn load_first(&mut self, _: &Data, _: &mut Loader) {}

    fn clear(&mut self) {
        self.is_filled = false;
    }
}

impl AnySlots for Vec<DrySlot<'_>> {
    fn count(&self) -> usize {
        self.len()
    }

    fn slot(&self, index: usize) -> &dyn AnySlot {
        &self[index]
    }

    fn slot_mut(&mut self, index: usize) -> &mut dyn AnySlot {
        &mut self[index]
    }
}

pub(super) struct DryFrame<'a> {
    real: &'a dyn Frame,
    slots: Vec<DrySlot<'a>>,
    waits: Vec<DrySlot<'a>>,
    counter: u32,
}

impl<'a> DryFrame<'a> {
    pub fn new(known: &'a CoroutineType, values: Values<'a>) -> Self {
        let (real, locals) = (known.frame(), known.description.locals);
        let slots = real.slots().iter().enumerate().map(|(at, slot)| {
            let is_loop = locals.get(at).is_some_and(|it| it.name == Local::LOOP);
            DrySlot {
                is_filled: false,
                facts: slot.facts(),
                values,
                of_loop: is_loop.then_some((known, at)),
            }
        });
        let waits = real.wait_facts().into_iter().map(|facts| DrySlot {
            is_filled: false,
            facts,
            values,
            of_loop: None,
        });
        Self { real, slots: slots.collect(), waits: waits.collect(), counter: 0 }
    }
}

impl Frame for DryFrame<'_> {
    fn identity(&self) -> (TypeId, &'static str) {
        self.real.identity()
    }

    fn counter(&self) -> u32 {
        self.counter
    }

    fn slots(&self) -> &dyn AnySlots {
        &self.slots
    }

    fn slots_mut(&mut self) -> &mut dyn AnySlots {
        &mut self.slots
    }

    fn captures(&self) -> Range<usize> {
        self.real.captures()
    }

    fn wait(&self) -> Option<&dyn AnyWait> {
        None
    }

    fn wait_facts(&self) -> Vec<Facts> {
        self.real.wait_facts()
    }

    fn load_wait(&mut self, counter: u32, data: &Data, loader: &mut Loader) -> Result {
        let wait = counter.checked_sub(1).and_then(|number| self.waits.get_mut(number as usize));
        wait.map_or(Ok(()), |wait| wait.load(data, loader))
    }

    fn entry(&self) -> Entry {
        Entry::Continue
    }

    fn enter(&mut self, counter: u32, _: Entry) {
        self.counter = counter;
    }

    fn checkpoint(&self) -> Option<(u32, &dyn AnySlots)> {
        None
    }

    fn save_initial(&self, local: usize, saver: &mut Saver) -> Option<Data> {
        self.real.save_initial(local, saver)
    }

    fn keep_as_checkpoint(&mut self, _: u32) {}

    fn make_initial(&mut self, local: usize) {
        self.slots[local].is_filled = true;
    }
}
