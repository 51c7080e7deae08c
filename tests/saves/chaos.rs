//! A game whose scripts do random things to each other, with every sort of state in play.

use ignifx::prelude::*;
use ignifx::scene::SceneSource;

/// Digests all that happens, in order, so that any difference lasts.
#[resource(type_id = "chaos/Ledger")]
pub struct Ledger {
    pub digest: u64,
    pub events: u64,
    everyone: Vec<Entity>,
    gong: Signal<u64>,
}

fn record(world: &mut World, what: u64) {
    let ledger = world.resource_mut::<Ledger>();
    ledger.digest = (ledger.digest ^ what).wrapping_mul(0x100_0000_01b3);
    ledger.events += 1;
}

fn log(cx: &mut Ctx, what: u64) {
    let who = cx.entity().index() as u64;
    record(cx, who << 8 | what);
}

#[derive(Capture)]
struct Rumour(u64);

#[derive(Capture, Default)]
enum Memory {
    #[default]
    Blank,
    Met {
        who: Entity,
        when: f64,
    },
}

#[component(type_id = "chaos/Health")]
struct Health {
    #[field(default = 3.0)]
    left: f32,
    #[field]
    nemesis: EntityRef,
}

#[script(type_id = "chaos/Drifter", execution_order = 5)]
struct Drifter {
    #[field]
    velocity: Vec3,
}

#[script]
impl Drifter {
    fn fixed_update(&mut self, transform: &mut Transform, dt: f32) {
        transform.local_position += self.velocity * dt;
    }
}

#[script(type_id = "chaos/Imp", requires(Health))]
struct Imp {
    memories: Vec<Memory>,
    listening: Connection,
    tantrum: u8,
    errand: Option<CoroutineHandle>,
    fading: Option<TweenHandle>,
}

#[script]
impl Imp {
    fn awake(&mut self, cx: &mut Ctx) {
        self.subscribe(cx, Self::gossip);
        log(cx, 1);
    }

    fn on_enable(&mut self, cx: &mut Ctx) {
        log(cx, 2);
    }

    fn start(&mut self, cx: &mut Ctx) {
        log(cx, 3);
    }

    fn on_disable(&mut self, cx: &mut Ctx) {
        log(cx, 4);
    }

    fn on_destroy(&mut self, cx: &mut Ctx) {
        log(cx, 5);
    }

    fn on_suspended(&mut self, cx: &mut Ctx) {
        log(cx, 6);
    }

    fn late_update(&mut self) -> Result<(), &'static str> {
        self.tantrum = self.tantrum.saturating_sub(1);
        if self.tantrum > 0 { Err("a tantrum") } else { Ok(()) }
    }

    fn update(&mut self, cx: &mut Ctx) {
        let other = cx.random().pick(&cx.resource::<Ledger>().everyone).copied();
        // Many of these are refused, such as on an entity that is gone.
        let outcome = self.meddle(cx, other.unwrap_or(cx.entity()));
        log(cx, outcome.map_or_else(|error| error.code().number().into(), |()| 7));
    }

    fn meddle(&mut self, cx: &mut Ctx, other: Entity) -> Result {
        let (me, coin) = (cx.entity(), cx.random().chance(0.5));
        let gong = cx.resource::<Ledger>().gong.clone();
        match cx.random().range(0..48) {
            0..4 => hatch(cx)?,
            4 if cx.entity_count() > 8 => cx.destroy(other),
            5 => cx.destroy_in(other, 0.3),
            6 => cx.set_parent(other, coin.then_some(me))?,
            7 => cx.set_active(other, coin)?,
            8 => {
                let imp = cx.find::<Imp>(other).unwrap_or_default();
                cx.set_enabled(imp, coin)?;
            }
            9 => {
                let velocity = Vec3::splat(cx.random().range(-1.0..1.0));
                cx.world_mut().add(other, Drifter { velocity })?;
            }
            10 => _ = cx.world_mut().remove::<Drifter>(other),
            11 => cx.add_tag(other, if coin { "red" } else { "blue" })?,
            12 => cx.require::<Health>()?.nemesis = other.into(),
            13 if self.memories.len() < 9 => {
                self.memories.push(Memory::Met { who: other, when: cx.time().time() })
            }
            14 if cx.connection_count(&gong) < 30 => {
                self.listening = self.connect(cx, &gong, Self::hear)
            }
            15 if cx.connection_count(&gong) < 30 => {
                self.listening = self.connect(cx, gong.deferred().owned_by(other), Self::hear)
            }
            16 => cx.disconnect(self.listening),
            17 | 18 => gong.emit(cx, other.index() as u64),
            19 => cx.emit(Rumour(self.memories.len() as u64)),
            20 => cx.defer(hatch),
            21 => self.tantrum = cx.random().range(2..6),
            22 => cx.time_mut().set_time_scale(if coin { 0.7 } else { 1.3 })?,
            23 | 24 => self.errand = Some(self.start_coroutine(cx, Self::errand(vec![other, me]))),
            25 => self.errand = Some(self.start_coroutine(cx, Self::shadow(self.errand))),
            26 => self.errand.into_iter().for_each(|errand| errand.stop(cx)),
            27 => {
                let fade = tween!(Health.left => 0.0, 0.1).ease(Ease::QuadOut).loops(1).yoyo();
                self.fading = Some(cx.tween(fade.on(other).on_complete(hatch))?);
            }
            28 => self.fading.into_iter().for_each(|fading| fading.complete(cx)),
            29 if cx.random().chance(0.2) => cx.push_state(Dream { frames_left: 3 }),
            30 if cx.scenes().count() < 3 => {
                let nest = SceneSource::text("nest", NEST);
                cx.load_scene_with(nest, LoadOptions::new().additive())?;
            }
            31 if let Some(newest) = cx.scenes().skip(1).last() => cx.unload_scene(newest)?,
            _ => {}
        }
        Ok(())
    }

    coroutine!(
        #[saved]
        fn errand(&mut self, cx: &mut Ctx, stops: Vec<Entity>) -> Result {
            for stop in stops {
                let gong = cx.resource::<Ledger>().gong.next();
                match yield first_of((gong, wait_seconds(0.06), Self::dawdle(5))) {
                    Winner::First(value) => log(cx, value),
                    Winner::Second(()) => log(cx, stop.index() as u64),
                    Winner::Third(steps) => log(cx, steps),
                }
                let hop = cx.tween(tween!(Transform.local_position.y => 1.0, 0.05))?;
                yield all_of((hop, wait_fixed_update()));
            }
            Ok(())
        }
    );

    coroutine!(
        #[saved]
        fn dawdle(&mut self, cx: &mut Ctx, most: u64) -> u64 {
            let steps = cx.random().range(1..=most);
            for _ in 0..steps {
                yield wait_until(|| self.tantrum == 0);
            }
            steps
        }
    );

    coroutine!(
        fn shadow(cx: &mut Ctx, leader: Option<CoroutineHandle>) {
            if let Some(leader) = leader {
                yield leader;
            }
            let mut beat = cx.every(0.03);
            for step in 0..3 {
                yield beat.tick();
                log(cx, step);
            }
        }
    );

    fn hear(&mut self, cx: &mut Ctx, value: &u64) {
        log(cx, 8 ^ value);
    }

    fn gossip(&mut self, cx: &mut Ctx, rumour: &Rumour) {
        log(cx, 9 ^ rumour.0);
    }
}

const NEST: &str = r#"{"format": "ignifx.scene", "formatVersion": 1, "entities": [
    {"uid": "nest", "components": [{"type": "chaos/Drifter", "props": {"velocity": [0, 1, 0]}}]},
    {"parent": "nest", "components": [{"type": "chaos/Health", "props": {"nemesis": {"$entity": "nest"}}}]}
]}"#;

#[state(type_id = "chaos/Dream")]
struct Dream {
    frames_left: u8,
}

#[state]
impl Dream {
    fn on_init(&mut self, cx: &mut Ctx) -> Result {
        hatch(cx)
    }

    fn update(&mut self, cx: &mut Ctx) {
        self.frames_left = self.frames_left.saturating_sub(1);
        if self.frames_left == 0 {
            cx.pop_state();
        }
    }
}

/// Keeps the game going, however many imps have gone or been disabled.
fn renew(world: &mut World, _: f32) -> Result {
    if !world.time().frame_count().is_multiple_of(8) {
        return Ok(());
    }
    let mut everyone = std::mem::take(&mut world.resource_mut::<Ledger>().everyone);
    everyone.retain(|&imp| world.is_alive(imp));
    if everyone.len() > 16 {
        world.destroy(everyone[0]);
    }
    world.resource_mut::<Ledger>().everyone = everyone;
    hatch(world)
}

#[saved]
fn hatch(world: &mut World) -> Result {
    if world.entity_count() < 24 {
        let imp = world.spawn("Imp");
        world.resource_mut::<Ledger>().everyone.push(imp);
        world.add(imp, Imp::default())?;
    }
    Ok(())
}

pub fn game(seed: u64) -> AppBuilder {
    App::builder()
        .seed(seed)
        // Failures are counted, but disable no script, which a load would then revive.
        .failure_limit(u32::MAX)
        .system(Phase::Update, renew)
        .setup(|world| (0..8).try_for_each(|_| hatch(world)))
}
