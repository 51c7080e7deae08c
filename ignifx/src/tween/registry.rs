//! Finding the field of a saved tween again, among those that `tween!` names anywhere in the game.
#![allow(missing_debug_implementations, clippy::exhaustive_structs, reason = "no part of the API")]

use std::any::TypeId;

use rustc_hash::FxHashMap;

use super::Tweenable;
use super::owner::Owner;
use super::path::{FieldPath, Track, TrackName};
use crate::capture::find_by_path;

/// What one `tween!` registers.
pub struct TrackEntry(pub fn() -> Option<Registered>);

inventory::collect!(TrackEntry);

/// Wraps a track, so that `Track` can stay private.
pub struct Registered(&'static dyn Track);

impl<O: Owner<M>, M, V: Tweenable, F: Fn(&mut O) -> &mut V> FieldPath<O, M, F> {
    /// The path as a track.
    pub fn registered(&'static self) -> Option<Registered> {
        Some(Registered(self))
    }
}

/// The fallback for a path that cannot be tweened, so that the compiler reports it only once.
pub trait NoTrack {
    /// Nothing.
    fn registered(&self) -> Option<Registered> {
        None
    }
}

// A fixed marker, or the compiler would add "type annotations needed" to the real error.
impl<O, F> NoTrack for &FieldPath<O, (), F> {}

/// The registered tracks, by the saved name of their owner and their path.
pub(super) struct Tracks(FxHashMap<&'static str, Vec<&'static dyn Track>>);

impl Default for Tracks {
    fn default() -> Self {
        let mut by_owner = FxHashMap::<_, Vec<_>>::default();
        for Registered(track) in inventory::iter::<TrackEntry>().filter_map(|entry| entry.0()) {
            let TrackName { saved_owner, old_owners, .. } = track.name();
            for &owner in old_owners.iter().chain([&saved_owner]) {
                by_owner.entry(owner).or_default().push(track);
            }
        }
        Self(by_owner)
    }
}

impl Tracks {
    /// The same field as `of`, in one of the types that go by its owner's name.
    pub(super) fn find_in(&self, owner: TypeId, of: TrackName) -> Option<&'static dyn Track> {
        let mut tracks = self.0.get(of.saved_owner)?.iter().copied();
        tracks.find(|track| (track.name().owner_type, track.name().path) == (owner, of.path))
    }

    pub(super) fn find(&self, owner: &str, path: &str) -> Option<&'static dyn Track> {
        self.0.get(owner)?.iter().copied().find(|track| track.name().path == path)
    }

    /// As [`find`](Self::find), by a saved name, whose type may have moved to another module since.
    pub(super) fn find_saved(&self, owner: &str, path: &str) -> Option<&'static dyn Track> {
        if self.0.contains_key(owner) {
            return self.find(owner, path);
        }
        self.find(find_by_path(owner, self.0.keys().map(|&name| (name, name)))?, path)
    }
}

/// The owner, the path and the type of each field that a `tween!` moves.
pub(super) fn saved_names() -> Vec<Vec<String>> {
    let tracks = inventory::iter::<TrackEntry>().filter_map(|entry| entry.0());
    let names = tracks.filter_map(|Registered(track)| {
        let TrackName { saved_owner, path, .. } = track.name();
        Some([saved_owner, path, track.value_type()?].map(str::to_owned).to_vec())
    });
    names.collect()
}
