//! Snapshots and restores against cloning plain `Vec`s, and what a game pays for not using them.

use std::hint::black_box;

use ignifx::prelude::*;
use ignifx_benches::ratio;

const COUNT: usize = 10_000;
const DT: f32 = 1.0 / 60.0;

/// As `Count`, but not `Capture`.
#[derive(Clone, Copy, Default)]
struct Opaque(u32);

#[derive(Clone, Copy, Default, Capture)]
struct Count(u32);

macro_rules! patrol {
    ($name:ident, $count:ident) => {
        #[script]
        struct $name {
            #[field(default = 2.0)]
            speed: f32,
            heading: Vec3,
            laps: $count,
        }

        #[script]
        impl $name {
            fn start(&mut self, cx: &mut Ctx) {
                self.start_coroutine(cx, Self::walk($count(4)));
            }

            fn update(&mut self, cx: &mut Ctx, dt: f32) {
                cx.transform_mut().local_position += self.heading * self.speed * dt;
            }

            coroutine!(
                fn walk(&mut self, legs: $count) {
                    loop {
                        for leg in 0..legs.0 {
                            self.heading = Vec3::X * leg as f32;
                            yield wait_seconds(1.0);
                        }
                        self.laps.0 += 1;
                    }
                }
            );
        }
    };
}

patrol!(Patrol, Count);
patrol!(OpaquePatrol, Opaque);

fn crowd<T: Script>() -> App {
    let mut app = App::builder().strict().build().unwrap();
    for _ in 0..COUNT {
        let guard = app.world_mut().spawn("Guard");
        app.world_mut().add(guard, T::default()).unwrap();
    }
    (0..3).for_each(|_| app.step(DT).unwrap());
    assert_eq!(app.world().running_coroutines().count(), COUNT);
    app
}

/// The same game, as someone would write it by hand.
#[derive(Clone)]
struct Plain {
    _names: Vec<&'static str>,
    _transforms: Vec<Transform>,
    _patrols: Vec<(f32, Vec3, u32)>,
    /// Which yield, the seconds left, the argument, and the loop's range and variable.
    _walks: Vec<(u32, f64, u32, std::ops::Range<u32>, u32)>,
}

fn main() {
    let mut app = crowd::<Patrol>();
    let plain = Plain {
        _names: vec!["Guard"; COUNT],
        _transforms: vec![Transform::IDENTITY; COUNT],
        _patrols: vec![(2.0, Vec3::X, 0); COUNT],
        _walks: vec![(1, 1.0, 4, 1..4, 0); COUNT],
    };

    // Each side replaces an earlier copy, as a history or a restore does.
    let (mut snapshot, mut copy) = (app.snapshot().unwrap(), plain.clone());
    let mut clone = || copy = black_box(black_box(&plain).clone());
    ratio("snapshot", 5.0, || snapshot = black_box(app.snapshot().unwrap()), &mut clone);
    ratio("restore", 5.0, || app.restore(black_box(&snapshot)).unwrap(), &mut clone);

    // Saving keeps no books during a frame, so what a game holds is all that could make it pay.
    let (mut capturable, mut opaque) = (crowd::<Patrol>(), crowd::<OpaquePatrol>());
    ratio(
        "a frame of a game that can be saved, against one that cannot",
        1.05,
        || capturable.step(DT).unwrap(),
        || opaque.step(DT).unwrap(),
    );
}
