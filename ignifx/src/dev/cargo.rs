//! Having cargo build the game's library as a cdylib.

use std::collections::BTreeSet;
use std::env::consts::DLL_EXTENSION;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::{env, thread};

use cargo_metadata::camino::Utf8PathBuf;
use cargo_metadata::diagnostic::DiagnosticLevel as Level;
use cargo_metadata::{DependencyKind, Message, Metadata};

use crate::{Code, Error, Result};

/// The library has to have the engine that the host has, and so shares its compiled dependencies.
const ENGINE_FEATURES: [(&str, bool); 5] = [
    ("dev", true),
    ("parallel", cfg!(feature = "parallel")),
    ("physics", cfg!(feature = "physics")),
    ("wayland", cfg!(feature = "wayland")),
    ("window", cfg!(feature = "window")),
];

/// The game's package, and how to build it.
pub(super) struct Project {
    pub manifest: PathBuf,
    pub workspace: PathBuf,
    features: Vec<String>,
    pub running: Running,
}

/// The build that is under way, for another thread to stop.
#[derive(Clone, Default)]
pub(super) struct Running(Arc<Mutex<Option<Child>>>);

/// What a build gave, whether or not it succeeded.
pub(super) struct Build {
    pub library: Result<PathBuf>,
    /// The folders of the game's package and of the local ones that it depends on.
    pub packages: BTreeSet<PathBuf>,
}

impl Project {
    pub fn open(manifest: &Path, features: &[String]) -> Result<Self> {
        let mut command = cargo("metadata", manifest);
        let output =
            command.args(["--no-deps", "--format-version=1"]).output().map_err(no_cargo)?;
        let metadata: Metadata = serde_json::from_slice(&output.stdout).map_err(|_| {
            Error::new(Code::BUILD_FAILED, String::from_utf8_lossy(&output.stderr).trim())
        })?;
        let own = metadata.packages.iter().filter(|package| package.manifest_path == manifest);
        let mut dependencies = own.flat_map(|package| &package.dependencies);
        let engine = dependencies
            .find(|it| it.name == env!("CARGO_PKG_NAME") && it.kind == DependencyKind::Normal);
        let mut features = features.to_vec();
        if let Some(engine) = engine.map(|it| it.rename.as_ref().unwrap_or(&it.name)) {
            let enabled = ENGINE_FEATURES.iter().filter(|(_, is_on)| *is_on);
            features.extend(enabled.map(|(feature, _)| format!("{engine}/{feature}")));
        }
        let (manifest, workspace) = (manifest.to_owned(), metadata.workspace_root.into());
        Ok(Self { manifest, workspace, features, running: Running::default() })
    }

    /// Builds, with cargo's progress and the compiler's messages on the terminal.
    pub fn build(&self) -> Build {
        let mut packages = BTreeSet::new();
        let library = self.compile(&mut packages);
        Build { library, packages }
    }

    fn compile(&self, packages: &mut BTreeSet<PathBuf>) -> Result<PathBuf> {
        let mut command = cargo("rustc", &self.manifest);
        command.args(["--lib", "--crate-type=cdylib", "--profile", &profile()]);
        command.args(["--message-format=json-diagnostic-rendered-ansi", "--color=always"]);
        command.args(["--features", &self.features.join(",")]);
        let mut child =
            command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().map_err(no_cargo)?;
        let (stdout, stderr) = (child.stdout.take(), child.stderr.take());
        *self.running.lock() = Some(child);

        let remarks = thread::spawn(|| lines(stderr).map(|line| echo(&line)).collect::<String>());
        let (mut library, mut errors) = (None, String::new());
        for message in lines(stdout).filter_map(|it| serde_json::from_str(&it).ok()) {
            let (id, manifest) = match message {
                Message::CompilerMessage(it) => {
                    let rendered = it.message.rendered.unwrap_or_default();
                    let text = echo(rendered.strip_suffix('\n').unwrap_or(&rendered));
                    let is_error = matches!(it.message.level, Level::Error | Level::Ice);
                    errors.extend(is_error.then_some(text));
                    // A package that fails has no artifact, and is watched for its repair.
                    let mut manifests =
                        it.target.src_path.ancestors().map(|it| it.join("Cargo.toml"));
                    (it.package_id, manifests.find(|it| it.is_file()).unwrap_or_default())
                }
                Message::CompilerArtifact(it) => {
                    let is_library = |file: &Utf8PathBuf| file.extension() == Some(DLL_EXTENSION);
                    if it.manifest_path == self.manifest {
                        library = it.filenames.into_iter().find(is_library).or(library);
                    }
                    (it.package_id, it.manifest_path)
                }
                _ => continue,
            };
            if id.repr.starts_with("path+") {
                packages.extend(manifest.parent().map(PathBuf::from));
            }
        }
        let remarks = remarks.join().unwrap_or_default();
        let child = self.running.lock().take();
        let succeeded = child.is_some_and(|mut child| child.wait().is_ok_and(|it| it.success()));
        library.filter(|_| succeeded).map(PathBuf::from).ok_or_else(|| {
            let details = if errors.is_empty() { remarks } else { errors };
            Error::new(Code::BUILD_FAILED, format!("the game does not build\n\n{}", details.trim()))
        })
    }
}

impl Running {
    pub fn stop(&self) {
        if let Some(child) = &mut *self.lock() {
            // It fails only if the build has ended by itself.
            _ = child.kill();
        }
    }

    fn lock(&self) -> MutexGuard<'_, Option<Child>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn cargo(subcommand: &str, manifest: &Path) -> Command {
    let started_by = env::var_os("CARGO");
    let mut command = Command::new(started_by.as_deref().unwrap_or("cargo".as_ref()));
    // Cargo's settings and the toolchain go by the working directory.
    if let Some(package) = manifest.parent().filter(|_| started_by.is_none()) {
        command.current_dir(package);
    }
    // `cargo run` sets these, and a build script that watches one would run again.
    for (name, _) in env::vars_os() {
        if ["CARGO_PKG_", "CARGO_MANIFEST_"].iter().any(|it| name.to_string_lossy().starts_with(it))
        {
            command.env_remove(name);
        }
    }
    command.arg(subcommand).arg("--manifest-path").arg(manifest).stdin(Stdio::null());
    command
}

/// The profile that the host was built with, going by the folder that cargo put it in.
fn profile() -> String {
    let executable = env::current_exe().unwrap_or_default();
    let folder = executable.parent().filter(|folder| folder.join(".fingerprint").is_dir());
    match folder.and_then(|folder| folder.file_name()?.to_str()) {
        Some(name) if name != "debug" => name.to_owned(),
        None if !cfg!(debug_assertions) => "release".to_owned(),
        _ => "dev".to_owned(),
    }
}

fn lines(pipe: Option<impl std::io::Read>) -> impl Iterator<Item = String> {
    let raw = pipe.into_iter().flat_map(|pipe| BufReader::new(pipe).split(b'\n'));
    raw.map_while(Result::ok).map(|line| String::from_utf8_lossy(&line).into_owned())
}

/// Shows text on the terminal, and gives it back as a line without colours.
fn echo(text: &str) -> String {
    _ = writeln!(anstream::stderr(), "{text}");
    format!("{}\n", anstream::adapter::strip_str(text))
}

fn no_cargo(cause: std::io::Error) -> Error {
    Error::new(Code::BUILD_FAILED, format!("cargo cannot be run: {cause}")).caused_by(cause)
}
