//! A coin flies up, and its tween's callback adds to the score.
use ignifx::prelude::*;

#[resource]
pub struct Score {
    coins: u32,
}

#[script]
pub struct Coin {
    #[field(default = 5)]
    value: u32,
}

#[script]
impl Coin {
    fn start(&mut self, cx: &mut Ctx) -> Result {
        let me = cx.entity();
        let value = self.value;
        let name = cx.entity_name().to_string();
        let rise = tween!(Transform.local_position.y => 2.0, 0.5)
            .ease(Ease::QuadOut)
            .on_complete(|_| println!("at the top"));
        let shrink = tween!(Transform.local_scale => Vec3::ZERO, 0.3).on_complete(move |world| {
            world.resource_mut::<Score>().coins += value;
            println!("{name} collected: {}", world.resource::<Score>().coins);
            world.destroy(me);
        });
        cx.tween(rise.then(shrink))?;
        Ok(())
    }
}

pub fn setup(world: &mut World) {
    let entity = world.spawn("Coin");
    world.add(entity, Coin::default()).unwrap();
}
