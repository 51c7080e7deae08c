//! The version 1 save of the world, its values, coroutines and connections must always load whole.
//!
//! The file is never made again. If this fails, players' saves would: mend the engine, and leave
//! the names, fields and yields here as they are.

use std::collections::{BTreeMap, HashSet};
use std::time::Duration;

use ignifx::capture::ChangeKind;
use ignifx::prelude::*;
use ignifx::{ComponentId, Source};

use crate::fixture::each_version;
use crate::forging::edited;

const SAVED_AFTER: usize = 3;

#[derive(Capture, Debug)]
enum Quest {
    Open,
    Fetch(u8),
    Escort { who: Entity, miles: f64 },
}

#[resource(type_id = "v1/Story")]
struct Story {
    lines: Vec<String>,
    bell: Signal<u32>,
    quests: Vec<Quest>,
    numbers: (u128, i64, f32, char, Duration),
    choices: Vec<Option<Option<bool>>>,
    outcomes: Vec<Result<u8, String>>,
    by_name: BTreeMap<String, Vec3>,
    by_place: BTreeMap<(i8, i8), HashSet<u8>>,
    handles: Option<(ComponentId, Scene, Connection, CoroutineHandle)>,
}

fn tell(world: &mut World, line: impl std::fmt::Display) {
    let line = format!("{} {line}", world.time().frame_count());
    world.resource_mut::<Story>().lines.push(line);
}

#[derive(Capture, Clone)]
struct Cheer(u8);

#[component(type_id = "v1/Badge")]
struct Badge {
    #[field]
    tint: Color,
    #[field]
    sees: LayerMask,
    #[field]
    giver: EntityRef,
}

#[script(type_id = "v1/Extra", requires(Badge))]
struct Extra;

#[script]
impl Extra {
    fn start(&mut self, cx: &mut Ctx) {
        tell(cx, "an extra starts");
    }

    fn fixed_update(&mut self, cx: &mut Ctx) {
        let (entity, before) = (cx.entity(), *cx.transform());
        cx.translate(Vec3::X);
        cx.world_mut().glide_from(entity, &before);
    }

    fn on_destroy(&mut self, cx: &mut Ctx) {
        tell(cx, "an extra leaves");
    }
}

#[script(type_id = "v1/Lead")]
struct Lead {
    poise: f32,
    rung: u32,
}

#[script]
impl Lead {
    fn start(&mut self, cx: &mut Ctx) {
        let bell = cx.resource::<Story>().bell.clone();
        let heard = self.connect(cx, bell.deferred(), Self::hear);
        self.subscribe(cx, Self::cheered);
        let scene = self.start_coroutine(cx, Self::scene(vec!["one".into(), "two".into()]));
        self.start_coroutine(cx, Self::wings(scene));
        self.start_coroutine(cx, Self::count());
        let lead = cx.find::<Self>(cx.entity()).unwrap().id();
        cx.resource_mut::<Story>().handles = Some((lead, cx.active_scene(), heard, scene));
    }

    fn late_update(&mut self, cx: &mut Ctx) -> Result<(), &'static str> {
        match cx.time().frame_count() {
            3 => {
                cx.resource::<Story>().bell.clone().emit(cx, 7);
                cx.defer(curtain);
                return Err("a slip");
            }
            5 => cx.emit(Cheer(2)),
            _ => {}
        }
        Ok(())
    }

    fn hear(&mut self, cx: &mut Ctx, strokes: &u32) {
        self.rung += strokes;
        tell(cx, format_args!("{strokes} strokes"));
    }

    fn cheered(&mut self, cx: &mut Ctx, cheer: &Cheer) {
        tell(cx, format_args!("{} cheers", cheer.0));
    }

    coroutine!(
        fn scene(&mut self, cx: &mut Ctx, lines: Vec<String>) {
            for (number, line) in lines.into_iter().enumerate() {
                if number == 0 {
                    let roll: u8 = cx.random().range(0..100);
                    yield all_of((wait_next_frame(), tween!(Self.poise => 1.0, 0.1), pause(4)));
                    tell(cx, format_args!("{line} {roll}"));
                } else {
                    yield wait_seconds(0.03);
                    tell(cx, line);
                }
            }
        }
    );

    coroutine!(
        fn wings(&mut self, cx: &mut Ctx, scene: CoroutineHandle) {
            let cheer = Source::<Cheer>::event().next();
            let bell = cx.resource::<Story>().bell.next();
            let (cheer, strokes, ..) = yield all_of((
                cheer,
                bell,
                scene,
                wait_until(|| self.rung > 0),
                first_of([wait_seconds_realtime(9.0), wait_seconds(0.08)]),
            ));
            tell(cx, format_args!("the wings heard {} and {strokes}", cheer.0));
        }
    );

    coroutine!(
        fn count(cx: &mut Ctx) {
            let mut beat = cx.every(0.03);
            let mut sum = 0;
            for (a, b) in (0..9).rev().step_by(2).skip(1).zip([1, 2].into_iter().cycle()).take(3) {
                for c in (1..=1).chain(2..3) {
                    sum += a * b * c;
                    if c == 1 { yield wait_fixed_update() } else { yield beat.tick() }
                }
            }
            tell(cx, format_args!("the sum is {sum}"));
        }
    );
}

coroutine!(
    fn pause(frames: u32) {
        for _ in 0..frames {
            yield;
        }
    }
);

#[saved]
fn curtain(world: &mut World) {
    tell(world, "curtain");
}

fn cast(world: &mut World) -> Result {
    let (gone, lead, extra) = (world.spawn("Gone"), world.spawn("Lead"), world.spawn("Extra"));
    world.add(gone, Badge::default())?;
    world.destroy(gone);
    world.add(lead, Lead::default())?;
    world
        .add(extra, Badge { tint: Color::RED, sees: LayerMask::EVERYTHING, giver: lead.into() })?;
    world.add(extra, Extra)?;
    world.set_parent(extra, Some(lead))?;
    world.set_layer(extra, 8)?;
    world.add_tag(extra, "crowd")?;
    world.destroy_in(extra, 0.15);
    world.create_scene("backdrop");
    let story = world.resource_mut::<Story>();
    story.quests = vec![Quest::Open, Quest::Fetch(3), Quest::Escort { who: lead, miles: 0.1 }];
    story.numbers = (u128::MAX, -5, f32::INFINITY, 'é', Duration::new(3, 7));
    story.choices = vec![None, Some(None), Some(Some(true))];
    story.outcomes = vec![Ok(1), Err("no".into())];
    story.by_name.insert("home".into(), Vec3::Y);
    story.by_place.insert((1, -1), [2, 1].into());
    Ok(())
}

fn game() -> App {
    let game = App::builder().seed(1).layers(["Cast"]).on_error(|_| {});
    game.setup(cast).build().unwrap()
}

fn run(app: &mut App, frames: usize) {
    (0..frames).for_each(|_| app.step(0.021).unwrap());
}

/// The game as it was saved, with work left over for the next frame.
fn played() -> App {
    let mut app = game();
    run(&mut app, SAVED_AFTER);
    let world = app.world_mut();
    let [late, doomed] = ["Late", "Doomed"].map(|name| world.spawn(name));
    world.add(late, Extra).unwrap();
    world.destroy(doomed);
    app
}

#[test]
fn it_loads_whole_and_goes_on_as_the_game_does() {
    for save in each_version("world", &played().save_to_bytes().unwrap()) {
        let mut old = App::builder().layers(["Cast"]).strict().build().unwrap();
        let mut new = played();
        assert_eq!(old.load_from_bytes(&save, Default::default()).unwrap().changes, []);
        assert_eq!(old.state_hash().unwrap(), new.state_hash().unwrap());
        run(&mut old, 12);
        run(&mut new, 12);
        assert_eq!(old.state_hash().unwrap(), new.state_hash().unwrap());
        assert_eq!(
            old.world().resource::<Story>().lines.join("; "),
            "1 an extra starts; 3 7 strokes; 3 curtain; 4 an extra starts; 5 2 cheers; 6 one 49; \
         7 the sum is 48; 8 two; 8 the wings heard 2 and 7; 8 an extra leaves"
        );
    }
}

#[test]
fn the_settings_of_a_feature_that_is_off_are_dropped_and_reported() {
    let bytes = edited(&App::headless().save_to_bytes().unwrap(), "v1/Story", "ignifx/X");
    let changes = App::headless().load_from_bytes(&bytes, Default::default()).unwrap().changes;
    assert_eq!(Vec::from_iter(changes.iter().map(|it| it.kind)), [ChangeKind::TypeDropped]);
}
