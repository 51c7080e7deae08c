//! Two components at once.

use ignifx::prelude::*;
use ignifx_tests::code;

trait Valued {
    fn value(&mut self) -> &mut f32;
}

#[component(implements(Valued))]
struct Purse {
    gold: f32,
}

impl Valued for Purse {
    fn value(&mut self) -> &mut f32 {
        &mut self.gold
    }
}

#[script]
struct Wage {
    gold: f32,
}

#[script]
impl Wage {}

/// Three entities with 1, 2 and 3 gold. The last and the first have wages, added in that order.
fn town() -> (App, [Entity; 3]) {
    let mut app = App::headless();
    let world = app.world_mut();
    let all = [1.0, 2.0, 3.0].map(|gold| {
        let entity = world.spawn(format!("No. {gold}"));
        world.add(entity, Purse { gold }).unwrap();
        entity
    });
    world.add(all[2], Wage { gold: 30.0 }).unwrap();
    world.add(all[0], Wage { gold: 10.0 }).unwrap();
    (app, all)
}

fn gold(world: &World) -> Vec<f32> {
    world.query::<Purse>().map(|(_, purse)| purse.gold).collect()
}

#[test]
fn two_components_are_borrowed_on_one_entity_or_two_in_either_order() -> Result {
    let (mut app, [a, b, c]) = town();
    let world = app.world_mut();
    let (purse, wage) = world.require_pair_of::<Purse, Wage>(a, a)?;
    purse.gold += wage.gold;
    for (to, from) in [(b, c), (c, a)] {
        let (to, from) = world.require_pair_of::<dyn Valued, Purse>(to, from)?;
        *to.value() += std::mem::take(&mut from.gold);
    }
    assert_eq!(gold(world), [0.0, 5.0, 11.0]);
    Ok(())
}

#[test]
fn a_transform_that_is_changed_in_a_pair_moves_its_children() -> Result {
    let (mut app, [a, b, c]) = town();
    let world = app.world_mut();
    world.set_parent(b, Some(c))?;
    assert_eq!(world.world_position(b)?, Vec3::ZERO);
    let (purse, transform) = world.require_pair_of::<Purse, Transform>(a, a)?;
    transform.local_position.x = purse.gold;
    let (follower, leader) = world.require_pair_of::<Transform, Transform>(c, a)?;
    follower.local_position = leader.local_position * 2.0;
    assert_eq!(world.world_position(b)?, Vec3::X * 2.0);
    Ok(())
}

#[test]
fn a_query_gives_each_entity_that_has_both() -> Result {
    let (mut app, [a, b, c]) = town();
    let world = app.world_mut();
    let mut order = Vec::new();
    for (entity, wage, purse) in world.query_pair_mut::<Wage, Purse>()? {
        purse.gold += wage.gold;
        order.push(entity);
    }
    assert_eq!((order, gold(world)), (vec![c, a], vec![11.0, 2.0, 33.0]));
    for (_, transform, purse) in world.query_pair_mut::<Transform, Purse>()? {
        transform.local_position.y = purse.gold;
    }
    assert_eq!([a, b, c].map(|it| world.world_position(it).unwrap().y), [11.0, 2.0, 33.0]);
    Ok(())
}

#[test]
fn the_same_one_twice_a_missing_one_and_a_busy_one_are_refused() -> Result {
    let (mut app, [a, b, c]) = town();
    let world = app.world_mut();
    let twice = world.require_pair_of::<Purse, dyn Valued>(a, a).map(drop).unwrap_err();
    assert!(twice.to_string().starts_with("IGX-2010: Purse on \"No. 1\" is asked for as both"));
    assert_eq!(code(world.require_pair_of::<Transform, Transform>(a, a).map(drop)), 2010);
    assert_eq!(code(world.query_pair_mut::<Purse, Purse>().map(drop)), 2010);
    assert_eq!(code(world.query_pair_mut::<dyn Valued, Purse>().map(drop)), 2010);
    assert_eq!(code(world.require_pair_of::<Purse, Wage>(a, b).map(drop)), 201);
    world.call::<Wage>(a, |_, cx| {
        assert_eq!(code(cx.require_pair::<Purse, Wage>().map(drop)), 2002);
        assert_eq!(cx.require_pair::<Purse, Transform>()?.0.gold, 1.0);
        assert_eq!(Vec::from_iter(cx.query_pair_mut::<Purse, Wage>()?.map(|it| it.0)), [c]);
        Ok(())
    })
}
