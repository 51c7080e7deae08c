use std::path::Path;
use std::process::ExitCode;

use ignifx_format::{Problem, Source};

use super::args::Fmt;
use super::files::expand;
use super::{exit_code, report};
use crate::platform::atomic;
use crate::platform::files::read_document;
use crate::{AppBuilder, Result, host};

const ENDINGS: [&str; 4] = [".scene.json", ".prefab.json", ".mesh.json", ".material.json"];

pub(super) fn fmt(builder: AppBuilder, options: Fmt) -> Result<ExitCode> {
    let data_types = host::data_types(&builder);
    let is_data = |name: &str| data_types.iter().any(|it| it.fit(name).is_some());
    let is_ours =
        |name: &str| ENDINGS.iter().any(|end| name.to_lowercase().ends_with(end)) || is_data(name);
    let mut faults = 0;
    for file in expand(&options.files, &is_ours)? {
        match canonical(&file, is_data(&file.to_string_lossy())) {
            Err(problems) => {
                problems.iter().for_each(report::problem);
                faults += 1;
            }
            Ok((text, _)) if options.stdout => report::print(text)?,
            Ok((text, old)) if text.as_bytes() == old => {}
            Ok(_) if options.check => {
                report::print(format_args!("would change {}\n", file.display()))?;
                faults += 1;
            }
            Ok((text, _)) => match atomic::write(&file, text.as_bytes()) {
                Ok(()) => report::print(format_args!("formatted {}\n", file.display()))?,
                Err(error) => {
                    report::error(&error);
                    faults += 1;
                }
            },
        }
    }
    Ok(exit_code(faults == 0))
}

/// The canonical text of a file, and the bytes that it has now.
fn canonical(file: &Path, is_data: bool) -> Result<(String, Vec<u8>), Vec<Problem>> {
    let bytes = read_document(file).map_err(|problem| [problem])?;
    let source = Source::decode(&file.display().to_string(), &bytes);
    let format = if is_data { ignifx_format::fmt_data } else { ignifx_format::fmt };
    Ok((format(source.map_err(|problem| [problem])?)?, bytes))
}
