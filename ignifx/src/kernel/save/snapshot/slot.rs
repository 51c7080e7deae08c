//! What a menu knows of a slot.

use std::fmt;
use std::time::Duration;

use super::copies::Found;
use super::file_names::{file_name, name_of};
use super::{detached, save_file};
use crate::capture::{Data, Tolerance};
use crate::{Capture, Code, Error, Result, World};

/// A slot as [`World::slots`] found it, without loading it.
///
/// It can be kept in a field, and its time is then a part of the game's state.
#[derive(Clone, Debug, Capture)]
#[non_exhaustive]
pub struct SaveSlot {
    /// As it was given to [`save_slot`](World::save_slot). A long name whose label cannot be read is
    /// shortened, and still names this slot.
    pub name: String,
    /// When it was saved. If its label cannot be read, this is the file's time.
    pub time: SaveTime,
    /// Whether it can be loaded.
    pub status: SlotStatus,
    /// What is wrong with it, unless it is [`Intact`](SlotStatus::Intact).
    pub error: Option<Error>,
    summary: Data,
}

/// The condition of a [`SaveSlot`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Capture)]
#[non_exhaustive]
pub enum SlotStatus {
    /// Nothing is known to be wrong.
    Intact,
    /// The newest save is damaged. The time and the summary are the previous one's, which loads.
    Recovered,
    /// Neither the newest save nor the previous one can be read.
    Damaged,
    /// A later build of the game saved it. This one can delete it, but not load it or save over it.
    TooNew,
}

impl SaveSlot {
    /// Whether it is [`Intact`](SlotStatus::Intact) or [`Recovered`](SlotStatus::Recovered).
    pub fn can_load(&self) -> bool {
        matches!(self.status, SlotStatus::Intact | SlotStatus::Recovered)
    }

    /// The summary that it was saved with. It is read by name, and a field that is new or no longer
    /// fits takes its default. Its handles name nothing.
    ///
    /// # Errors
    /// IGX-2801 if it is no `T` at all, and the slot's [`error`](Self::error) if its label is lost.
    pub fn summary<T: Capture>(&self, world: &World) -> Result<T> {
        if let (Data::Null, false, Some(error)) = (&self.summary, self.can_load(), &self.error) {
            return Err(error.clone());
        }
        let tolerance = Tolerance { resets_fields: true, ..Tolerance::default() };
        let loaded = detached::load((&self.summary, tolerance), world, T::load);
        loaded.map(|(summary, _)| summary).map_err(|error| error.at("the slot's summary"))
    }

    /// `None` if it is another game's.
    pub(super) fn of(found: &Found, world: &World) -> Option<Self> {
        let label = found.bytes().and_then(save_file::label);
        let refusal = label.as_ref().map_err(Error::clone).and_then(|it| world.check_label(it));
        let (status, error) = match (refusal, found.error()) {
            (Ok(()), None) => (SlotStatus::Intact, None),
            (Ok(()), error) => (SlotStatus::Recovered, error),
            (Err(it), _) if it.code() == Code::OTHER_GAME => return None,
            (Err(it), _) if it.code() == Code::SAVE_TOO_NEW => (SlotStatus::TooNew, Some(it)),
            (Err(it), _) => (SlotStatus::Damaged, Some(it)),
        };
        let label = label.unwrap_or_default();
        // A file that has been renamed goes by its new name, since that is what finds it.
        let name = label.name.filter(|name| file_name(name) == found.file);
        let name = name.or_else(|| name_of(&found.file))?;
        let (seconds, nanoseconds) = label.time.unwrap_or(found.modified);
        let time = SaveTime(Duration::new(seconds, nanoseconds.min(999_999_999)));
        Some(Self { name, time, status, error, summary: label.summary })
    }
}

/// A reading of the player's clock. It prints as `2031-05-04 18:30 UTC`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Capture)]
pub struct SaveTime(Duration);

impl SaveTime {
    /// How long after the start of 1970, in UTC, it is. A date library can take it from here.
    pub fn since_epoch(self) -> Duration {
        self.0
    }
}

impl fmt::Display for SaveTime {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const DAYS_IN_400_YEARS: u64 = 146_097;
        let (days, minutes) = (self.0.as_secs() / 86_400, self.0.as_secs() % 86_400 / 60);
        let (mut year, mut month) = (1970 + days / DAYS_IN_400_YEARS * 400, 1);
        let mut day = days % DAYS_IN_400_YEARS;
        while let Some(later) = day.checked_sub(days_in(year, month)) {
            (day, year, month) = (later, year + month / 12, month % 12 + 1);
        }
        write!(f, "{year}-{month:02}-{:02} {:02}:{:02} UTC", day + 1, minutes / 60, minutes % 60)
    }
}

fn days_in(year: u64, month: u64) -> u64 {
    let is_leap = year.is_multiple_of(if year.is_multiple_of(100) { 400 } else { 4 });
    match month {
        2 => 28 + u64::from(is_leap),
        4 | 6 | 9 | 11 => 30,
        _ => 31,
    }
}
