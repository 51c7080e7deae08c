//! Tweens go on from where they were, with their handles and their named functions.

use ignifx::capture::ChangeKind;
use ignifx::prelude::*;
use ignifx::snapshot::LoadPolicy;
use ignifx_tests::{code, run};

use crate::forging::edited;
use crate::{continues_exactly, reloaded};

#[resource]
struct Stage {
    curtain: f64,
    dimmer: Vec2,
    bows: u32,
}

#[script]
struct Dancer {
    glow: f32,
    steps: [i32; 2],
    sway: TweenHandle,
    heard: Vec<TweenHandle>,
    planned: Option<Tween<f32>>,
}

#[saved]
fn dim(world: &mut World, level: Vec2) {
    world.resource_mut::<Stage>().dimmer = level;
}

#[saved]
fn steep(t: f32) -> f32 {
    t * t * t * t
}

#[script]
impl Dancer {
    fn start(&mut self, cx: &mut Ctx) -> Result {
        let sway = tween!(Transform.local_position.x => 2.0, 0.07).ease(Ease::SineInOut);
        self.sway = cx.tween(sway.yoyo().forever())?;
        let glow = tween!(Self.glow => 1.0, 0.1).delay(0.05).ease_with(steep);
        let routine =
            cx.tween(glow.then(tween!(Self.steps[1] => 40, 0.1).on_complete(Self::bow)))?;
        self.connect(cx, routine.completed(cx), Self::hear);
        cx.tween(tween!(Stage.curtain => 3.0, 0.2).starting_at(1.0).update_when_paused())?;
        cx.tween(Tween::setter(Vec2::ZERO, Vec2::ONE, 0.25, dim))?;
        self.planned = Some(tween!(Self.glow => 5.0, 9.0));
        Ok(())
    }

    fn update(&mut self, cx: &mut Ctx) -> Result {
        match cx.time().frame_count() {
            5 => self.sway.pause(cx),
            9 => self.sway.resume(cx),
            // Its own field is out of reach, so this completes later in the frame.
            17 => cx.tween(self.planned.take().unwrap())?.complete(cx),
            _ => {}
        }
        Ok(())
    }

    fn bow(world: &mut World) {
        world.resource_mut::<Stage>().bows += 1;
    }

    fn hear(&mut self, _: &mut Ctx, tween: &TweenHandle) {
        self.heard.push(*tween);
    }
}

pub fn dance() -> AppBuilder {
    App::builder().strict().setup(|world| {
        let dancer = world.spawn("Dancer");
        world.add(dancer, Dancer::default()).map(drop)
    })
}

#[test]
fn tweens_of_every_sort_continue_exactly() {
    let app = continues_exactly(dance, 20);
    let (stage, (_, dancer)) =
        (app.world().resource::<Stage>(), app.world().query::<Dancer>().next().unwrap());
    assert_eq!((stage.curtain, stage.dimmer, stage.bows), (3.0, Vec2::ONE, 1));
    assert_eq!((dancer.glow, dancer.steps, dancer.heard.len()), (5.0, [0, 40], 1));
    assert!(dancer.sway.is_playing(app.world()));
    assert_eq!(app.world().tween_count(), 1);
}

#[test]
fn a_closure_fails_the_snapshot_with_its_line_until_its_tween_ends() {
    let plain = || tween!(Stage.curtain => 1.0, 0.05);
    let tweens = [
        (line!(), plain().on_complete(|_| {})),
        (line!(), plain().ease_with(|t| t)),
        (line!(), Tween::setter(0.0, 1.0, 0.05, |_, _| {})),
    ];
    for (line, tween) in tweens {
        let mut app = App::headless();
        app.world_mut().tween(tween).unwrap();
        let error = app.snapshot().unwrap_err().to_string();
        assert!(
            error.starts_with("IGX-2800") && error.contains(&format!("tweens.rs:{line}:")),
            "{error}"
        );
        run(&mut app, 5);
        app.snapshot().unwrap();
    }
}

impl Stage {
    fn fall() -> Tween<f32> {
        tween!(Self.dimmer.y => 1.0, 1.0)
    }
}

#[test]
fn self_outside_a_script_block_can_be_rewound_but_not_saved() {
    let mut app = App::headless();
    app.world_mut().tween(Stage::fall()).unwrap();
    app.snapshot().unwrap();
    let error = app.save_to_bytes().unwrap_err().to_string();
    assert!(error.starts_with("IGX-2852") && error.contains("Stage.dimmer.y"), "{error}");
}

#[test]
fn a_tween_whose_field_is_gone_is_dropped_and_reported() {
    let mut app = dance().build().unwrap();
    run(&mut app, 2);
    let bytes = edited(&app.save_to_bytes().unwrap(), ".curtain", ".drapery");
    let mut other = dance().build().unwrap();
    let report = other.load_from_bytes(&bytes, LoadPolicy::default()).unwrap();
    assert_eq!(report.changes.len(), 1);
    assert_eq!(report.changes[0].kind, ChangeKind::FunctionDropped);
    assert!(report.changes[0].message.contains("Stage.drapery"), "{}", report.changes[0]);
    assert_eq!(other.world().tween_count(), app.world().tween_count() - 1);
}

#[test]
fn a_tween_whose_function_is_gone_is_dropped_only_if_the_policy_says_so() {
    let mut app = dance().build().unwrap();
    run(&mut app, 2);
    let bytes = edited(&app.save_to_bytes().unwrap(), "::steep", "::sheer");
    let bytes = edited(&bytes, "sheer\teasing", "sheer\tunlike");
    let mut other = reloaded(&mut app, dance());
    assert_eq!(code(other.load_from_bytes(&bytes, LoadPolicy::default())), 2804);
    let report = other.load_from_bytes(&bytes, LoadPolicy::default().drop_unknown()).unwrap();
    assert!(report.changes[0].message.contains("sheer"), "{report:?}");
    assert_eq!(other.world().tween_count(), app.world().tween_count() - 1);
}

#[script]
struct Actor {
    poise: f32,
    cues: Vec<u64>,
}

#[script]
impl Actor {
    fn start(&mut self, cx: &mut Ctx) {
        self.start_coroutine(cx, Self::act());
    }

    coroutine!(
        #[saved]
        fn act(&mut self, cx: &mut Ctx) {
            yield tween!(Self.poise => 1.0, 0.05)
                .then(tween!(Transform.local_scale.x => 2.0, 0.03));
            self.cues.push(cx.time().frame_count());
            let watched: TweenHandle = cx.tween(tween!(Stage.dimmer.x => 1.0, 0.06)).unwrap();
            yield watched;
            self.cues.push(cx.time().frame_count());
            yield first_of((tween!(Self.poise => 0.0, 9.0), wait_seconds(0.04)));
            self.cues.push(cx.time().frame_count());
        }
    );
}

fn play() -> AppBuilder {
    App::builder().strict().setup(|world| {
        let actor = world.spawn("Actor");
        world.add(actor, Actor::default()).map(drop)
    })
}

fn cues(app: &App) -> usize {
    app.world().query::<Actor>().map(|(_, actor)| actor.cues.len()).sum()
}

#[test]
fn waits_on_tweens_continue_exactly() {
    let app = continues_exactly(play, 16);
    assert_eq!((cues(&app), app.world().tween_count()), (3, 0));
}

#[test]
fn a_coroutine_goes_on_when_the_tween_that_it_waits_for_is_dropped() {
    let mut app = play().build().unwrap();
    run(&mut app, 2);
    let bytes = edited(&app.save_to_bytes().unwrap(), ".poise", ".grace");
    app.load_from_bytes(&bytes, LoadPolicy::default()).unwrap();
    run(&mut app, 1);
    assert_eq!(cues(&app), 1);
}

#[test]
fn relative_tweens_in_world_space_continue_exactly() {
    let game = || {
        App::builder().strict().setup(|world| {
            let cart = world.build_entity().position(Vec3::X).spawn()?;
            let flag =
                world.build_entity().name("Flag").parent(cart).position(Vec3::X * 2.0).spawn()?;
            let hoist = || tween!(Transform.position.x => 2.0, 0.06).relative();
            world.tween(hoist().then(hoist().delay(0.04)).on(flag)).map(drop)
        })
    };
    let app = continues_exactly(game, 12);
    assert_eq!(app.world().world_position(app.world().find_by_name("Flag")).unwrap().x, 6.0);
}

#[test]
fn a_tween_that_has_yet_to_start_is_saved_if_its_functions_have_names() {
    let holding = |tween| {
        let mut app = dance().build().unwrap();
        app.world_mut().single_mut::<Dancer>().unwrap().planned = Some(tween);
        app
    };
    let plain = || tween!(Stage.dimmer.x => 1.0, 0.01);
    let mut app = holding(plain().ease_with(steep).on_complete(Dancer::bow));
    app.snapshot().unwrap();
    let mut other = reloaded(&mut app, dance());
    let planned = other.world_mut().single_mut::<Dancer>().unwrap().planned.take().unwrap();
    other.world_mut().tween(planned).unwrap();
    run(&mut other, 1);
    assert_eq!(other.world().resource::<Stage>().bows, 1);

    let (line, mut app) = (line!(), holding(plain().on_complete(|_| {})));
    let error = app.save_to_bytes().unwrap_err().to_string();
    assert!(error.contains(&format!("tweens.rs:{line}:")), "{error}");
}
