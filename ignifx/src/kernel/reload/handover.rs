//! Passing a whole game from one build of the program to the next, as data.
//!
//! The old build hands over, and the new one rehearses; until then either may fail, and the game is
//! untouched. The old one then dismisses what is to be recreated, and the new one takes over.

use std::fmt;
use std::time::Instant;

use serde::{Deserialize, Serialize};

use super::authored::Editing;
use super::verdict::{Case, warning_for};
use super::{Outline, Report, ReportKind};
use crate::capture::{Bytes, Change, ChangeKind, Data, Loader, Tolerance};
use crate::input::InputEvent;
use crate::kernel::save::state::{Extent, GameState, Obstacle, Purpose};
use crate::{Code, Error, Result, World};

/// A running game, and what its build knows of its own types.
#[derive(Serialize, Deserialize)]
pub(crate) struct Handover {
    world: SavedWorld,
    types: Vec<OldType>,
    /// What had to be left out, and the type that had it.
    obstacles: Vec<(Option<String>, String)>,
    /// No part of a game's state, and the window will not say it again.
    screen: InputEvent,
    editing: Editing,
}

#[derive(Serialize, Deserialize)]
struct OldType {
    name: String,
    outline: Outline,
    has_instances: bool,
}

/// A game that has been read in the new types, and is ready to be put in place.
pub(crate) struct Rehearsal {
    state: GameState,
    cases: Vec<Case>,
    /// The old names of the types whose instances end: those that are recreated, or gone.
    pub(crate) dismissed: Vec<String>,
    /// Why each asset that this build cannot read is missing.
    pub(crate) missing_assets: Vec<String>,
    warnings: Vec<Error>,
    screen: InputEvent,
    editing: Editing,
    start: Instant,
}

impl World {
    pub(crate) fn hand_over(&mut self) -> Result<Handover> {
        let mut obstacles = Vec::new();
        let (world, editing) = (self.save_leniently(&mut obstacles)?, self.editing());
        let kinds = self.kinds.ids().map(|id| (id, &self.kinds[id]));
        let kinds = kinds.filter(|(_, kind)| !kind.component_type.value.is_the_engines());
        let types = kinds.map(|(id, kind)| OldType {
            name: kind.sort_key().to_owned(),
            outline: Outline::of(kind.info),
            has_instances: !self.instances_of(id).is_empty(),
        });
        let obstacles = obstacles.into_iter().map(|it| (it.owner, it.error.message().to_owned()));
        let (size, scale) = (self.input().screen_size(), self.input().screen_scale());
        let screen = InputEvent::Resized { width: size.x, height: size.y, scale };
        Ok(Handover {
            world,
            types: types.collect(),
            obstacles: obstacles.collect(),
            screen,
            editing,
        })
    }

    pub(super) fn save_leniently(&mut self, obstacles: &mut Vec<Obstacle>) -> Result<SavedWorld> {
        let mut state = self.capture(obstacles)?;
        self.add_survivors(&mut state, obstacles)?;
        let mut bytes = Vec::new();
        self.save_state(&state, Purpose::Reloading(obstacles))?.encode(&mut bytes)?;
        self.drop_replaced(state);
        Ok(SavedWorld(Bytes(bytes)))
    }

    pub(super) fn load_leniently(
        &mut self,
        saved: &SavedWorld,
    ) -> Result<(GameState, Vec<Change>)> {
        let data = Data::decode(&saved.0.0)?;
        self.guard(|world| {
            let mut loader = Loader::new(world, Tolerance::RELOAD);
            Ok((GameState::load(&data, &mut loader)?, loader.into_changes()))
        })
    }

    pub(crate) fn rehearse(&mut self, handover: Handover) -> Result<Rehearsal> {
        let (start, Handover { world, types, obstacles, screen, editing }) =
            (Instant::now(), handover);
        let (state, changes) = self.load_leniently(&world)?;
        let case =
            |old: &OldType| Some(Case::new(self.kind_named(&old.name)?, old.outline.clone()));
        let mut cases: Vec<Case> = types.iter().filter_map(case).collect();
        let position = |cases: &[Case], owner: &Option<String>| {
            let kind = self.kind_named(owner.as_ref()?)?;
            cases.iter().position(|case| case.kind == kind)
        };
        let mut warnings = Vec::new();
        for (owner, message) in obstacles {
            match position(&cases, &owner) {
                Some(at) => cases[at].lose(message),
                None => {
                    warnings.push(Error::new(Code::NOT_CARRIED, format!("this is lost: {message}")))
                }
            }
        }
        warnings.dedup_by(|a, b| a.message() == b.message());
        let failures = changes.iter().filter(|it| it.kind == ChangeKind::AssetFailed);
        let missing_assets = failures.map(|it| it.message.clone()).collect();
        for change in changes {
            match position(&cases, &change.owner) {
                Some(at) => cases[at].note(change),
                None => warnings.push(warning_for(change)),
            }
        }
        let ends = |old: &OldType| match position(&cases, &Some(old.name.clone())) {
            Some(at) => cases[at].recreates(self.kinds[cases[at].kind].info),
            None => true,
        };
        let ending = types.into_iter().filter(|old| old.has_instances && ends(old));
        let dismissed = ending.map(|old| old.name).collect();
        Ok(Rehearsal { state, cases, dismissed, missing_assets, warnings, screen, editing, start })
    }

    pub(crate) fn dismiss(&mut self, types: &[String]) -> Result<SavedWorld> {
        let kinds = types.iter().filter_map(|name| self.kind_named(name));
        let instances: Vec<_> = kinds.flat_map(|kind| self.instances_of(kind)).collect();
        self.dismiss_components(&instances);
        self.save_leniently(&mut Vec::new())
    }

    /// `later` is the world after the dismissals, if there were any.
    pub(crate) fn take_over(&mut self, rehearsal: Rehearsal, later: Option<SavedWorld>) -> Summary {
        let Rehearsal { mut state, mut cases, mut warnings, screen, editing, start, .. } =
            rehearsal;
        match later.map(|saved| self.load_leniently(&saved)) {
            Some(Ok((later, _))) => self.drop_replaced(std::mem::replace(&mut state, later)),
            Some(Err(error)) => warnings.push(error.at("what the last callbacks did is lost")),
            None => {}
        }
        let (survivors, newcomers) = (self.take_survivors(), self.take_newcomers());
        let resumed = self.resume_editing(editing);
        warnings
            .extend(resumed.map_err(|it| it.at("the scene that was being edited is lost")).err());
        self.install(state, crate::RestoreCause::Reload);
        self.input_mut().send(screen);
        warnings.extend(survivors.into_iter().filter_map(|it| self.return_survivor(it).err()));

        let mut report = Report { warnings, ..Report::new(ReportKind::Patch) };
        let (mut reborn, mut recreated) = (Vec::new(), Vec::new());
        for case in &mut cases {
            let (info, instances) = (self.kinds[case.kind].info, self.instances_of(case.kind));
            if instances.is_empty() {
                continue;
            }
            case.record(self, &mut report);
            if case.recreates(info) {
                instances.iter().for_each(|&it| self.forget_life(it));
                match self.plan_transplant((case.kind, case.kind), Extent::Authored) {
                    Ok(plan) => _ = self.transplant(plan),
                    Err(error) => self.fail_reload(info, "recreating", error, &mut report),
                }
                reborn.extend(instances);
                recreated.push(info.name);
            }
        }
        let patched = report.instances - reborn.len();
        self.rebuild_transients();
        report.warnings.extend(self.admit_newcomers(newcomers).err());
        self.welcome(&cases, reborn, &mut report);
        self.publish_reload(report, start);
        Summary { patched, recreated }
    }
}

/// A reload in a few words, for the terminal.
pub(crate) struct Summary {
    patched: usize,
    recreated: Vec<&'static str>,
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} patched", self.patched)?;
        self.recreated.iter().try_for_each(|name| write!(f, ", {name} recreated"))
    }
}

/// The data of a save game, encoded.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct SavedWorld(Bytes);
