//! Wide integers, durations, tuples, sets and keyed maps as values, and runtime fields that need
//! no first value.

use std::collections::{BTreeMap, HashSet};
use std::time::Duration;

use ignifx::prelude::*;
use ignifx::schema::Value;

use crate::{problems, refusal};

const LOWEST: i128 = i128::MIN + 1;

#[component]
struct Ledger {
    #[field(default = u64::MAX - 1, min = 1 << 63, max = 18_446_744_073_709_551_614)]
    serial: u64,
    #[field(min = LOWEST, max = 0.5)]
    debt: i128,
    #[field(max = 1.7)]
    wait: Duration,
    #[field(default = (1.0, 2), min = 1)]
    pair: (f32, u8),
    #[field]
    seen: HashSet<i32>,
    #[field]
    prices: BTreeMap<u8, f32>,
}

#[test]
fn limits_are_exact_at_any_size() {
    let mut ledger = Ledger::default();
    ledger.set_field("serial", (1_u64 << 63).into()).unwrap();
    ledger.set_field("debt", LOWEST.into()).unwrap();
    assert_eq!((ledger.serial, ledger.debt), (1 << 63, LOWEST));
    assert_eq!(refusal(&mut ledger, "serial", u64::MAX), 606);
    assert_eq!(refusal(&mut ledger, "serial", (1_u64 << 63) - 1), 606);
    assert_eq!(refusal(&mut ledger, "debt", i128::MIN), 606);
    assert_eq!(refusal(&mut ledger, "debt", 1), 606);
    assert_eq!(refusal(&mut ledger, "debt", -0.5), 606);
    ledger.serial = u64::MAX;
    let error = ledger.validate().unwrap_err().to_string();
    assert!(error.ends_with("from 9223372036854775808 to 18446744073709551614"), "{error}");
}

#[test]
fn a_duration_is_set_in_seconds() {
    let mut ledger = Ledger::default();
    for (seconds, millis) in [(0.1_f32.into(), 100), (1.7.into(), 1700), (Value::I32(1), 1000)] {
        ledger.set_field("wait", seconds).unwrap();
        assert_eq!(ledger.field("wait"), Some(Duration::from_millis(millis).into()));
        ledger.validate().unwrap();
    }
    assert_eq!(refusal(&mut ledger, "wait", -1), 606);
    assert_eq!(refusal(&mut ledger, "wait", Duration::from_secs(2)), 606);
}

#[test]
fn the_parts_of_tuples_sets_and_maps_are_checked() {
    let ledger = Ledger::default();
    assert_eq!(problems(&ledger, "pair", (1.0, 0)), [(606, "pair[1]".into())]);
    assert_eq!(problems(&ledger, "pair", vec![1]), [(605, "pair".into())]);
    assert_eq!(problems(&ledger, "seen", vec![1, 2, 1]), [(606, "seen[2]".into())]);
    assert_eq!(
        problems(&ledger, "prices", BTreeMap::from([(256, 1)])),
        [(606, "prices[\"256\"]".into())]
    );
}

#[test]
fn a_hash_set_is_read_in_order() {
    let ledger = Ledger { seen: (-20..20).collect(), ..Ledger::default() };
    assert_eq!(ledger.field("seen"), Some(Vec::from_iter(-20..20).into()));
}

#[component]
struct Board {
    owner: Entity,
    cells: [[u8; 64]; 64],
    names: Box<[String; 40]>,
    pieces: [Entity; 33],
}

#[test]
fn entities_and_large_arrays_start_by_themselves_and_save() {
    let mut app = App::headless();
    let entity = app.world_mut().spawn("Board");
    let mut board = Board::default();
    assert!(!app.world().is_alive(board.owner) && !app.world().is_alive(board.pieces[32]));
    (board.cells[63][63], board.names[39]) = (1, "last".into());
    app.world_mut().add(entity, board).unwrap();
    app.step(0.0).unwrap();

    let mut loaded = App::headless();
    loaded.load_from_bytes(&app.save_to_bytes().unwrap(), Default::default()).unwrap();
    let board = loaded.world().single::<Board>().unwrap();
    assert_eq!(
        (board.owner, board.cells[63][63], &*board.names[39]),
        (Entity::default(), 1, "last")
    );
}
