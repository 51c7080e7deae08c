//! What a frame costs per script, beside a plain loop.

use std::hint::black_box;

use criterion::{Criterion, criterion_group, criterion_main};
use ignifx::prelude::*;
use ignifx_benches::ratio;

const COUNT: usize = 100_000;
const DT: f32 = 1.0 / 60.0;

#[script]
struct Mover {
    #[field(default = 5.0)]
    speed: f32,
}

#[script]
impl Mover {
    fn update(&mut self, cx: &mut Ctx, dt: f32) {
        cx.transform_mut().local_position.z += self.speed * dt;
    }
}

#[script]
struct Idle {
    started: bool,
}

#[script]
impl Idle {
    fn start(&mut self) {
        self.started = true;
    }
}

fn add<T: Component>(world: &mut World, count: usize) {
    for _ in 0..count {
        let entity = world.spawn("Thing");
        world.add(entity, T::default()).unwrap();
    }
}

fn frames(movers: usize, idlers: usize) -> impl FnMut() {
    let mut app = App::builder().strict().build().unwrap();
    add::<Mover>(app.world_mut(), movers);
    add::<Idle>(app.world_mut(), idlers);
    app.step(DT).unwrap();
    assert_eq!(app.world().frame_stats().scripts_updated as usize, movers);
    move || app.step(black_box(DT)).unwrap()
}

fn plain_loop() -> impl FnMut() {
    let (speeds, mut transforms) = (vec![5.0_f32; COUNT], vec![Transform::IDENTITY; COUNT]);
    move || {
        let dt = black_box(DT);
        for (speed, transform) in black_box(&speeds).iter().zip(&mut transforms) {
            transform.local_position.z += speed * dt;
        }
        black_box(&mut transforms);
    }
}

fn compare(
    criterion: &mut Criterion,
    name: &str,
    target: f64,
    mut ours: impl FnMut(),
    mut baseline: impl FnMut(),
) {
    ratio(name, target, &mut ours, &mut baseline);
    let mut group = criterion.benchmark_group(name);
    group.bench_function("measured", |bencher| bencher.iter(&mut ours));
    group.bench_function("baseline", |bencher| bencher.iter(&mut baseline));
}

fn movers(criterion: &mut Criterion) {
    compare(criterion, "100,000 movers against a plain loop", 3.0, frames(COUNT, 0), plain_loop());
}

fn idlers(criterion: &mut Criterion) {
    let name = "1,000 movers with and without 100,000 idle scripts";
    compare(criterion, name, 1.05, frames(1000, COUNT), frames(1000, 0));
}

/// Builds, moves, deactivates, saves and destroys a tree: a chain, or one root with all the rest.
fn tree(nested: bool) {
    let mut app = App::builder().strict().build().unwrap();
    let world = app.world_mut();
    let root = world.spawn("Link");
    let leaf = (1..COUNT).fold(root, |previous, _| {
        let link = world.spawn("Link");
        world.set_parent(link, Some(if nested { previous } else { root })).unwrap();
        link
    });
    world.transform_mut(root).unwrap().local_position.x = 1.0;
    assert_eq!(world.world_position(leaf).unwrap().x, 1.0);
    world.set_active(root, false).unwrap();
    black_box(world.scene_to_text(world.default_scene()).unwrap());
    world.destroy_immediate(root).unwrap();
}

fn chains(_: &mut Criterion) {
    ratio("100,000 entities nested against side by side", 1.5, || tree(true), || tree(false));
}

criterion_group!(benches, movers, idlers, chains);
criterion_main!(benches);
