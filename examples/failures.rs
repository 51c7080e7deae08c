//! A script that fails is named, and after three failures disabled. The game goes on.

use ignifx::prelude::*;

#[script]
struct Archer {
    /// Nothing sets this.
    #[field]
    target: EntityRef,
}

#[script]
impl Archer {
    fn update(&mut self, cx: &mut Ctx) -> Result {
        cx.look_at(cx.world_position(self.target)?);
        Ok(())
    }
}

fn main() -> Result {
    let mut app = App::builder().on_error(|failure| println!("{failure}")).build()?;
    let robin = app.world_mut().spawn("Robin");
    let archer = app.world_mut().add(robin, Archer::default())?;
    for frame in 1..=5 {
        app.step(0.1)?;
        println!("frame {frame}: enabled is {}", app.world().is_enabled(archer));
    }
    Ok(())
}
