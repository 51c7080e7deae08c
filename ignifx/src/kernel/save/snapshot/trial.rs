//! Loading a save only to see what the load does.

use std::io::Read;
use std::path::Path;

use super::save_file::{self, SAVE_GAME};
use super::{Finding, LoadPolicy, PatchReport, Verdict};
use crate::capture::ChangeKind;
use crate::platform::files;
use crate::{Code, Requester, Result, World};

/// No manifest comes near it, and a file may be endless.
const MAX_TEXT: u64 = 64 << 20;

/// What is wrong with the file, and not with the patch.
const FILE_ERRORS: [Code; 3] = [Code::BAD_SAVE_FILE, Code::SAVE_TOO_NEW, Code::OTHER_GAME];

/// The file's bytes, and whether it begins as a save does.
pub(in crate::kernel) fn read_save_or_text(path: &Path) -> Result<(Vec<u8>, bool)> {
    let mut bytes = Vec::new();
    let read = files::open(path).and_then(|file| file.take(MAX_TEXT).read_to_end(&mut bytes));
    let length = read.map_err(|cause| SAVE_GAME.unreadable(cause))?;
    let is_save = bytes.starts_with(&SAVE_GAME.magic[..SAVE_GAME.magic.len() - 1]);
    match is_save && length as u64 == MAX_TEXT {
        true => SAVE_GAME.read(path).map(|bytes| (bytes, true)),
        false => Ok((bytes, is_save)),
    }
}

impl World {
    /// Loads a save game or a saved resource. If that is refused, it loads it again, going on past
    /// each refusal that it can.
    pub(in crate::kernel) fn try_save(&mut self, file: &[u8]) -> Result<PatchReport> {
        let policy = LoadPolicy::for_check();
        let refusal = match self.try_with(file, policy) {
            Ok(findings) => return Ok(PatchReport::new(findings)),
            Err(error) if FILE_ERRORS.contains(&error.code()) => return Err(error),
            Err(error) => error,
        };
        let (mut findings, last) =
            match self.try_with(file, policy.drop_unknown().reset_mismatched()) {
                Ok(findings) => (findings, None),
                Err(error) if FILE_ERRORS.contains(&error.code()) => return Err(error),
                Err(error) => (Vec::new(), Some(error)),
            };
        if findings.iter().all(|it| it.verdict != Verdict::Refused) {
            findings.extend([refusal].iter().chain(&last).map(|it| Finding::refusal(None, it)));
        }
        Ok(PatchReport::new(findings))
    }

    fn try_with(&mut self, file: &[u8], policy: LoadPolicy) -> Result<Vec<Finding>> {
        let failures = self.failures.count;
        let changes = if save_file::holds(file, save_file::RESOURCE)? {
            self.catch_panics(|world| world.try_resource(file, policy))?
        } else {
            Some(self.load_bytes_now(file, policy, Requester::Host)?.changes)
        };
        let Some(changes) = changes else {
            let message = "this is a saved resource of a type that the game lacks, so it is read as \
                           whichever type the game asks for";
            return Ok(vec![Finding::new(ChangeKind::Unchecked, None, message.to_owned())]);
        };
        let mut findings = Vec::from_iter(changes.into_iter().map(Finding::from));
        if self.failures.count > failures {
            let message = "game code has failed as the save was restored; the log has the error";
            let finding = Finding::new(ChangeKind::Unchecked, None, message.to_owned());
            findings.push(Finding { verdict: Verdict::Lost, ..finding });
        }
        Ok(findings)
    }
}
