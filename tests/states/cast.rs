//! A script, a system, two states and an application that log every event.

use std::rc::Rc;

use ignifx::prelude::*;
use ignifx_tests::{Log, noting};

type Hook = Rc<dyn Fn(&mut Ctx, &str, &str)>;

/// Where the cast logs, and what it does on the side.
#[resource]
pub struct Stage {
    pub log: Log,
    /// Gets the context, the member's name and the event.
    pub hook: Option<Hook>,
}

fn note(cx: &mut Ctx, name: &str, event: &str) {
    cx.resource::<Stage>().log.push(format!("{name}.{event}"));
    if let Some(hook) = cx.resource::<Stage>().hook.clone() {
        hook(cx, name, event);
    }
}

#[script(type_id = "states/Actor")]
pub struct Actor {
    #[field]
    pub name: String,
}

impl Actor {
    pub fn spawn(world: &mut World, name: &str) -> Entity {
        let entity = world.spawn(name);
        world.add(entity, Self { name: name.into() }).unwrap();
        entity
    }

    fn note(&self, cx: &mut Ctx, event: &str) {
        note(cx, &self.name, event);
    }
}

noting!(#[script] Actor: on_attach on_added_to_scene on_resumed on_foregrounded fixed_update update
    on_backgrounded on_suspended on_removed_from_scene on_detach on_application_pause
    on_application_focus);

#[game_system]
pub struct Service {
    pub name: String,
}

impl Service {
    fn note(&self, cx: &mut Ctx, event: &str) {
        note(cx, &self.name, event);
    }
}

noting!(#[game_system] Service: on_init on_resumed on_foregrounded fixed_update update on_backgrounded
    on_suspended on_destroy);

/// Has a system called `<name>Sys`, whose `on_init` is followed by a script called `<name>Script`.
#[state]
pub struct Room {
    pub name: String,
    #[field(min = 0)]
    pub size: i32,
    /// Whether it also has `<name>Tool`, a second system, and `<name>Extra`, in a second scene.
    pub is_furnished: bool,
}

pub fn room(name: &str) -> Room {
    Room { name: name.into(), ..Room::default() }
}

impl Room {
    fn note(&self, cx: &mut Ctx, event: &str) {
        match event {
            "create_systems" => _ = cx.create_system(Service { name: format!("{}Sys", self.name) }),
            "on_init" => _ = Actor::spawn(cx, &format!("{}Script", self.name)),
            _ => {}
        }
        if self.is_furnished && event == "create_systems" {
            cx.create_system(Service { name: format!("{}Tool", self.name) }).unwrap();
        }
        if self.is_furnished && event == "on_init" {
            let scene = cx.create_scene("Annex");
            let extra = cx.build_entity().scene(scene).spawn().unwrap();
            cx.add(extra, Actor { name: format!("{}Extra", self.name) }).unwrap();
        }
        note(cx, &self.name, event);
    }
}

noting!(#[state] Room: create_systems on_init on_resumed on_foregrounded fixed_update update
    on_backgrounded on_suspended on_destroy);

#[state(visible_when_covered)]
pub struct Lobby;

#[application]
pub struct Game;

impl Game {
    fn note(&self, cx: &mut Ctx, event: &str) {
        match event {
            "create_systems" => _ = cx.create_system(Service { name: "AppSys".into() }),
            "push_initial_state" => cx.push_state(room("A")),
            _ => {}
        }
        note(cx, "App", event);
    }
}

noting!(#[application] Game: create_systems on_init push_initial_state on_resumed on_foregrounded
    fixed_update update on_backgrounded on_suspended on_destroy);

/// An app of the whole cast, about to enter `A`. Failures go to the log too.
pub fn game(log: &Log) -> App {
    let stage = Stage { log: log.clone(), hook: None };
    log.failures().resource(stage).application(Game).build().unwrap()
}

/// The same, in `A`, with an empty log.
pub fn started(log: &Log) -> App {
    let mut app = game(log);
    events(&mut app);
    app
}

/// Runs a frame, and gives what has been logged apart from updates.
pub fn events(app: &mut App) -> Vec<String> {
    app.step(0.0).unwrap();
    let lines = app.world().resource::<Stage>().log.take();
    lines.into_iter().filter(|line| !line.ends_with("update")).collect()
}

pub fn hook(app: &mut App, hook: impl Fn(&mut Ctx, &str, &str) + 'static) {
    app.world_mut().resource_mut::<Stage>().hook = Some(Rc::new(hook));
}

/// Each event for each member, event by event.
pub fn each(members: &[&str], events: &[&str]) -> Vec<String> {
    events.iter().flat_map(|event| members.iter().map(move |it| format!("{it}.{event}"))).collect()
}

pub fn inits(room: &str) -> Vec<String> {
    let lines = [
        ".create_systems",
        "Sys.on_init",
        "Script.on_attach",
        "Script.on_added_to_scene",
        ".on_init",
    ];
    lines.map(|line| format!("{room}{line}")).into()
}

pub fn rises(room: &str) -> Vec<String> {
    each(
        &[&format!("{room}Sys"), &format!("{room}Script"), room],
        &["on_resumed", "on_foregrounded"],
    )
}

pub fn sinks(room: &str) -> Vec<String> {
    each(
        &[room, &format!("{room}Script"), &format!("{room}Sys")],
        &["on_backgrounded", "on_suspended"],
    )
}

pub fn ends(room: &str) -> Vec<String> {
    let lines =
        [".on_destroy", "Script.on_removed_from_scene", "Script.on_detach", "Sys.on_destroy"];
    lines.map(|line| format!("{room}{line}")).into()
}
