//! The camera, and going between the screen and the world.

use glam::camera::lh::proj::directx;
use glam::{Mat4, Quat, Vec2, Vec3, vec2};

use crate::render::CameraMatrices;
use crate::schema::Color;
use crate::{Code, Entity, Error, Field, Result, World, component};

/// How a [`Camera`] flattens the world.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Field)]
#[non_exhaustive]
pub enum Projection {
    /// Far things look smaller.
    #[default]
    Perspective,
    /// Size does not depend on distance.
    Orthographic,
}

/// Shows the world from its entity, looking along +Z. The entity's scale has no effect.
///
/// ```
/// use ignifx::prelude::*;
///
/// let mut app = App::headless();
/// let world = app.world_mut();
/// let eye = world.build_entity().position(Vec3::Z * -10.0).spawn()?;
/// world.add(eye, Camera { fov: 45.0, ..Default::default() })?;
/// assert_eq!(world.world_to_screen(Vec3::ZERO), Some(world.input().screen_size() / 2.0));
/// # Ok::<(), ignifx::Error>(())
/// ```
#[component(type_id = "ignifx/Camera")]
#[derive(Clone, Debug, PartialEq)]
#[allow(clippy::exhaustive_structs, reason = "`non_exhaustive` would forbid `..` in a literal")]
pub struct Camera {
    /// Perspective or orthographic.
    #[field]
    pub projection: Projection,
    /// The vertical field of view of a perspective camera, in degrees.
    #[field(default = 60.0, min = 1.0, max = 179.0)]
    pub fov: f32,
    /// Half the height that an orthographic camera shows, in metres.
    #[field(default = 5.0, min = 0.0)]
    pub orthographic_size: f32,
    /// Nothing nearer than this is drawn.
    #[field(default = 0.1)]
    pub near: f32,
    /// Nothing farther than this is drawn.
    #[field(default = 1000.0)]
    pub far: f32,
    /// The background. Without one, the scene's `clearColor` setting is used.
    #[field]
    pub clear_color: Option<Color>,
    /// The enabled camera with the highest priority is the one that renders.
    #[field]
    pub priority: i32,
    #[doc(hidden)]
    #[transient]
    pub __non_exhaustive: (),
}

/// A half line in the world.
#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(clippy::exhaustive_structs, reason = "a ray is an origin and a direction")]
pub struct Ray {
    /// Where it starts.
    pub origin: Vec3,
    /// Where it goes, as a unit vector.
    pub direction: Vec3,
}

impl Ray {
    /// The point `distance` along it.
    pub fn at(self, distance: f32) -> Vec3 {
        self.origin + self.direction * distance
    }

    /// Where it meets the plane through `point` that faces `normal`, if it does.
    pub fn hit_plane(self, point: Vec3, normal: Vec3) -> Option<Vec3> {
        let distance = (point - self.origin).dot(normal) / self.direction.dot(normal);
        (distance.is_finite() && distance >= 0.0).then(|| self.at(distance))
    }
}

/// What a camera sees, with its numbers clamped to usable ranges.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::render) struct View {
    pub position: Vec3,
    pub rotation: Quat,
    pub perspective: bool,
    /// Half the width and height that are seen; in perspective, one metre ahead.
    pub extent: Vec2,
    pub near: f32,
    pub far: f32,
}

impl View {
    pub fn of(world: &World, entity: Entity, camera: &Camera, size: Vec2) -> Result<Self> {
        let pose = world.drawn_pose(entity)?;
        let perspective = camera.projection == Projection::Perspective;
        let (half_height, near) = if perspective {
            ((camera.fov.clamp(0.01, 179.0).to_radians() / 2.0).tan(), camera.near.max(1e-4))
        } else {
            (camera.orthographic_size.max(1e-4), camera.near)
        };
        Ok(Self {
            position: pose.position(),
            rotation: pose.facing(),
            perspective,
            extent: vec2(size.x / size.y, 1.0) * half_height,
            near,
            far: camera.far.clamp(-1e12, 1e12).max(near + 1e-3 * near.abs().max(1.0)),
        })
    }

    pub fn forward(&self) -> Vec3 {
        self.rotation * Vec3::Z
    }

    /// Half the width and height that are seen `depth` ahead.
    pub fn extent_at(&self, depth: f32) -> Vec2 {
        if self.perspective { self.extent * depth } else { self.extent }
    }

    /// Depth runs from 1 when near to 0 when far, which spreads the precision of a float evenly.
    pub fn matrices(&self) -> CameraMatrices {
        let Vec2 { x, y } = self.extent;
        let projection = if self.perspective {
            directx::perspective(2.0 * y.atan(), x / y, self.far, self.near)
        } else {
            directx::orthographic(-x, x, -y, y, self.far, self.near)
        };
        let view =
            Mat4::from_quat(self.rotation.inverse()) * Mat4::from_translation(-self.position);
        CameraMatrices { view, projection }
    }
}

impl World {
    /// The entity of the camera that renders: the enabled one with the highest priority, and of
    /// equals that of the highest state, then the oldest.
    pub fn main_camera(&self) -> Option<Entity> {
        self.rendering_camera().map(|(entity, _)| entity)
    }

    /// The ray from the main camera's near plane through `point`, in points from the top left.
    ///
    /// # Errors
    /// IGX-2705 if there is no enabled camera.
    pub fn screen_to_ray(&self, point: Vec2) -> Result<Ray> {
        let (view, size) = self.main_view()?;
        let share = (point / size * 2.0 - 1.0) * vec2(1.0, -1.0);
        let start = view.rotation * (share * view.extent_at(view.near)).extend(view.near);
        let direction = if view.perspective { start.normalize() } else { view.forward() };
        Ok(Ray { origin: view.position + start, direction })
    }

    /// Where the main camera shows `point`, in points from the top left. It may be off the screen,
    /// and is `None` behind the near plane or with no camera.
    pub fn world_to_screen(&self, point: Vec3) -> Option<Vec2> {
        let (view, size) = self.main_view().ok()?;
        let local = view.rotation.inverse() * (point - view.position);
        let share = local.truncate() / view.extent_at(local.z) * vec2(1.0, -1.0);
        (local.z >= view.near).then(|| (share + 1.0) / 2.0 * size)
    }

    pub(in crate::render) fn rendering_camera(&self) -> Option<(Entity, &Camera)> {
        let rank =
            |&(entity, camera): &(Entity, &Camera)| (camera.priority, self.state_depth_of(entity));
        super::shown::<Camera>(self).min_by_key(|it| std::cmp::Reverse(rank(it)))
    }

    fn main_view(&self) -> Result<(View, Vec2)> {
        let (entity, camera) = self
            .rendering_camera()
            .ok_or_else(|| Error::new(Code::NO_CAMERA, "no active entity has an enabled Camera"))?;
        let size = self.input().screen_size().max(Vec2::ONE);
        Ok((View::of(self, entity, camera, size)?, size))
    }
}
