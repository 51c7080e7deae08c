//! A guard walks between waypoints and rests at each.
use ignifx::prelude::*;

#[script]
pub struct Guard {
    #[field(default = 6.0)]
    speed: f32,
    #[init(vec![Vec3::X * 2.0, Vec3::new(2.0, 0.0, 2.0), Vec3::ZERO])]
    waypoints: Vec<Vec3>,
    dt: f32,
}

#[script]
impl Guard {
    fn start(&mut self, cx: &mut Ctx) {
        self.start_coroutine(cx, Self::patrol());
    }

    fn update(&mut self, dt: f32) {
        self.dt = dt;
    }

    coroutine!(
        fn patrol(&mut self, cx: &mut Ctx) {
            loop {
                for &point in &self.waypoints {
                    while cx.position().distance(point) > 0.01 {
                        let next = cx.position().move_towards(point, self.speed * self.dt);
                        cx.set_position(next);
                        yield;
                    }
                    println!("reached {point}");
                    yield wait_seconds(0.2);
                }
            }
        }
    );
}

pub fn setup(world: &mut World) {
    let entity = world.spawn("Guard");
    world.add(entity, Guard::default()).unwrap();
}
