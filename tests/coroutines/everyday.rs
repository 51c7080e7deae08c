//! Ordinary game code, which has to compile as it is written and without a warning.
#![deny(unused_variables)]

use ignifx::prelude::*;

use crate::stage::{Actor, Counter, Stage};

#[test]
fn a_branch_on_a_search_of_the_world_may_yield() {
    let mut stage = Stage::new();
    for count in [2, 3] {
        let entity = stage.spawn("Counter");
        stage.add(entity, Counter { count }).unwrap();
    }
    stage.start(coroutine!(|this: &mut Actor, cx| {
        while let Some(count) = cx.query::<Counter>().map(|(_, it)| it.count).find(|&n| n > 1) {
            yield;
            this.say(cx, count);
            cx.query_mut::<Counter>().for_each(|(_, it)| it.count -= 1);
        }
        if let Some(entity) = cx.world().find_all_by_name("Hero").next() {
            yield;
            this.say(cx, entity == cx.entity());
        }
    }));
    assert_eq!(stage.run(5), ["2@1", "2@2", "true@3"]);
}

#[test]
fn tweens_resolvers_and_coroutines_in_variables_can_be_used_up_by_their_methods() {
    let mut stage = Stage::new();
    stage.start(coroutine!(|this: &mut Actor, cx| {
        let up = tween!(Transform.local_position.y => 2.0, 0.01);
        let down = tween!(Transform.local_position.y => 1.0, 0.01);
        let hop = up.then(down.ease(Ease::QuadIn));
        yield hop.update_when_paused();
        let (height, resolver) = promise();
        resolver.resolve(cx.position().y);
        let height = (yield height)?;
        let count = Actor::count(1);
        yield count.boxed();
        this.say(cx, height);
        Ok(())
    }));
    assert_eq!(stage.run(8), ["counted 1@5", "1@5"]);
}

#[test]
fn a_random_number_of_no_stated_type_is_kept_across_a_yield() {
    let mut stage = Stage::new();
    stage.start(coroutine!(|this: &mut Actor, cx| {
        let (count, pause) = (cx.random().range(3..4), cx.random().range(0.5..1.5));
        yield;
        this.say(cx, format!("{count} {}", (0.5..1.5).contains(&pause)));
    }));
    assert_eq!(stage.run(1), ["3 true@1"]);
}

#[test]
fn a_branch_on_a_spawn_may_yield() {
    let mut stage = Stage::new();
    stage.start(coroutine!(|this: &mut Actor, cx| {
        if let Ok(spark) = cx.build_entity().name("Spark").position(Vec3::X).spawn() {
            yield;
            this.say(cx, cx.is_alive(spark));
        }
        let unset = Asset::<Prefab>::default();
        match cx.instantiate(&unset).at(Vec3::X).spawn() {
            Ok(_) => this.say(cx, "spawned"),
            Err(_) => yield,
        }
        this.say(cx, "over");
    }));
    assert_eq!(stage.run(3), ["true@1", "over@2"]);
}

#[test]
fn a_variable_that_only_a_match_guard_reads_counts_as_used() {
    let mut stage = Stage::new();
    stage.start(coroutine!(|this: &mut Actor, cx| {
        match this.hp.checked_sub(1) {
            Some(hp) if hp > 50 => yield,
            _ => return,
        }
        this.say(cx, "well");
    }));
    assert_eq!(stage.run(2), ["well@1"]);
}

impl Actor {
    coroutine!(
        fn insist(&self) {
            yield;
            assert!(self.hp < 0);
        }
    );
}

#[test]
fn a_failed_assertion_quotes_the_condition_as_written() {
    let mut stage = Stage::new();
    stage.start(Actor::insist());
    let log = stage.run(1);
    assert!(log[0].contains("assertion failed: self.hp < 0"), "{log:?}");
}
