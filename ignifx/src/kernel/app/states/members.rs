//! The application, states and their systems: making them, updating them and ending them.

use smallvec::SmallVec;

use super::States;
use crate::kernel::world::Call;
use crate::{
    AppBuilder, Application, Code, Component, ComponentId, ComponentRef, Entity, Error, GameSystem,
    Mode, Result, Scene, State, World,
};

/// A state or the application, with the systems that it owns.
#[derive(Clone, Default)]
pub(super) struct Members {
    /// The state or application. An app need not have one.
    pub(super) head: Option<ComponentId>,
    pub(super) systems: SmallVec<[ComponentId; 4]>,
    pub(super) hidden_scene: Option<Scene>,
}

record! {
    Members { head: "head", systems: "systems", hidden_scene: "backstage" }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Owner {
    App,
    TopState,
}

impl States {
    fn members(&mut self, owner: Owner) -> Option<&mut Members> {
        match owner {
            Owner::App => Some(&mut self.app),
            Owner::TopState => self.stack.last_mut(),
        }
    }
}

impl AppBuilder {
    /// Gives the app its [`Application`], which outlives every state. A later call takes its place.
    pub fn application(self, application: impl Application) -> Self {
        self.configure(|world| {
            let application = world.note_given(application)?;
            let head = world.add_member(Owner::App, application)?.id();
            let earlier = world.states.app.head.replace(head);
            earlier.and_then(|it| world.entity_of(it)).into_iter().for_each(|it| world.discard(it));
            Ok::<_, Error>(())
        })
    }

    /// Gives the app a [`GameSystem`], ahead of those from the application's `create_systems`.
    pub fn game_system(self, system: impl GameSystem) -> Self {
        self.configure(|world| {
            let system = world.note_given(system)?;
            world.add_system(Owner::App, system).map(drop)
        })
    }

    /// Names the state that the game begins in, each time that play begins. A scene on the command
    /// line takes its place.
    pub fn initial_state<S: State>(self) -> Self {
        self.configure(|world| world.states.initial = Some(|world| world.push_state(S::default())))
    }

    /// Starts with an empty stack, whatever the builder and the application say.
    pub(in crate::kernel) fn without_initial_state(self) -> Self {
        self.setup(|world| world.editing().skip_initial = true)
    }
}

impl World {
    /// Gives a system to the state or application whose `create_systems` is running.
    ///
    /// # Errors
    /// IGX-2501 anywhere else; IGX-0601 or IGX-0606 if a field is not finite or out of its range.
    pub fn create_system<S: GameSystem>(&mut self, system: S) -> Result<ComponentRef<S>> {
        let Some(owner) = self.states.creating else {
            let message = format!(
                "{} can only be created in the `create_systems` of a state or the application, or \
                 by `AppBuilder::game_system`",
                S::INFO.name
            );
            return Err(Error::new(Code::SYSTEM_OUT_OF_PLACE, message));
        };
        self.add_system(owner, system)
    }

    fn add_system<S: GameSystem>(&mut self, owner: Owner, system: S) -> Result<ComponentRef<S>> {
        let added = self.add_member(owner, system)?;
        self.states.members(owner).into_iter().for_each(|it| it.systems.push(added.id()));
        Ok(added)
    }

    fn add_member<M: Component>(&mut self, owner: Owner, member: M) -> Result<ComponentRef<M>> {
        member.validate().map_err(|error| error.at(M::INFO.name))?;
        let entity = self.spawn_member(owner, M::INFO.name);
        self.add(entity, member)
    }

    /// The hidden entity for one member.
    pub(super) fn spawn_member(&mut self, owner: Owner, name: &'static str) -> Entity {
        let existing = self.states.members(owner).and_then(|members| members.hidden_scene);
        let scene = existing.unwrap_or_else(|| self.create_hidden_scene(owner == Owner::App));
        self.states.members(owner).into_iter().for_each(|it| it.hidden_scene = Some(scene));
        self.spawn_hidden(name, scene)
    }

    pub(super) fn members(&mut self, owner: Owner) -> Members {
        self.states.members(owner).cloned().unwrap_or_default()
    }

    pub(super) fn tell(&mut self, members: impl IntoIterator<Item = ComponentId>, call: Call<'_>) {
        members.into_iter().for_each(|member| self.invoke(member, call));
    }

    /// Runs the owner's `create_systems`, then the `on_init` of all its systems.
    pub(super) fn start_systems(&mut self, owner: Owner) {
        let head = self.members(owner).head;
        self.states.creating = Some(owner);
        self.tell(head, Call::CreateSystems);
        self.states.creating = None;
        let systems = self.members(owner).systems;
        self.tell(systems, Call::OnInit);
    }

    /// Runs the systems' `on_destroy`, last first, and removes them with their owner.
    pub(super) fn end_systems(&mut self, owner: Owner) {
        let Members { systems, hidden_scene, .. } = self.members(owner);
        self.tell(systems.into_iter().rev(), Call::OnDestroy);
        hidden_scene.into_iter().for_each(|scene| self.close_hidden_scene(scene));
    }

    pub(in crate::kernel::app) fn start_app_systems(&mut self) {
        self.start_systems(Owner::App);
    }

    /// Finishes building the app. With a state on its way, the app comes to the foreground
    /// together with that state, at the first frame.
    pub(in crate::kernel::app) fn start_application(&mut self, is_sound: bool) {
        self.tell(self.states.app.head, Call::OnInit);
        if !is_sound {
            return;
        }
        if self.mode() == Mode::Play {
            self.push_initial_state();
        }
        if self.states.queue.is_empty() {
            self.raise_lifecycle(super::Lifecycle::Foreground);
        }
    }

    pub(super) fn push_initial_state(&mut self) {
        if !self.states.editing.skip_initial {
            let (initial, application) = (self.states.initial, self.states.app.head);
            // A state's defaults are game code.
            if let Some(Err(error)) = initial.map(|push| self.guard_infallible(push)) {
                self.report_stack("the initial state", error);
            }
            self.tell(application, Call::PushInitialState);
        }
    }

    /// Ends everything, in the reverse of the constructive order.
    pub(in crate::kernel::app) fn end_application(&mut self) {
        self.lower_app_for_good();
        // A game that is saved here comes up again as one that has just started.
        let lifecycle = self.states.lifecycle.take();
        self.serve_last_saves();
        self.states.lifecycle = lifecycle;
        self.tell(self.states.app.head, Call::OnDestroy);
        self.pop_down_to(0);
        self.unload_everything();
        self.end_systems(Owner::App);
    }

    /// Delivers a per-frame callback to the app's systems, the top state's, the scripts, the top
    /// state and the application, and returns how many scripts got it.
    pub(in crate::kernel::app) fn run_updates(&mut self, call: Call<'static>) -> u32 {
        if self.states.app.hidden_scene.is_none() && self.states.stack.is_empty() {
            return self.run_pass(call);
        }
        let [app, top] = [Owner::App, Owner::TopState];
        for owner in [app, top] {
            for position in 0.. {
                let members = self.states.members(owner);
                let Some(&system) = members.and_then(|it| it.systems.get(position)) else { break };
                self.update_member(system, call);
            }
        }
        let ran = self.run_pass(call);
        for owner in [top, app] {
            if let Some(head) = self.states.members(owner).and_then(|members| members.head) {
                self.update_member(head, call);
            }
        }
        ran
    }

    fn update_member(&mut self, member: ComponentId, call: Call<'_>) {
        let when_paused = self.type_info(member).is_some_and(|info| info.update_when_paused);
        if self.is_running(member) && (when_paused || !self.time().is_paused()) {
            self.invoke(member, call);
        }
    }
}
