use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};
use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;

use ignifx_format::{Problem, Source};

use super::args::Check;
use super::exit_code;
use super::files::{Location, address_typed_for, expand, root_for};
use super::report::{self, count};
use crate::assets::AssetRoot;
use crate::{AppBuilder, Code, Error, Result, World, host};

pub(super) fn check(builder: AppBuilder, options: Check) -> Result<ExitCode> {
    if !options.against.is_empty() || options.write_manifest.is_some() {
        return super::against::check(builder, &options);
    }
    let world = &mut host::build_idle_world(builder)?;
    let root = world.assets().root().clone();
    let has_loader = |name: &str| world.assets().type_name_for(name).is_some();
    let files = expand(&options.files, &has_loader)?;
    let mut addresses = if options.all { root.addresses()? } else { Vec::new() };
    addresses.retain(|it| has_loader(it) && !it.split('/').any(|name| name.starts_with('.')));
    if options.all && addresses.is_empty() {
        return Err(Error::new(Code::NO_FILES, format!("{root:?} lists no file to check")));
    }

    let mut totals = Totals::default();
    for obstacle in host::save_obstacles(world) {
        let is_error = world.requires_saveable();
        let show = if is_error { report::error } else { report::warning };
        show(&obstacle);
        totals.count(is_error);
    }
    // Setting this also drops the prefabs that the last file left cached.
    for file in &files {
        world.set_keep_unknown(options.keep_unknown);
        totals.show(&check_path(world, &root, file));
    }
    for address in &addresses {
        world.set_keep_unknown(options.keep_unknown);
        totals.show(&check_address(world, &root, address));
    }
    let (errors, warnings) = (count(totals.errors, "error"), count(totals.warnings, "warning"));
    let files = count(files.len() + addresses.len(), "file");
    report::print(format_args!("checked {files}: {errors}, {warnings}\n"))?;
    Ok(exit_code(totals.errors == 0))
}

fn check_path(world: &mut World, game: &AssetRoot, file: &Path) -> Vec<Problem> {
    if let Some(address) = address_typed_for(file, game) {
        return check_address(world, game, address);
    }
    let (own_root, address) = Location::of(file, game).map(|it| (it.own_root, it.address)).unzip();
    let root = root_for(own_root.flatten().as_deref(), game);
    host::check_file(world, root, &file.display().to_string(), address.as_deref(), file.into())
}

fn check_address(world: &mut World, game: &AssetRoot, address: &str) -> Vec<Problem> {
    host::check_file(world, game.clone(), address, Some(address), address.into())
}

#[derive(Default)]
struct Totals {
    errors: usize,
    warnings: usize,
    /// A prefab's problem turns up again, under another name, with each file that nests it.
    shown: HashSet<(u64, String, usize, String)>,
    hasher: RandomState,
}

impl Totals {
    fn count(&mut self, is_error: bool) {
        *if is_error { &mut self.errors } else { &mut self.warnings } += 1;
    }

    /// Prints and counts the new ones. The problems of one file are next to each other.
    fn show(&mut self, problems: &[Problem]) {
        for of_one_file in problems.chunk_by(|a, b| Arc::ptr_eq(&a.source, &b.source)) {
            let source: &Source = &of_one_file[0].source;
            let content = self.hasher.hash_one(source.text());
            let name = match source.text() {
                "" => source.name(),
                _ => source.name().rsplit(['/', '\\']).next().unwrap_or_default(),
            };
            for problem in of_one_file {
                let key = (content, name.into(), problem.span.start, problem.message.clone());
                if self.shown.insert(key) {
                    report::problem(problem);
                    self.count(problem.is_error());
                }
            }
        }
    }
}
