use std::path::Path;

use ignifx_format::{Problem, Source};

use super::args::Fmt;
use super::files::expand;
use super::{Verdict, report};
use crate::Result;
use crate::scene::{read_bytes, write_atomically};

const ENDINGS: [&str; 4] = [".scene.json", ".prefab.json", ".mesh.json", ".material.json"];

pub(super) fn fmt(options: &Fmt) -> Result<Verdict> {
    let is_ours = |name: &str| ENDINGS.iter().any(|end| name.to_lowercase().ends_with(end));
    let mut faults = 0;
    for file in expand(&options.files, &is_ours)? {
        match canonical(&file) {
            Err(problems) => {
                problems.iter().for_each(report::problem);
                faults += 1;
            }
            Ok(Canonical { text, .. }) if options.stdout => report::print(text)?,
            Ok(Canonical { is_on_disk: true, .. }) => {}
            Ok(_) if options.check => {
                report::print(format_args!("would change {}\n", file.display()))?;
                faults += 1;
            }
            Ok(Canonical { text, .. }) => match write_atomically(&file, text.as_bytes()) {
                Ok(()) => report::print(format_args!("formatted {}\n", file.display()))?,
                Err(error) => {
                    report::error(&error);
                    faults += 1;
                }
            },
        }
    }
    Ok(Verdict::of(faults))
}

struct Canonical {
    text: String,
    is_on_disk: bool,
}

fn canonical(file: &Path) -> Result<Canonical, Vec<Problem>> {
    let bytes = read_bytes(file).map_err(|problem| [problem])?;
    let source = Source::decode(&file.display().to_string(), &bytes);
    let text = ignifx_format::fmt(source.map_err(|problem| [problem])?)?;
    Ok(Canonical { is_on_disk: text.as_bytes() == bytes, text })
}
