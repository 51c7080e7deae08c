//! A file with values that its build had no place for. As with the other fixtures, leave the games
//! alone.

use ignifx::prelude::*;
use ignifx::snapshot::LoadPolicy;

use crate::fixture::written_like;

#[derive(Capture, Default)]
struct Lining {
    coins: u32,
}

#[derive(Capture, Default)]
struct Empty {}

#[script(type_id = "v2/Chest", register = false)]
struct Chest {
    opened: Signal,
    lining: Lining,
}

#[script]
impl Chest {
    fn awake(&mut self, cx: &mut Ctx) {
        self.connect(cx, &self.opened, Self::empty);
    }

    fn empty(&mut self, _: &mut Ctx, (): &()) {
        self.lining.coins -= 1;
    }
}

#[script(type_id = "v2/Chest", register = false)]
struct Plain {
    lining: Empty,
    weight: u32,
}

#[script]
impl Plain {}

#[resource(type_id = "v2/Vault", register = false)]
struct Vault {
    bars: u32,
}

#[test]
fn a_later_build_recovers_what_the_fixture_has_kept() -> Result {
    let whole = |bars| App::builder().register::<Chest>().resource(Vault { bars }).build();
    let mut first = whole(4)?;
    let entity = first.world_mut().spawn("Chest");
    first.world_mut().add(entity, Chest { lining: Lining { coins: 9 }, ..Chest::default() })?;
    first.step(0.0)?;
    let mut second = App::builder().register::<Plain>().build()?;
    second.load_from_bytes(&first.save_to_bytes()?, LoadPolicy::default().drop_unknown())?;

    let mut third = whole(0)?;
    third.load_from_bytes(
        &written_like("kept-2.save", &second.save_to_bytes()?),
        LoadPolicy::default(),
    )?;
    let world = third.world_mut();
    world.require::<Chest>(entity)?.opened.clone().emit(world, ());
    assert_eq!(
        (world.require::<Chest>(entity)?.lining.coins, world.resource::<Vault>().bars),
        (8, 4)
    );
    Ok(())
}
