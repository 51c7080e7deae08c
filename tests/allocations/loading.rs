//! Reading a save takes at most ten times its decoded size in memory.

use allocation_counter::measure;
use ignifx::prelude::*;

use crate::fixture::sections;
use crate::forging::with_contents;

#[derive(Capture, Clone, Default)]
struct Tile {
    a_rather_long_name_for_what_lies_on_the_ground: u8,
    is_lit: bool,
}

#[component]
struct Room {
    tiles: Vec<Tile>,
    heights: Vec<u8>,
}

#[resource]
struct Map {
    tiles: Vec<Tile>,
}

/// The most memory that a load takes, over the size of the decoded body; and whether it loads.
fn cost(file: &[u8]) -> (f64, bool) {
    let decoded = u64::from_le_bytes(*file[sections(file)[1].start - 16..].first_chunk().unwrap());
    let (mut app, mut is_loaded) = (App::headless(), false);
    let used = measure(|| is_loaded = app.load_from_bytes(file, Default::default()).is_ok());
    (used.bytes_max as f64 / decoded as f64, is_loaded)
}

#[test]
fn a_save_of_many_small_values_is_read_in_ten_times_its_size() {
    let games: [fn(&mut World) -> Result; 4] = [
        |world| {
            let room = world.spawn("Room");
            world.add(room, Room { heights: vec![0; 100_000], ..Room::default() }).map(drop)
        },
        |world| {
            let room = world.spawn("Room");
            world
                .add(room, Room { tiles: vec![Tile::default(); 50_000], heights: vec![] })
                .map(drop)
        },
        |world| {
            world.resource_mut::<Map>().tiles = vec![Tile::default(); 50_000];
            Ok(())
        },
        |world| {
            (0..10_000).try_for_each(|_| {
                let room = world.spawn("");
                world.add(room, Room::default()).map(drop)
            })
        },
    ];
    for (at, game) in games.into_iter().enumerate() {
        let mut app = App::headless();
        game(app.world_mut()).unwrap();
        let (ratio, is_loaded) = cost(&app.save_to_bytes().unwrap());
        assert!(is_loaded && ratio <= 10.0, "game {at}: {ratio}");
    }
}

#[test]
fn a_forged_save_is_refused_in_ten_times_its_size() {
    const COUNT: u32 = 100_000;
    let word = |tag: u8, key: u64, number: u32| {
        (u64::from(number) << 32 | key << 16 | u64::from(tag)).to_le_bytes()
    };
    let (list, record, nil) = (10, 11, 0);
    let openings = [
        vec![word(list, 0, COUNT)],
        vec![word(record, 0, COUNT)],
        vec![word(list, 0, u32::MAX)],
        // Each of these claims all that follows.
        Vec::from_iter((0..150).rev().map(|more| word(record, 1, COUNT + more))),
    ];
    let good = App::headless().save_to_bytes().unwrap();
    for (at, opening) in openings.into_iter().enumerate() {
        let words = [opening, vec![word(nil, 1, 0); COUNT as usize]].concat();
        let name = [&[64][..], &[b'x'; 64]].concat();
        let body = [&word(0xC1, 0, words.len() as u32)[..], words.as_flattened(), &name].concat();
        let (ratio, is_loaded) = cost(&with_contents(&good, |bytes| bytes.clone_from(&body)));
        assert!(!is_loaded && ratio <= 10.0, "forgery {at}: {ratio}");
    }
}
