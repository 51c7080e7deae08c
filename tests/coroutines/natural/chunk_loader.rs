//! Builds terrain tiles a few each frame, and reports progress.
use ignifx::prelude::*;

#[script]
pub struct Terrain {
    #[field(default = 5)]
    size: i32,
    tiles: Vec<Entity>,
}

#[script]
impl Terrain {
    fn start(&mut self, cx: &mut Ctx) {
        self.start_coroutine(cx, Self::generate());
    }

    coroutine!(
        fn generate(&mut self, cx: &mut Ctx) -> Result {
            const PER_FRAME: usize = 4;
            fn height(x: i32, z: i32) -> f32 {
                (x as f32 * 0.7).sin() + (z as f32 * 0.4).cos()
            }
            let size = self.size;
            let cells: Vec<_> = (0..size).flat_map(|x| (0..size).map(move |z| (x, z))).collect();
            for batch in cells.chunks(PER_FRAME) {
                for &(x, z) in batch {
                    let position = Vec3::new(x as f32, height(x, z), z as f32);
                    self.tiles.push(cx.build_child().position(position).spawn()?);
                }
                println!("loading {}%", self.tiles.len() * 100 / cells.len());
                yield;
            }
            Ok(())
        }
    );
}

pub fn setup(world: &mut World) {
    let entity = world.spawn("Terrain");
    world.add(entity, Terrain::default()).unwrap();
}
