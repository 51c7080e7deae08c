//! The game that the command-line tests run.

mod extensions;

use std::collections::BTreeMap;
use std::process::ExitCode;

use ignifx::prelude::*;
use ignifx::scene::Prefab;

#[script(type_id = "game/Mover")]
struct Mover {
    /// Units per second.
    #[field(default = 5.0, min = 0.1, max = 50.0, alias = "pace")]
    speed: f32,
    #[field]
    gait: Gait,
    #[field]
    target: EntityRef,
}

#[derive(Clone, Copy, Default, PartialEq, Field)]
enum Gait {
    #[default]
    Walk,
    FullGallop,
}

#[script]
impl Mover {
    fn start(&mut self, cx: &mut Ctx) {
        self.start_coroutine(cx, Self::idle());
    }

    coroutine!(
        fn idle() {
            yield wait_seconds(60.0);
        }
    );

    fn update(&mut self, cx: &mut Ctx, dt: f32) {
        cx.translate(Vec3::Z * self.speed * dt);
    }
}

/// Says its line at `start`, then fails or quits if told to.
#[script(type_id = "game/Actor")]
struct Actor {
    #[field]
    line: Asset<Line>,
    #[field]
    fails: bool,
    #[field]
    quit_at_frame: Option<u32>,
}

#[script]
impl Actor {
    fn start(&mut self) {
        if let Some(line) = self.line.get() {
            println!("{}", line.text);
        }
        assert!(!self.fails, "forgot the line");
    }

    fn update(&mut self, cx: &mut Ctx) {
        if self.quit_at_frame.map(u64::from) == Some(cx.time().frame_count()) {
            cx.quit();
        }
    }
}

/// Rolls a die in each frame, up to the one in which it does its feat.
#[script(type_id = "game/Stunt")]
struct Stunt {
    #[field]
    feat: Feat,
    /// At 0 it is done in `awake`, as the app is built.
    #[field]
    at_frame: u32,
}

#[derive(Clone, Copy, Default, Field)]
enum Feat {
    #[default]
    Wait,
    Abort,
    Overflow,
    Hang,
    Quit,
}

#[script]
impl Stunt {
    fn awake(&mut self, cx: &mut Ctx) {
        self.update(cx);
    }

    fn update(&mut self, cx: &mut Ctx) {
        let frame = cx.time().frame_count();
        if frame <= self.at_frame.into() {
            println!("frame {frame} rolls {}", cx.random().range(0..1000));
        }
        match self.feat {
            _ if frame != u64::from(self.at_frame) => {}
            Feat::Wait => {}
            Feat::Abort => std::process::abort(),
            Feat::Overflow => _ = descend(0),
            Feat::Hang => std::thread::sleep(std::time::Duration::MAX),
            Feat::Quit => cx.quit(),
        }
    }
}

fn descend(depth: u64) -> u64 {
    if depth == u64::MAX { 0 } else { std::hint::black_box(descend(depth + 1)) + 1 }
}

#[asset(extensions("line.json"))]
#[derive(serde::Deserialize)]
struct Line {
    text: String,
}

impl Load for Line {
    fn load(file: &mut AssetFile) -> Result<Self, LoadError> {
        file.json()
    }
}

#[data(extensions("spell.json"))]
struct Spell {
    /// Mana for each cast.
    #[field(default = 3, max = 9)]
    cost: u32,
    hits: LayerMask,
    growth: Branch,
    next: Asset<Spell>,
}

#[data(extensions("candle.json"), schema_version = 2, migrate = to_share)]
struct Candle {
    #[field(max = 1.0)]
    glow: f32,
}

#[derive(Default, Field)]
struct Branch {
    #[field(default = 2, max = 9)]
    leaves: u8,
    twigs: Vec<Branch>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord, Field)]
enum Order {
    Wait,
    Go {
        #[field(max = 9)]
        steps: u8,
    },
    #[field(alias = "both")]
    Then(Box<Order>, Box<Order>),
}

/// One field of each kind that `Mover` and `Actor` lack.
#[component(type_id = "game/Sampler")]
struct Sampler {
    #[field(default = 100, min = 0)]
    hit_points: i32,
    #[field]
    precise: f64,
    #[field(readonly)]
    label: String,
    #[field]
    flat: Vec2,
    #[field]
    solid: Vec3,
    #[field]
    wide: Vec4,
    #[field]
    turn: Quat,
    #[field]
    tint: Color,
    #[field]
    mover: ComponentRef<Mover>,
    #[field]
    spawns: Asset<Prefab>,
    #[field(max = 1.0)]
    pair: [f32; 2],
    #[field]
    tree: Branch,
    #[field]
    stock: BTreeMap<String, u32>,
    #[field]
    hits: LayerMask,
    #[field]
    ramp: Curve,
    #[field]
    orders: std::collections::BTreeSet<Order>,
    #[field]
    large: (u64, u128),
    #[field(max = 5)]
    waits: BTreeMap<u8, std::time::Duration>,
    #[field]
    marks: BTreeMap<char, IVec2>,
    #[field(serde)]
    extra: (u8, String),
    #[field(transient)]
    scratch: f32,
}

#[component(type_id = "game/Lamp", old_ids("game/Torch"), schema_version = 2, migrate = to_share)]
struct Lamp {
    #[field(max = 1.0)]
    glow: f32,
}

fn to_share(_: u32, props: &mut Props) -> Result {
    if let Some(percent) = props.remove("percent").and_then(|it| it.as_f64()) {
        props.insert("glow".into(), (percent / 100.0).into());
    }
    Ok(())
}

#[application]
struct Game;

#[application]
impl Game {
    fn on_init(&mut self) {
        eprintln!("the application is set up");
    }

    fn on_destroy(&mut self) {
        eprintln!("the application has ended");
    }
}

fn main() -> ExitCode {
    App::builder()
        .application(Game)
        .layers(["Enemies"])
        .setup(|_| eprintln!("the game is set up"))
        .scene("start.scene.json")
        .subsystem(extensions::Census)
        .extension(extensions::from_surroundings)
        .run_cli()
}
