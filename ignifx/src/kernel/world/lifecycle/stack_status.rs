//! What the state stack and the mode mean for entities: which scripts are *on hold*, and which
//! [`LifecycleStage`] each is at. The stack itself is driven by the app.

use crate::kernel::world::entity::{Flags, SceneNode};
use crate::kernel::world::storage::Record;
use crate::kernel::world::{AsEntity, Call, Status, World};
use crate::{Callbacks, Capture, ComponentId, Entity, Role, Scene, TypeInfo};

/// Whether the game is being played or authored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Capture)]
#[non_exhaustive]
pub enum Mode {
    /// Everything runs.
    #[default]
    Play,
    /// There are no fixed steps, and only scripts and systems that opt in run.
    Edit,
}

/// How far a script is into the foreground. It passes through every stage on the way up or down.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Capture)]
pub(in crate::kernel) enum LifecycleStage {
    #[capture(rename = "absent")]
    Absent,
    #[capture(rename = "present")]
    Present,
    #[capture(rename = "resumed")]
    Resumed,
    #[capture(rename = "foreground")]
    Foreground,
}

/// For each stage above `Absent`: its flag, and the callbacks for entering and leaving it.
const STAGES: [(Status, Call<'static>, Call<'static>); 3] = [
    (Status::PRESENT, Call::OnAddedToScene, Call::OnRemovedFromScene),
    (Status::RESUMED, Call::OnResumed, Call::OnSuspended),
    (Status::FOREGROUND, Call::OnForegrounded, Call::OnBackgrounded),
];

pub(super) const STAGE_CALLBACKS: Callbacks = Callbacks::ON_ADDED_TO_SCENE
    .union(Callbacks::ON_REMOVED_FROM_SCENE)
    .union(Callbacks::ON_RESUMED)
    .union(Callbacks::ON_SUSPENDED)
    .union(Callbacks::ON_FOREGROUNDED)
    .union(Callbacks::ON_BACKGROUNDED);

/// One entry of the state stack.
#[derive(Clone)]
pub(in crate::kernel) struct StackEntry {
    /// The stage of its scripts.
    pub level: LifecycleStage,
    /// The scene that lasts as long as it does.
    pub home: Scene,
    /// Its active scene, kept here while it is covered.
    pub active: Scene,
    pub visible_when_covered: bool,
    /// The hidden entity of its state.
    pub state_entity: Option<Entity>,
}

impl StackEntry {
    pub fn new(home: Scene, visible_when_covered: bool) -> Self {
        let level = LifecycleStage::Present;
        Self { level, home, active: home, visible_when_covered, state_entity: None }
    }
}

#[derive(Clone)]
pub(in crate::kernel) struct StackStatus {
    pub mode: Mode,
    /// No script wakes yet, because what was authored has still to be copied.
    pub holds_scripts: bool,
    /// The stage of the scripts of persistent scenes.
    pub app_level: LifecycleStage,
    /// Bottom first. The first is the implicit state, which is never popped.
    pub entries: Vec<StackEntry>,
    /// The entry whose scenes run. It lags behind the top while the stack is changing.
    pub uncovered: Option<usize>,
}

record! {
    StackEntry {
        level: "level",
        home: "home",
        active: "active",
        visible_when_covered: "visibleWhenCovered",
        state_entity: "carrier",
    }
    StackStatus {
        mode: "mode",
        holds_scripts: "holdsScripts",
        app_level: "appLevel",
        entries: "floors",
        uncovered: "uncovered",
    }
}

impl StackStatus {
    pub fn new(default: Scene) -> Self {
        Self {
            mode: Mode::Play,
            holds_scripts: false,
            app_level: LifecycleStage::Present,
            entries: vec![StackEntry::new(default, false)],
            uncovered: Some(0),
        }
    }

    #[inline]
    pub fn covers(&self, scene: &SceneNode) -> bool {
        scene.owner().is_some_and(|depth| Some(depth) != self.uncovered)
    }
}

#[inline]
fn is_for_play_only(info: &TypeInfo) -> bool {
    info.role != Role::Component && !info.run_in_edit_mode
}

impl World {
    /// Whether the game is being played or authored.
    #[inline]
    pub fn mode(&self) -> Mode {
        self.stack_status.mode
    }

    /// How many states have been pushed and not popped.
    pub fn state_depth(&self) -> usize {
        self.stack_status.entries.len() - 1
    }

    /// The depth of the state that owns the entity; `None` if it is in a persistent scene, or gone.
    pub fn state_depth_of(&self, entity: impl AsEntity) -> Option<usize> {
        self.tree.scenes[self.node(entity)?.scene].owner()
    }

    /// Whether the entity belongs to a state that lies beneath another, and so stands still.
    #[inline]
    pub fn is_covered(&self, entity: impl AsEntity) -> bool {
        self.has_flag(entity, Flags::COVERED)
    }

    /// Whether the entity should be drawn: it is active, and its state is on top or has asked to
    /// stay visible.
    pub fn is_visible(&self, entity: impl AsEntity) -> bool {
        let entry = || self.stack_status.entries.get(self.state_depth_of(entity)?);
        self.is_active_in_hierarchy(entity)
            && (!self.is_covered(entity) || entry().is_some_and(|it| it.visible_when_covered))
    }

    /// Whether the component is live, its state is not covered, and the mode lets it run.
    #[inline]
    pub fn is_running(&self, component: impl Into<ComponentId>) -> bool {
        self.record(component.into())
            .is_some_and(|it| self.is_record_live(it) && !self.is_record_held(it))
    }

    /// Whether the component is on hold: its state or the mode keeps it from running.
    #[inline]
    pub(in crate::kernel) fn is_held(&self, component: ComponentId) -> bool {
        self.record(component).is_some_and(|record| self.is_record_held(record))
    }

    #[inline(always)]
    pub(in crate::kernel::world) fn is_record_held(&self, record: &Record) -> bool {
        let info = || self.kinds[record.kind].info;
        self.tree.nodes[record.entity].flags.contains(Flags::COVERED)
            || self.mode() == Mode::Edit && is_for_play_only(info())
            || self.stack_status.holds_scripts && info().role == Role::Script
    }

    #[inline]
    pub(in crate::kernel) fn is_barred_by_mode(&self, component: ComponentId) -> bool {
        self.mode() == Mode::Edit && self.type_info(component).is_some_and(is_for_play_only)
    }

    /// Takes a component to `level`, one stage and one callback at a time. `level` is asked again
    /// after each, since a callback may move the entity.
    pub(in crate::kernel) fn move_to_stage(
        &mut self,
        id: ComponentId,
        level: impl Fn(&World) -> LifecycleStage,
    ) {
        if !self.written_by(id).intersects(STAGE_CALLBACKS) {
            return;
        }
        while self.record(id).is_some() {
            let reached = self.level_of(id) as usize;
            let (flag, rising, call) = match level(self) as usize {
                wanted if wanted > reached => (STAGES[reached].0, true, STAGES[reached].1),
                wanted if wanted < reached => (STAGES[reached - 1].0, false, STAGES[reached - 1].2),
                _ => return,
            };
            if !self.can_call_now(id) || self.waits_for_sibling(id, STAGE_CALLBACKS) {
                return;
            }
            self.set_status(id, flag, rising);
            self.invoke(id, call);
        }
    }

    /// Takes an attached script to the stage of its scene. A destroyed one only goes down.
    #[inline]
    pub(super) fn sync_stage(&mut self, script: ComponentId) {
        if self.written_by(script).intersects(STAGE_CALLBACKS)
            && self.status(script).contains(Status::ATTACHED)
            && self.is_script(script)
        {
            self.move_to_stage(script, |world| {
                let wanted = world.level_for(script);
                if world.is_destroyed(script) { wanted.min(world.level_of(script)) } else { wanted }
            });
        }
    }

    fn level_of(&self, id: ComponentId) -> LifecycleStage {
        use LifecycleStage::{Absent, Foreground, Present, Resumed};
        let reached = STAGES.iter().filter(|stage| self.status(id).contains(stage.0)).count();
        [Absent, Present, Resumed, Foreground][reached]
    }

    fn level_for(&self, script: ComponentId) -> LifecycleStage {
        let record = &self.components[script.0.index];
        if self.is_barred_by_mode(script) {
            return LifecycleStage::Absent;
        }
        let scene = &self.tree.scenes[self.tree.nodes[record.entity].scene];
        let Some(depth) = scene.owner() else { return self.stack_status.app_level };
        self.stack_status.entries.get(depth).map_or(LifecycleStage::Present, |entry| entry.level)
    }

    /// Syncs every script, after a level has changed: oldest first on the way up, and newest first
    /// on the way down.
    pub(in crate::kernel) fn sync_all_stages(&mut self, rising: bool) {
        let mut scripts: Vec<ComponentId> = self.components_with(STAGE_CALLBACKS).collect();
        scripts.sort_unstable_by_key(|script| self.components[script.0.index].serial);
        let mut scripts = self.in_attach_order(&scripts);
        if !rising {
            scripts.reverse();
        }
        scripts.into_iter().for_each(|script| self.sync_stage(script));
    }

    /// Lets the scenes of one stack entry run, and puts all others on hold. Runs no game code.
    pub(in crate::kernel) fn uncover_only(&mut self, depth: Option<usize>) {
        let before = std::mem::replace(&mut self.stack_status.uncovered, depth);
        if before == depth {
            return;
        }
        for scene in self.tree.ordered_scenes().collect::<Vec<_>>() {
            let owner = self.tree.scenes[scene.0.index].owner();
            if owner.is_some() && (owner == before || owner == depth) {
                self.refresh_holds(&self.scene_entities(scene).collect::<Vec<_>>());
            }
        }
    }

    /// Stops or restarts the components of entities whose cover or mode may have changed, and
    /// returns their scripts. Runs no game code.
    pub(in crate::kernel) fn refresh_holds(&mut self, entities: &[Entity]) -> Vec<ComponentId> {
        let mut components = Vec::new();
        for &entity in entities {
            let Some(node) = self.tree.nodes.get_mut(entity.0) else { continue };
            node.flags.set(Flags::COVERED, self.stack_status.covers(&self.tree.scenes[node.scene]));
            self.note_entity_changed(entity.0.index);
            components.extend(self.component_ids(entity));
        }
        components.iter().for_each(|&component| self.refresh_coroutines(component));
        components.retain(|&component| self.is_script(component));
        for &script in &components {
            self.refresh_runnable(script);
            let status = self.status(script);
            if !self.is_running(script)
                || status.contains(Status::ENABLE_DELIVERED | Status::STARTED)
            {
                continue;
            }
            if status.contains(Status::ENABLE_DELIVERED) {
                self.pending.starts.push(script);
            } else {
                self.queue_wake(script);
            }
        }
        components
    }

    /// As `refresh_holds`, and then delivers the events that the change calls for.
    pub(in crate::kernel) fn refresh_stack_status(&mut self, entities: &[Entity]) {
        for script in self.refresh_holds(entities) {
            self.sync_stage(script);
        }
    }
}
