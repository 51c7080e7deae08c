//! A frame keeps what has changed, however it was changed, and nothing else.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};

use ignifx::capture::{Data, Loader, Saver, Serde};
use ignifx::prelude::*;
use ignifx::scene::SceneSource;
use ignifx_tests::{run, seeded};
use proptest::prelude::*;

use crate::{bytes_per_frame, rewinds_exactly};

#[derive(Capture, Clone, Debug, Default, PartialEq)]
enum Stock {
    #[default]
    Nothing,
    Few(u8),
    Many(Vec<u16>),
}

#[derive(Capture, Clone, Debug, Default, PartialEq)]
struct Hoard {
    ahead: Option<Vec<u32>>,
    list: Vec<u32>,
    rows: Vec<Vec<u8>>,
    queue: VecDeque<String>,
    sorted: BTreeMap<u32, Stock>,
    hashed: HashMap<u32, Vec<u32>>,
    set: BTreeSet<u32>,
    hashed_set: HashSet<u32>,
    text: String,
    pair: Box<[Stock; 2]>,
}

impl Hoard {
    fn edit(&mut self, kind: u8, at: u32, count: u32) {
        let (index, keys) = (at as usize, at..at + count);
        let stock = |key: u32| match (key + count) % 9 {
            0 => Stock::Many(vec![key as u16; count as usize]),
            1 => Stock::Nothing,
            _ => Stock::Few(count as u8),
        };
        match kind {
            0 => self.ahead = (at.is_multiple_of(2)).then(|| keys.collect()),
            1 => self.list.extend((0..count * 8).map(|it| it ^ at)),
            2 => self.list.truncate(index * 4),
            3 => self.list.iter_mut().skip(index).step_by(count as usize).for_each(|it| *it += 1),
            4 => self.rows.push(vec![at as u8; count as usize * 3]),
            5 => self.rows.iter_mut().filter_map(|row| row.get_mut(index)).for_each(|it| *it ^= 1),
            6 => self.queue.extend(keys.map(|it| it.to_string())),
            7 => _ = self.queue.pop_front(),
            8 => self.sorted.extend(keys.map(|key| (key, stock(key)))),
            9 => self.sorted.retain(|key, _| !keys.contains(key)),
            10 => self
                .hashed
                .extend(keys.map(|key| (key, vec![count; if key % 50 == 0 { 300 } else { 2 }]))),
            11 => self.hashed.retain(|key, _| key % count != 0),
            12 => (self.set.extend(keys.clone()), self.hashed_set.extend(keys)).0,
            13 => (self.set.retain(|it| it % count != 0), self.hashed_set.retain(|it| *it > at)).0,
            14 => self.text += &"é".repeat(count as usize),
            15 => self.text.truncate(index * 2),
            _ => self.pair[index % 2] = stock(at),
        }
    }
}

#[component]
struct Vault {
    hoard: RefCell<Hoard>,
}

#[resource]
struct Treasury {
    hoard: Hoard,
}

proptest! {
    #![proptest_config(seeded(8))]

    #[test]
    fn collections_come_back_as_they_were(
        steps in prop::collection::vec((0..20_u8, 0..900_u32, prop_oneof![1..4_u32, 1..500_u32]), 60),
    ) {
        let mut app = App::builder().strict().keep_history(10.0).build().unwrap();
        let entity = app.world_mut().spawn("Vault");
        let vault = app.world_mut().add(entity, Vault::default()).unwrap();
        let mut past = vec![Hoard::default()];
        run(&mut app, 1);
        let rewinds = std::iter::repeat_n((19, 0, 1), steps.len());
        for (kind, at, count) in steps.into_iter().chain(rewinds) {
            if kind == 19 {
                let frames = app.rewind((count as usize % 4).min(past.len() - 1)).unwrap();
                past.truncate(past.len() - frames);
            } else {
                let mut hoard = past[past.len() - 1].clone();
                hoard.edit(kind, at, count);
                past.push(hoard);
                vault.get(app.world()).unwrap().hoard.borrow_mut().edit(kind, at, count);
                app.world_mut().resource_mut::<Treasury>().hoard.edit(kind, at, count);
                run(&mut app, 1);
            }
            let expected = &past[past.len() - 1];
            prop_assert!(*vault.get(app.world()).unwrap().hoard.borrow() == *expected);
            prop_assert!(app.world().resource::<Treasury>().hoard == *expected);
        }
    }
}

#[script(type_id = "history/Wall")]
struct Wall {
    #[field]
    glow: f32,
    knocks: Cell<u32>,
    posters: Vec<String>,
    fell: Signal,
}

#[script]
impl Wall {
    fn start(&mut self, cx: &mut Ctx) {
        self.posters.push("No bills".into());
        self.connect(cx, &self.fell.clone(), Self::crumble);
        self.start_coroutine(cx, Self::weather());
        self.start_coroutine(cx, Self::mourn().boxed());
    }

    fn crumble(&mut self, _: &mut Ctx, (): &()) {
        self.posters.clear();
    }

    coroutine!(
        fn weather(&mut self, cx: &mut Ctx) {
            for crack in vec![1.0, 2.0, 3.0] {
                yield wait_seconds(cx.random().value() * 60.0);
                self.glow += crack;
            }
        }
    );

    coroutine!(
        fn mourn(&mut self) {
            yield self.fell.next();
            self.glow = -1.0;
        }
    );
}

#[script(type_id = "history/Mover")]
struct Mover {
    map: Vec<u32>,
    steps: usize,
}

#[script]
impl Mover {
    fn start(&mut self) {
        self.map = vec![0; 10_000];
    }

    fn update(&mut self, cx: &mut Ctx, dt: f32) {
        self.steps += 1;
        self.map[self.steps * 997 % 10_000] += 1;
        cx.transform_mut().local_position.x += dt;
    }
}

/// Ten movers, made in between the walls.
fn level(walls: usize) -> AppBuilder {
    let entities = (0..walls).map(|at| {
        let name = if at % (walls / 10) == 0 { "history/Mover" } else { "history/Wall" };
        let component = serde_json::json!({ "uid": format!("c{at}"), "type": name });
        serde_json::json!({ "uid": format!("e{at}"), "tags": [name], "components": [component] })
    });
    let file = serde_json::json!({
        "format": "ignifx.scene", "formatVersion": 1, "entities": Vec::from_iter(entities),
    });
    let source = SceneSource::text("level", file.to_string());
    App::builder().strict().keep_history(10.0).setup(|world| world.load_scene(source).map(drop))
}

#[test]
fn walls_sleepers_and_the_unchanged_part_of_a_field_take_no_room() {
    let mut app = level(2_000).build().unwrap();
    app.world_mut().resource_mut::<Treasury>().hoard.list = vec![7; 100_000];
    run(&mut app, 3);
    let mut snapshot = None;
    let whole = allocation_counter::measure(|| snapshot = app.snapshot().ok()).bytes_current;
    let frame = bytes_per_frame(&mut app, 30);
    assert!(frame * 50 < whole, "a frame takes {frame} bytes, and a snapshot {whole}");
}

/// Changes some wall in each frame, by another way each time.
fn meddle(world: &mut World, _: f32) -> Result {
    let walls = Vec::from_iter(world.find_by_tag("history/Wall"));
    let wall = walls[(world.random().value() * walls.len() as f32) as usize];
    let script = world.components::<Wall>(wall).next().unwrap();
    match world.time().frame_count() % 8 {
        0 => script.get(world).unwrap().knocks.update(|it| it + 1),
        1 => _ = world.tween(tween!(Wall.glow => 5.0, 0.05).on(wall))?,
        2 => world.reflect_mut(script)?.set_field("glow", 9.0.into())?,
        3 => script.get(world).unwrap().fell.clone().emit(world, ()),
        4 => world.destroy(wall),
        5 => world.transform_mut(wall).unwrap().local_position.y *= -1.0,
        6 => world.query_mut::<Wall>().step_by(50).for_each(|(_, it)| it.glow += 1.0),
        _ => {
            let uid = format!("new{}", world.time().frame_count());
            let new = world.build_entity().name(&uid).uid(uid).parent(wall).spawn()?;
            world.add_tag(new, "history/Wall")?;
            world.add(new, Wall::default())?;
        }
    }
    Ok(())
}

#[test]
fn a_level_rewinds_exactly_however_it_was_changed() {
    let mut app = level(140).system(Phase::PostUpdate, meddle).build().unwrap();
    rewinds_exactly(&mut app, 26, 20);
    let world = app.world();
    let wall = world.find_by_uid("e7").unwrap();
    assert_eq!(world.entity_of(world.find_component_by_uid("c7").unwrap()), Some(wall));
    assert!(world.find_by_uid("new7").is_none());
}

/// It saves less than it copies.
#[derive(Clone, Default)]
struct Cache(Vec<u32>);

impl Capture for Cache {
    fn copy(&self) -> Result<Self> {
        self.0.copy().map(Self)
    }

    fn save(&self, _: &mut Saver) -> Result<Data> {
        Ok(Data::Null)
    }

    fn load(_: &Data, _: &mut Loader) -> Result<Self> {
        Ok(Self::default())
    }
}

#[component]
struct Odd {
    cache: Cache,
    foreign: Serde<Vec<u8>>,
    zero: f32,
}

#[test]
fn changes_that_a_save_or_a_comparison_would_miss_are_kept() {
    let mut app = App::builder().strict().keep_history(1.0).build().unwrap();
    let entity = app.world_mut().spawn("Odd");
    let odd = app.world_mut().add(entity, Odd::default()).unwrap();
    let edits: [fn(&mut Odd); 3] =
        [|it| it.cache.0 = vec![1; 999], |it| it.foreign.push(2), |it| it.zero = -0.0];
    let facts = |app: &App| {
        let odd = odd.get(app.world()).unwrap();
        (odd.cache.0.len(), odd.foreign.len(), odd.zero.to_bits())
    };
    run(&mut app, 1);
    for edit in edits {
        edit(odd.require(app.world_mut()).unwrap());
        let expected = facts(&app);
        run(&mut app, 2);
        app.rewind(1).unwrap();
        assert_eq!(facts(&app), expected);
    }
}

#[component]
struct Ledger {
    #[init(vec![1; 1_000])]
    entries: Vec<u32>,
    page: u32,
}

impl Drop for Ledger {
    fn drop(&mut self) {
        assert_eq!(self.entries.len(), 1_000);
    }
}

#[test]
fn a_destructor_sees_a_whole_value() {
    let mut app = App::builder().strict().keep_history(0.05).build().unwrap();
    let entity = app.world_mut().spawn("Ledger");
    let ledger = app.world_mut().add(entity, Ledger::default()).unwrap();
    for _ in 0..10 {
        ledger.require(app.world_mut()).unwrap().page += 1;
        run(&mut app, 1);
    }
    app.rewind(2).unwrap();
    assert_eq!(ledger.get(app.world()).unwrap().page, 8);
}

#[resource]
struct Maybe {
    value: ignifx::capture::Serde<Option<Option<u8>>>,
}

#[test]
fn a_change_that_serde_does_not_show_is_kept() {
    let mut app = App::builder().keep_history(1.0).resource(Maybe::default()).build().unwrap();
    run(&mut app, 2);
    app.world_mut().resource_mut::<Maybe>().value.0 = Some(None);
    run(&mut app, 3);
    app.rewind(1).unwrap();
    assert_eq!(app.world().resource::<Maybe>().value.0, Some(None));
}
