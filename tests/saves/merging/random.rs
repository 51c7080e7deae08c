//! Random levels, play and edits, against a model that knows each entity by a number.

use std::collections::BTreeSet;

use proptest::prelude::*;

use super::*;

/// An entity's x, and its guard's speed, front and back.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Thing {
    parent: Option<u8>,
    x: i32,
    guard: Option<[i32; 3]>,
}

type Things = BTreeMap<u8, Thing>;

/// Every third is a prefab's instance, and every fourth has no uid.
#[derive(Clone, Debug)]
struct Files {
    /// A speed of 0 is not given.
    level: Things,
    prefab_speed: i32,
    next: u8,
}

/// What to do, to which of the entities, and with what value.
type Action = (u8, usize, i32);

fn is_instance(id: u8) -> bool {
    id.is_multiple_of(3)
}

fn has_uid(id: u8) -> bool {
    !id.is_multiple_of(4)
}

fn pick(things: &Things, which: usize) -> Option<u8> {
    things.keys().copied().nth(which % things.len().max(1))
}

fn lineage(things: &Things, id: u8) -> impl Iterator<Item = u8> {
    std::iter::successors(Some(id), |it| things[it].parent)
}

fn remove(things: &mut Things, id: u8) {
    let all = things.clone();
    things.retain(|it, _| lineage(&all, *it).all(|it| it != id));
}

impl Files {
    fn edit(&mut self, (what, which, value): Action) {
        let id = pick(&self.level, which);
        match (what, id, id.and_then(|it| self.level.get_mut(&it))) {
            (0, _, Some(it)) => it.x = value + 10 * i32::from(id.unwrap()),
            (1..=3, _, Some(Thing { guard: Some(it), .. })) => it[usize::from(what - 1)] = value,
            (4, Some(id), Some(it)) if !is_instance(id) => {
                it.guard = it.guard.xor(Some([value, 0, 0]))
            }
            (5, Some(id), _) => remove(&mut self.level, id),
            (6, ..) => self.prefab_speed = value + 1,
            _ => {
                let parent = id.filter(|it| has_uid(*it) && value > 1);
                let guard = (is_instance(self.next) || value > 0).then_some([value, 0, 0]);
                self.level.insert(self.next, Thing { parent, x: 10 * i32::from(self.next), guard });
                self.next += 1;
            }
        }
    }

    fn write(&self, game: &Game, is_reversed: bool) {
        let orc =
            json!({ "uid": "g", "type": "patch/Guard", "props": { "speed": self.prefab_speed } });
        game.write("orc.prefab.json", json!([thing("orc", json!({ "components": [orc] }))]));
        let entry = |(&id, it): (&u8, &Thing)| {
            let [speed, front, back] = it.guard.unwrap_or_default();
            let mut props = vec![("armour".to_owned(), json!({ "front": front, "back": back }))];
            props.extend((speed != 0).then(|| ("speed".to_owned(), json!(speed))));
            let set = |(key, value)| json!({ "path": format!("orc/components/g/props/{key}"), "value": value });
            let mut entry = match it.guard {
                _ if is_instance(id) => {
                    instance(&id.to_string(), "orc", props.into_iter().map(set).collect())
                }
                Some(_) => guard(&id.to_string(), props.into_iter().collect()),
                None => thing(&id.to_string(), json!({})),
            };
            (entry["parent"], entry["transform"]) =
                (json!(it.parent.map(|it| it.to_string())), at(it.x as f32));
            entry.as_object_mut().unwrap().retain(|key, _| key != "uid" || has_uid(id));
            entry
        };
        let mut entries = Vec::from_iter(self.level.iter().map(entry));
        if is_reversed {
            entries.reverse();
        }
        game.level(json!(entries));
    }

    /// What a new game would have.
    fn built(&self) -> Things {
        let mut things = self.level.clone();
        for (&id, thing) in &mut things {
            if let Some([speed @ 0, ..]) = &mut thing.guard {
                *speed = if is_instance(id) { self.prefab_speed } else { 1 };
            }
        }
        things
    }
}

fn observe(app: &App) -> Things {
    let world = app.world();
    let id = |it| world.name(it).unwrap().parse::<u8>().unwrap();
    let thing = |it| Thing {
        parent: world.parent(it).map(id),
        x: world.transform(it).unwrap().local_position.x as i32,
        guard: world.get::<Guard>(it).map(|it| [it.speed as i32, it.armour.front, it.armour.back]),
    };
    let things = Things::from_iter(world.entities().map(|it| (id(it), thing(it))));
    assert_eq!(things.len(), world.entity_count(), "an entity is doubled");
    things
}

fn play(app: &mut App, (what, which, value): Action) {
    let Some(name) = pick(&observe(app), which).map(|it| it.to_string()) else { return };
    let entity = named(app, &name);
    match (what, app.world_mut().get_mut::<Guard>(entity)) {
        (0, _) => the::<Transform>(app, &name).local_position.x += value as f32,
        (1, Some(guard)) => guard.speed = value as f32,
        (2, Some(guard)) => guard.armour.front = value,
        (3, Some(guard)) => guard.armour.back = value,
        (4, _) => destroy(app, &name),
        _ => run(app, 1),
    }
}

fn merged(old: &Things, new: &Things, live: &Things) -> Things {
    let three_way = |old: i32, new, live| if live == old { new } else { live };
    let mut things = live.clone();
    // Parents have lower numbers.
    for (&id, new) in new {
        let has_place = new.parent.is_none_or(|it| things.contains_key(&it));
        match (old.get(&id), things.get_mut(&id)) {
            (Some(old), Some(live)) => {
                live.x = three_way(old.x, new.x, live.x);
                live.guard = match (old.guard, new.guard, live.guard) {
                    (Some(old), Some(new), Some(live)) => {
                        Some([0, 1, 2].map(|at| three_way(old[at], new[at], live[at])))
                    }
                    (old, new, live) if old == live => new,
                    (.., live) => live,
                };
            }
            (None, None) if has_place => _ = things.insert(id, *new),
            _ => {}
        }
    }
    let is_lost = |id: &u8| old.contains_key(id) && !new.contains_key(id);
    let is_touched = |id: u8| is_lost(&id) && old[&id] != live[&id];
    let stays = |id: &&u8| !is_lost(id) || lineage(&things, **id).any(is_touched);
    let staying =
        BTreeSet::from_iter(things.keys().filter(stays).flat_map(|id| lineage(&things, *id)));
    things.retain(|id, _| staying.contains(id));
    things
}

fn actions(kinds: u8, most: usize) -> impl Strategy<Value = Vec<Action>> {
    prop::collection::vec((0..kinds, 0..64_usize, 0..4), 0..most)
}

proptest! {
    #![proptest_config(ignifx_tests::seeded(96))]

    #[test]
    fn patches_merge_as_the_model_does(
        first in actions(24, 20),
        rounds in prop::collection::vec((actions(6, 8), actions(9, 8), any::<bool>()), 1..4),
    ) {
        let (game, mut files) = (Game::new(), Files { level: Things::new(), prefab_speed: 2, next: 1 });
        first.into_iter().for_each(|it| files.edit(it));
        files.write(&game, false);
        let mut app = game.builder().scene("level.scene.json").build().unwrap();
        prop_assert_eq!(observe(&app), files.built());
        for (played, edits, is_reversed) in rounds {
            played.into_iter().for_each(|it| play(&mut app, it));
            let (old, live, save) = (files.built(), observe(&app), app.save_to_bytes().unwrap());
            edits.into_iter().for_each(|it| files.edit(it));
            // A guard that a merge has kept is the game's own, so one that the file gains would be a second.
            for (id, thing) in &mut files.level {
                if old.get(id).is_some_and(|it| it.guard.is_none()) && live.get(id).is_some_and(|it| it.guard.is_some()) {
                    thing.guard = None;
                }
            }
            files.write(&game, is_reversed);
            (app, _) = game.load(&save);
            prop_assert_eq!(observe(&app), merged(&old, &files.built(), &live));

            let (mut again, changes) = game.load(&app.save_to_bytes().unwrap());
            prop_assert_eq!((again.state_hash().unwrap(), changes), (app.state_hash().unwrap(), vec![]));
        }
    }
}
