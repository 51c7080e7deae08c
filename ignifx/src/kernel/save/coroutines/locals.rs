//! The variables of a coroutine at one yield, by name.

use std::borrow::Cow;

use super::resume::{Edit, Saved};
use super::{loops, obstacles, sources};
use crate::capture::{Data, HeldSignals, Loader, RecordWriter, Saver, intern};
use crate::coroutine::support::{
    AnySlot, AnySlots, Description, Facts, Frame, Local, Remake, Stop,
};
use crate::{Capture, Code, Error, Result};

pub(super) type Fields = Vec<(Cow<'static, str>, Data)>;

/// Whether a local is an argument that still has the value which the caller gave it.
fn is_original(description: &Description, counter: u32, local: usize) -> bool {
    local < description.arguments && (counter == 0 || !description.locals[local].is_mutable)
}

/// Whether a [`Plan`] has a local among the `locals` whichever way the coroutine came to that yield.
pub(super) fn is_sure_to_be_saved(
    description: &Description,
    counter: u32,
    local: usize,
    facts: Facts,
) -> bool {
    let is_spare = description.locals[local].is_spare && facts.is_spare;
    (description.stops[counter as usize].uses(local) || facts.is_kept || is_spare)
        && !is_original(description, counter, local)
}

/// Which slots are written at one yield, and by what names.
pub(super) struct Plan {
    description: &'static Description,
    counter: u32,
    /// As they were given, from which a later build can start over.
    arguments: Vec<Variable>,
    locals: Vec<Variable>,
}

struct Variable {
    key: &'static str,
    slot: usize,
    /// Otherwise it is left out if it fails: it is only there in case a later build has a use for it.
    is_needed: bool,
    /// The slot that stands in for it if it is left out.
    otherwise: Option<usize>,
}

impl Plan {
    pub fn new(
        description: &'static Description,
        counter: u32,
        slots: &dyn AnySlots,
        is_for_hashing: bool,
    ) -> Self {
        let stop = &description.stops[counter as usize];
        let (mut arguments, mut locals) = (Vec::new(), Vec::new());
        for (slot, key) in description.keys(stop) {
            let (facts, is_argument) = (slots.slot(slot).facts(), slot < description.arguments);
            // A load gives back even an argument that had been moved, so the hash must not tell.
            let is_needed = stop.uses(slot) || facts.is_kept && !(is_argument && is_for_hashing);
            if is_for_hashing && !is_needed {
                continue;
            }
            let key = if let Cow::Borrowed(key) = key { key } else { intern(&key) };
            // The slots after the locals keep the original values of the arguments.
            let first = (is_argument && !is_for_hashing).then(|| description.locals.len() + slot);
            let variable =
                |slot, is_needed, otherwise| Variable { key, slot, is_needed, otherwise };
            if is_original(description, counter, slot) {
                arguments.push(variable(slot, is_needed, first));
            } else {
                arguments.extend(first.map(|first| variable(first, false, None)));
                locals.push(variable(slot, is_needed, None));
            }
        }
        Self { description, counter, arguments, locals }
    }

    /// Writes the `arguments`, and unless the counter is 0, the `yield` and its `locals`.
    #[inline]
    pub fn put(&self, slots: &dyn AnySlots, record: &mut RecordWriter) -> Result {
        record.try_put("arguments", |saver| self.pack(&self.arguments, slots, saver))?;
        if self.counter > 0 {
            record.try_put("yield", |saver| self.counter.__pack(saver))?;
            record.try_put("locals", |saver| self.pack(&self.locals, slots, saver))?;
        }
        Ok(())
    }

    #[inline]
    fn pack(&self, variables: &[Variable], slots: &dyn AnySlots, saver: &mut Saver) -> Result {
        let mut record = RecordWriter::new(saver);
        for &Variable { key, slot, is_needed, otherwise } in variables {
            let mut put = |slot: &dyn AnySlot| {
                (!slot.is_empty()).then(|| record.try_put(key, |saver| slot.pack(saver)))
            };
            match put(slots.slot(slot)) {
                Some(Ok(())) => {}
                Some(Err(error)) if is_needed => return Err(self.obstacle(slot, slots, error)),
                _ => _ = otherwise.map(|first| put(slots.slot(first))),
            }
        }
        record.finish()
    }

    #[cold]
    fn obstacle(&self, local: usize, slots: &dyn AnySlots, error: Error) -> Error {
        let (&Self { description, counter, .. }, facts) = (self, slots.slot(local).facts());
        match facts.is_captured {
            true => obstacles::within_local(description, counter, local, error),
            false => obstacles::local(description, counter, local, facts.type_name),
        }
    }
}

impl<'a> Saved<'a> {
    /// Fills the slots for the new yield `counter`, or for the start if that is 0. The result has
    /// the names of the variables that the save lacks, and that get their first values instead.
    pub(super) fn fill(
        &self,
        frame: &mut dyn Frame,
        counter: u32,
        loader: &mut Loader,
    ) -> Result<Vec<&'static str>> {
        let (description, mut made_up) = (self.description, Vec::new());
        let stop = &description.stops[counter as usize];
        let arguments = self.record.get("arguments");
        let locals = self.record.get("locals").filter(|_| counter > 0);
        frame.slots_mut().clear_all();
        for &(local, ref key, is_needed) in self.keys(counter) {
            let Local { name, remake, .. } = description.locals[local];
            let old = self.old_variable(counter, key);
            let saved = |part: Option<&'a Data>| part?.get(&old.as_ref()?.key);
            let given = saved(arguments.filter(|_| local < description.arguments));
            let value = saved(locals);
            let value = value.or(given.filter(|_| is_original(description, counter, local)));
            let outcome = match value {
                _ if remake == Remake::Constant && (is_needed || value.is_some()) => {
                    frame.make_initial(local);
                    Ok(())
                }
                Some(value) => {
                    let position = old.as_ref().and_then(|old| old.position_of_loop);
                    let merged = self.merged_loop(frame, local, (value, position), loader);
                    let loaded = frame
                        .slots_mut()
                        .slot_mut(local)
                        .load(merged.as_ref().unwrap_or(value), loader);
                    loaded.map_err(|error| error.at(obstacles::label(key)))
                }
                None => {
                    let lack =
                        format!("it needs {}, which the save does not have", obstacles::label(key));
                    Err(Error::new(Code::SAVE_MISMATCH, lack))
                }
            };
            let is_lost =
                || is_needed || value.is_some() && frame.slots().slot(local).facts().is_kept;
            match (outcome, remake) {
                (Ok(()), _) => {}
                (Err(_), _) if !is_lost() => {}
                (Err(_), Remake::Initial | Remake::Arm(..))
                    if is_needed
                        && name != Local::LOOP
                        && self.may_remake(counter, key)
                        && self.has_inputs(frame, stop, remake) =>
                {
                    frame.make_initial(local);
                    made_up.extend(matches!(self.edit, Edit::Aligned(_)).then_some(name));
                }
                (Err(error), _) => return Err(error),
            }
            if let Some(given) = given {
                // Only a later restart needs this, and reports it if it is missing.
                frame
                    .slots_mut()
                    .slot_mut(description.locals.len() + local)
                    .load_first(given, loader);
            }
        }
        Ok(made_up)
    }

    /// Whether the slots have all that a repeated `let` or wait reads. It makes the constants.
    pub(super) fn has_inputs(&self, frame: &mut dyn Frame, stop: &Stop, remake: Remake) -> bool {
        let Remake::Arm(_, inputs) = remake else { return true };
        inputs.iter().map(|&input| usize::from(input)).all(|input| {
            if self.description.locals[input].remake == Remake::Constant {
                frame.make_initial(input);
            }
            let (slot, mut found) = (frame.slots().slot(input), HeldSignals::default());
            slot.find_signals(&mut found);
            // One that is needed and missing is made first.
            (!slot.is_empty() || stop.uses(input))
                && slot.facts().is_captured
                && !found.has_destructor
        })
    }

    /// The iterator of a loop over constants, if those have changed.
    fn merged_loop(
        &self,
        frame: &dyn Frame,
        local: usize,
        (saved, position): (&Data, Option<usize>),
        loader: &mut Loader,
    ) -> Option<Data> {
        let locals = self.description.locals;
        let is_loop = |local: &&Local| local.name == Local::LOOP;
        locals.get(local).filter(is_loop)?;
        let source = self.source?;
        let old = source
            .first_state(position.unwrap_or(locals[..local].iter().filter(is_loop).count()))?;
        let world = loader.world;
        let Scratch { saver, states } = loader.shared();
        let new = states.entry((frame.identity().0, local)).or_insert_with(|| {
            let saver = saver.get_or_insert_with(|| world.saver());
            sources::first_state(self.description, frame, local, saver)
        });
        new.as_ref().filter(|&new| new != old).map(|new| loops::merge(saved, old, new))
    }
}

/// How this build's loops begin, by the type of the coroutine and the local.
#[derive(Default)]
struct Scratch {
    saver: Option<Saver>,
    states: rustc_hash::FxHashMap<(std::any::TypeId, usize), Option<Data>>,
}
