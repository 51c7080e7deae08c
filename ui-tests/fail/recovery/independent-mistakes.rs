use ignifx::prelude::*;

#[script(type_id = "Mover", alow_multiple = false)]
struct Mover {
    #[field]
    enabled: bool,
    #[field(default = 80.0, max = 50.0)]
    speed: f32,
    #[field(default = "many")]
    lives: u32,
    #[field]
    delay: std::path::PathBuf,
    born: std::time::Instant,
}

#[script]
impl Mover {
    async fn start(&mut self) {}

    fn udpate(&mut self) {}
}

fn main() {}
