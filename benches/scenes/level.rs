//! The level that the scene benchmarks load.

use ignifx::prelude::*;
use ignifx::scene::SceneSource;

#[script(type_id = "bench/Mover")]
pub struct Mover {
    #[field(default = 5.0, min = 0.0)]
    pub speed: f32,
    #[field]
    pub heading: Vec3,
    #[field]
    pub leader: EntityRef,
}

#[script]
impl Mover {
    fn update(&mut self, cx: &mut Ctx, dt: f32) {
        cx.translate(self.heading * self.speed * dt);
    }
}

/// A mover that follows its parent, if it has one.
pub fn spawn(world: &mut World, number: u32, parent: Option<Entity>) -> Entity {
    let entity = match parent {
        Some(parent) => world.build_entity().name("Follower").parent(parent).spawn().unwrap(),
        None => world.spawn("Leader"),
    };
    world.transform_mut(entity).unwrap().local_position = Vec3::new(number as f32 * 0.25, 0.0, 1.5);
    let speed = (number % 50) as f32 / 10.0;
    world.add(entity, Mover { speed, heading: Vec3::Z, leader: parent.into() }).unwrap();
    entity
}

/// One mover with nine beneath it.
pub fn spawn_squad(world: &mut World, first: u32) {
    let leader = spawn(world, first, None);
    (1..10).for_each(|member| _ = spawn(world, first + member, Some(leader)));
}

/// The saved text of `count` movers.
pub fn text(count: u32) -> String {
    let mut app = App::headless();
    (0..count).step_by(10).for_each(|first| spawn_squad(app.world_mut(), first));
    app.world().scene_to_text(app.world().active_scene()).unwrap()
}

/// The whole load, from borrowed text to scripts that are awake.
pub fn load(text: &str) -> App {
    let mut app = App::headless();
    app.world_mut().load_scene(SceneSource::text("level", text)).unwrap();
    app
}

pub fn parse(text: &str) -> serde_json::Value {
    serde_json::from_str(text).unwrap()
}
