//! A tower shoots the nearest creep in range.
use ignifx::prelude::*;

#[component]
pub struct Creep {
    #[field(default = 10)]
    hp: i32,
}

#[script]
pub struct Tower {
    #[field(default = 5.0)]
    range: f32,
}

#[script]
impl Tower {
    fn start(&mut self, cx: &mut Ctx) {
        self.start_coroutine(cx, Self::defend());
    }

    coroutine!(
        fn defend(&mut self, cx: &mut Ctx) -> Result {
            loop {
                let here = cx.position();
                let nearest = cx
                    .query::<Creep>()
                    .filter_map(|(entity, _)| {
                        Some((entity, cx.world_position(entity).ok()?.distance(here)))
                    })
                    .filter(|&(_, distance)| distance <= self.range)
                    .min_by(|a, b| a.1.total_cmp(&b.1));
                let Some((target, distance)) = nearest else {
                    yield wait_seconds(0.25);
                    continue;
                };
                yield wait_seconds(distance / 20.0);
                if let Some(creep) = cx.world_mut().get_mut::<Creep>(target) {
                    creep.hp -= 6;
                    println!("hit at {distance:.1}: {} hp", creep.hp);
                    if creep.hp <= 0 {
                        cx.destroy(target);
                    }
                }
                yield wait_seconds(0.2);
            }
        }
    );
}

pub fn setup(world: &mut World) {
    for x in [4.0, 2.0, 9.0] {
        let creep = world.build_entity().name("Creep").position(Vec3::X * x).spawn().unwrap();
        world.add(creep, Creep::default()).unwrap();
    }
    let tower = world.spawn("Tower");
    world.add(tower, Tower::default()).unwrap();
}
