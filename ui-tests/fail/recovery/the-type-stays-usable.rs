use ignifx::prelude::*;

#[script(type_id = "Mover")]
struct Mover {
    #[field(defualt = 5.0)]
    speed: f32,
}

#[script]
impl Mover {
    fn update(&mut self, _dt: f64) {}

    fn halve(&mut self) {
        self.speed /= 2.0;
    }
}

#[component(requires(Mover))]
struct Rider {
    #[field]
    mount: ComponentRef<Mover>,
}

fn main() -> Result {
    let mut mover = Mover { speed: 2.0, ..Default::default() };
    mover.halve();
    assert!(Mover::CALLBACKS.contains(Callbacks::UPDATE));
    let mut app = App::headless();
    let hero = app.world_mut().spawn("Hero");
    app.world_mut().add(hero, mover)?;
    Ok(())
}
