use std::collections::HashSet;
use std::error::Error as StdError;
use std::hash::{BuildHasher, RandomState};
use std::path::Path;
use std::sync::Arc;

use ignifx_format::{Problem, Source};

use super::Verdict;
use super::args::Check;
use super::files::{Location, address_typed_for, expand, root_for};
use super::report::{self, count};
use crate::assets::{AssetOptions, AssetType};
use crate::scene::{LoadOptions, Prefab, SceneSource};
use crate::{AppBuilder, Error, Result, World};

pub(super) fn check(builder: AppBuilder, options: &Check) -> Result<Verdict> {
    let asset_options = builder.asset_options.clone();
    let world = &mut builder.build_idle_world()?;
    let files = expand(&options.files, &|name| world.assets().type_name_for(name).is_some())?;

    let mut tally = Tally::default();
    let is_required = world.catalog.is_strict;
    for obstacle in world.foreseen_obstacles() {
        if is_required {
            report::error(&obstacle.error)
        } else {
            report::warning(&obstacle.error)
        }
        *if is_required { &mut tally.errors } else { &mut tally.warnings } += 1;
    }
    for file in &files {
        world.set_keep_unknown(options.keep_unknown);
        tally.show(&check_file(world, &asset_options, file)?);
    }
    let Tally { errors, warnings, .. } = tally;
    let counts = [count(files.len(), "file"), count(errors, "error"), count(warnings, "warning")];
    report::print(format_args!("checked {}: {}, {}\n", counts[0], counts[1], counts[2]))?;
    Ok(Verdict::of(errors))
}

fn check_file(world: &mut World, game: &AssetOptions, file: &Path) -> Result<Vec<Problem>> {
    let (source, location) = match address_typed_for(file, &game.root) {
        Some(address) => {
            (address.into(), Some(Location { own_root: None, address: address.to_owned() }))
        }
        None => (SceneSource::file(file), Location::of(file, &game.root)),
    };
    let own_root = location.as_ref().and_then(|location| location.own_root.as_deref());
    world.install_assets(game.clone().root(root_for(own_root, &game.root)))?;

    let assets = world.assets();
    let is_other_asset = |location: &Location| {
        assets.type_name_for(&location.address).is_some_and(|name| name != Prefab::NAME)
    };
    let (problems, warnings, failures) =
        assets.with_warnings(|| match location.filter(is_other_asset) {
            None => {
                world.check_scene(source, LoadOptions::new()).into_iter().map(|it| it.0).collect()
            }
            Some(Location { address, .. }) => {
                let loaded = assets.load_any(&address).and_then(|asset| assets.wait(&asset));
                Vec::from_iter(loaded.err().map(|error| as_problem(&error, file)))
            }
        });
    let failures = failures.iter().map(|error| as_problem(error, file).warning());
    Ok(problems.into_iter().chain(warnings).chain(failures).collect())
}

/// A loader's own account of the place, if it gave one.
fn as_problem(error: &Error, file: &Path) -> Problem {
    let mut causes = std::iter::successors(Some(error as &dyn StdError), |&it| it.source());
    causes.find_map(|cause| cause.downcast_ref().cloned()).unwrap_or_else(|| {
        Problem::in_file(error.code().number(), &file.display().to_string(), error.message())
    })
}

#[derive(Default)]
struct Tally {
    errors: usize,
    warnings: usize,
    /// A prefab's problem turns up again, under another name, with each file that nests it.
    shown: HashSet<(u64, String, usize, String)>,
    hasher: RandomState,
}

impl Tally {
    /// Those of one file come together.
    fn show(&mut self, problems: &[Problem]) {
        for of_one_file in problems.chunk_by(|a, b| Arc::ptr_eq(&a.source, &b.source)) {
            let source: &Source = &of_one_file[0].source;
            let content = self.hasher.hash_one(source.text());
            let name = match source.text() {
                "" => source.name(),
                _ => source.name().rsplit(['/', '\\']).next().unwrap_or_default(),
            };
            for problem in of_one_file {
                if self.shown.insert((
                    content,
                    name.into(),
                    problem.span.start,
                    problem.message.clone(),
                )) {
                    report::problem(problem);
                    *if problem.is_error() { &mut self.errors } else { &mut self.warnings } += 1;
                }
            }
        }
    }
}
