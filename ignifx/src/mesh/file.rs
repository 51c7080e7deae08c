//! `.mesh.json`: a primitive and its options.

use glam::{Vec2, vec3};
use ignifx_format::{Node, Problem, code};

use super::{Mesh, primitives};
use crate::asset_reader::{self, Object};
use crate::assets::{AssetFile, Load, LoadError};

type Build = fn(&mut Object) -> Result<Mesh, Problem>;

const PRIMITIVES: [(&str, Build); 7] = [
    ("box", |it| {
        let size = it.amount("size", 1.0)?;
        let [x, y, z] = ["width", "height", "depth"].map(|key| it.amount(key, size));
        Ok(Mesh::cuboid(vec3(x?, y?, z?)))
    }),
    ("sphere", |it| {
        Ok(primitives::sphere(it.amount("diameter", 1.0)?, it.divisions("segments", 1, 32)?.max(2)))
    }),
    ("plane", |it| {
        let size = it.amount("size", 1.0)?;
        Ok(Mesh::plane(it.amount("width", size)?, it.amount("height", size)?))
    }),
    ("ground", |it| {
        let (width, depth) = (it.amount("width", 1.0)?, it.amount("height", 1.0)?);
        let repeats = it.read("uvScale", "a number, or two", uv_scale)?.unwrap_or(Vec2::ONE);
        Ok(primitives::ground(width, depth, it.divisions("subdivisions", 1, 1)?, repeats))
    }),
    ("cylinder", |it| {
        let (height, diameter) = (it.amount("height", 2.0)?, it.amount("diameter", 1.0)?);
        let [top, bottom] = ["diameterTop", "diameterBottom"].map(|key| it.amount(key, diameter));
        Ok(primitives::cylinder(height, top?, bottom?, it.divisions("tessellation", 3, 24)?))
    }),
    ("capsule", |it| {
        let (height, radius) = (it.amount("height", 1.0)?, it.amount("radius", 0.25)?);
        Ok(primitives::capsule(height, radius, it.divisions("tessellation", 3, 16)?))
    }),
    ("torus", |it| {
        let (diameter, thickness) = (it.amount("diameter", 1.0)?, it.amount("thickness", 0.5)?);
        Ok(primitives::torus(diameter, thickness, it.divisions("tessellation", 3, 16)?))
    }),
];

impl Load for Mesh {
    fn load(file: &mut AssetFile) -> Result<Self, LoadError> {
        let json = asset_reader::parse(file, "ignifx.mesh")?;
        let (mut root, names) = (Object::root(&json), PRIMITIVES.map(|(name, _)| name));
        let chosen = root.choice("primitive", &names)?.ok_or_else(|| {
            let problem = json.root().error(code::STRUCTURE, "the mesh has no `primitive`");
            problem.suggest(format!("give one of: {}", names.join(", ")))
        })?;
        let (name, build) = PRIMITIVES[chosen];
        let mut options = root.object("options")?;
        let mesh = build(&mut options)?;
        options.finish(&format!("a {name}"), file)?;
        root.finish("a mesh", file)?;
        Ok(mesh)
    }
}

fn uv_scale(node: Node) -> Option<Vec2> {
    let pair = || node.as_vector().ok().map(Vec2::from_array);
    node.as_f32().map(Vec2::splat).or_else(pair).filter(|scale| scale.is_finite())
}
