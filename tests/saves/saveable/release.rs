//! The files in `release-0.1.0` were written by that release, and must always open whole.
//!
//! They are never made again. If this fails, players' files would: mend the engine, and leave the
//! names, fields and yields here as they are.

use std::path::{Path, PathBuf};

use ignifx::prelude::*;
use ignifx::replay::Recording;

use crate::forging::edited;

const DT: f32 = 0.02;

#[resource(type_id = "release/Diary")]
struct Diary {
    lines: Vec<String>,
}

fn tell(world: &mut World, line: impl ToString) {
    world.resource_mut::<Diary>().lines.push(line.to_string());
}

#[resource]
struct Latest<T: Capture + Default> {
    value: T,
}

#[component]
struct Slot<T: Capture + Default> {
    value: T,
}

type Paint = Slot<Color>;
type Seat = Slot<Option<(Entity, Quat)>>;

#[script]
struct Echo<T: Capture + Clone + Default + std::fmt::Debug> {
    value: T,
}

#[script]
impl<T: Capture + Clone + Default + std::fmt::Debug> Echo<T> {
    fn start(&mut self, cx: &mut Ctx) {
        self.start_coroutine(cx, Self::repeat());
    }

    coroutine!(
        fn repeat(&mut self, cx: &mut Ctx) {
            yield wait_seconds(0.5);
            tell(cx, format_args!("an echo of {:?}", self.value));
        }
    );
}

ignifx::register_coroutine!(Echo::<Ease>::repeat());

coroutine!(
    fn later<T: Capture>(value: T) -> T {
        yield wait_seconds(0.4);
        value
    }
);

ignifx::register_coroutine!(later(Color::RED));
ignifx::register_coroutine!(later(Vec3::ZERO));

#[script(type_id = "release/Keeper")]
struct Keeper {
    #[field(default = 1.0)]
    pace: f32,
    #[field]
    charge: EntityRef,
}

#[script]
impl Keeper {
    fn start(&mut self, cx: &mut Ctx) -> Result {
        let me = cx.entity();
        cx.add(me, Paint { value: Color::BLACK })?;
        cx.add(me, Seat { value: Some((me, Quat::IDENTITY)) })?;
        cx.add(me, Echo { value: Ease::BackOut })?;
        cx.tween(tween!(Paint.value => Color::BLUE, 0.6))?;
        self.start_coroutine(cx, Self::rounds());
        Ok(())
    }

    fn update(&mut self, cx: &mut Ctx, dt: f32) {
        cx.translate(cx.input().axis2("move").extend(0.0) * self.pace * dt);
        if cx.input().pressed("jump") {
            let roll = cx.random().range(0..1000);
            tell(cx, format_args!("a roll of {roll}"));
        }
    }

    coroutine!(
        fn rounds(cx: &mut Ctx) {
            let (tint, place) = yield all_of((later(Color::RED), later(Vec3::Y)));
            cx.resource_mut::<Latest<Color>>().value = tint;
            tell(cx, format_args!("the round ends at {place}"));
        }
    );
}

#[state(scene = "yard.scene.json")]
struct Level;

#[state]
impl Level {
    fn update(&mut self, cx: &mut Ctx) {
        if cx.input().pressed(Key::Escape) {
            cx.push_state(Menu { choice: 2 });
        }
    }
}

#[state]
struct Menu {
    choice: u8,
}

#[state]
impl Menu {
    fn update(&mut self, cx: &mut Ctx) {
        if cx.input().pressed(Key::Escape) {
            tell(cx, format_args!("choice {}", self.choice));
            cx.pop_state();
        }
    }
}

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("saves/release-0.1.0")
}

fn blank() -> AppBuilder {
    App::builder()
        .strict()
        .game_id("release")
        .assets(AssetOptions::new().root(folder()))
        .keep_history(0.1)
        .register::<Paint>()
        .register::<Seat>()
        .register::<Echo<Ease>>()
        .resource(Latest { value: Color::BLACK })
}

fn game() -> AppBuilder {
    blank().initial_state::<Level>()
}

fn file(name: &str) -> Vec<u8> {
    std::fs::read(folder().join(name)).unwrap()
}

/// A later simulation has only the bodies' motion to go by, and says so.
#[track_caller]
fn loaded(save: &[u8]) -> App {
    let mut app = blank().build().unwrap();
    let changes = app.load_from_bytes(save, Default::default()).unwrap().changes;
    assert!(changes.iter().all(|it| it.message.contains("physics simulation")), "{changes:?}");
    app
}

/// From the save, which is of frame 12, as the recordings go on: the menu is closed, and J pressed.
fn play_to_the_end(app: &mut App) {
    for frame in 12..60 {
        match frame {
            15 => _ = app.world_mut().input_mut().tap(Key::Escape),
            20 => _ = app.world_mut().input_mut().tap(Key::J),
            _ => {}
        }
        app.step(DT).unwrap();
    }
}

/// What the release itself came to.
#[track_caller]
fn assert_ends_as_released(app: &App) {
    let world = app.world();
    assert_eq!(
        world.resource::<Diary>().lines.join("; "),
        "a roll of 96; choice 2; a roll of 820; the round ends at [0, 1, 0]; an echo of BackOut"
    );
    let [keeper, cargo] = ["Keeper", "Cargo"].map(|name| world.find_by_name(name).unwrap());
    assert!(world.world_position(keeper).unwrap().abs_diff_eq(Vec3::X * 2.08, 1e-4));
    assert!(world.world_position(cargo).unwrap().abs_diff_eq(Vec3::Y * 0.5, 0.02));
    assert_eq!(world.get::<Paint>(keeper).unwrap().value, Color::BLUE);
    assert_eq!(world.get::<Seat>(keeper).unwrap().value, Some((keeper, Quat::IDENTITY)));
    assert_eq!(world.resource::<Latest<Color>>().value, Color::RED);
    assert!(world.is_in_state::<Level>());
}

#[test]
fn the_save_goes_on_as_it_did_in_the_release() {
    let mut app = loaded(&file("in-menu.save"));
    assert!(app.world().is_in_state::<Menu>() && app.world().state_depth() == 2);
    play_to_the_end(&mut app);
    assert_ends_as_released(&app);
}

#[test]
fn the_save_rewinds_through_its_history() {
    let mut app = loaded(&file("in-menu.save"));
    assert_eq!((app.rewind(9).unwrap(), app.time().frame_count()), (5, 7));
    assert!(app.world().is_in_state::<Level>());
    assert_eq!((app.world().tween_count(), app.world().running_coroutines().count()), (1, 2));
}

#[test]
fn generic_types_and_coroutines_are_found_whatever_the_module() {
    let mut save = file("in-menu.save");
    for (old, new) in [
        ("ignifx::schema::color::", "ignifx::kernel::paint::"),
        ("ignifx::tween::ease::", "ignifx::interpolate::"),
        ("ignifx::handle::", "ignifx::a::b_c::"),
        ("glam::f32::sse2::", "glam::f32::neon::"),
        ("glam::f32::vec3::", "glam::new::home::"),
        ("saveable::release::", "saveable::earlier::"),
    ] {
        save = edited(&save, old, new);
        let mut app = loaded(&save);
        play_to_the_end(&mut app);
        assert_ends_as_released(&app);
    }
}

#[test]
fn the_recordings_play_as_they_did_in_the_release() {
    for (name, builder, frames) in
        [("whole.replay", game().action("jump", Key::J), 60), ("from-menu.replay", blank(), 48)]
    {
        let recording = Recording::from_bytes(&file(name)).unwrap();
        assert_eq!(recording.frames(), frames);
        // A hash holds within one build.
        let mut app = builder.replay(recording.without_checks()).build().unwrap();
        app.finish_replay().unwrap();
        assert_ends_as_released(&app);
    }
}

#[test]
fn the_scenes_load_without_a_warning_and_are_saved_as_they_were() {
    for name in ["crate.prefab.json", "yard.scene.json"] {
        let app = blank().scene(name).build().unwrap();
        let (world, scene) = (app.world(), app.world().active_scene());
        assert!(world.scene_warnings(scene).is_empty(), "{:?}", world.scene_warnings(scene));
        // Colliders have gained two fields, which are written last.
        let gained = ",\n            \"material\": null,\n            \"inlineMaterial\": null";
        assert_eq!(world.scene_to_text(scene).unwrap().replace(gained, "").as_bytes(), file(name));
    }
    let app = blank().scene("yard.scene.json").build().unwrap();
    let (world, cargo) = (app.world(), app.world().find_by_name("Cargo").unwrap());
    assert_eq!(world.get::<Rigidbody>(cargo).unwrap().mass, 3.0);
    let charge = world.single::<Keeper>().unwrap().charge;
    assert_eq!((world.name(charge), world.parent(charge)), (Some("Fragile"), Some(cargo)));
}
