//! Levels of blocks, laid out along +X.

use ignifx::mesh::Vertex;
use ignifx::prelude::*;

use crate::fixture::*;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Build {
    Boxes,
    /// With every face of every block, the buried ones too.
    Mesh,
}

pub const BUILDS: [Build; 2] = [Build::Boxes, Build::Mesh];
pub const WIDTH: f32 = 6.0;

#[derive(Clone, Copy, Debug)]
pub struct Block {
    pub center: Vec3,
    pub size: Vec3,
    pub rotation: Quat,
}

impl Block {
    pub fn between(low: Vec3, high: Vec3) -> Self {
        Self { center: low.midpoint(high), size: high - low, rotation: Quat::IDENTITY }
    }

    /// As wide as the level.
    pub fn across([x, y]: [f32; 2], [end, top]: [f32; 2]) -> Self {
        Self::between(Vec3::new(x, y, -WIDTH / 2.0), Vec3::new(end, top, WIDTH / 2.0))
    }

    pub fn distance_to(&self, point: Vec3) -> f32 {
        let local = self.rotation.inverse() * (point - self.center);
        (local.abs() - self.size / 2.0).max(Vec3::ZERO).length()
    }

    fn triangles(&self) -> impl Iterator<Item = [Vec3; 3]> {
        let place = |it: Vec3| self.center + self.rotation * (it * self.size / 2.0);
        (0..6).flat_map(move |face| {
            let [out, a, b] = [0, 1, 2].map(|next| Vec3::AXES[(face + next) % 3]);
            let (out, a) = if face < 3 { (out, a) } else { (-out, -a) };
            let [p, q, r, s] = [-a - b, a - b, a + b, b - a].map(|it| place(out + it));
            [[p, q, r], [p, r, s]]
        })
    }
}

/// Each piece is added at `end`, the far edge of the walking surface so far.
#[derive(Clone, Debug)]
pub struct Level {
    pub blocks: Vec<Block>,
    pub end: Vec2,
}

impl Level {
    /// A floor at height 0, which ends at `x`.
    pub fn floor_to(x: f32) -> Self {
        Self { blocks: vec![], end: Vec2::X * -4.0 }.flat(x + 4.0)
    }

    pub fn with(mut self, block: Block) -> Self {
        self.blocks.push(block);
        self
    }

    pub fn flat(self, length: f32) -> Self {
        self.step(0.0, length)
    }

    pub fn step(mut self, rise: f32, tread: f32) -> Self {
        let start = self.end;
        self.end += Vec2::new(tread, rise);
        let block = Block::across([start.x, start.y.min(self.end.y) - 0.5], self.end.into());
        self.with(block)
    }

    pub fn stairs(self, count: u32, rise: f32, tread: f32) -> Self {
        (0..count).fold(self, |level, _| level.step(rise, tread))
    }

    pub fn slope(mut self, degrees: f32, length: f32) -> Self {
        let (along, rotation) =
            (Vec2::from_angle(degrees.to_radians()), Quat::from_rotation_z(degrees.to_radians()));
        let center = self.end + along * length / 2.0 - along.perp() * 0.05;
        self.end += along * length;
        self.with(Block {
            center: center.extend(0.0),
            size: Vec3::new(length, 0.1, WIDTH),
            rotation,
        })
    }

    /// A wall with an opening, over the next `depth` of floor.
    pub fn doorway(self, width: f32, height: f32, depth: f32) -> Self {
        let Vec2 { x, y } = self.end;
        let jamb = |near: f32, far: f32| {
            Block::between(Vec3::new(x, y, near), Vec3::new(x + depth, y + height, far))
        };
        self.with(jamb(-WIDTH / 2.0, -width / 2.0))
            .with(jamb(width / 2.0, WIDTH / 2.0))
            .with(Block::across([x, y + height], [x + depth, y + height + 1.0]))
    }

    /// Blocks one on another, each set back from the last by `setback`.
    pub fn stack(self, count: u32, height: f32, setback: f32) -> Self {
        let Vec2 { x, y } = self.end;
        (0..count).fold(self, |level, index| {
            let (x, y) = (x + setback * index as f32, y + height * index as f32);
            level.with(Block::across([x, y], [x + 1.0, y + height]))
        })
    }

    pub fn build(&self, build: Build) -> App {
        let mut app = strict();
        self.add_to(&mut app, build);
        app
    }

    /// Gives the parent of it all.
    pub fn add_to(&self, app: &mut App, build: Build) -> Entity {
        let root = app.world_mut().spawn("Level");
        if build == Build::Mesh {
            let mesh = mesh_of(app, self.blocks.iter().flat_map(Block::triangles));
            app.world_mut().add(root, MeshCollider { mesh, ..Default::default() }).unwrap();
            return root;
        }
        for &Block { center, size, rotation } in &self.blocks {
            let block = child(app, root, center, BoxCollider { size, ..Default::default() });
            transform(app, block).local_rotation = rotation;
        }
        root
    }
}

pub fn mesh_of(app: &App, triangles: impl IntoIterator<Item = [Vec3; 3]>) -> Asset<Mesh> {
    let corners = triangles.into_iter().flatten();
    let vertices: Vec<_> = corners.map(|it| Vertex::new(it, Vec3::Y, Vec2::ZERO)).collect();
    let triangles = (0..vertices.len() as u32).step_by(3).map(|it| [it, it + 1, it + 2]).collect();
    app.world().assets().add(Mesh::new(vertices, triangles).unwrap())
}
