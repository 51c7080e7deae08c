//! `check --against` and `check --write-manifest`.

use std::collections::HashSet;
use std::io::Read;
use std::path::Path;
use std::process::ExitCode;

use super::args::Check;
use super::exit_code;
use super::files::expand;
use super::report::{self, count};
use crate::platform::{atomic, files};
use crate::snapshot::{PatchCheck, PatchReport, Verdict};
use crate::{AppBuilder, Result};

pub(super) fn check(builder: AppBuilder, options: &Check) -> Result<ExitCode> {
    let is_wanted = |name: &str| [".save", ".manifest"].iter().any(|it| name.ends_with(it));
    let files = expand(&options.against, &is_wanted)?;
    let (mut check, mut shown, mut has_passed) = (PatchCheck::new(builder)?, HashSet::new(), true);
    for file in &files {
        let outcome = check.against(file).inspect_err(report::error);
        // The saves of one release have most of their findings in common.
        let findings = outcome.iter().flat_map(|it| &it.findings);
        findings.filter(|&it| shown.insert(it.clone())).for_each(report::finding);
        has_passed &= outcome.as_ref().is_ok_and(PatchReport::passes);
        let summary = outcome.as_ref().map_or("cannot be checked".to_owned(), summary);
        report::print(format_args!("{}: {summary}\n", file.display()))?;
    }
    // It may be about to replace the very manifest that this build fails against.
    if let Some(path) = options.write_manifest.as_ref().filter(|_| has_passed) {
        write(path, &check.save_manifest()?)?;
    }
    Ok(exit_code(has_passed))
}

fn summary(report: &PatchReport) -> String {
    let of = |verdict| report.findings.iter().filter(|it| it.verdict == verdict).count();
    let (refused, lost) = (of(Verdict::Refused), of(Verdict::Lost));
    let outcome = match (refused, lost) {
        (0, 0) => "carries over",
        (0, _) => "loads with losses",
        _ => "would be refused",
    };
    let (errors, warnings) =
        (count(refused + lost, "error"), count(of(Verdict::Warning), "warning"));
    format!("{outcome}: {errors}, {warnings}, {}", count(of(Verdict::CarriedOver), "note"))
}

fn write(path: &Path, manifest: &str) -> Result {
    if path == "-" {
        return report::print(manifest);
    }
    let unwritable = |cause| files::unwritable(path, cause);
    if files::size(path).is_some() && !files::is_stream(path) {
        let mut start = Vec::new();
        files::open(path)
            .and_then(|it| it.take(4096).read_to_end(&mut start))
            .map_err(unwritable)?;
        let header = manifest.split_once(char::is_numeric).map_or("", |it| it.0);
        if !start.is_empty() && !String::from_utf8_lossy(&start).contains(header) {
            return Err(unwritable(std::io::Error::other(
                "it is there already, and is no save manifest",
            )));
        }
    }
    path.parent().map_or(Ok(()), files::create_folder).map_err(unwritable)?;
    atomic::write(path, manifest.as_bytes())
}
