//! Version 1 files with the records that the other fixtures lack. As there, leave the games alone.

use ignifx::Source;
use ignifx::assets::AssetRoot;
use ignifx::capture::ChangeKind;
use ignifx::input::InputEvent;
use ignifx::prelude::*;
use ignifx::replay::{Checks, Recording};
use ignifx::tween::Sequence;

use crate::fixture::{each_version, written_like};

const YARD: &str =
    r#"{"format": "ignifx.scene", "formatVersion": 1, "entities": [{"name": "Well"}]}"#;

#[resource(survives_restore)]
struct Settings {
    changed: Signal<u8>,
}

#[resource]
struct Journal {
    lines: Vec<String>,
    prefab: Asset<Prefab>,
    unwanted: Asset<Prefab>,
    routine: Option<Sequence>,
    fade: f32,
}

fn write(world: &mut World, line: impl ToString) {
    world.resource_mut::<Journal>().lines.push(line.to_string());
}

#[state]
struct Lobby;

#[state]
impl Lobby {
    fn on_init(&mut self, cx: &mut Ctx) {
        write(cx, "lobby");
    }
}

#[script]
struct Keeper {
    #[transient]
    whistle: Signal<u8>,
}

#[script]
impl Keeper {
    fn start(&mut self, cx: &mut Ctx) -> Result {
        let changed = cx.resource::<Settings>().changed.clone();
        self.connect(cx, &changed, Self::hear);
        self.connect(cx, &self.whistle, Self::hear);
        self.connect(cx, Source::about(cx.entity()).once(), Self::hear);
        self.start_coroutine(cx, Self::doze().even_when_disabled().even_when_paused());
        self.start_coroutine(cx, Self::pace());
        cx.keep_history(1.0);
        Ok(())
    }

    fn update(&mut self, cx: &mut Ctx) -> Result {
        if cx.time().frame_count() == 3 {
            let yard = cx.create_scene("old yard");
            cx.unload_scene(yard)?;
            cx.load_scene_with("yard.scene.json", LoadOptions::new().additive().persistent())?;
        }
        Ok(())
    }

    fn hear(&mut self, cx: &mut Ctx, level: &u8) {
        write(cx, format_args!("heard {level}"));
    }

    coroutine!(
        fn doze(cx: &mut Ctx) {
            write(
                cx,
                cx.random().bits() % 2 + {
                    yield wait_seconds(60.0);
                    1
                },
            );
        }
    );

    coroutine!(
        fn pace() {
            loop {
                yield wait_fixed_update();
            }
        }
    );
}

#[saved]
fn bow(world: &mut World) {
    write(world, "bow");
}

fn every_event() -> Vec<InputEvent> {
    vec![
        InputEvent::Focus(true),
        InputEvent::Resized { width: 300.0, height: 200.0, scale: 2.0 },
        InputEvent::press(Key::ArrowLeft).with_symbol('q'),
        InputEvent::press(MouseButton::Right),
        InputEvent::press(PadButton::DpadUp),
        InputEvent::PadAxis { pad: 0, axis: PadAxis::LeftX, value: 0.5 },
        InputEvent::PadRemoved { pad: 1 },
        InputEvent::PointerLeft,
        InputEvent::PointerMoved { x: 4.0, y: 5.0 },
        InputEvent::MouseMoved { x: 1.0, y: 2.0 },
        InputEvent::Wheel { x: 0.0, y: 1.5 },
        InputEvent::Text("a".into()),
        InputEvent::Paste("b".into()),
        InputEvent::Composing("c".into()),
    ]
}

fn game() -> AppBuilder {
    let root = AssetRoot::embedded(const { &[("yard.scene.json", YARD.as_bytes())] });
    let game = App::builder().strict().assets(AssetOptions::new().root(root).workers(0));
    game.game_id("rarities").setup(|world| {
        let keeper = world.spawn("Keeper");
        world.add(keeper, Keeper::default()).map(drop)
    })
}

fn send_every_event(app: &mut App) {
    every_event().into_iter().for_each(|event| _ = app.world_mut().input_mut().send(event));
}

fn run(app: &mut App, frames: usize) {
    (0..frames).for_each(|_| app.step(0.021).unwrap());
}

fn played() -> App {
    let mut app = game().build().unwrap();
    run(&mut app, 2);
    let all = [
        Binding::from(Key::Digit1),
        Binding::axis(MouseButton::Back, PadButton::South),
        Binding::WASD,
        Binding::from(PadAxis::RightTrigger),
        Binding::LEFT_STICK,
        Binding::MOUSE_MOTION.scaled(2.0),
        Binding::WHEEL,
    ];
    app.world_mut().input_mut().bindings_mut().set("everything", all);
    app.world_mut().input_mut().set_cursor(CursorMode::Confined);
    let keeper = app.world().find::<Keeper>(app.world().find_by_name("Keeper")).unwrap();
    app.coroutines().set_paused(keeper, true);
    send_every_event(&mut app);
    run(&mut app, 1);

    send_every_event(&mut app);
    let world = app.world_mut();
    world.push_state(Lobby);
    world.change_state(Lobby);
    world.pop_to_state::<Lobby>();
    world.pop_state();
    world.clear_states();
    let prefab = world.assets().add(Prefab::from_text("made", YARD).unwrap());
    let mut unwanted = world.assets().load("other.scene.json");
    unwanted.cancel();
    let routine =
        tween!(Journal.fade => 1.0, 0.02).then(tween!(Journal.fade => 2.0, 0.02).on_complete(bow));
    let journal = world.resource_mut::<Journal>();
    (journal.prefab, journal.unwanted, journal.routine) = (prefab, unwanted, Some(routine));
    app
}

fn ending(mut app: App) -> (String, u64, u64) {
    let routine = app.world_mut().resource_mut::<Journal>().routine.take().unwrap();
    app.world_mut().tween(routine).unwrap();
    app.world().resource::<Settings>().changed.clone().emit(app.world_mut(), 7);
    run(&mut app, 4);
    assert!(app.world().find_by_name("Well").is_some());
    let (lines, hash) = (app.world().resource::<Journal>().lines.join(", "), app.state_hash());
    assert_eq!(app.rewind(5).unwrap(), 5);
    (lines, hash.unwrap(), app.state_hash().unwrap())
}

#[test]
fn the_save_loads_and_goes_on_and_rewinds_as_the_game_does() {
    for save in each_version("rarities", &played().save_to_bytes().unwrap()) {
        let mut old = game().build().unwrap();
        let changes = old.load_from_bytes(&save, Default::default()).unwrap().changes;
        assert_eq!(
            Vec::from_iter(changes.iter().map(|it| it.kind)),
            [ChangeKind::ConnectionDropped]
        );
        assert_eq!(old.state_hash().unwrap(), played().state_hash().unwrap());
        let ended = ending(old);
        assert_eq!(ended.0, "heard 7, lobby, lobby, bow");
        assert_eq!(ended, ending(played()));
    }
}

#[test]
fn the_recording_plays_and_so_does_a_save_from_its_middle() {
    let mut app = App::headless();
    app.start_recording(Checks::Fields).unwrap();
    for lifecycle in [Lifecycle::Background, Lifecycle::Suspended, Lifecycle::Foreground] {
        app.set_lifecycle(lifecycle);
        run(&mut app, 1);
    }
    send_every_event(&mut app);
    run(&mut app, 1);
    let file =
        written_like("rarities-1.replay", &app.stop_recording().unwrap().to_bytes().unwrap());
    let recording = Recording::from_bytes(&file).unwrap().without_checks();
    let [mut first, mut second] =
        [(); 2].map(|()| App::builder().replay(recording.clone()).build().unwrap());
    run(&mut first, 1);
    for save in each_version("replayed", &first.save_to_bytes().unwrap()) {
        second.load_from_bytes(&save, Default::default()).unwrap();
        assert_eq!(second.replay_frames_left(), 3);
        second.finish_replay().unwrap();
        assert_eq!(second.state_hash().unwrap(), app.state_hash().unwrap());
    }
}

#[cfg(feature = "window")]
#[test]
fn art_that_was_made_in_code_comes_back() {
    use ignifx::window::Texture;

    let mut app = App::headless();
    let world = app.world_mut();
    let texture = world.assets().add(Texture::new(1, 1, vec![[1, 2, 3, 4]]).unwrap());
    let material = Material { roughness: 0.25, base_color_texture: texture, ..Default::default() };
    let (mesh, material) =
        (world.assets().add(Mesh::plane(2.0, 3.0)), world.assets().add(material));
    let floor = world.spawn("Floor");
    world.add(floor, MeshRenderer::new(&mesh, &material)).unwrap();
    world.add(floor, Camera::default()).unwrap();
    world.add(floor, Light::default()).unwrap();
    world.add(floor, Model::default()).unwrap();
    world.add(floor, HudText::default()).unwrap();
    world.add(floor, ignifx::window::HudPanel::default()).unwrap();

    for save in each_version("art", &app.save_to_bytes().unwrap()) {
        let mut old = App::headless();
        assert_eq!(old.load_from_bytes(&save, Default::default()).unwrap().changes, []);
        assert_eq!(old.state_hash().unwrap(), app.state_hash().unwrap());
    }
}
