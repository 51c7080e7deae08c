//! A game with every sort of state, and components with every kind of field.

use std::collections::BTreeMap;

use ignifx::prelude::*;
use serde::{Deserialize, Serialize};

#[derive(Default, Field)]
struct Branch {
    leaves: u8,
    twigs: Vec<Branch>,
}

#[derive(Field)]
enum Gait {
    Walk,
    Run,
}

#[derive(Default, Serialize, Deserialize)]
enum Loot {
    #[default]
    Nothing,
    Coins(u64),
    Named(BTreeMap<String, (f64, char)>),
}

#[component(type_id = "fuzz/Sampler", old_ids("fuzz/Old"))]
struct Sampler {
    #[field(min = 0.0, max = 50.0, alias = "pace")]
    speed: f32,
    #[field]
    gait: Gait,
    #[field]
    tint: Color,
    #[field]
    target: EntityRef,
    #[field]
    peer: ComponentRef<Sampler>,
    #[field]
    tree: Branch,
    #[field]
    stock: BTreeMap<String, Option<Vec3>>,
    #[field]
    hits: LayerMask,
    #[field]
    ramp: Curve,
    #[field]
    pair: [i32; 2],
    #[field]
    turn: Quat,
    #[field]
    spare: Asset<Prefab>,
    #[field(serde)]
    loot: Loot,
}

#[component(type_id = "fuzz/Lamp", requires(Sampler), allow_multiple = false, schema_version = 2, migrate = migrate)]
struct Lamp {
    #[field(max = 1)]
    level: f64,
}

fn migrate(_: u32, props: &mut Props) -> Result {
    if let Some(percent) = props.remove("percent").and_then(|it| it.as_f64()) {
        props.insert("level".into(), (percent / 100.0).into());
    }
    Ok(())
}

#[asset]
#[derive(Capture)]
struct Song {
    reprise: Asset<Song>,
}

#[resource(type_id = "fuzz/Wind")]
struct Wind {
    force: f32,
}

impl FrameDriver for Wind {
    const NAME: &str = "wind";

    fn has_work(_: &World) -> bool {
        true
    }

    fn step(world: &mut World, dt: f32) -> Result {
        world.resource_mut::<Self>().force += dt;
        Ok(())
    }
}

/// Uses the subsystems that `chaos` leaves alone.
#[script(type_id = "fuzz/Host")]
struct Host {
    song: Asset<Song>,
    walked: Vec2,
}

#[script]
impl Host {
    fn start(&mut self, cx: &mut Ctx) -> Result {
        Wind::ensure(cx);
        self.start_coroutine(cx, Self::perform());
        let sway = tween!(Self.walked.x => 2.0, 0.05).delay(0.03).yoyo().forever();
        cx.tween(tween!(Wind.force => 1.0, 0.06).then(sway)).map(drop)
    }

    fn fixed_update(&mut self, cx: &mut Ctx) {
        self.walked += cx.input().axis2("move") + cx.input().axis2("look");
    }

    coroutine!(
        #[saved]
        fn perform(&mut self, cx: &mut Ctx) {
            for (at, _) in [1, 2, 3].into_iter().enumerate().rev() {
                self.song = cx.assets().add(Song { reprise: self.song.clone() });
                cx.input_mut().bindings_mut().set("jump", Key::J);
                yield wait_seconds_realtime(0.02 * at as f32);
            }
        }
    );
}

pub fn host(world: &mut World) -> Result {
    let host = world.spawn("Host");
    world.add(host, Host::default()).map(drop)
}

/// `builder`, with what any save of this game needs.
pub fn equip(builder: AppBuilder, root: &std::path::Path) -> AppBuilder {
    let assets = AssetOptions::new().root(root).workers(0);
    let builder = builder.assets(assets).register_driver::<Wind>().layers(["Props"]);
    builder.on_error(|_| {}).setup(|world| world.set_keep_unknown(true))
}
