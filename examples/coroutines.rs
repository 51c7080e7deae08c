//! A guard who patrols until an alarm interrupts, and then runs home.

use ignifx::prelude::*;

#[script]
struct Guard {
    #[field]
    waypoints: Vec<Vec3>,
    alarm: Signal<&'static str>,
}

#[script]
impl Guard {
    fn start(&mut self, cx: &mut Ctx) {
        self.start_coroutine(cx, self.watch());
        self.start_coroutine(
            cx,
            coroutine!(|this, cx| {
                yield wait_seconds(6.0);
                this.alarm.emit(cx, "Fire");
            }),
        );
    }

    coroutine!(
        fn watch(&mut self, cx: &mut Ctx) {
            // The patrol never ends by itself; it is cancelled when the alarm wins.
            if let Winner::Second(cause) = yield first_of((self.patrol(), self.alarm.next())) {
                println!("{cause}!");
            }
            let distance = yield Self::walk(Vec3::ZERO, 6.0);
            println!("ran {distance:.1} m home");
            cx.quit();
        }

        fn patrol(&mut self, cx: &mut Ctx) {
            loop {
                for &point in &self.waypoints {
                    yield Self::walk(point, 2.0);
                    println!("{:4.1} s: at {point}", cx.time().time());
                    yield wait_seconds(0.5);
                }
                yield;
            }
        }

        /// Gives the distance covered.
        fn walk(cx: &mut Ctx, to: Vec3, speed: f32) -> f32 {
            let distance = cx.position().distance(to);
            while cx.position() != to {
                yield;
                let next = cx.position().move_towards(to, speed * cx.time().delta_time());
                cx.set_position(next);
            }
            distance
        }
    );
}

fn main() -> Result {
    let mut app = App::headless();
    let guard = app.world_mut().spawn("Guard");
    let waypoints = vec![Vec3::X * 2.0, Vec3::new(2.0, 0.0, 2.0), Vec3::Z * 2.0];
    app.world_mut().add(guard, Guard { waypoints, ..Guard::default() })?;
    while !app.world().quit_requested() {
        app.step(1.0 / 60.0)?;
    }
    Ok(())
}
