//! Finding an item by the Rust path that a save gives, after modules have been moved or renamed.

/// How well a saved path fits an item's. The closest comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::kernel) enum PathMatch {
    Exact,
    /// Only the modules of other crates differ, in type arguments: the engine or glam has changed.
    DependenciesMoved,
    /// The last names are the same, but the item or one of its arguments has moved within the game.
    Moved,
}

impl PathMatch {
    pub fn of(saved: &str, own: &str) -> Option<Self> {
        if saved == own {
            return Some(Self::Exact);
        }
        // No item moves between the game and the engine.
        let last_name = |path| (is_built_in(path), last_segment(path));
        if !paths(saved).map(last_name).eq(paths(own).map(last_name)) {
            return None;
        }
        let game = crate_of(own);
        let is_in_place = |(saved, own)| {
            saved == own || (crate_of(own) != game && crate_of(saved) == crate_of(own))
        };
        let is_unmoved = paths(saved).zip(paths(own)).all(is_in_place);
        Some(if is_unmoved { Self::DependenciesMoved } else { Self::Moved })
    }
}

/// The one of `candidates`, each with its Rust path, that fits `saved` better than any other.
///
/// Modules may have moved since the save, as long as the last names are the same.
pub fn find_by_path<'a, T>(
    saved: &str,
    candidates: impl IntoIterator<Item = (T, &'a str)>,
) -> Option<T> {
    let fitting = |(candidate, path)| Some((PathMatch::of(saved, path)?, candidate));
    let mut found = Vec::from_iter(candidates.into_iter().filter_map(fitting));
    let closest = found.iter().map(|it| it.0).min()?;
    found.retain(|it| it.0 == closest);
    found.pop().filter(|_| found.is_empty()).map(|it| it.1)
}

/// The one of `candidates`, each with its Rust path and its aliases, that says it was `saved`. An
/// alias is the end of a path. If several have it, the one that is still in that module counts.
pub(in crate::kernel) fn find_by_alias<'a, T>(
    saved: &str,
    candidates: impl IntoIterator<Item = (T, &'a str, &'a [&'a str])>,
) -> Option<T> {
    fn split(name: &str) -> (&str, &str) {
        name.split_at(name.find('<').unwrap_or(name.len()))
    }
    let module = |path: &str| path.rsplit_once("::").map(|it| it.0.to_owned());
    let (old, old_arguments) = split(saved);
    let is_it = |alias: &&str| {
        old.strip_suffix(alias).is_some_and(|it| it.is_empty() || it.ends_with("::"))
    };
    let mut found = Vec::from_iter(candidates.into_iter().filter(|(_, path, aliases)| {
        aliases.iter().any(is_it) && PathMatch::of(old_arguments, split(path).1).is_some()
    }));
    if found.len() > 1 {
        found.retain(|it| module(split(it.1).0) == module(old));
    }
    found.pop().filter(|_| found.is_empty()).map(|it| it.0)
}

/// `game::Slot<ignifx::Color>` has `game::Slot<` and `ignifx::Color>`.
fn paths(name: &str) -> impl Iterator<Item = &str> {
    name.split_inclusive(['<', '>', '(', ')', '[', ']', ',', ';', '&', ' '])
}

pub(in crate::kernel) fn crate_of(path: &str) -> &str {
    path.split_once("::").map_or("", |(name, _)| name)
}

pub(in crate::kernel) fn last_segment(path: &str) -> &str {
    path.rsplit_once("::").map_or(path, |(_, last)| last)
}

/// Whether a Rust path or a type id is one of ignifx's own.
pub(in crate::kernel) fn is_built_in(name: &str) -> bool {
    name.starts_with("ignifx::") || name.starts_with("ignifx/")
}
