//! A small offscreen scene whose pixels can be asked for by their place in the world.

use std::path::Path;

use ignifx::assets::AssetType;
use ignifx::prelude::*;
use ignifx::window::{Projection, RenderStats, Screenshot, Texture};
use ignifx_tests::run;
use tempfile::TempDir;

pub type Rgb = [u8; 3];
pub const BLACK: Rgb = [0, 0, 0];
pub const WHITE: Rgb = [255, 255, 255];
pub const RED: Rgb = [255, 0, 0];
pub const GREEN: Rgb = [0, 255, 0];
pub const BLUE: Rgb = [0, 0, 255];
pub const MAGENTA: Rgb = [255, 0, 255];

/// Not a multiple of 64, so that rows read back from the device have padding.
pub const SIDE: u32 = 80;

/// An orthographic camera at z = -10 that shows x and y from -2 to 2, on black.
pub struct Stage {
    pub app: App,
    pub camera: Entity,
    folder: TempDir,
}

impl Stage {
    pub fn new() -> Self {
        Self::of(App::builder().offscreen(SIDE, SIDE))
    }

    pub fn of(builder: AppBuilder) -> Self {
        let folder = TempDir::new().unwrap();
        let assets = AssetOptions::new().root(folder.path());
        let mut app = builder.assets(assets).strict().build().unwrap();
        let camera = Camera {
            projection: Projection::Orthographic,
            orthographic_size: 2.0,
            clear_color: Some(Color::BLACK),
            ..Camera::default()
        };
        let camera = put(app.world_mut(), Vec3::new(0.0, 0.0, -10.0), camera);
        Self { app, camera, folder }
    }

    pub fn world(&mut self) -> &mut World {
        self.app.world_mut()
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::write(self.folder().join(name), contents).unwrap();
    }

    pub fn add<T: AssetType>(&self, value: T) -> Asset<T> {
        self.app.world().assets().add(value)
    }

    pub fn load<T: AssetType>(&self, address: &str) -> Asset<T> {
        self.app.world().assets().load(address)
    }

    pub fn put(&mut self, at: [f32; 3], component: impl Component) -> Entity {
        put(self.world(), at.into(), component)
    }

    pub fn show(&mut self, at: [f32; 3], mesh: Mesh, material: Material) -> Entity {
        self.put(at, MeshRenderer::new(&self.add(mesh), &self.add(material)))
    }

    /// An unlit square of side 1 that faces the camera.
    pub fn square(&mut self, at: [f32; 3], color: Color) -> Entity {
        self.show(at, Mesh::plane(1.0, 1.0), Material::flat(color))
    }

    pub fn transform(&mut self, entity: Entity) -> &mut Transform {
        self.world().transform_mut(entity).unwrap()
    }

    pub fn edit<T: Component>(&mut self, entity: Entity) -> &mut T {
        self.world().get_mut(entity).unwrap()
    }

    pub fn step(&mut self) -> RenderStats {
        run(&mut self.app, 1);
        self.app.world().render_stats()
    }

    /// Runs a frame, and takes its picture.
    pub fn look(&mut self) -> Picture {
        self.step();
        Picture(self.app.screenshot().unwrap())
    }
}

fn put(world: &mut World, at: Vec3, component: impl Component) -> Entity {
    let entity = world.build_entity().position(at).spawn().unwrap();
    world.add(entity, component).unwrap();
    entity
}

#[derive(Debug, PartialEq)]
pub struct Picture(pub Screenshot);

impl Picture {
    /// With the middle at (0, 0), and the top right corner at (2, 2).
    pub fn at(&self, x: f32, y: f32) -> Rgb {
        let [x, y] = [x, -y].map(|it| ((it + 2.0) / 4.0 * self.0.width() as f32) as u32);
        let [r, g, b, alpha] = self.0.pixel(x, y).unwrap();
        assert_eq!(alpha, 255);
        [r, g, b]
    }

    pub fn center(&self) -> Rgb {
        self.at(0.0, 0.0)
    }

    /// Top left, top right, bottom left and bottom right, each `reach` from both axes.
    pub fn corners(&self, reach: f32) -> [Rgb; 4] {
        [(-1.0, 1.0), (1.0, 1.0), (-1.0, -1.0), (1.0, -1.0)]
            .map(|(x, y)| self.at(x * reach, y * reach))
    }

    pub fn count(&self, color: Rgb) -> usize {
        self.0.pixels().iter().filter(|pixel| pixel[..3] == color).count()
    }

    /// The least and the greatest pixel coordinates of all that is not black.
    pub fn extent(&self) -> [[u32; 2]; 2] {
        let places = (0..).map(|index| [index % self.0.width(), index / self.0.width()]);
        let lit = places.zip(self.0.pixels()).filter(|(_, pixel)| pixel[..3] != BLACK);
        lit.fold([[u32::MAX; 2], [0; 2]], |[low, high], ([x, y], _)| {
            [[low[0].min(x), low[1].min(y)], [high[0].max(x), high[1].max(y)]]
        })
    }
}

/// Allows for the rounding that devices differ in.
#[track_caller]
pub fn assert_near(found: Rgb, expected: Rgb) {
    let near = found.iter().zip(expected).all(|(a, b)| a.abs_diff(b) <= 3);
    assert!(near, "found {found:?}, expected {expected:?}");
}

/// The colours of [`quarters`], in the order of [`Picture::corners`].
pub const QUARTERS: [Rgb; 4] = [RED, GREEN, BLUE, WHITE];

/// A picture in four colours, large enough not to blur where the tests look.
pub fn quarters() -> image::RgbImage {
    image::RgbImage::from_fn(32, 32, |x, y| QUARTERS[(x / 16 + y / 16 * 2) as usize].into())
}

pub fn png(image: &image::RgbImage) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    image.write_to(&mut bytes, image::ImageFormat::Png).unwrap();
    bytes.into_inner()
}

pub fn one_pixel(pixel: [u8; 4]) -> Texture {
    Texture::new(1, 1, vec![pixel]).unwrap()
}

/// The text of a mesh or material file with these members.
pub fn file(format: &str, members: &str) -> String {
    format!(r#"{{ "format": "ignifx.{format}", "formatVersion": 1, {members} }}"#)
}
