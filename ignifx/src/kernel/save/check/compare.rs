//! Checking this build against the manifest of an older one.

use std::collections::BTreeSet;

use super::fields::Pair;
use super::manifest::{Manifest, Role, Subsystem};
use super::samples::OldShapes;
use super::{Finding, PatchReport};
use crate::capture::{ChangeKind, Loader, SavedFn, Tolerance};
use crate::kernel::save::coroutines::dry_run;
use crate::kernel::save::state::SavedBuild;
use crate::{Result, World};

/// It runs game code, so needs a guard.
pub(super) fn check(old: &Manifest, world: &World) -> Result<PatchReport> {
    let tolerance = Tolerance { restarts_coroutines: true, ..Tolerance::default() };
    let loader = &mut Loader::new(world, tolerance);
    *loader.shared() = SavedBuild::of_text(&old.build, world);
    dry_run::prepare(&old.coroutines, loader);
    let (shapes, mut findings, mut gone) = (OldShapes(&old.shapes), Vec::new(), BTreeSet::new());

    for (name, of) in &old.types {
        let new = match of.role {
            Role::Component => {
                loader.kind_named(name).map(|it| world.kinds[it].component_type.value)
            }
            Role::Resource | Role::Persistent => loader.resource_named(name),
        };
        findings.extend(loader.take_changes().into_iter().map(Finding::from));
        match new {
            Some(new) => findings.extend(Pair { name, old: of, new, shapes }.check(loader)),
            // Its file is found by the name that the game gives, and not by its type.
            None if of.role == Role::Persistent => {}
            None => {
                gone.insert(name);
                findings.push(Finding::refusal(Some(name), &loader.unknown_type(name)));
            }
        }
    }
    // Mending its type may well mend these.
    let is_there = |owner: &Option<String>| owner.as_ref().is_none_or(|it| !gone.contains(it));
    for (name, sort) in old.functions.iter().filter(|((owner, _), _)| is_there(owner)) {
        let found = SavedFn::find(name, loader, &|it| it.sort() == sort);
        findings.extend(found.err().map(|error| Finding::refusal(name.0.as_deref(), &error)));
    }
    for (name, subsystem) in &old.subsystems {
        findings.extend(check_subsystem(name, subsystem, shapes, loader));
    }
    findings.extend(loader.take_changes().into_iter().map(Finding::from));
    for coroutine in old.coroutines.iter().filter(|((owner, _), _)| is_there(owner)) {
        findings.extend(dry_run::check(coroutine, shapes, loader)?);
    }
    Ok(PatchReport::new(findings))
}

fn check_subsystem<'a>(
    name: &str,
    old: &'a Subsystem,
    shapes: OldShapes<'a>,
    loader: &mut Loader,
) -> Vec<Finding> {
    let Some(section) = loader.world.subsystems.sections.iter().find(|it| it.name == name) else {
        let message =
            format!("this build has no subsystem whose `NAME` is {name:?}, so that is set aside");
        return vec![Finding::new(ChangeKind::TypeDropped, None, message)];
    };
    let state = old.state.as_ref().zip(section.state);
    let state =
        state.map(|(old, new)| shapes.check(old, new, false, loader).map_err(|it| it.at(name)));
    let names = old.names.iter().map(|it| (section.find_saved_name)(it, loader));
    let losses = names
        .filter_map(Result::err)
        .map(|error| Finding::new(ChangeKind::FunctionDropped, None, error.message().to_owned()));
    state
        .and_then(Result::err)
        .map(|it| Finding::refusal(None, &it))
        .into_iter()
        .chain(losses)
        .collect()
}
