//! One coroutine as a save game holds it: its name, the yield it waits at, and its locals by name.

use std::borrow::Cow;
use std::fmt;

use super::{catalog, obstacles};
use crate::capture::{Data, Loader, Saver};
use crate::coroutine::support::{Description, Frame, Stop};
use crate::kernel::save::state::ClosureName;
use crate::{Capture, Code, Error, Result};

/// What a save calls a coroutine.
#[derive(Clone, Copy)]
pub(in crate::kernel) struct Name<'a> {
    pub owner: Option<&'a str>,
    pub(super) name: &'a str,
    /// The hash of its yields, which identifies it after a move to another module.
    pub(super) fingerprint: Option<u64>,
}

impl<'a> Name<'a> {
    pub fn read(data: &'a Data) -> Result<Self> {
        let name = data.get("name").ok_or_else(|| data.mismatch("a coroutine"))?.text()?;
        let fingerprint = match data.get("fingerprint") {
            Some(&Data::Int(fingerprint)) => fingerprint.try_into().ok(),
            _ => None,
        };
        Ok(Self { owner: data.get("of").map(Data::text).transpose()?, name, fingerprint })
    }
}

impl fmt::Display for Name<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}`", ClosureName::shown(self.name))?;
        self.owner.map_or(Ok(()), |owner| write!(f, " of {owner}"))
    }
}

/// Whether a local is an argument that still has the value which the caller gave it.
fn is_original(description: &Description, counter: u32, local: usize) -> bool {
    local < description.arguments && (counter == 0 || !description.locals[local].is_mutable)
}

/// Saves a suspended coroutine. `counter` is the number of its yield, or 0 before it has started.
///
/// Arguments are saved apart from the locals, so that a later build whose code has changed can
/// [`restart`] it.
pub fn save(description: &Description, frame: &dyn Frame, saver: &mut Saver) -> Result<Data> {
    let counter = frame.counter();
    let (owner, name) = catalog::name_of(description, frame, saver)
        .ok_or_else(|| obstacles::nameless(description, counter))?;
    let stop = description.stops.get(counter as usize).ok_or_else(obstacles::running)?;
    let slots = frame.slots();
    let (mut arguments, mut locals) = (Vec::new(), Vec::new());
    for (local, key) in description.keys(stop) {
        let facts = slots[local].facts();
        let is_held = stop.uses(local) || facts.is_kept;
        let mut save_slot = |slot: usize| {
            slots[slot].save(saver).transpose().map_err(|error| match facts.is_captured {
                true => obstacles::within_local(description, counter, local, error),
                false => obstacles::local(description, counter, local, facts.type_name),
            })
        };
        let mut value = if is_held { save_slot(local)? } else { None };
        if local < description.arguments {
            // The slots after the locals keep the original values of the arguments.
            let given = match value.take_if(|_| is_original(description, counter, local)) {
                None => save_slot(description.locals.len() + local)?,
                given => given,
            };
            arguments.extend(given.map(|data| (key.clone(), data)));
        }
        locals.extend(value.map(|data| (key, data)));
    }
    let mut record: Vec<(Cow<str>, Data)> = Vec::with_capacity(8);
    record.extend(owner.map(|owner| ("of".into(), Data::Text(owner.into()))));
    record.push(("name".into(), Data::Text(name.into())));
    record.push(("fingerprint".into(), description.fingerprint.save(saver)?));
    record.push(("arguments".into(), Data::Record(arguments)));
    if let Some(wait) = frame.wait() {
        let wait = wait.save(saver).map_err(|error| {
            obstacles::within_wait(description, counter, &frame.wait_facts(), error)
        })?;
        // A `lead` that several yields share cannot tell a load that this one has moved.
        let same_lead = description.stops[1..].iter().filter(|it| it.lead == stop.lead).count();
        record.extend([
            ("yield".into(), counter.save(saver)?),
            ("mark".into(), stop.mark.save(saver)?),
            ("lead".into(), (same_lead == 1).then_some(stop.lead).save(saver)?),
            ("locals".into(), Data::Record(locals)),
            ("wait".into(), wait),
        ]);
    }
    Ok(Data::Record(record))
}

fn changed(message: impl Into<String>) -> Error {
    Error::new(Code::SAVE_MISMATCH, message)
}

fn field<'a>(data: &'a Data, key: &str) -> Result<&'a Data> {
    data.get(key).ok_or_else(|| changed(format!("the save has no `{key}` for it")))
}

/// Fills an unstarted `frame` so that it resumes at the saved yield.
///
/// # Errors
/// If the code has changed so that it cannot resume, or might resume at the wrong yield.
pub fn load(
    description: &Description,
    frame: &mut dyn Frame,
    data: &Data,
    loader: &mut Loader,
) -> Result {
    let Some(counter) = data.get("yield") else { return restart(description, frame, data, loader) };
    let counter = u32::load(counter, loader)?;
    let fingerprint = u64::load(field(data, "fingerprint")?, loader)?;
    let mark = u32::load(field(data, "mark")?, loader)?;
    let lead = Option::<u32>::load(field(data, "lead")?, loader)?;
    // The fingerprint only covers the control flow around the yields, so two of them could have
    // been swapped. Then the saved `mark` or `lead` is found at another yield.
    let stop = description.stops.get(counter as usize).filter(|stop| {
        let is_elsewhere = |is_it: &dyn Fn(&Stop) -> bool| {
            !is_it(stop) && description.stops[1..].iter().any(is_it)
        };
        let has_moved =
            is_elsewhere(&|it| it.mark == mark) || is_elsewhere(&|it| Some(it.lead) == lead);
        counter > 0 && fingerprint == description.fingerprint && !has_moved
    });
    let stop = stop
        .ok_or_else(|| changed("its yields have changed, or the loops or branches around them"))?;
    let locals = field(data, "locals")?;
    let Data::Record(saved) = locals else { return Err(locals.mismatch("locals by name")) };
    let is_gone = |name: &&Cow<str>| description.keys(stop).all(|(_, key)| key != **name);
    if let Some(name) = saved.iter().map(|(name, _)| name).find(is_gone) {
        return Err(changed(format!("it no longer has {} at that yield", obstacles::label(name))));
    }
    fill(description, frame, counter, field(data, "arguments")?, locals, loader)?;
    let wait = field(data, "wait")?;
    frame.load_wait(counter, wait, loader).map_err(|error| error.at("what it waits for"))
}

/// Fills an unstarted `frame` with the arguments that the saved coroutine was called with.
pub fn restart(
    description: &Description,
    frame: &mut dyn Frame,
    data: &Data,
    loader: &mut Loader,
) -> Result {
    fill(description, frame, 0, field(data, "arguments")?, &Data::Null, loader)
}

fn fill(
    description: &Description,
    frame: &mut dyn Frame,
    counter: u32,
    arguments: &Data,
    locals: &Data,
    loader: &mut Loader,
) -> Result {
    let (stop, mut slots) = (&description.stops[counter as usize], frame.slots_mut());
    for (local, key) in description.keys(stop) {
        let given = arguments.get(&key).filter(|_| local < description.arguments);
        let value = locals.get(&key).or(given.filter(|_| is_original(description, counter, local)));
        let slot = &mut slots[local];
        match value {
            Some(value) if stop.uses(local) || slot.facts().is_kept => {
                slot.load(value, loader).map_err(|error| error.at(obstacles::label(&key)))?;
            }
            None if stop.uses(local) => {
                let name = obstacles::label(&key);
                return Err(changed(format!("it needs {name}, which the save does not have")));
            }
            _ => {}
        }
        if let Some(given) = given.filter(|_| !slot.needs_drop()) {
            // Only a later restart needs this, and reports it if it is missing.
            let _ = slots[description.locals.len() + local].load(given, loader);
        }
    }
    Ok(())
}
