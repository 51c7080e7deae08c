//! The variables of a coroutine at one yield, by name.

use std::borrow::Cow;

use super::resume::{Edit, Saved};
use super::{loops, obstacles, sources};
use crate::capture::{Data, HeldSignals, Loader, Saver};
use crate::coroutine::support::{AnySlot, Description, Facts, Frame, Local, Remake, Stop};
use crate::{Code, Error, Result};

pub(super) type Fields = Vec<(Cow<'static, str>, Data)>;

/// Whether a local is an argument that still has the value which the caller gave it.
fn is_original(description: &Description, counter: u32, local: usize) -> bool {
    local < description.arguments && (counter == 0 || !description.locals[local].is_mutable)
}

/// Whether [`save`] has a local among the `locals` whichever way the coroutine came to that yield.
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

/// The `arguments` as they were given, from which a later build can start over; and unless `counter`
/// is 0, the `yield` and its `locals`.
pub(super) fn save(
    description: &Description,
    counter: u32,
    slots: &[&dyn AnySlot],
    saver: &mut Saver,
) -> Result<Fields> {
    let stop = description.stops.get(counter as usize).ok_or_else(obstacles::running)?;
    let (mut arguments, mut locals) = (Vec::new(), Vec::new());
    for (local, key) in description.keys(stop) {
        let facts = slots[local].facts();
        // A load gives back even an argument that had been moved, so the hash must not tell.
        let is_kept = facts.is_kept && !(local < description.arguments && saver.is_for_hashing());
        let mut value = if stop.uses(local) || is_kept {
            slots[local].save(saver).transpose().map_err(|error| match facts.is_captured {
                true => obstacles::within_local(description, counter, local, error),
                false => obstacles::local(description, counter, local, facts.type_name),
            })?
        } else if saver.is_for_hashing() {
            None
        } else {
            // A later build may have a use for it.
            slots[local].save(saver).and_then(Result::ok)
        };
        if local < description.arguments {
            // The slots after the locals keep the original values of the arguments.
            let given = value.take_if(|_| is_original(description, counter, local));
            let first =
                Some(slots[description.locals.len() + local]).filter(|_| !saver.is_for_hashing());
            let given = given.or_else(|| first?.save(saver)?.ok());
            arguments.extend(given.map(|data| (key.clone(), data)));
        }
        locals.extend(value.map(|data| (key, data)));
    }
    let mut record = Vec::with_capacity(8);
    record.push(("arguments".into(), Data::Record(arguments)));
    if counter > 0 {
        record.extend([
            ("yield".into(), Data::Int(counter.into())),
            ("locals".into(), Data::Record(locals)),
        ]);
    }
    Ok(record)
}

impl Saved<'_> {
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
        frame.slots_mut().into_iter().for_each(|slot| slot.clear());
        for (local, key) in description.keys(stop) {
            let Local { name, remake, .. } = description.locals[local];
            let old = self.old_variable(counter, &key);
            let saved = |part: &str| self.record.get(part)?.get(&old.as_ref()?.key);
            let given = saved("arguments").filter(|_| local < description.arguments);
            let value = saved("locals").filter(|_| counter > 0);
            let value = value.or(given.filter(|_| is_original(description, counter, local)));
            let is_needed = stop.uses(local);
            let outcome = match value {
                _ if remake == Remake::Constant && (is_needed || value.is_some()) => {
                    frame.make_initial(local);
                    Ok(())
                }
                Some(value) => {
                    let position = old.as_ref().and_then(|old| old.position_of_loop);
                    let merged = self.merged_loop(frame, local, (value, position), loader);
                    let loaded =
                        frame.slots_mut()[local].load(merged.as_ref().unwrap_or(value), loader);
                    loaded.map_err(|error| error.at(obstacles::label(&key)))
                }
                None => {
                    let lack = format!(
                        "it needs {}, which the save does not have",
                        obstacles::label(&key)
                    );
                    Err(Error::new(Code::SAVE_MISMATCH, lack))
                }
            };
            let is_lost = is_needed || value.is_some() && frame.slots()[local].facts().is_kept;
            match (outcome, remake) {
                (Ok(()), _) => {}
                (Err(_), _) if !is_lost => {}
                (Err(_), Remake::Initial | Remake::Arm(..))
                    if is_needed
                        && name != Local::LOOP
                        && self.may_remake(counter, &key)
                        && self.has_inputs(frame, stop, remake) =>
                {
                    frame.make_initial(local);
                    made_up.extend(matches!(self.edit, Edit::Aligned(_)).then_some(name));
                }
                (Err(error), _) => return Err(error),
            }
            if let Some(given) = given {
                // Only a later restart needs this, and reports it if it is missing.
                frame.slots_mut()[description.locals.len() + local].load_first(given, loader);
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
            let (slot, mut found) = (frame.slots()[input], HeldSignals::default());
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
        let source = sources::find(&self.name, loader)?;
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
