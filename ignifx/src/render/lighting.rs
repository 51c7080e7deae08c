//! The lights that reach the view, and where the shadow maps lie.

use bytemuck::{Pod, Zeroable};
use glam::{Mat3A, Mat4, Quat, Vec2, Vec3, Vec3A, Vec4, Vec4Swizzles, vec3};

use super::plan::Frustum;
use crate::World;
use crate::render::components::{View, shown};
use crate::render::{Light, LightKind, Shadows};
use crate::schema::Color;

/// Both are also in `scene.wgsl`.
const MAX_LIGHTS: usize = 64;
pub(super) const CASCADES: usize = 3;

/// How far into the shadow distance each map reaches, so that near shadows are the sharpest.
const SPLITS: [f32; CASCADES + 1] = [0.0, 0.15, 0.42, 1.0];

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct LightData {
    position: Vec3,
    range: f32,
    direction: Vec3,
    is_local: f32,
    color: Vec3,
    cone_edge: f32,
    ground_color: Vec3,
    cone_core: f32,
}

/// `Lighting` in `scene.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct LightingData {
    pub shadow_matrices: [[f32; 16]; CASCADES],
    texel_sizes: [f32; CASCADES],
    shadow_distance: f32,
    eye: Vec3,
    ambient_count: u32,
    forward: Vec3,
    count: u32,
    shadow_light: u32,
    bias: f32,
    normal_bias: f32,
    map_texel: f32,
    perspective: u32,
    padding: [u32; 3],
    lights: [LightData; MAX_LIGHTS],
}

/// A square column along the light, which one shadow map covers.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Cascade {
    pub to_light: Mat3A,
    /// In the light's space.
    pub center: Vec3A,
    pub radius: f32,
}

impl Cascade {
    /// Whether a sphere, given in the light's space, can cast a shadow into the cascade.
    #[inline]
    pub fn is_shaded_by(&self, center: Vec3A, radius: f32) -> bool {
        let offset = center - self.center;
        offset.abs().with_z(offset.z).cmple(Vec3A::splat(self.radius + radius)).all()
    }

    /// From the world to the map, with room for casters from `nearest` on along the light.
    pub fn matrix(&self, nearest: f32) -> Mat4 {
        let near = nearest.min(self.center.z - self.radius);
        let depth = self.center.z + self.radius - near;
        Mat4::from_scale(vec3(self.radius, self.radius, depth).recip())
            * Mat4::from_translation(-Vec3::from(self.center.with_z(near)))
            * Mat4::from_mat3a(self.to_light)
    }
}

pub(super) struct Lighting {
    /// Complete but for the shadow matrices, which depend on what casts.
    pub data: LightingData,
    pub cascades: Option<[Cascade; CASCADES]>,
    pub map_size: u32,
}

impl Lighting {
    pub fn gather(world: &World, view: Option<&View>, largest_map: u32) -> Self {
        let mut this = Self { data: LightingData::zeroed(), cascades: None, map_size: 1 };
        let Some(view) = view else { return this };
        this.data.eye = view.position;
        this.data.forward = view.forward();
        this.data.perspective = view.perspective.into();
        this.data.shadow_light = u32::MAX;

        let default_lights = default_lights(view);
        let mut lights: Vec<_> = shown::<Light>(world)
            .filter_map(|(entity, light)| Some((light, world.drawn_pose(entity).ok()?)))
            .map(|(light, pose)| (light, pose.position(), pose.facing()))
            .collect();
        if lights.is_empty() {
            lights.extend(default_lights.iter().map(|(light, turn)| (light, Vec3::ZERO, *turn)));
        }
        let is_local = |light: &Light| matches!(light.kind, LightKind::Point | LightKind::Spot);
        let frustum = Frustum::of(view);
        lights.retain(|&(light, at, rotation)| {
            let reaches = !is_local(light) || frustum.touches(at.extend(0.0), light.range);
            // One NaN light would turn every surface that it reaches black.
            let usable =
                scaled_colors(light).iter().all(|color| color.is_finite()) && rotation.is_finite();
            reaches && light.intensity > 0.0 && usable
        });
        let rank = |&(light, at, _): &(&Light, Vec3, Quat)| match light.kind {
            LightKind::Hemispheric => f32::NEG_INFINITY,
            LightKind::Directional => f32::MIN,
            LightKind::Point | LightKind::Spot => {
                (at.distance(view.position) - light.range).max(f32::MIN)
            }
        };
        lights.sort_by(|a, b| rank(a).total_cmp(&rank(b)));

        for (index, &(light, position, rotation)) in lights.iter().take(MAX_LIGHTS).enumerate() {
            this.data.lights[index] = LightData::new(light, position, rotation);
            this.data.count += 1;
            this.data.ambient_count += u32::from(light.kind == LightKind::Hemispheric);
            let casts = light.kind == LightKind::Directional && light.shadows.enabled;
            if casts && this.cascades.is_none() && light.shadows.distance > view.near.max(0.0) {
                this.data.shadow_light = index as u32;
                this.map_size = light.shadows.map_size.clamp(16, largest_map);
                this.fit_cascades(&light.shadows, rotation, view);
            }
        }
        this
    }

    fn fit_cascades(&mut self, shadows: &Shadows, rotation: Quat, view: &View) {
        let to_light = Mat3A::from_quat(rotation.inverse());
        let (reach, size) = (shadows.distance.min(view.far), self.map_size as f32);
        let cascades: [Cascade; CASCADES] = std::array::from_fn(|index| {
            let [near, far] =
                [index, index + 1].map(|it| view.near + (reach - view.near) * SPLITS[it]);
            // The smallest sphere around this slice of the view, whose size stays put as it turns.
            let [a, b] = [near, far].map(|depth| view.extent_at(depth).length_squared());
            let middle = ((near + far + (b - a) / (far - near)) / 2.0).min(far);
            let radius = (b + (far - middle).powi(2)).sqrt() * (1.0 + 8.0 / size);
            // Moving by whole texels keeps the edges of shadows from crawling.
            let texel = 2.0 * radius / size;
            let center = to_light * Vec3A::from(view.position + view.forward() * middle);
            Cascade { to_light, center: (center / texel).round() * texel, radius }
        });
        self.data.texel_sizes = cascades.map(|cascade| 2.0 * cascade.radius / size);
        self.data.shadow_distance = shadows.distance;
        self.data.bias = shadows.bias;
        self.data.normal_bias = shadows.normal_bias;
        self.data.map_texel = size.recip();
        self.cascades = Some(cascades);
    }
}

/// The lights of a world that has none, so that a first mesh is not a black shape.
fn default_lights(view: &View) -> [(Light, Quat); 2] {
    let over_the_shoulder = view.rotation * Quat::from_rotation_y(0.5) * Quat::from_rotation_x(0.6);
    [
        (Light { intensity: 2.0, ..Light::default() }, over_the_shoulder),
        (Light::sky(Color::WHITE, Color::rgb(0.5, 0.5, 0.5), 0.3), Quat::IDENTITY),
    ]
}

/// The light's colour and its colour from below, at its intensity.
fn scaled_colors(light: &Light) -> [Vec3; 2] {
    [light.color, light.ground_color].map(|it| Vec4::from(it.to_linear()).xyz() * light.intensity)
}

impl LightData {
    fn new(light: &Light, position: Vec3, rotation: Quat) -> Self {
        let [color, ground_color] = scaled_colors(light);
        let half_angle = light.spot_angle.to_radians() / 2.0;
        let everywhere = Vec2::new(-3.0, -2.0);
        let (is_local, axis, cone) = match light.kind {
            LightKind::Directional => (0.0, Vec3::Z, everywhere),
            LightKind::Point => (1.0, Vec3::Z, everywhere),
            LightKind::Spot => (1.0, Vec3::Z, (Vec2::new(1.0, 0.75) * half_angle).map(f32::cos)),
            LightKind::Hemispheric => (0.0, Vec3::Y, everywhere),
        };
        Self {
            position,
            range: light.range.max(1e-4),
            direction: rotation * axis,
            is_local,
            color,
            cone_edge: cone.x,
            ground_color,
            cone_core: cone.y.max(cone.x + 1e-5),
        }
    }
}
