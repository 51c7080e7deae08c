//! A whole frame of 100,000 position tweens, beside a hand-written loop with the same easing.

use std::hint::black_box;

use criterion::{Criterion, criterion_group, criterion_main};
use ignifx::prelude::*;

const COUNT: u32 = 100_000;
const DT: f32 = 1.0 / 60.0;
/// Longer than any run, so that no tween ends.
const SECONDS: f32 = 10_000.0;

struct Slide {
    from: Vec3,
    to: Vec3,
    elapsed: f32,
    duration: f32,
}

fn destination(number: u32) -> Vec3 {
    Vec3::new(number as f32, 1.0, -2.0)
}

fn engine(ease: Ease) -> impl FnMut() {
    let mut app = App::headless();
    for number in 0..COUNT {
        let entity = app.world_mut().spawn("");
        let slide = tween!(Transform.local_position => destination(number), SECONDS);
        app.world_mut().tween(slide.ease(ease).on(entity)).unwrap();
    }
    move || {
        app.step(DT).unwrap();
        assert_eq!(app.world().tween_count(), COUNT as usize);
    }
}

fn by_hand(ease: impl Fn(f32) -> f32) -> impl FnMut() {
    let slide = |n| Slide { from: Vec3::ZERO, to: destination(n), elapsed: 0.0, duration: SECONDS };
    let mut slides: Vec<Slide> = (0..COUNT).map(slide).collect();
    let mut transforms = vec![Transform::IDENTITY; COUNT as usize];
    move || {
        let dt = black_box(DT);
        for (slide, transform) in slides.iter_mut().zip(&mut transforms) {
            slide.elapsed += dt;
            let share = ease((slide.elapsed / slide.duration).min(1.0));
            transform.local_position = slide.from + (slide.to - slide.from) * share;
        }
        black_box(&mut transforms);
    }
}

fn compare(criterion: &mut Criterion, ease: Ease, formula: impl Fn(f32) -> f32) {
    let name = format!("tweens/{ease:?}");
    let (mut ours, mut theirs) = (engine(ease), by_hand(formula));
    ignifx_benches::ratio(&name, 3.0, &mut ours, &mut theirs);
    let mut group = criterion.benchmark_group(name);
    group.bench_function("ignifx", |bencher| bencher.iter(&mut ours));
    group.bench_function("by hand", |bencher| bencher.iter(&mut theirs));
}

fn tweens(criterion: &mut Criterion) {
    compare(criterion, Ease::Linear, |t| t);
    compare(criterion, Ease::CubicInOut, |t| {
        if t < 0.5 { 4.0 * t * t * t } else { 1.0 - (2.0 - 2.0 * t).powi(3) / 2.0 }
    });
    compare(criterion, Ease::SineInOut, |t| (1.0 - (std::f32::consts::PI * t).cos()) / 2.0);
}

criterion_group!(benches, tweens);
criterion_main!(benches);
