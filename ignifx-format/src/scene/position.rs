//! Whether a bare position, such as `#1` or `#c0`, still means the entry that it was written for.

use super::Expansion;
use super::file::Entry;
use super::path::{escape, unescape};

/// How far a position can be relied on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Trust {
    /// The file is unchanged, or has only one such entry.
    Reliable,
    /// There is no hash to tell by. It is used, and reported.
    Unchecked,
    /// A prefab on the way to it has changed. It names nothing.
    Stale,
}

/// What to do about a path with a position in it that leads nowhere.
pub(super) fn hint(path: &str) -> Option<String> {
    let is_position = |uid: &str| uid.split([':', '?']).next().and_then(Entry::at).is_some();
    let hint = "a position cannot be followed through every change to its file; \
        give its target a `uid`, and write that";
    path.split('/').any(is_position).then(|| hint.to_owned())
}

/// The rest of a sentence about an [`Unchecked`](Trust::Unchecked) position, and what to do.
pub(super) fn unchecked(pinned: &str) -> (String, String) {
    let why = "goes by a position that no `hash` vouches for, so an inserted entry would move it";
    (why.to_owned(), format!("give its target a `uid` and write that, or write `{pinned}`"))
}

impl Expansion<'_> {
    /// For `uid` of `scope`, as it is written in `home`.
    pub(super) fn trust(&self, home: u32, scope: u32, uid: &str) -> Trust {
        let file = self.file(scope);
        let is_ambiguous = match Entry::at(uid) {
            None => false,
            Some(Entry::Entity(0)) => file.entities.len() != 1,
            Some(Entry::Component(0)) => file.components.len() != 1,
            Some(_) => true,
        };
        if !is_ambiguous || !self.checks_positions || file.find_declared(uid).is_some() {
            return Trust::Reliable;
        }
        let of_one = |scope| match self.is_as_saved(scope) {
            Some(true) => Trust::Reliable,
            Some(false) => Trust::Stale,
            None => Trust::Unchecked,
        };
        let prefabs = self.outwards(scope).take_while(|it| *it > home);
        prefabs.map(of_one).max().unwrap_or(Trust::Unchecked)
    }

    /// Respells the positions in a path from `scope` so that they mean the same under any later
    /// hash: by fingerprint, or with a `?` where they are stale.
    pub(super) fn pin(&self, home: u32, mut scope: u32, uids: &mut [String]) -> Trust {
        let (mut least, mut is_lost) = (Trust::Reliable, false);
        for uid in uids {
            let trust = self.trust(home, scope, uid);
            let found = self.entry(home, scope, uid).filter(|_| !is_lost);
            match found {
                Some((_, entry)) => *uid = self.file(scope).uid(entry).into_owned(),
                None if trust == Trust::Stale => uid.push('?'),
                None => {}
            }
            least = least.max(if found.is_some() { trust } else { Trust::Stale });
            let inner = found.and_then(|found| self.inner(found));
            (scope, is_lost) = (inner.unwrap_or(scope), inner.is_none());
        }
        least
    }

    /// The uids of a reference that may have positions, and the scope that they start from.
    fn split(&self, home: u32, instance: Option<u32>, text: &str) -> Option<(Vec<String>, u32)> {
        if !text.contains('#') || self.file(home).find_declared(text).is_some() {
            return None;
        }
        let uids = Vec::from_iter(text.split('/').map(|uid| unescape(uid).into_owned()));
        let start = instance.filter(|_| self.file(home).find(&uids[0]).is_none());
        Some((uids, start.unwrap_or(home)))
    }

    /// How to save a reference that is written in `home`, or failing that for `instance`, if it has
    /// positions that could come to mean something else.
    pub fn pinned(&self, home: u32, instance: Option<u32>, reference: &str) -> Option<String> {
        let (written, start) = self.split(home, instance, reference)?;
        let mut uids = written.clone();
        self.pin(home, start, &mut uids);
        if start == home {
            // A save gives the file's own entries uids, so no position can land on one.
            uids[0].clone_from(&written[0]);
        }
        (uids != written).then(|| join(&uids))
    }

    /// If such a reference resolves, but by a position that cannot be checked: the rest of a
    /// sentence about it, and what to do.
    #[inline]
    pub fn unchecked_position(
        &self,
        home: u32,
        instance: Option<u32>,
        reference: &str,
    ) -> Option<(String, String)> {
        let (mut uids, start) = self.split(home, instance, reference)?;
        (self.pin(home, start, &mut uids) == Trust::Unchecked).then(|| unchecked(&join(&uids)))
    }
}

fn join(uids: &[String]) -> String {
    Vec::from_iter(uids.iter().map(|uid| escape(uid))).join("/")
}
