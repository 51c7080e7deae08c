//! What it costs the game thread to keep 100,000 cubes drawn. It needs a graphics adapter.

use std::hint::black_box;
use std::time::Instant;

use ignifx::glam::Affine3A;
use ignifx::prelude::*;
use ignifx::window::RenderStats;

const CUBES: usize = 100_000;
const ROUNDS: usize = 100;

fn main() -> Result {
    let mut app = App::builder().offscreen(320, 180).strict().build()?;
    let (camera, cubes) = fill(app.world_mut())?;
    let mut transforms = vec![Transform::IDENTITY; CUBES];
    let mut matrices = vec![Affine3A::IDENTITY; CUBES];
    let turn = |transform: &mut Transform| transform.rotate(Vec3::Y);

    // The two sides take turns, and each is judged by its fastest round.
    let mut plain_ms = f32::MAX;
    let moving = fastest(&mut app, |world| {
        transforms.iter_mut().for_each(turn);
        let start = Instant::now();
        for (matrix, transform) in matrices.iter_mut().zip(black_box(&transforms)) {
            *matrix = transform.local_matrix();
        }
        black_box(&mut matrices);
        plain_ms = plain_ms.min(start.elapsed().as_secs_f32() * 1e3);
        cubes.iter().for_each(|&cube| world.transform_mut(cube).into_iter().for_each(turn));
    })?;
    let ratio = moving.sync_ms / plain_ms;
    let verdict = if ratio <= 3.0 { "met" } else { "MISSED" };
    println!(
        "sync / plain matrices: {:.2}ms / {plain_ms:.2}ms = {ratio:.2} (target 3: {verdict})",
        moving.sync_ms
    );
    print("every cube moves", moving);

    let picture = app.screenshot()?;
    let covered = picture.pixels().iter().filter(|pixel| pixel[..3] != [0; 3]).count();
    println!("the cubes cover {}% of the picture", 100 * covered / picture.pixels().len());

    let orbit = |world: &mut World| {
        world.transform_mut(camera).into_iter().for_each(|it| it.rotate(Vec3::Z))
    };
    print("only the camera moves", fastest(&mut app, orbit)?);
    print("nothing moves", fastest(&mut app, |_| {})?);
    Ok(())
}

fn fill(world: &mut World) -> Result<(Entity, Vec<Entity>)> {
    let camera = world.build_entity().position(Vec3::Z * -100.0).spawn()?;
    world.add(camera, Camera { clear_color: Some(Color::BLACK), ..Camera::default() })?;
    let mut sun = Light::sun(3.0);
    sun.shadows.distance = 250.0;
    world.add(camera, sun)?;
    let mesh = world.assets().add(Mesh::cuboid(Vec3::splat(0.5)));
    let renderer = MeshRenderer::new(&mesh, &world.assets().add(Material::default()));
    let spawn = |_| {
        let position = world.random().direction() * world.random().value().cbrt() * 45.0;
        let cube = world.build_entity().position(position).spawn()?;
        world.add(cube, renderer.clone()).map(|_| cube)
    };
    Ok((camera, (0..CUBES).map(spawn).collect::<Result<_>>()?))
}

/// The last frame's counts, with the least that each stage took in any frame.
fn fastest(app: &mut App, mut change: impl FnMut(&mut World)) -> Result<RenderStats> {
    let (mut stats, mut least) = (RenderStats::default(), Vec3::MAX);
    for _ in 0..ROUNDS {
        change(app.world_mut());
        app.step(1.0 / 60.0)?;
        stats = app.world().render_stats();
        least = least.min(Vec3::new(stats.sync_ms, stats.cull_ms, stats.upload_ms));
    }
    (stats.sync_ms, stats.cull_ms, stats.upload_ms) = least.into();
    Ok(stats)
}

fn print(label: &str, stats: RenderStats) {
    let RenderStats { visible, draw_calls, uploaded_bytes, sync_ms, cull_ms, upload_ms, .. } =
        stats;
    println!(
        "{label}: {visible} visible in {draw_calls} calls, {uploaded_bytes} bytes uploaded; \
         sync {sync_ms:.3}ms, cull {cull_ms:.3}ms, upload {upload_ms:.3}ms"
    );
}
