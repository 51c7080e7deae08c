//! Shapes under a sun, a label, and clicking on things.

use std::process::ExitCode;

use ignifx::prelude::*;

/// Outlines whatever is under the pointer, and paints it when it is clicked.
#[script]
struct Brush;

#[script]
impl Brush {
    fn update(&mut self, cx: &mut Ctx) -> Result {
        let Some(pointer) = cx.input().pointer() else { return Ok(()) };
        let Some(pick) = cx.pick(cx.screen_to_ray(pointer)?) else { return Ok(()) };
        cx.draw_box(cx.world_position(pick.entity)?, Vec3::splat(1.6), Color::WHITE);
        if cx.input().pressed(MouseButton::Left) {
            let [r, g, b] = [(); 3].map(|()| cx.random().value());
            cx.world_mut().require::<MeshRenderer>(pick.entity)?.tint = Color::rgb(r, g, b);
        }
        Ok(())
    }
}

fn set_up(world: &mut World) -> Result {
    let eye = world.build_entity().position(Vec3::new(0.0, 5.0, -7.0)).spawn()?;
    world.pose_mut(eye)?.look_at(Vec3::Y * 0.5);
    world.add(eye, Camera { fov: 45.0, ..Camera::default() })?;
    world.add(eye, HudText::new("Click a shape", Anchor::Top, Vec2::Y * 24.0))?;
    world.add(eye, Brush)?;

    let sun = world.spawn("Sun");
    world.pose_mut(sun)?.look_at(Vec3::new(1.0, -1.2, 0.5));
    world.add(sun, Light::sun(2.6))?;
    let sky = world.spawn("Sky");
    world.add(sky, Light::sky(Color::rgb(0.7, 0.8, 1.0), Color::rgb(0.5, 0.45, 0.4), 0.5))?;

    let (floor, ground) = (world.spawn("Floor"), world.assets().add(Mesh::ground(60.0, 60.0)));
    let grey = MeshRenderer::tinted(&ground, Color::rgb(0.5, 0.5, 0.48));
    world.add(floor, MeshRenderer { pickable: false, ..grey })?;

    let metal = |color| Material { metallic: 1.0, roughness: 0.3, ..Material::color(color) };
    let shapes = [
        (Mesh::cuboid(Vec3::splat(1.4)), Material::color("#d9534f".parse()?)),
        (Mesh::sphere(0.7), metal("#ffd27a".parse()?)),
        (Mesh::cone(0.7, 1.4), Material::color("#5cb85c".parse()?)),
        (Mesh::capsule(0.45, 1.4), Material::color("#5bc0de99".parse()?)),
        (Mesh::torus(0.55, 0.2), Material::color("#9b6bdf".parse()?)),
    ];
    for ((mesh, material), x) in shapes.into_iter().zip([-4.0, -2.0, 0.0, 2.0, 4.0]) {
        let shape = world.build_entity().position(Vec3::new(x, 0.7, 0.0)).spawn()?;
        let assets = world.assets();
        world.add(shape, MeshRenderer::new(&assets.add(mesh), &assets.add(material)))?;
    }
    Ok(())
}

fn main() -> ExitCode {
    App::builder().resource(Window::titled("Drawing")).setup(set_up).run_cli()
}
