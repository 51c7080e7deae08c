//! Putting a saved coroutine back, in code that may have changed.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::rc::Rc;

use smallvec::{SmallVec, smallvec};

use super::alignment::Alignment;
use super::frames::Name;
use super::outline::{Kind, Variable};
use super::places::Place;
use super::sources::Source;
use super::{moves, obstacles, sources};
use crate::capture::{ChangeKind, Data, Loader};
use crate::coroutine::support::{Description, Entry, Frame, Local, Stop};
use crate::coroutine::{CoroutineReset, Fallback};
use crate::{Capture, Code, Error, Result};

/// What has become of a coroutine's code since the save.
pub(super) enum Edit {
    None,
    Aligned(Rc<Alignment>),
    /// The save has no outline, as in format version 1.
    Unknown,
}

/// A saved coroutine, or its last checkpoint, and the code that it is to go on in.
#[derive(Clone)]
pub(super) struct Saved<'a> {
    pub name: Name<'a>,
    pub record: &'a Data,
    /// Of the old yield, or 0 before the start.
    number: u32,
    pub description: &'static Description,
    pub edit: &'a Edit,
    pub source: Option<&'a Source>,
    keys: &'a [OnceCell<Keys>],
}

/// The code in which the saved coroutines of one name are to go on.
pub(in crate::kernel) struct Target<'a> {
    name: Name<'a>,
    description: &'static Description,
    edit: Edit,
    source: Option<Rc<Source>>,
    /// By the counter.
    keys: Vec<OnceCell<Keys>>,
}

/// The locals in scope at a yield, each with its name in a save and whether it is used again.
type Keys = Vec<(usize, Cow<'static, str>, bool)>;

pub(super) struct OldVariable<'a> {
    pub key: Cow<'a, str>,
    /// Among the old loops that yield, if it is the iterator of one in code that has changed.
    pub position_of_loop: Option<usize>,
}

impl<'a> OldVariable<'a> {
    fn same(key: &'a str) -> Self {
        Self { key: key.into(), position_of_loop: None }
    }
}

/// What the scheduler has to do for the coroutine that has just been loaded.
#[derive(Default)]
pub(in crate::kernel) struct FollowUp {
    /// Whether it, or one that it waits for, has lost its wait, and so has to be polled.
    pub needs_poll: bool,
    pub resets: Vec<CoroutineReset>,
}

fn changed(message: impl Into<String>) -> Error {
    Error::new(Code::SAVE_MISMATCH, message)
}

impl<'a> Target<'a> {
    pub fn new(
        name: Name<'a>,
        description: &'static Description,
        loader: &mut Loader,
    ) -> Result<Self> {
        let edit = match sources::is_unchanged(&name, description, loader) {
            true => Edit::None,
            false => {
                sources::align(&name, description, loader)?.map_or(Edit::Unknown, Edit::Aligned)
            }
        };
        let keys = vec![OnceCell::new(); description.stops.len()];
        Ok(Self { name, description, edit, source: sources::find(&name, loader), keys })
    }

    /// Fills an unstarted `frame` so that it goes on where `record` was, or failing that starts over.
    ///
    /// # Errors
    /// If it can do neither.
    pub fn load(&self, frame: &mut dyn Frame, record: &Data, loader: &mut Loader) -> Result {
        let &Self { name, description, ref edit, ref source, ref keys } = self;
        let (number, source) = (number_in(record, loader)?, source.as_deref());
        let saved = Saved { name, record, number, description, edit, source, keys };
        if saved.number == 0 {
            return saved.fill(frame, 0, loader).map(drop);
        }
        let checkpoint = saved.checkpoint(loader)?;
        if let Some((old, counter)) = &checkpoint
            && old.fill(frame, *counter, loader).is_ok()
        {
            frame.keep_as_checkpoint(*counter);
        }
        let cause = match saved.resume(frame, loader) {
            Err(cause) if loader.tolerance.restarts_coroutines => cause,
            outcome => return outcome,
        };
        let fallback = saved.restart(checkpoint, frame, loader).map_err(|lack| {
            changed(format!("{}; it cannot start over: {}", cause.message(), lack.message()))
        })?;
        loader.shared::<FollowUp>().needs_poll = true;
        reset(&self.name, fallback, cause.message(), loader);
        Ok(())
    }
}

fn number_in(record: &Data, loader: &mut Loader) -> Result<u32> {
    record.get("yield").map_or(Ok(0), |number| u32::load(number, loader))
}

/// Reports that a coroutine has not gone on, and has its script told.
pub(in crate::kernel) fn reset(name: &Name, fallback: Fallback, cause: &str, loader: &mut Loader) {
    let (kind, fate) = match fallback {
        Fallback::Checkpoint(at) => {
            (ChangeKind::CoroutineAtCheckpoint, format!("goes back to the checkpoint {at:?}"))
        }
        Fallback::Start => (ChangeKind::CoroutineRestarted, "starts over".to_owned()),
        Fallback::End => (ChangeKind::CoroutineDropped, "has ended".to_owned()),
    };
    note(name, kind, format_args!("{fate}: {cause}"), loader);
    let name = crate::capture::last_segment(name.name).to_owned();
    loader.shared::<FollowUp>().resets.push(CoroutineReset { name, fallback });
}

/// Reports that the game has no coroutine for a saved one.
pub(in crate::kernel) fn report_gone(name: &Name, loader: &mut Loader) {
    let path = name.name.split('<').next().unwrap_or(name.name);
    let fix = format!(
        "; if it was renamed, give it `#[saved(alias = \"{}\")]`",
        crate::capture::last_segment(path)
    );
    let fix = if path.ends_with('}') { "" } else { &fix };
    reset(
        name,
        Fallback::End,
        &format!("the game has no such coroutine to start any more{fix}"),
        loader,
    );
}

fn note(name: &Name, kind: ChangeKind, what: impl std::fmt::Display, loader: &mut Loader) {
    let outer = std::mem::replace(&mut loader.owner, name.owner.map(str::to_owned));
    loader.note(kind, format!("the coroutine {name} {what}"));
    loader.owner = outer;
}

impl<'a> Saved<'a> {
    /// Tries each place in turn. The error is that of the best.
    fn resume(&self, frame: &mut dyn Frame, loader: &mut Loader) -> Result {
        let mut first_error = None;
        for place in self.places(loader)? {
            let Some(stop) = self.description.stops.get(place.number as usize) else { continue };
            let entry = match self.record.get("entry") {
                // It had yet to take up the place that an earlier load gave it.
                Some(entry) if place.entry == Entry::Continue => Entry::load(entry, loader)?,
                _ => place.entry,
            };
            if !stop.allows(entry) {
                continue;
            }
            match self.put(frame, place.number, entry, loader) {
                Ok(made_up) => {
                    self.report(stop, place, &made_up, loader);
                    if entry != Entry::Continue
                        && (place.entry == entry || !matches!(self.edit, Edit::None))
                    {
                        loader.shared::<FollowUp>().needs_poll = true;
                    }
                    return Ok(());
                }
                Err(error) => _ = first_error.get_or_insert(error),
            }
        }
        Err(first_error.unwrap_or_else(|| changed("the yield that it waited at is gone")))
    }

    fn places(&self, loader: &mut Loader) -> Result<SmallVec<[Place; 2]>> {
        let own = |entry, doubt| Place { number: self.number, entry, doubt };
        match &self.edit {
            Edit::Aligned(alignment) => return Ok(alignment.places(self.number).into()),
            Edit::Unknown => self.check_fingerprint(loader)?,
            Edit::None => {}
        }
        // What it waits for may have changed all the same, as when a sub-coroutine is gone.
        Ok(smallvec![
            own(Entry::Continue, None),
            own(Entry::Begin, Some(super::places::Doubt::Restarts)),
        ])
    }

    /// Without an outline it goes on only if its yields are as they were.
    fn check_fingerprint(&self, loader: &mut Loader) -> Result {
        let (description, record) = (self.description, self.record);
        let edited = || changed("its yields have changed, or the loops or branches around them");
        let stop = description.stops.get(self.number as usize);
        let stop = stop.filter(|_| self.name.fingerprint == Some(description.fingerprint));
        let stop = stop.ok_or_else(edited)?;
        // The fingerprint only covers the control flow around the yields, so two of them could have
        // been swapped. Then the saved `mark` or `lead` is found at another yield.
        let mark: u32 = record.load_entry("mark", loader)?;
        let lead: Option<u32> = record.load_entry("lead", loader)?;
        let is_elsewhere = |is_it: &dyn Fn(&Stop) -> bool| {
            !is_it(stop) && description.stops[1..].iter().any(is_it)
        };
        if is_elsewhere(&|it| it.mark == mark) || is_elsewhere(&|it| Some(it.lead) == lead) {
            return Err(edited());
        }
        let Some(Data::Record(locals)) = record.get("locals") else {
            return Err(record.mismatch("locals by name"));
        };
        let is_gone = |name: &&str| description.keys(stop).all(|(_, key)| key != *name);
        locals.iter().map(|(name, _)| &**name).find(is_gone).map_or(Ok(()), |name| {
            Err(changed(format!("it no longer has {} at that yield", obstacles::label(name))))
        })
    }

    fn put(
        &self,
        frame: &mut dyn Frame,
        counter: u32,
        entry: Entry,
        loader: &mut Loader,
    ) -> Result<Vec<&'static str>> {
        let made_up = self.fill(frame, counter, loader)?;
        let stop = &self.description.stops[counter as usize];
        if entry == Entry::Begin && !self.has_inputs(frame, stop, stop.wait) {
            return Err(changed("its new wait needs a variable that the save does not have"));
        }
        if entry == Entry::Continue {
            let wait =
                self.record.get("wait").ok_or_else(|| changed("the save has no wait for it"))?;
            frame.load_wait(counter, wait, loader).map_err(|it| it.at("what it waits for"))?;
        }
        frame.enter(counter, entry);
        Ok(made_up)
    }

    fn report(&self, stop: &Stop, place: Place, made_up: &[&str], loader: &mut Loader) {
        let new = made_up
            .iter()
            .map(|name| format!("the save has no `{name}` that fits, so it is made anew"));
        let doubt = place.doubt.map(|doubt| doubt.reason().to_owned()).or_else(|| {
            let Edit::Aligned(alignment) = &self.edit else { return None };
            let other = moves::destination(alignment, self.description, self.number, loader)?;
            Some(format!("a statement that it had run is now in `{other}`, and may run again"))
        });
        for cause in doubt.into_iter().chain(new) {
            let what =
                format_args!("goes on at {}:{}, but {cause}", self.description.file, stop.line);
            note(&self.name, ChangeKind::CoroutineAdjusted, what, loader);
        }
    }

    /// The last checkpoint that it passed, and the number of that yield in the new code.
    fn checkpoint(&self, loader: &mut Loader) -> Result<Option<(Self, u32)>> {
        let Some(record) = self.record.get("checkpoint") else { return Ok(None) };
        let number = number_in(record, loader)?;
        let counter = match &self.edit {
            Edit::Aligned(alignment) => alignment.new_number(number),
            Edit::None => Some(number),
            Edit::Unknown => None,
        };
        let counter = counter.filter(|&counter| self.description.checkpoint(counter).is_some());
        Ok(counter.map(|counter| (Self { record, number, ..self.clone() }, counter)))
    }

    fn restart(
        &self,
        passed: Option<(Self, u32)>,
        frame: &mut dyn Frame,
        loader: &mut Loader,
    ) -> Result<Fallback> {
        // One that the patch has added is tried with the variables as they are now.
        let added = match &self.edit {
            Edit::Aligned(alignment) => Vec::from_iter(alignment.added_checkpoints(self.number)),
            _ => Vec::new(),
        };
        let (later, earlier): (Vec<_>, Vec<_>) = (added.into_iter())
            .map(|counter| (self.clone(), counter))
            .partition(|(_, counter)| passed.as_ref().is_none_or(|(_, own)| own < counter));
        for (saved, counter) in later.into_iter().chain(passed).chain(earlier) {
            if let Some(name) = self.description.checkpoint(counter)
                && saved.put(frame, counter, Entry::Begin, loader).is_ok()
            {
                return Ok(Fallback::Checkpoint(name));
            }
        }
        self.fill(frame, 0, loader)?;
        frame.enter(0, Entry::Begin);
        Ok(Fallback::Start)
    }

    pub fn keys(&self, counter: u32) -> &'a Keys {
        self.keys[counter as usize].get_or_init(|| {
            let stop = &self.description.stops[counter as usize];
            self.description.keys(stop).map(|(local, key)| (local, key, stop.uses(local))).collect()
        })
    }

    /// What the save calls the variable that is `key` at the new yield `counter`.
    #[inline]
    pub fn old_variable<'k>(&self, counter: u32, key: &'k str) -> Option<OldVariable<'k>> {
        match self.edit {
            Edit::Aligned(alignment) => self.aligned_variable(alignment, counter, key),
            _ => Some(OldVariable::same(key)),
        }
    }

    fn aligned_variable<'k>(
        &self,
        alignment: &Alignment,
        counter: u32,
        key: &'k str,
    ) -> Option<OldVariable<'k>> {
        let (old, new) = (&alignment.old, &alignment.new);
        if key.starts_with(Local::VALUE) && old.consumers(self.number) != new.consumers(counter) {
            return None;
        }
        let new_scope = new.scope(counter);
        // The outline does not know the variables that the lowering adds.
        let Some(wanted) = variable_called(key, &new_scope) else {
            return Some(OldVariable::same(key));
        };
        let old_scope = old.scope(if counter == 0 { 0 } else { self.number });
        let found = alignment.old_variable(wanted, &old_scope, &new_scope)?;
        let Variable { node, name, .. } = old_scope[found];
        let position_of_loop = (name == Local::LOOP).then(|| old.position_of_loop(node));
        let key = Local::key(name, old_scope[..found].iter().filter(|it| it.name == name).count());
        Some(OldVariable { key: key.into_owned().into(), position_of_loop })
    }

    /// Whether evaluating the `let` of a variable would do nothing a second time.
    pub fn may_remake(&self, counter: u32, key: &str) -> bool {
        let Edit::Aligned(alignment) = &self.edit else { return matches!(self.edit, Edit::None) };
        let scope = alignment.new.scope(counter);
        variable_called(key, &scope).map(|at| scope[at].node).is_some_and(|node| {
            alignment.new.nodes[node].kind == Kind::Passive
                || alignment.new_classes[node].is_none()
                    && self.old_variable(counter, key).is_none()
        })
    }
}

fn variable_called(key: &str, scope: &[Variable]) -> Option<usize> {
    let name = key.split('#').next()?;
    let namesakes = (0..scope.len()).filter(|&at| scope[at].name == name);
    namesakes.enumerate().find(|&(earlier, _)| Local::key(name, earlier) == key).map(|(_, at)| at)
}
