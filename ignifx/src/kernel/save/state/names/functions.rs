//! Finding the function that a save names.

use super::{Fate, FunctionName, advice};
use crate::capture::{Capture, ChangeKind, Data, Loader, SavedFn, find_by_alias, find_by_path};
use crate::kernel::save::state::ClosureName;
use crate::{Code, Error, Result};

impl SavedFn {
    /// As `load`, but `None` for a function that is gone or no longer `fits`, if the load allows it.
    pub(in crate::kernel) fn load_fitting(
        data: &Data,
        loader: &mut Loader,
        fits: impl Fn(&Self) -> bool,
    ) -> Result<Option<Self>> {
        let saved = FunctionName::load(data, loader)?;
        match Self::find(&saved, loader, &fits) {
            Err(refusal) if loader.tolerance.drops_unknown => {
                let message = format!(
                    "`{}` is gone or has changed, so it is no longer called",
                    shown(&saved)
                );
                let outer = loader.owner.clone();
                loader.owner = saved.0.or(outer.clone());
                loader.waive(&refusal, ChangeKind::FunctionDropped, message);
                loader.owner = outer;
                Ok(None)
            }
            found => found.map(Some),
        }
    }

    pub(in crate::kernel) fn find(
        saved: &FunctionName,
        loader: &mut Loader,
        fits: &dyn Fn(&Self) -> bool,
    ) -> Result<Self> {
        let ((owner, name), world) = (saved, loader.world);
        let script = match owner.as_ref().map(|owner| loader.kind_named(owner)) {
            Some(None) => return Err(unknown_function(saved, "put it back")),
            kind => kind.flatten().map(|it| &world.kinds[it]),
        };
        let (index, rust_type) =
            (world.function_index(), script.map(|it| it.component_type.rust_type));
        let candidates =
            Vec::from_iter(index.functions_of(rust_type).iter().map(|it| (it, it.name())));
        let named = |name: &str| find_by_path(name, candidates.iter().copied());
        let closure = ClosureName::parse(name);
        let find = |function: &str| match &closure {
            Some(closure) => closure.within(function).find(owner.is_some(), &candidates).copied(),
            None => named(function),
        };

        let old = (owner.clone(), closure.as_ref().map_or(&**name, |it| it.function).to_owned());
        let fate = loader.function_fate(&old, |name| named(name).is_some_and(fits));
        let found = match &fate {
            Some(Fate::Found(new) | Fate::Matched(new)) => find(new),
            // By its path it would be taken for a namesake.
            Some(Fate::Gone(_)) if closure.is_none() => None,
            _ => find(&old.1).or_else(|| find(find_by_alias(&old.1, index.aliases_of(rust_type))?)),
        };
        let Some(found) = found.filter(|it| fits(it)) else {
            let fix = match found {
                Some(_) => "give it its old signature".to_owned(),
                None => advice("function", &old.1, fate.as_ref()),
            };
            return Err(unknown_function(saved, &fix));
        };
        if let Some(Fate::Matched(new)) = &fate {
            loader.note_rename(script.map(|it| it.sort_key()), (&shown(&old), &old.1), new);
        }
        Ok(found.clone())
    }
}

fn shown((owner, name): &FunctionName) -> String {
    owner.as_ref().map(|owner| format!("{owner}::")).unwrap_or_default() + &ClosureName::shown(name)
}

fn unknown_function(saved: &FunctionName, fix: &str) -> Error {
    let message = format!(
        "the save calls `{}`, which this build lacks or has with another signature; {fix}, or load \
         with `drop_unknown`",
        shown(saved)
    );
    Error::new(Code::SAVE_NAMES_UNKNOWN, message)
}
