//! Suspending the app and putting it in the background.

use ignifx::prelude::*;
use ignifx_tests::{DT, Log, run};

use crate::cast::*;

const UP: [&str; 5] = ["AppSys", "ASys", "AScript", "A", "App"];
const DOWN: [&str; 5] = ["App", "A", "AScript", "ASys", "AppSys"];

fn line(text: &str) -> Vec<String> {
    vec![text.into()]
}

#[test]
fn suspending_and_resuming_pass_through_the_background() {
    let mut app = started(&Log::default());
    app.set_lifecycle(Lifecycle::Suspended);
    let (focus, pause) =
        (line("AScript.on_application_focus"), line("AScript.on_application_pause"));
    let down = [
        focus.clone(),
        each(&DOWN, &["on_backgrounded"]),
        pause.clone(),
        each(&DOWN, &["on_suspended"]),
    ];
    assert_eq!(events(&mut app), down.concat());
    assert_eq!(app.world().lifecycle(), Lifecycle::Suspended);
    app.set_lifecycle(Lifecycle::Foreground);
    assert_eq!(
        events(&mut app),
        [each(&UP, &["on_resumed"]), pause, each(&UP, &["on_foregrounded"]), focus].concat()
    );
}

#[script]
struct Listener {
    heard: Vec<(&'static str, bool)>,
}

#[script]
impl Listener {
    fn on_application_pause(&mut self, paused: bool) {
        self.heard.push(("paused", paused));
    }

    fn on_application_focus(&mut self, focused: bool) {
        self.heard.push(("focused", focused));
    }
}

#[test]
fn pause_and_focus_callbacks_say_which_way() {
    let mut app = App::headless();
    let entity = app.world_mut().spawn("Ear");
    app.world_mut().add(entity, Listener::default()).unwrap();
    for lifecycle in [Lifecycle::Foreground, Lifecycle::Suspended, Lifecycle::Foreground] {
        app.set_lifecycle(lifecycle);
        run(&mut app, 1);
    }
    let heard = &app.world().get::<Listener>(entity).unwrap().heard;
    assert_eq!(
        *heard,
        [("focused", false), ("paused", true), ("paused", false), ("focused", true)]
    );
}

#[test]
fn updates_go_on_in_the_background_and_suspended_time_is_not_owed() {
    let log = Log::default();
    let mut app = started(&log);
    app.set_lifecycle(Lifecycle::Background);
    run(&mut app, 1);
    assert_eq!(log.take_only(&[".update"]), each(&UP, &["update"]));
    app.set_lifecycle(Lifecycle::Suspended);
    run(&mut app, 100);
    assert_eq!(log.take_only(&["update"]), [""; 0]);
    app.set_lifecycle(Lifecycle::Background);
    run(&mut app, 1);
    assert_eq!(
        (app.time().unscaled_time(), app.world().frame_stats().fixed_steps),
        (2.0 * f64::from(DT), 1)
    );
}

#[test]
fn quick_flips_coalesce() {
    let mut app = started(&Log::default());
    app.set_lifecycle(Lifecycle::Suspended);
    app.set_lifecycle(Lifecycle::Foreground);
    assert_eq!(events(&mut app), [""; 0]);
}

#[test]
fn in_the_background_transitions_have_no_foreground_events() {
    let mut app = started(&Log::default());
    app.set_lifecycle(Lifecycle::Background);
    events(&mut app);
    app.world_mut().push_state(room("B"));
    let expected = [&sinks("A")[3..], &inits("B"), &rises("B")[..3]];
    assert_eq!(events(&mut app), expected.concat());
}

#[test]
fn operations_wait_while_suspended_and_the_old_top_does_not_wake() {
    let mut app = started(&Log::default());
    app.set_lifecycle(Lifecycle::Suspended);
    events(&mut app);
    app.world_mut().push_state(room("B"));
    assert_eq!(events(&mut app), [""; 0]);
    app.set_lifecycle(Lifecycle::Background);
    let resumed = each(&["AppSys", "BSys", "BScript", "B", "App"], &["on_resumed"]);
    assert_eq!(
        events(&mut app),
        [inits("B"), resumed, line("BScript.on_application_pause")].concat()
    );
}

#[script(type_id = "states/Needy", requires(Actor))]
struct Needy;

impl Needy {
    fn note(&self, cx: &Ctx, event: &str) {
        cx.resource::<Stage>().log.push(format!("needy.{event}"));
    }
}

ignifx_tests::noting!(#[script] Needy: on_attach on_suspended on_detach);

#[test]
fn a_requirement_listed_last_is_first_up_and_last_down() {
    let log = Log::default();
    let text = r#"{"format": "ignifx.scene", "formatVersion": 1, "name": "L", "entities": [{"name": "E",
        "components": [{"type": "states/Needy"}, {"type": "states/Actor", "props": {"name": "actor"}}]}]}"#;
    let builder = App::builder().resource(Stage { log: log.clone(), hook: None });
    drop(builder.scene(ignifx::scene::SceneSource::text("L", text)).build().unwrap());
    let up = each(&["actor", "needy"], &["on_attach"]);
    let down = each(&["needy", "actor"], &["on_suspended", "on_detach"]);
    assert_eq!(log.take_only(&["on_attach", "on_suspended", "on_detach"]), [up, down].concat());
}

#[test]
fn a_script_rises_straight_after_attaching_and_sinks_just_before_detaching_enabled_or_not() {
    let log = Log::default();
    let mut app = App::builder().resource(Stage { log: log.clone(), hook: None }).build().unwrap();
    let world = app.world_mut();
    let entity = world.spawn("Off");
    world.set_active(entity, false).unwrap();
    for name in ["a", "b"] {
        world.add(entity, Actor { name: name.into() }).unwrap();
        assert_eq!(
            log.take(),
            each(&[name], &["on_attach", "on_added_to_scene", "on_resumed", "on_foregrounded"])
        );
    }
    world.destroy(entity);
    let mirrors = ["on_backgrounded", "on_suspended", "on_removed_from_scene", "on_detach"];
    assert_eq!(events(&mut app), [each(&["b"], &mirrors), each(&["a"], &mirrors)].concat());
}
