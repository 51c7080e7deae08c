//! Whether a type is patched or recreated, and the last steps of a reload.

use super::{Outline, Report, ReportKind};
use crate::capture::{Change, ChangeKind};
use crate::kernel::world::KindId;
use crate::platform::clock::Instant;
use crate::{Code, ComponentId, Error, Failure, FailureSource, TypeInfo, World};

/// What is known about one type's move to new code.
pub(super) struct Decision {
    pub kind: KindId,
    previous: Outline,
    /// Each thing that cannot be carried, with how to keep it.
    losses: Vec<String>,
    /// Those that are no reason to recreate it.
    pub warnings: Vec<Error>,
    /// The instances that begin again, once it has been applied.
    pub recreated: Vec<ComponentId>,
}

impl Decision {
    pub fn new(kind: KindId, previous: Outline) -> Self {
        Self { kind, previous, losses: Vec::new(), warnings: Vec::new(), recreated: Vec::new() }
    }

    pub fn find(all: &mut [Self], kind: Option<KindId>) -> Option<&mut Self> {
        all.iter_mut().find(|it| Some(it.kind) == kind)
    }

    pub fn lose(&mut self, what: String) {
        if !self.losses.contains(&what) {
            self.losses.push(what);
        }
    }

    pub fn note(&mut self, change: Change) {
        let Change { kind, message, .. } = &change;
        let advice = match kind {
            ChangeKind::FieldReset => "a field keeps its value while its new type can hold that",
            ChangeKind::FunctionDropped => {
                "a handler stays while its value type does, and `#[saved(alias = \"old\")]` finds a renamed one"
            }
            ChangeKind::CoroutineRestarted | ChangeKind::CoroutineDropped => {
                "give it a `checkpoint` to go back to"
            }
            _ => return self.warnings.push(warning_for(change)),
        };
        self.lose(format!("{message} ({advice})"));
    }

    /// A state, a system or the application cannot be made again without ending the game around it.
    pub fn recreates(&self, world: &World) -> bool {
        let info = world.kinds[self.kind].info;
        info.role.goes_on_entities()
            && (info.recreates_on_reload
                || !self.previous.has_shape_of(info)
                || !self.losses.is_empty())
    }

    /// Enters the installed type in `report`, and resets its instances if they are recreated.
    pub fn apply(&mut self, world: &mut World, report: &mut Report) {
        let (kind, instances) = (&world.kinds[self.kind], world.instances_of(self.kind));
        let (info, name) = (kind.info, kind.info.name);
        report.type_ids.push(kind.sort_key().to_owned());
        report.instances += instances.len();
        let is_recreated = self.recreates(world);
        if is_recreated {
            report.kind = ReportKind::Recreate;
            // The last callbacks may have made more instances, which have not been torn down.
            instances.iter().for_each(|&it| world.reset_lifecycle(it));
            self.recreated = instances;
        }
        let losses = self.losses.join("; ");
        if info.recreates_on_reload {
            // It was asked for.
        } else if is_recreated && !self.previous.has_shape_of(info) {
            let message = format!(
                "the schema fields of {name} have changed, so it is recreated from their values"
            );
            report.warnings.push(Error::new(Code::SHAPE_CHANGED, message));
        } else if !losses.is_empty() {
            let fate = if is_recreated { "is recreated" } else { "goes on with a loss" };
            report.warnings.push(Error::new(Code::NOT_CARRIED, format!("{name} {fate}: {losses}")));
        }
        report.warnings.append(&mut self.warnings);
    }
}

pub(super) fn warning_for(change: Change) -> Error {
    match change.kind {
        ChangeKind::FieldDropped => Error::new(Code::UNKNOWN_FIELD, change.message),
        ChangeKind::Renamed | ChangeKind::Recovered => {
            Error::new(Code::SAVE_CHANGED, change.message)
        }
        _ => Error::new(Code::NOT_CARRIED, change.message),
    }
}

impl World {
    /// Lets the new code begin, once every type has moved, and publishes the report.
    pub(super) fn finish_reload(
        &mut self,
        decisions: &[Decision],
        mut report: Report,
        start: Instant,
    ) -> Report {
        for decision in decisions {
            self.instances_of(decision.kind).into_iter().for_each(|it| self.reset_failures(it));
        }
        let mut recreated = Vec::from_iter(decisions.iter().flat_map(|it| &it.recreated).copied());
        recreated.sort_by_key(|&id| self.record(id).map(|record| record.serial));
        self.announce(&mut recreated);
        for Decision { kind, previous, .. } in decisions {
            let component_type = self.kinds[*kind].component_type;
            let Some(hook) = component_type.on_hot_reload else { continue };
            // One level deeper, as any callback is, so that it cannot start another reload.
            if let Some(Err(error)) =
                self.nested(|it| it.catch_panics(|world| hook(world, previous)))
            {
                self.fail_reload(component_type.info(), "on_hot_reload", error, &mut report);
            }
        }
        self.publish_reload(report, start)
    }

    pub(super) fn fail_reload(
        &mut self,
        info: &TypeInfo,
        step: &'static str,
        error: Error,
        report: &mut Report,
    ) {
        report.errors.push(error.clone().at(info.name));
        let failure = Failure::new(FailureSource::Callback, step, error);
        self.report(Failure { type_name: Some(info.name), ..failure });
    }
}
