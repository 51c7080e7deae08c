//! Every sort of value comes back as it was.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::fmt::Debug;
use std::num::NonZeroU8;
use std::rc::Rc;
use std::time::Duration;

use ignifx::capture::Serde;
use ignifx::glam::{IVec2, Mat4};
use ignifx::prelude::*;
use serde::{Deserialize, Serialize};

use crate::reloaded;

#[resource]
struct Slot<T: Capture> {
    value: Option<T>,
}

fn app_with<T: Capture>(value: Option<T>) -> AppBuilder {
    App::builder().resource(Slot { value })
}

/// The value after a restore, and after a load in another app.
fn both_ways<T: Capture>(value: T) -> [T; 2] {
    let mut app = app_with(Some(value)).build().unwrap();
    let (snapshot, loaded) = (app.snapshot().unwrap(), reloaded(&mut app, app_with::<T>(None)));
    app.world_mut().resource_mut::<Slot<T>>().value = None;
    app.restore(&snapshot).unwrap();
    [app, loaded].map(|mut app| app.world_mut().resource_mut::<Slot<T>>().value.take().unwrap())
}

#[track_caller]
fn survives<T: Capture + Clone + PartialEq + Debug>(value: T) {
    assert_eq!(both_ways(value.clone()), [value.clone(), value]);
}

#[test]
fn numbers_keep_every_bit() {
    survives((u64::MAX, i64::MIN, u128::MAX, i128::MIN, usize::MAX, NonZeroU8::MAX));
    survives((f32::INFINITY, f64::MIN_POSITIVE, 0.1_f32, 0.1_f64));
    assert_eq!(both_ways(-0.0_f32).map(f32::to_bits), [(-0.0_f32).to_bits(); 2]);
    assert_eq!(both_ways(f32::NAN).map(f32::is_nan), [true; 2]);
}

#[test]
fn text_time_and_geometry_survive() {
    survives(("static", String::from("größe"), 'é', Rc::<str>::from("shared")));
    survives((Duration::new(3, 7), Vec3::new(0.1, 0.2, 0.3), IVec2::NEG_ONE, Mat4::IDENTITY));
    survives((Color::BLACK, LayerMask::EVERYTHING, Curve::new([[0.0, 1.0, 2.0, 3.0]])));
}

#[test]
fn options_that_could_be_confused_are_not() {
    survives(vec![None, Some(None), Some(Some(None)), Some(Some(Some(())))]);
    survives([Ok(1), Err("no")]);
}

#[test]
fn collections_survive() {
    survives((VecDeque::from([1, 2]), BTreeSet::from(['a']), HashSet::<u8>::from([3, 1])));
    survives((BTreeMap::from([((1, 2), true)]), HashMap::from([("a".to_owned(), vec![[1.5; 2]])])));
    survives((Box::new(Cell::new(4)), RefCell::new(vec![5]), HashMap::<u8, u8>::new()));
}

#[test]
fn a_range_goes_on_where_its_loop_was() {
    let (mut partway, mut finished) = (250..=255_u8, 255..=255_u8);
    assert_eq!((partway.next(), finished.next()), (Some(250), Some(255)));
    survives((partway, finished, 3..7));
}

#[test]
fn a_hash_maps_order_is_no_part_of_the_state() {
    let bytes = |keys: &mut dyn Iterator<Item = u32>| {
        let map: HashMap<_, _> = keys.map(|key| (key, HashSet::from([key, 1, 2]))).collect();
        app_with(Some(map)).build().unwrap().save_to_bytes().unwrap()
    };
    assert_eq!(bytes(&mut (0..50)), bytes(&mut (0..50).rev()));
}

#[derive(Capture, Clone, Debug, PartialEq)]
enum Tree<T> {
    Bare,
    Leaf(T),
    Pair(T, u8),
    Fork { twigs: Vec<Tree<T>> },
}

#[derive(Capture, Clone, Debug, PartialEq)]
struct Unit;

#[derive(Capture, Clone, Debug, PartialEq)]
struct Metres(f32);

#[derive(Field, Clone, Debug, PartialEq)]
struct Record {
    count: u32,
    #[field(skip)]
    outside_the_schema: u64,
}

#[test]
fn derived_types_of_every_shape_survive() {
    let twigs = vec![Tree::Bare, Tree::Leaf(Metres(2.0)), Tree::Pair(Metres(1.0), 9)];
    survives((Tree::Fork { twigs }, Unit, Record { count: 1, outside_the_schema: 2 }));
}

#[derive(Capture)]
struct Cached {
    kept: u8,
    #[transient]
    shared: Rc<Cell<u8>>,
    #[transient]
    #[init(7)]
    scratch: u8,
}

#[test]
fn transient_fields_start_afresh() {
    for back in both_ways(Cached { kept: 1, shared: Rc::new(2.into()), scratch: 3 }) {
        assert_eq!((back.kept, back.shared.get(), back.scratch), (1, 0, 7));
    }
}

#[derive(Serialize, Deserialize, Clone, Debug, Default, PartialEq)]
enum Foreign {
    #[default]
    Empty,
    Grid {
        cells: BTreeMap<(i8, i8), Option<f32>>,
        address: std::net::Ipv4Addr,
    },
}

#[component]
struct Custom {
    #[field(serde)]
    foreign: Foreign,
}

#[test]
fn serde_types_survive_with_what_json_cannot_hold() {
    let cells = BTreeMap::from([((1, -1), Some(f32::INFINITY))]);
    let foreign = Foreign::Grid { cells, address: std::net::Ipv4Addr::LOCALHOST };
    survives((Serde(foreign.clone()), Serde(Foreign::Empty)));

    let mut app = App::headless();
    let entity = app.world_mut().spawn("it");
    app.world_mut().add(entity, Custom { foreign: foreign.clone() }).unwrap();
    let loaded = reloaded(&mut app, App::builder());
    assert_eq!(loaded.world().get::<Custom>(entity).unwrap().foreign, foreign);
}

#[test]
fn a_value_too_deep_to_load_is_not_saved() {
    let nest = |depth| (0..depth).fold(Tree::<u8>::Bare, |it, _| Tree::Fork { twigs: vec![it] });
    survives(nest(60));
    let error = app_with(Some(nest(70))).build().unwrap().save_to_bytes().unwrap_err();
    let (error, cause) =
        (error.to_string(), "a value nests more than 200 deep; keep it in a `Vec`");
    assert!(error.starts_with("IGX-2800: Slot: value: fork: twigs:"), "{error}");
    assert!(error.ends_with(cause) && error.len() < 200, "{error}");
}
