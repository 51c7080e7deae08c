//! A small scene with the inspector open. F12 closes it, and Ctrl+click selects.

use ignifx::prelude::*;
use ignifx::window::Inspector;

#[derive(Clone, Copy, Default, PartialEq, Field)]
enum Direction {
    #[default]
    Clockwise,
    Anticlockwise,
}

#[script(type_id = "demo/Guard")]
struct Guard {
    /// Degrees per second.
    #[field(default = 40.0, min = 0.0, max = 180.0, step = 5.0)]
    speed: f32,
    #[field]
    direction: Direction,
    /// What it walks around.
    #[field]
    post: EntityRef,
    /// Seconds between hops.
    #[field(default = 1.5, min = 0.1, step = 0.1, group = "Hopping")]
    rest: f32,
    /// Its height over one hop.
    #[field(default = Curve::new([[0.0, 0.0, 0.0, 3.0], [0.5, 0.8, 0.0, 0.0], [1.0, 0.0, -3.0, 0.0]]), group = "Hopping")]
    arc: Curve,
    #[field(readonly, group = "Hopping")]
    hops: u32,
}

#[script]
impl Guard {
    fn start(&mut self, cx: &mut Ctx) {
        self.start_coroutine(cx, self.hop_about());
    }

    fn update(&mut self, cx: &mut Ctx, dt: f32) -> Result {
        let post = cx.world_position(self.post)?;
        let sign = if self.direction == Direction::Clockwise { 1.0 } else { -1.0 };
        cx.pose_mut().rotate_around(post, Vec3::Y, sign * self.speed * dt);
        Ok(())
    }

    coroutine!(
        fn hop_about(&mut self, cx: &mut Ctx) {
            loop {
                yield wait_seconds(self.rest);
                let mut time = 0.0;
                while time < 1.0 {
                    time += 2.0 * cx.time().delta_time();
                    cx.transform_mut().local_position.y = 0.6 + self.arc.evaluate(time);
                    yield;
                }
                self.hops += 1;
            }
        }
    );
}

fn place(world: &mut World, name: &str, at: Vec3, mesh: Mesh, color: &str) -> Result<Entity> {
    let entity = world.build_entity().name(name).position(at).spawn()?;
    world.add(entity, MeshRenderer::tinted(&world.assets().add(mesh), color.parse()?))?;
    Ok(entity)
}

fn set_up(world: &mut World) -> Result {
    let camera =
        world.build_entity().name("Camera").position(Vec3::new(0.7, 6.0, -10.0)).spawn()?;
    world.pose_mut(camera)?.look_at(Vec3::new(0.7, -0.5, 0.0));
    world.add(
        camera,
        Camera { fov: 50.0, clear_color: "#8fb4d6".parse().ok(), ..Camera::default() },
    )?;
    let sun = world.spawn("Sun");
    world.pose_mut(sun)?.look_at(Vec3::new(-1.0, -1.6, 0.8));
    world.add(sun, Light::sun(0.9))?;
    let sky = world.spawn("Sky");
    world.add(sky, Light::sky("#cfe2ff".parse()?, "#55503f".parse()?, 0.5))?;

    place(world, "Lawn", Vec3::Y * -0.2, Mesh::cylinder(4.5, 0.4), "#6fa05a")?;
    let tower = place(world, "Tower", Vec3::Y * 1.25, Mesh::cylinder(0.8, 2.5), "#d9d2c0")?;
    let roof = place(world, "Roof", Vec3::Y * 3.15, Mesh::cone(1.1, 1.3), "#c2553c")?;
    world.set_parent(roof, Some(tower))?;
    let guards = world.spawn("Guards");
    for (number, color) in ["#f0a030", "#4a7fd6", "#b065c9"].into_iter().enumerate() {
        let at = Quat::from_rotation_y(2.1 * number as f32) * Vec3::new(0.0, 0.6, -2.8);
        let guard = place(world, &format!("Guard {number}"), at, Mesh::capsule(0.35, 1.2), color)?;
        world.set_parent(guard, Some(guards))?;
        let rest = 1.5 - 0.4 * number as f32;
        world.add(guard, Guard { post: tower.into(), rest, ..Guard::default() })?;
    }

    let selected = world.find_by_name("Guard 0");
    let inspector = world.resource_mut::<Inspector>();
    (inspector.open, inspector.selected) = (true, selected);
    Ok(())
}

fn main() -> std::process::ExitCode {
    App::builder().inspector(true).setup(set_up).run_cli()
}
