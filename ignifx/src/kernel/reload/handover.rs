//! Passing a game from old code to new, as data.
//!
//! The old code hands over and the new code prepares; until then either may fail, and the game is
//! untouched. The old code then tears down what is to be recreated, and the new code commits.
//! `dev` takes these steps in two builds, and `replace_types` in one.

use serde::{Deserialize, Serialize};

use super::decision::{Decision, warning_for};
use super::{Outline, Report, ReportKind};
use crate::capture::ChangeKind;
use crate::kernel::app::Editing;
use crate::kernel::save::state::{GameState, Lenient, SavedGame};
use crate::platform::clock::Instant;
use crate::{Code, Error, RestoreCause, Result, World};

/// A running game, and what its build knows of its own types.
#[derive(Serialize, Deserialize)]
pub struct Handover {
    game: SavedGame,
    types: Vec<OldType>,
    /// What had to be left out, and the type that had it.
    obstacles: Vec<(Option<String>, String)>,
    editing: Editing,
}

#[derive(Serialize, Deserialize)]
struct OldType {
    name: String,
    outline: Outline,
    has_instances: bool,
}

/// A game that has been read in the new types, and is ready to be put in place.
pub struct Prepared {
    /// The old names of the types to [`tear_down`]: those that are recreated, or gone.
    pub ending: Vec<String>,
    /// Why each asset that this build cannot read is missing.
    pub missing_assets: Vec<String>,
    pub(super) state: GameState,
    pub(super) decisions: Vec<Decision>,
    pub(super) warnings: Vec<Error>,
    editing: Editing,
    start: Instant,
}

opaque_debug!(Handover, Prepared);

/// Describes the running game, and changes nothing.
///
/// # Errors
/// If a subsystem or a coroutine cannot be saved, or game code panics.
pub fn hand_over(world: &mut World) -> Result<Handover> {
    world.finish_writes();
    let mut how = Lenient::default();
    let game = world.save_leniently(&mut how)?;
    let obstacles = how.obstacles.into_iter().map(|it| (it.owner, it.error.message().to_owned()));
    let mut obstacles = Vec::from_iter(obstacles);
    let mut editing = Editing::default();
    let kinds = match world.catalog.replacement {
        Some([old, _]) => vec![old],
        None => {
            editing = world.editing().clone();
            match editing.authored.take().map(|it| world.export_authored(it)).transpose() {
                Ok(authored) => editing.authored = authored,
                Err(error) => obstacles.push((None, format!("the edited scene: {error}"))),
            }
            let is_the_games = |&id: &_| !world.kinds[id].component_type.value.is_built_in();
            world.kinds.ids().filter(is_the_games).collect()
        }
    };
    let types = kinds.into_iter().map(|id| OldType {
        name: world.kinds[id].sort_key().to_owned(),
        outline: Outline::of(world.kinds[id].info),
        has_instances: world.all_of_kind(id).next().is_some(),
    });
    Ok(Handover { game, types: types.collect(), obstacles, editing })
}

/// Reads the game in this world's types, and decides which are patched and which recreated.
///
/// # Errors
/// If a `migrate` fails, or game code panics. The world is then as it was.
pub fn prepare(world: &mut World, handover: Handover) -> Result<Prepared> {
    let (start, Handover { game, types, obstacles, mut editing }) = (Instant::now(), handover);
    let (state, changes, renames) = world.load_leniently(&game)?;
    editing.rename_states(&renames);
    let kind_of = |name: Option<&str>| renames.find_type(name?, world, World::kind_named);
    let decision =
        |old: &OldType| Some(Decision::new(kind_of(Some(&old.name))?, old.outline.clone()));
    let mut decisions: Vec<Decision> = types.iter().filter_map(decision).collect();
    let mut warnings = Vec::new();
    for (owner, message) in obstacles {
        match Decision::find(&mut decisions, kind_of(owner.as_deref())) {
            Some(decision) => decision.lose(message),
            None => {
                warnings.push(Error::new(Code::NOT_CARRIED, format!("this is lost: {message}")))
            }
        }
    }
    warnings.dedup_by(|a, b| a.message() == b.message());
    let failures = changes.iter().filter(|it| it.kind == ChangeKind::AssetFailed);
    let missing_assets = failures.map(|it| it.message.clone()).collect();
    for change in changes {
        match Decision::find(&mut decisions, kind_of(change.owner.as_deref())) {
            Some(decision) => decision.note(change),
            None => warnings.push(warning_for(change)),
        }
    }
    let mut ending =
        Vec::from_iter(types.into_iter().filter(|it| it.has_instances).map(|it| it.name));
    ending.retain(|name| {
        Decision::find(&mut decisions, kind_of(Some(name))).is_none_or(|it| it.recreates(world))
    });
    Ok(Prepared { ending, missing_assets, state, decisions, warnings, editing, start })
}

/// Runs the last callbacks of the instances of `types`, and gives the game as it is then.
///
/// # Errors
/// As [`hand_over`].
pub fn tear_down(world: &mut World, types: &[String]) -> Result<SavedGame> {
    let recreated = match world.catalog.replacement {
        Some(both) => both.to_vec(),
        None => types.iter().filter_map(|name| world.kind_named(name)).collect(),
    };
    world.end_components(recreated.iter().flat_map(|&kind| world.all_of_kind(kind)).collect());
    world.save_leniently(&mut Lenient { recreated, ..Lenient::default() })
}

impl Prepared {
    /// Takes on the game that [`tear_down`] has left.
    pub(super) fn update(&mut self, world: &mut World, later: &SavedGame) -> Result {
        let (state, changes, _) = world.load_leniently(later)?;
        world.drop_replaced(std::mem::replace(&mut self.state, state));
        // A field that would have started afresh is no loss.
        for decision in self.decisions.iter_mut().filter(|it| it.recreates(world)) {
            decision.warnings.retain(|it| changes.iter().any(|c| c.message == it.message()));
        }
        Ok(())
    }
}

/// Puts the game in place of the world's own, and sums that up in a few words. `later` is what
/// [`tear_down`] gave, if there was anything to tear down.
pub fn commit(world: &mut World, mut prepared: Prepared, later: Option<SavedGame>) -> String {
    let updated = later.map_or(Ok(()), |later| prepared.update(world, &later));
    let Prepared { state, mut decisions, mut warnings, editing, start, .. } = prepared;
    warnings.extend(updated.map_err(|it| it.at("what the last callbacks did is lost")).err());
    let persistent = world.take_resources_if(|it| it.info.survives_restore);
    let members = world.take_builders_members();
    *world.editing() = editing;
    world.install(state, RestoreCause::Reload);
    warnings
        .extend(persistent.into_iter().filter_map(|it| world.return_persistent_resource(it).err()));

    let mut report = Report { warnings, ..Report::new(ReportKind::Patch) };
    for decision in &mut decisions {
        if !world.instances_of(decision.kind).is_empty() {
            decision.apply(world, &mut report);
        }
    }
    world.rebuild_transients();
    report.warnings.extend(world.add_members(members).err());

    let recreated = decisions.iter().filter(|it| !it.recreated.is_empty());
    let patched = report.instances - recreated.clone().map(|it| it.recreated.len()).sum::<usize>();
    let names = recreated.map(|it| format!(", {} recreated", world.kinds[it.kind].info.name));
    let summary = format!("{patched} patched{}", String::from_iter(names));
    world.finish_reload(&decisions, report, start);
    // The old build has refused any edit that needs the new one's types.
    world.merge_edits(None);
    summary
}
