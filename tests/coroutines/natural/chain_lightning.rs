//! Lightning jumps from target to target, weaker each time.
use ignifx::prelude::*;

#[component]
pub struct Target {
    #[field(default = 50.0)]
    hp: f32,
}

#[script]
pub struct Lightning {}

#[script]
impl Lightning {
    fn start(&mut self, cx: &mut Ctx) {
        self.start_coroutine(cx, Self::arc(40.0));
    }

    coroutine!(
        fn arc(&mut self, cx: &mut Ctx, damage: f32) -> Result {
            let mut targets: Vec<Entity> = cx.query::<Target>().map(|(entity, _)| entity).collect();
            targets.sort_by_key(|&entity| cx.world_position(entity).unwrap().length() as i32);
            for (jump, &entity) in targets.iter().take(3).enumerate() {
                let dealt = damage * 0.5_f32.powi(jump as i32);
                let name = cx.name(entity).unwrap().to_string();
                let target = cx.world_mut().require::<Target>(entity)?;
                target.hp -= dealt;
                println!("{name} takes {dealt}, has {}", target.hp);
                yield wait_seconds(0.15);
            }
            println!("{} were spared", targets.len().saturating_sub(3));
            Ok(())
        }
    );
}

pub fn setup(world: &mut World) {
    for (name, x) in [("Orc", 3.0), ("Imp", 1.0), ("Ogre", 8.0), ("Bat", 5.0)] {
        let entity = world.build_entity().name(name).position(Vec3::X * x).spawn().unwrap();
        world.add(entity, Target::default()).unwrap();
    }
    let bolt = world.spawn("Bolt");
    world.add(bolt, Lightning {}).unwrap();
}
