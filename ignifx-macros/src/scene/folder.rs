//! The asset root, as the compiler sees it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{env, fs};

use ignifx_format::address::{self, Refusal};
use ignifx_format::scene::SceneFile;
use ignifx_format::{Problems, Source};

use super::input::Input;
use crate::diagnostic::message;

/// To watch a file, the compiler has to read it in every build. A larger asset is not worth that.
const WATCHED_BYTES: u64 = 16 << 20;
/// Macros are not optimised, so longer text is not parsed only to learn what it is.
const IDENTIFIED_BYTES: usize = 64 << 10;

pub(super) struct Folder {
    path: PathBuf,
    /// As the user wrote it, with a slash at the end.
    pub(super) shown: String,
    /// The files whose change or removal has to bring another check.
    pub(super) watched: BTreeSet<PathBuf>,
}

impl Folder {
    /// The root that the macro's file is under, and the file's address there.
    pub(super) fn holding(input: &Input) -> syn::Result<(Self, String)> {
        let written = input.path.value().replace('\\', "/");
        let refuse = |what: String| syn::Error::new(input.path.span(), what);
        let shown = match &input.root {
            Some(root) => {
                Some(root.value().replace('\\', "/").trim_end_matches('/').to_owned() + "/")
            }
            None => format!("/{written}")
                .find("/assets/")
                .map(|at| written[..at].to_owned() + "assets/"),
        };
        let Some((address, shown)) = shown.and_then(|it| Some((written.strip_prefix(&it)?, it)))
        else {
            return Err(refuse(message(
                format!("IGX-2311: the path \"{written}\" does not lead through the asset root"),
                "write it from the package's folder, like \"assets/level.scene.json\"; \
                 if the root has another name, add it as `root = \"data\"`",
            )));
        };
        let address =
            address::normalize(address).map_err(|why| refuse(format!("IGX-2400: {why}")))?;

        let package = env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from);
        // The fuzzer runs this outside the compiler.
        let span = proc_macro::is_available().then(|| input.path.span().unwrap());
        let source = span.and_then(|span| span.local_file());
        let beside =
            source.and_then(|file| Some(std::path::absolute(file).ok()?.parent()?.to_owned()));
        let roots: Vec<PathBuf> = package.iter().chain(&beside).map(|it| it.join(&shown)).collect();
        let holder = roots.iter().find(|root| matches!(address::find(root, &address), Ok(Some(_))));
        let path = holder.or_else(|| roots.iter().find(|root| root.is_dir()));
        let path = path.or(roots.first()).cloned().unwrap_or_default();

        let mut folder = Self { path, shown, watched: BTreeSet::new() };
        folder.find(&address).map_err(|why| refuse(format!("IGX-2401: {why}")))?;
        Ok((folder, address))
    }

    /// The file at an address and its size, or why there is none.
    pub(super) fn find(&mut self, address: &str) -> Result<(PathBuf, u64), String> {
        let address = address::normalize(address)?;
        let path = address::file_of(&address);
        let found = address::find(&self.path, path).map_err(|refusal| match refusal {
            Refusal::BadAddress(why) | Refusal::NotAFile(why) => why,
            Refusal::Unreadable(_, cause) => format!("cannot read \"{path}\": {cause}"),
        })?;
        let (file, size) = found.ok_or_else(|| {
            let near = address::nearest(path, address::list(self.path.clone()).into_iter());
            let advice =
                near.map_or_else(String::new, |near| format!("; did you mean \"{near}\"?"));
            format!("there is no \"{path}\" in {}{advice}", self.shown)
        })?;
        if size <= WATCHED_BYTES {
            self.watched.insert(file.clone());
        }
        Ok((file, size))
    }

    pub(super) fn read(&mut self, address: &str) -> Result<Vec<u8>, String> {
        let (file, size) = self.find(address)?;
        Source::check_size(address, size).map_err(|problem| problem.message)?;
        let bytes =
            fs::read(&file).map_err(|cause| format!("cannot read \"{address}\": {cause}"))?;
        self.watched.insert(file);
        Ok(bytes)
    }
}

/// Whether `file` surely cannot be loaded as a scene. Its name does not tell: a field loads any
/// file as its own type.
pub(super) fn is_no_scene(file: &Path, size: u64) -> bool {
    let bytes = (size <= WATCHED_BYTES).then(|| fs::read(file).ok()).flatten();
    bytes.is_some_and(|bytes| {
        let Ok(source) = Source::decode("", &bytes) else { return true };
        source.text().len() <= IDENTIFIED_BYTES
            && SceneFile::read(source, &mut Problems::default()).is_none()
    })
}
