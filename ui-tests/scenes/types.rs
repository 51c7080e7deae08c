//! The components that the good and the bad scene files use. None of them is public.
#![allow(dead_code)]

use std::collections::BTreeMap;

use ignifx::prelude::*;

pub(crate) trait Damageable {}

#[component(
    type_id = "game/Health",
    old_ids("game/Life"),
    allow_multiple = false,
    implements(Damageable)
)]
pub(crate) struct Health {
    #[field(default = 100, min = 0, max = 1000, alias = "hp")]
    pub hit_points: i32,
    #[field(default = 0.1, min = -0.25, max = 0.1)]
    pub armour: f32,
}

impl Damageable for Health {}

#[derive(Clone, Copy, Default, Field)]
enum Gait {
    #[default]
    Walk,
    #[field(alias = "jog")]
    SlowRun,
}

#[script(type_id = "game/Mover")]
struct Mover {
    #[field(min = 0, max = 50)]
    speed: f32,
    #[field]
    gait: Gait,
    #[field]
    target: EntityRef,
    #[field]
    health: ComponentRef<Health>,
    #[field]
    victims: Vec<ComponentRef<dyn Damageable>>,
    #[field]
    spawn: Asset<Prefab>,
}

#[script]
impl Mover {}

#[derive(Field)]
struct Stats {
    #[field(max = 9)]
    lives: u8,
    max_mana: u8,
}

#[asset(name = "note", extensions("txt"))]
struct Note;

impl Load for Note {
    fn load(_: &mut AssetFile) -> Result<Self, LoadError> {
        Ok(Self)
    }
}

#[component(type_id = "game/Bag")]
struct Bag {
    #[field]
    flag: bool,
    #[field]
    text: String,
    #[field]
    double: f64,
    #[field]
    offset: Vec3,
    #[field]
    tint: Color,
    #[field]
    note: Asset<Note>,
    #[field(min = 1)]
    list: Vec<i32>,
    #[field]
    pair: [u8; 2],
    #[field]
    stats: Stats,
    #[field]
    maybe: Option<Stats>,
    #[field]
    table: BTreeMap<String, i32>,
    #[field]
    mask: LayerMask,
    #[field]
    curve: Curve,
    #[field(serde)]
    loot: Vec<(String, u64)>,
    #[field(transient)]
    scratch: i32,
}

#[component(type_id = "game/Lamp", schema_version = 2, migrate = from_percent)]
pub(crate) struct Lamp {
    #[field(max = 1)]
    pub level: f32,
}

fn from_percent(_: u32, props: &mut Props) -> Result {
    let percent = props.remove("percent").and_then(|it| it.as_f64());
    props.extend(percent.map(|percent| ("level".to_owned(), (percent / 100.0).into())));
    Ok(())
}

#[component]
pub(crate) struct Stack<T: Field> {
    #[field]
    pub items: Vec<T>,
}

#[data(extensions("skill.json"), schema_version = 2)]
pub(crate) struct Skill {
    #[field(max = 9, alias = "price")]
    pub cost: u32,
    unlocks: Vec<Asset<Skill>>,
    effect: Asset<Prefab>,
    tints: Vec<Color>,
}

#[component(type_id = "game/Caster")]
pub(crate) struct Caster {
    #[field]
    pub skills: Vec<Asset<Skill>>,
    #[field]
    notes: Vec<Asset<Note>>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord, Field)]
enum Slot {
    Head,
    Feet,
}

#[derive(Field)]
enum Weapon {
    Fists,
    Sword {
        #[field(max = 9)]
        damage: u8,
    },
    Gun(Asset<Prefab>, ComponentRef<Health>),
    Dual(Vec<Weapon>),
}

#[component(type_id = "game/Kit")]
pub(crate) struct Kit {
    #[field]
    weapons: Vec<Weapon>,
    #[field(max = u64::MAX - 1)]
    pub seeds: Vec<u64>,
    #[field]
    huge: i128,
    #[field]
    glyph: char,
    #[field(min = 0)]
    tile: IVec2,
    #[field(max = 5)]
    waits: std::ops::Range<std::time::Duration>,
    #[field]
    keys: std::collections::BTreeSet<String>,
    #[field]
    armour: BTreeMap<Slot, u8>,
    #[field]
    levels: BTreeMap<u8, (u8, bool)>,
}
