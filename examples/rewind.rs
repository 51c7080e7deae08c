//! A climber who slips, and turns back time. What a rewind must not undo lives in a resource.

use ignifx::prelude::*;

#[resource(survives_rewind)]
struct Memory {
    has_slipped: bool,
}

#[script]
struct Climber {
    rung: u32,
}

#[script]
impl Climber {
    fn update(&mut self, cx: &mut Ctx) {
        self.rung += 1;
        println!("{:.2} s: rung {}", cx.time().time(), self.rung);
        if self.rung == 5 && !cx.resource::<Memory>().has_slipped {
            println!("slips!");
            cx.resource_mut::<Memory>().has_slipped = true;
            cx.rewind(3);
        }
    }
}

fn main() -> Result {
    let mut app = App::builder().keep_history(10.0).build()?;
    let climber = app.world_mut().spawn("Climber");
    app.world_mut().add(climber, Climber::default())?;
    (0..9).try_for_each(|_| app.step(0.05))
}
