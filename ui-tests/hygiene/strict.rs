//! A game under the strictest lints. It is compiled in editions 2021 and 2024.

#![forbid(unsafe_code)]
#![deny(warnings, missing_docs, missing_debug_implementations, unused_qualifications)]
#![deny(unreachable_pub, unused_results, trivial_casts, trivial_numeric_casts)]
#![deny(clippy::pedantic)]

use engine::prelude::*;

const TOP_SPEED: f32 = 50.0;

/// How it moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Field)]
#[field(crate = engine)]
pub enum Gait {
    /// Slowly.
    #[default]
    Walk,
    /// Quickly.
    Run,
}

/// A distance.
#[derive(Debug, Field)]
#[field(crate = engine)]
pub struct Metres(pub f32);

/// Where it rests.
#[derive(Debug, Field)]
#[field(crate = "engine")]
pub struct Stop {
    /// For how long.
    #[field(default = 1.5, min = 0)]
    pub seconds: f32,
    /// How far off it may be.
    pub slack: Metres,
}

/// A way round.
#[data(crate = engine, extensions("route.json"))]
#[derive(Debug)]
pub struct Route {
    /// Where it rests.
    pub stops: Vec<Stop>,
    /// What comes after it.
    pub next: Asset<Route>,
}

/// What can be hurt.
pub trait Damageable {}

/// What is left.
#[component(crate = engine, type_id = "strict/Health", implements(Damageable))]
#[derive(Debug)]
pub struct Health {
    /// Zero is dead.
    #[field(default = 100, min = 0)]
    pub hit_points: i32,
}

impl Damageable for Health {}

#[component(crate = engine)]
impl Health {
    fn on_attach(&self) {}
}

/// Points so far.
#[resource(crate = engine, schema_version = 2, migrate = forget)]
#[derive(Debug)]
pub struct Score(pub u32);

fn forget(_version: u32, props: &mut Props) {
    props.clear();
}

/// Walks forward.
#[script(crate = engine, type_id = "strict/Mover", requires(Health), execution_order = -10)]
#[derive(Debug)]
pub struct Mover {
    /// Units per second.
    #[field(default = TOP_SPEED / 25.0, min = -TOP_SPEED, max = TOP_SPEED, step = 0.5)]
    pub speed: f32,
    #[field]
    gait: Gait,
    #[field(default = "#f80")]
    tint: Color,
    #[field]
    stops: Vec<Stop>,
    #[field]
    follow: ComponentRef<Health>,
}

#[script(crate = engine)]
impl Mover {
    fn start(&mut self, cx: &mut Ctx) -> Result {
        cx.require::<Health>()?.hit_points -= 1;
        Ok(())
    }

    fn update(&mut self, transform: &mut Transform, dt: f32) {
        transform.local_position.z += self.speed * dt;
    }

    coroutine!(
        /// Named as its type is, which for a method is no matter.
        pub fn mover(&mut self, rounds: Option<u32>) -> Result {
            loop {
                let Some(rounds) = rounds else {
                    yield;
                    continue;
                };
                yield;
                if rounds > 1 {
                    self.speed += 1.0;
                }
            }
        }
    );
}

#[test]
fn a_game_under_strict_lints_runs() {
    let mut app = App::builder().strict().build().unwrap();
    let hero = app.world_mut().spawn("Hero");
    let _ = app.world_mut().add(hero, Mover::default()).unwrap();
    app.step(0.0625).unwrap();
    assert_eq!(app.world().get::<Health>(hero).unwrap().hit_points, 99);
    assert_eq!(app.world().transform(hero).unwrap().local_position, Vec3::Z * 0.125);
}

/// Where it begins.
pub const LEVEL: CheckedScene = scene!("assets/strict.scene.json");
