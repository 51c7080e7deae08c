//! What `coroutine!` records about a coroutine's source.

use std::borrow::Cow;

use crate::Capture;
use crate::coroutine::Site;

pub struct Description {
    pub name: &'static str,
    pub file: &'static str,
    pub form: Form,
    pub aliases: &'static [&'static str],
    /// A hash of what the yields wait for, and of the loops and branches that they are in. Saves of
    /// format version 1 have it in place of an outline.
    pub fingerprint: u64,
    pub outline: &'static str,
    /// The number of each yield that is a checkpoint, and its name.
    pub checkpoints: &'static [(u32, &'static str)],
    /// The start, and then each yield. A coroutine's counter is an index into these.
    pub stops: &'static [Stop],
    /// The locals that have a slot, in order of declaration, so the arguments come first.
    pub locals: &'static [Local],
    pub arguments: usize,
}

/// The macro declares such a type for each coroutine.
pub trait Described: 'static {
    fn description() -> &'static Description;
}

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    /// A function that registers itself.
    Named,
    /// One that cannot, since it is generic or a member of a generic impl.
    Generic,
    /// One that cannot, since it uses `Self` and nothing has said what that is.
    OfPlainImpl,
    Closure,
    Transient,
}

/// A place at which a coroutine can be suspended.
pub struct Stop {
    pub line: u32,
    /// A hash of the yield with its numbers, by which one that has changed places is noticed.
    pub mark: u32,
    /// The same for yields that look alike: a hash of what leads up to it.
    pub lead: u32,
    /// Whether no yield can follow it.
    pub is_last: bool,
    /// A bit for [`Entry::Begin`] and one for [`Entry::Pass`], if it can be entered so.
    pub entries: u8,
    /// The locals in scope, and those of them that are used again, as half-open ranges.
    pub scope: &'static [(u16, u16)],
    pub live: &'static [(u16, u16)],
}

pub struct Local {
    /// [`LOOP`](Self::LOOP) or [`VALUE`](Self::VALUE) if the lowering made it.
    pub name: &'static str,
    pub line: u32,
    pub is_mutable: bool,
    /// Whether it keeps its value after its last use, for a later build.
    pub is_spare: bool,
    pub remake: Remake,
}

/// How a load can give a local its first value.
#[derive(Clone, Copy, PartialEq)]
pub enum Remake {
    Never,
    /// It is a constant, so it always has this build's value.
    Constant,
    /// It starts from a constant.
    Initial,
    /// This arm evaluates its `let`, once the script is at hand.
    Arm(u32),
}

/// How a load puts a coroutine at a yield.
#[derive(Clone, Copy, PartialEq, Capture)]
pub enum Entry {
    /// With the wait that it was saved with.
    Continue,
    /// With that yield's own wait, begun now.
    Begin,
    /// As if the wait were over.
    Pass,
}

impl Local {
    pub const LOOP: &str = "$loop";
    pub const VALUE: &str = "$value";

    /// The name in a save of a local with so many `earlier` namesakes in scope.
    pub(in crate::kernel) fn key(name: &str, earlier: usize) -> Cow<'_, str> {
        if earlier == 0 { name.into() } else { format!("{name}#{}", earlier + 1).into() }
    }
}

impl Stop {
    pub(in crate::kernel) fn allows(&self, entry: Entry) -> bool {
        entry == Entry::Continue || self.entries & entry as u8 != 0
    }

    pub(in crate::kernel) fn uses(&self, local: usize) -> bool {
        self.live.iter().any(|&(start, end)| (start.into()..end.into()).contains(&local))
    }

    pub(in crate::kernel) fn in_scope(&self) -> impl Iterator<Item = usize> {
        self.scope.iter().flat_map(|&(start, end)| start.into()..end.into())
    }
}

impl Description {
    pub(in crate::kernel) fn checkpoint(&self, counter: u32) -> Option<&'static str> {
        self.checkpoints.iter().find(|(number, _)| *number == counter).map(|(_, name)| *name)
    }

    /// Where a coroutine with this counter is.
    pub(in crate::kernel::coroutine) fn site(&self, counter: u32) -> Site {
        let stop = self.stops.get(counter as usize).filter(|_| counter > 0);
        Site { name: self.name, file: self.file, line: stop.map(|stop| stop.line) }
    }

    /// The locals in scope at `stop`, with their names in a save. The second `x` is `x#2`.
    pub(in crate::kernel) fn keys(
        &self,
        stop: &Stop,
    ) -> impl Iterator<Item = (usize, Cow<'static, str>)> {
        let name_of = |local: usize| self.locals[local].name;
        stop.in_scope().enumerate().map(move |(position, local)| {
            let name = name_of(local);
            let earlier = stop.in_scope().take(position).filter(|&it| name_of(it) == name).count();
            (local, Local::key(name, earlier))
        })
    }
}
