//! What a check has found.

use std::fmt;

use crate::Error;
use crate::capture::{Change, ChangeKind};

/// What a patch would do to a save, or to all those of a release.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct PatchReport {
    /// The worst first, and then by their owners.
    pub findings: Vec<Finding>,
}

/// One thing that a load would do.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Finding {
    /// How much it matters.
    pub verdict: Verdict,
    /// What the load would report.
    pub change: Change,
    /// The file and line in this build's source, if they are known.
    pub location: Option<(&'static str, u32)>,
    /// How to mend it, unless the message says so.
    pub help: Option<String>,
}

/// How much a [`Finding`] matters. The worst comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Verdict {
    /// The load fails, under the default policy.
    Refused,
    /// The save loads, but something in it does not carry over.
    Lost,
    /// It is worth a look, but does not fail the check.
    Warning,
    /// It carries over by design.
    CarriedOver,
}

impl PatchReport {
    pub(in crate::kernel) fn new(mut findings: Vec<Finding>) -> Self {
        findings.sort_by_cached_key(|it| (it.verdict, it.change.owner.clone()));
        let mut seen = rustc_hash::FxHashSet::default();
        findings.retain(|it| seen.insert(it.change.clone()));
        Self { findings }
    }

    /// Whether nothing is refused or lost.
    pub fn passes(&self) -> bool {
        self.findings.iter().all(|it| it.verdict > Verdict::Lost)
    }
}

const MIGRATE: &str = "give a renamed variant `#[field(alias = \"..\")]` or `#[capture(alias = \
    \"..\")]`; otherwise raise the type's `schema_version`, and convert the value in its `migrate`";

impl Finding {
    pub(in crate::kernel) fn new(kind: ChangeKind, owner: Option<&str>, message: String) -> Self {
        Self::from(Change { kind, owner: owner.map(str::to_owned), message })
    }

    pub(in crate::kernel) fn refusal(owner: Option<&str>, error: &Error) -> Self {
        Self::new(ChangeKind::Refused, owner, error.message().to_owned())
    }

    pub(in crate::kernel) fn misfit(owner: Option<&str>, error: &Error) -> Self {
        Self { help: Some(MIGRATE.to_owned()), ..Self::refusal(owner, error) }
    }
}

impl From<Change> for Finding {
    fn from(mut change: Change) -> Self {
        use ChangeKind as Kind;
        let (verdict, help) = match change.kind {
            Kind::Refused => (Verdict::Refused, None),
            // A check resets a field only to go on past what would refuse the load.
            Kind::FieldReset => {
                change.kind = Kind::Refused;
                (Verdict::Refused, Some(MIGRATE))
            }
            Kind::FieldDropped => (
                Verdict::Lost,
                Some(
                    "give the new field `#[field(alias = \"..\")]`, or `#[capture(alias = \"..\")]` \
                     if it is no `#[field]`; to let the value go, remove it in a `migrate`",
                ),
            ),
            Kind::CoroutineRestarted => (
                Verdict::Lost,
                Some(
                    "keep the yield and the variables that it had; or add `yield checkpoint(\"..\")` \
                     after what must not happen twice, so that it goes back no further",
                ),
            ),
            Kind::CoroutineAtCheckpoint => (
                Verdict::Lost,
                Some(
                    "keep the yield and the variables that it had; or, if what follows the \
                     checkpoint must not happen twice, add a later `yield checkpoint(\"..\")`",
                ),
            ),
            Kind::CoroutineAdjusted => (
                Verdict::Lost,
                Some(
                    "leave the yield, and the statements and variables on either side of it, in \
                     their old order; or keep the old coroutine, and give the new one another name",
                ),
            ),
            Kind::TypeDropped
            | Kind::FunctionDropped
            | Kind::CoroutineDropped
            | Kind::AssetFailed
            | Kind::FileNotMerged => (Verdict::Lost, None),
            Kind::Unchecked
            | Kind::ConnectionDropped
            | Kind::HistoryDropped
            | Kind::Rebuilt
            | Kind::PreviousSaveUsed => (Verdict::Warning, None),
            Kind::Recovered
            | Kind::Renamed
            | Kind::ScriptRevived
            | Kind::ValueUpdated
            | Kind::ValueKept
            | Kind::EntityAdded
            | Kind::EntityRemoved
            | Kind::EntityKept
            | Kind::ComponentAdded
            | Kind::ComponentRemoved
            | Kind::ComponentKept => (Verdict::CarriedOver, None),
        };
        Self { verdict, change, location: None, help: help.map(str::to_owned) }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Refused => "refuses the load",
            Self::Lost => "does not carry over",
            Self::Warning => "worth a look",
            Self::CarriedOver => "carries over",
        })
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.verdict, self.change)?;
        self.location.iter().try_for_each(|(file, line)| write!(f, "\n  at {file}:{line}"))?;
        self.help.iter().try_for_each(|help| write!(f, "\n  help: {help}"))
    }
}

impl fmt::Display for PatchReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.findings.iter().try_for_each(|finding| writeln!(f, "{finding}"))
    }
}
