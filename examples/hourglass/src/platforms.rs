use ignifx::prelude::*;

/// A stone that falls soon after it is stepped on, and comes back much later.
#[script(type_id = "hourglass/Crumbling", requires(BoxCollider))]
pub struct Crumbling {
    #[field]
    looks: EntityRef,
    is_falling: bool,
}

#[script]
impl Crumbling {
    fn on_collision_enter(&mut self, cx: &mut Ctx) {
        if !self.is_falling {
            self.start_coroutine(cx, self.fall());
        }
    }

    coroutine!(
        fn fall(&mut self, cx: &mut Ctx) {
            self.is_falling = true;
            yield tween!(Transform.local_position.x => 0.1, 0.05).loops(9).yoyo().on(self.looks);
            yield tween!(Transform.local_position.y => -60.0, 2.0).ease(Ease::QuadIn);
            yield tween!(Transform.local_position.y => 0.0, 2.0).ease(Ease::CubicOut).delay(8.0);
            self.is_falling = false;
        }
    );
}

/// A stone that goes to and fro.
#[script(type_id = "hourglass/Ferry", requires(Rigidbody))]
pub struct Ferry {
    /// From one end to the other, in metres.
    #[field]
    travel: Vec3,
    /// How long one way takes.
    #[field(default = 2.5, min = 0.1)]
    seconds: f32,
}

#[script]
impl Ferry {
    fn start(&mut self, cx: &mut Ctx) -> Result {
        let trip = tween!(Transform.local_position => self.travel, self.seconds).relative();
        cx.tween(trip.ease(Ease::SineInOut).forever().yoyo())?;
        Ok(())
    }
}
