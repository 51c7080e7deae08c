//! The seven built-in shapes, each centred on the origin.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use glam::{Vec2, Vec3, vec2, vec3};

use super::{Mesh, Vertex};

/// How many sides a round shape has when it is made in code.
const SIDES: u32 = 32;

impl Mesh {
    /// A box. Each face shows the whole texture.
    pub fn cuboid(size: Vec3) -> Self {
        let (mut shape, half) = (Shape::default(), size / 2.0);
        let sides = [Vec3::NEG_Z, Vec3::X, Vec3::Z, Vec3::NEG_X].map(|normal| (normal, Vec3::Y));
        for (normal, up) in sides.into_iter().chain([(Vec3::Y, Vec3::Z), (-Vec3::Y, -Vec3::Z)]) {
            shape.grid(1, 1, |uv| {
                let position = (normal + across(normal, up, uv)) * half;
                Vertex::new(position, normal, uv)
            });
        }
        shape.finish()
    }

    /// A sphere.
    pub fn sphere(radius: f32) -> Self {
        sphere(radius * 2.0, SIDES / 2)
    }

    /// An upright rectangle that faces -Z, and so a camera that looks forward.
    pub fn plane(width: f32, height: f32) -> Self {
        rectangle(Vec3::NEG_Z, Vec3::Y, vec3(width, height, 0.0), 1, Vec2::ONE)
    }

    /// A level rectangle that faces up, with the top of its texture at +Z.
    pub fn ground(width: f32, depth: f32) -> Self {
        ground(width, depth, 1, Vec2::ONE)
    }

    /// An upright cylinder with closed ends.
    pub fn cylinder(radius: f32, height: f32) -> Self {
        cylinder(height, radius * 2.0, radius * 2.0, SIDES)
    }

    /// A cone with its tip up.
    pub fn cone(radius: f32, height: f32) -> Self {
        cylinder(height, 0.0, radius * 2.0, SIDES)
    }

    /// An upright capsule. `height` includes both caps.
    pub fn capsule(radius: f32, height: f32) -> Self {
        capsule(height, radius, SIDES)
    }

    /// A ring that lies flat. `radius` is measured to the middle of the tube.
    pub fn torus(radius: f32, tube_radius: f32) -> Self {
        torus(radius * 2.0, tube_radius * 2.0, SIDES)
    }
}

pub(super) fn ground(width: f32, depth: f32, cells: u32, uv_scale: Vec2) -> Mesh {
    rectangle(Vec3::Y, Vec3::Z, vec3(width, 0.0, depth), cells, uv_scale)
}

pub(super) fn sphere(diameter: f32, rings: u32) -> Mesh {
    let mut shape = Shape::default();
    shape.lathe(rings * 2, rings, |v| {
        let normal = meridian(v * PI);
        (normal * diameter / 2.0, normal, v)
    });
    shape.finish()
}

pub(super) fn cylinder(height: f32, top: f32, bottom: f32, sides: u32) -> Mesh {
    let mut shape = Shape::default();
    let (top, bottom) = (vec2(top, height) / 2.0, vec2(bottom, -height) / 2.0);
    let normal = (bottom - top).perp().normalize_or(Vec2::X);
    // A tip needs several rows, or each of its triangles would be shaded as a facet.
    let rows = if top.x == bottom.x { 1 } else { 8 };
    shape.lathe(sides, rows, |v| (top.lerp(bottom, v), normal, v));
    for (rim, normal) in [(top, Vec2::Y), (bottom, Vec2::NEG_Y)] {
        if rim.x > 0.0 {
            let first = shape.vertices.len();
            let share = |v: f32| if normal.y > 0.0 { v } else { 1.0 - v };
            shape.lathe(sides, 1, |v| (rim * vec2(share(v), 1.0), normal, v));
            for Vertex { position, uv, .. } in &mut shape.vertices[first..] {
                *uv = vec2(position.x, -position.z * normal.y) / (2.0 * rim.x) + 0.5;
            }
        }
    }
    shape.finish()
}

pub(super) fn capsule(height: f32, radius: f32, sides: u32) -> Mesh {
    let (mut shape, rings) = (Shape::default(), (sides / 4).max(2));
    let reach = (height / 2.0 - radius).max(0.0);
    let point = |angle: f32, y: f32| {
        let at = meridian(angle) * radius + Vec2::Y * y;
        (at, meridian(angle), 0.5 - at.y / (2.0 * (reach + radius)).max(f32::MIN_POSITIVE))
    };
    shape.lathe(sides, rings, |v| point(v * FRAC_PI_2, reach));
    shape.lathe(sides, 1, |v| point(FRAC_PI_2, reach * (1.0 - 2.0 * v)));
    shape.lathe(sides, rings, |v| point((1.0 + v) * FRAC_PI_2, -reach));
    shape.finish()
}

pub(super) fn torus(diameter: f32, thickness: f32, sides: u32) -> Mesh {
    let mut shape = Shape::default();
    shape.lathe(sides, sides, |v| {
        let normal = meridian(v * TAU);
        ((Vec2::X * diameter + normal * thickness) / 2.0, normal, v)
    });
    shape.finish()
}

fn rectangle(normal: Vec3, up: Vec3, size: Vec3, cells: u32, uv_scale: Vec2) -> Mesh {
    let mut shape = Shape::default();
    shape.grid(cells, cells, |uv| {
        Vertex::new(across(normal, up, uv) * size / 2.0, normal, uv * uv_scale)
    });
    shape.finish()
}

/// Where `uv` lies on a square of side 2, for someone who sees its front upright.
fn across(normal: Vec3, up: Vec3, uv: Vec2) -> Vec3 {
    normal.cross(up) * (2.0 * uv.x - 1.0) + up * (1.0 - 2.0 * uv.y)
}

/// Outwards and upwards, at `angle` from straight up.
fn meridian(angle: f32) -> Vec2 {
    angle.sin_cos().into()
}

#[derive(Default)]
struct Shape {
    vertices: Vec<Vertex>,
    triangles: Vec<[u32; 3]>,
}

impl Shape {
    /// Adds a sheet. Seen from its front, `vertex` goes right with x and down with y.
    fn grid(&mut self, columns: u32, rows: u32, vertex: impl Fn(Vec2) -> Vertex) {
        for row in 0..=rows {
            for column in 0..=columns {
                let here = self.vertices.len() as u32;
                let share = vec2(column as f32 / columns as f32, row as f32 / rows as f32);
                self.vertices.push(vertex(share));
                if row < rows && column < columns {
                    let below = here + columns + 1;
                    self.triangles.extend([[here, here + 1, below + 1], [here, below + 1, below]]);
                }
            }
        }
    }

    /// Turns a profile about the Y axis. From the top down, `profile` gives a point and its normal,
    /// each as (outwards, upwards), and the texture's v. The seam is at the back, towards +Z.
    fn lathe(&mut self, sides: u32, rows: u32, profile: impl Fn(f32) -> (Vec2, Vec2, f32)) {
        self.grid(sides, rows, |share| {
            let (sin, cos) = (share.x.fract() * TAU).sin_cos();
            let turn = |it: Vec2| vec3(-sin * it.x, it.y, cos * it.x);
            let (point, normal, v) = profile(share.y);
            Vertex::new(turn(point), turn(normal), vec2(share.x, v))
        });
    }

    fn finish(self) -> Mesh {
        Mesh::trusted(self.vertices, self.triangles)
    }
}
