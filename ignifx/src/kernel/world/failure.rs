//! Reports of game code that failed.

use std::borrow::Cow;
use std::fmt;
use std::panic::{self, AssertUnwindSafe};

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::storage::RowFlags;
use super::{Connection, Status, World, panic_error};
use crate::{Code, ComponentId, Entity, Error, Phase, Result};

/// What kind of code a [`Failure`] came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FailureSource {
    /// A callback of a script or component.
    Callback,
    /// A signal or event handler, or deferred work.
    Handler,
    /// A system.
    System,
    /// A coroutine.
    Coroutine,
    /// An asset load.
    Asset,
    /// A mistake in an action's name or bindings.
    Input,
    /// A snapshot, save, load or rewind that the game asked for.
    Save,
    /// A frame driver.
    Driver,
}

/// A panic or `Err` in game code, as the log and the app's error handlers see it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Failure {
    /// What kind of code failed.
    pub source: FailureSource,
    /// The callback, handler or system, such as `update`.
    pub callback: Cow<'static, str>,
    /// The phase that was running, if any.
    pub phase: Option<Phase>,
    /// The component that failed, if any.
    pub component: Option<ComponentId>,
    /// That component's type.
    pub type_name: Option<&'static str>,
    /// The entity concerned, if any.
    pub entity: Option<Entity>,
    /// That entity's name.
    pub entity_name: Option<String>,
    /// What went wrong.
    pub error: Error,
}

impl Failure {
    /// A failure for [`World::report`], which fills in the phase and the names.
    pub fn new(
        source: FailureSource,
        callback: impl Into<Cow<'static, str>>,
        error: Error,
    ) -> Self {
        Self {
            source,
            callback: callback.into(),
            phase: None,
            component: None,
            type_name: None,
            entity: None,
            entity_name: None,
            error,
        }
    }

    /// Names the component that failed, and with it its entity.
    #[must_use]
    pub fn by(self, component: impl Into<ComponentId>) -> Self {
        Self { component: Some(component.into()), ..self }
    }

    /// Names the entity concerned.
    #[must_use]
    pub fn on(self, entity: Entity) -> Self {
        Self { entity: Some(entity), ..self }
    }

    fn summary(&self) -> String {
        let owner = self.type_name.map(|name| format!("{name}::")).unwrap_or_default();
        let place = self.entity_name.as_ref().map(|name| format!(" on {name:?}"));
        format!("{owner}{}{} failed", self.callback, place.unwrap_or_default())
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}: {}", self.error.code(), self.summary(), self.error.message())
    }
}

type ErrorHandler = Box<dyn FnMut(&Failure)>;

/// A callback by its name, or a handler by its name and connection.
pub(super) type Callee = (&'static str, Option<Connection>);

/// How many times in a row each of a script's callbacks and handlers has failed.
pub(in crate::kernel) type FailureCounts = SmallVec<[(Callee, u32); 1]>;

#[derive(Default)]
pub(in crate::kernel) struct Failures {
    pub handlers: Vec<ErrorHandler>,
    /// Failures in a row that disable a script; 0 for never.
    pub limit: u32,
    pub strict: bool,
    /// In a strict app, the first failure that `step` has not returned yet.
    pub unreturned: Option<Error>,
    pub count: u64,
    pub failure_counts: FxHashMap<ComponentId, FailureCounts>,
}

impl World {
    /// Sends a failure to the log and to the app's error handlers.
    #[cold]
    pub fn report(&mut self, mut failure: Failure) {
        failure.phase = failure.phase.or(self.phase);
        if let Some(component) = failure.component {
            failure.type_name = self.type_info(component).map(|info| info.name);
            failure.entity = failure.entity.or(self.entity_of(component));
        }
        failure.entity_name = self.name(failure.entity).map(str::to_owned);
        tracing::error!(target: "ignifx", "{failure}");
        self.report_logged(failure);
    }

    /// As [`report`](Self::report), for a failure that the caller has filled in and logged.
    #[cold]
    pub fn report_logged(&mut self, failure: Failure) {
        self.failures.count += 1;
        for handler in &mut self.failures.handlers {
            if let Err(payload) = panic::catch_unwind(AssertUnwindSafe(|| handler(&failure))) {
                let error = panic_error(&*payload).at("an error handler failed");
                tracing::error!(target: "ignifx", "{error}");
            }
        }
        if self.failures.strict && self.failures.unreturned.is_none() {
            let summary = failure.summary();
            self.failures.unreturned = Some(failure.error.at(summary));
        }
    }

    /// Reports a failed callback or handler of `script`, and keeps count of failures in a row.
    #[inline]
    pub(super) fn record_result(&mut self, script: ComponentId, callee: Callee, result: Result) {
        match result {
            Ok(()) if self.failures.failure_counts.is_empty() => {}
            Ok(()) => self.clear_failure_count(script, callee),
            Err(error) => {
                let source = callee.1.map_or(FailureSource::Callback, |_| FailureSource::Handler);
                self.report(Failure::new(source, callee.0, error).by(script));
                self.count_failure(script, callee);
            }
        }
    }

    /// After a load, sets the `FAILED` flag of each script that has failures counted.
    pub(in crate::kernel) fn mark_failed_scripts(&mut self) {
        for &script in self.failures.failure_counts.keys() {
            self.update_row_flags(script, |flags| flags | RowFlags::FAILED);
        }
    }

    fn clear_failure_count(&mut self, script: ComponentId, callee: Callee) {
        let Some(failure_counts) = self.failures.failure_counts.get_mut(&script) else { return };
        failure_counts.retain(|(it, _)| *it != callee);
        if failure_counts.is_empty() {
            self.failures.failure_counts.remove(&script);
            self.update_row_flags(script, |flags| flags - RowFlags::FAILED);
        }
    }

    #[cold]
    fn count_failure(&mut self, script: ComponentId, callee: Callee) {
        let exempt = Status::DISABLED_BY_FAILURE | Status::DESTROYED;
        let limit = self.failures.limit;
        if limit == 0 || self.record(script).is_none_or(|it| it.status.intersects(exempt)) {
            return;
        }
        self.update_row_flags(script, |flags| flags | RowFlags::FAILED);
        let counts = self.failures.failure_counts.entry(script).or_default();
        let position = counts.iter().position(|(it, _)| *it == callee).unwrap_or_else(|| {
            counts.push((callee, 0));
            counts.len() - 1
        });
        counts[position].1 = counts[position].1.saturating_add(1);
        if counts[position].1 < limit {
            return;
        }
        self.failures.failure_counts.remove(&script);
        tracing::warn!(
            target: "ignifx",
            "{}: {} is disabled, because `{}` failed {limit} times in a row",
            Code::DISABLED_FOR_FAILING,
            self.describe(script),
            callee.0,
        );
        self.set_status(script, Status::DISABLED_BY_GAME, !self.is_enabled(script));
        self.set_status(script, Status::DISABLED_BY_FAILURE, true);
        self.apply_enabled(script, false);
    }

    /// Forgets a script's failures. If they had it disabled, it is as the game last set it.
    pub(in crate::kernel) fn reset_failures(&mut self, script: ComponentId) {
        self.failures.failure_counts.remove(&script);
        self.update_row_flags(script, |flags| flags - RowFlags::FAILED);
        let status = self.status(script);
        if status & (Status::DISABLED_BY_FAILURE | Status::DESTROYED) == Status::DISABLED_BY_FAILURE
        {
            self.set_status(script, Status::DISABLED_BY_FAILURE | Status::DISABLED_BY_GAME, false);
            self.apply_enabled(script, !status.contains(Status::DISABLED_BY_GAME));
        }
    }
}
