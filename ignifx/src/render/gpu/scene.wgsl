// Meshes, their shadows, and debug lines. Light is linear throughout.

const PI = 3.14159265;
const CASCADES = 3;

struct Light {
    position: vec3f,
    range: f32,
    direction: vec3f,
    // 1 if it has a position, and 0 if it comes from far away.
    is_local: f32,
    color: vec3f,
    cone_edge: f32,
    ground_color: vec3f,
    cone_core: f32,
}

struct Lighting {
    shadow_matrices: array<mat4x4f, CASCADES>,
    texel_sizes: vec3f,
    shadow_distance: f32,
    eye: vec3f,
    // The hemispheric lights come first.
    ambient_count: u32,
    forward: vec3f,
    count: u32,
    shadow_light: u32,
    bias: f32,
    normal_bias: f32,
    map_texel: f32,
    perspective: u32,
    lights: array<Light, 64>,
}

struct Material {
    base_color: vec4f,
    emissive: vec3f,
    alpha_cutoff: f32,
    metallic: f32,
    roughness: f32,
}

// Each kind of material gets a shader without the parts that it has no use for.
override FEATURES: u32 = 0u;
const BASE_COLOR_MAP = 1u;
const EMISSIVE_MAP = 2u;
const METALLIC_ROUGHNESS_MAP = 4u;
const NORMAL_MAP = 8u;
const OCCLUSION_MAP = 16u;
const UNLIT = 32u;
const BLENDS = 64u;

@group(0) @binding(0) var<uniform> world_to_clip: mat4x4f;
@group(0) @binding(1) var<storage> placements: array<mat3x4f>;
@group(0) @binding(2) var<storage> tints: array<vec2u>;

@group(1) @binding(0) var<uniform> material: Material;
@group(1) @binding(1) var base_color_map: texture_2d<f32>;
@group(1) @binding(2) var base_color_sampler: sampler;
@group(1) @binding(3) var emissive_map: texture_2d<f32>;
@group(1) @binding(4) var emissive_sampler: sampler;
@group(1) @binding(5) var metallic_roughness_map: texture_2d<f32>;
@group(1) @binding(6) var metallic_roughness_sampler: sampler;
@group(1) @binding(7) var normal_map: texture_2d<f32>;
@group(1) @binding(8) var normal_sampler: sampler;
@group(1) @binding(9) var occlusion_map: texture_2d<f32>;
@group(1) @binding(10) var occlusion_sampler: sampler;

@group(2) @binding(0) var<uniform> lighting: Lighting;
@group(2) @binding(1) var shadow_maps: texture_depth_2d_array;
@group(2) @binding(2) var shadow_sampler: sampler_comparison;

struct Vertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) color: vec4f,
    @location(4) slot: u32,
}

struct Point {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    // At the centroid, or a multisampled edge would get normals from beyond its triangle.
    @location(1) @interpolate(perspective, centroid) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) color: vec4f,
    @location(4) @interpolate(flat, either) tint: vec4f,
    @location(5) @interpolate(flat, either) receives_shadows: u32,
}

@vertex
fn place(vertex: Vertex) -> Point {
    let placement = placements[vertex.slot];
    let x = placement[0].xyz;
    let y = placement[1].xyz;
    let z = placement[2].xyz;
    let origin = vec3f(placement[0].w, placement[1].w, placement[2].w);
    let position = mat3x3f(x, y, z) * vertex.position + origin;
    // The cofactors turn normals as the inverse transpose does, and exist for flat things too.
    let normal = mat3x3f(cross(y, z), cross(z, x), cross(x, y)) * vertex.normal;
    let side = select(1.0, -1.0, dot(x, cross(y, z)) < 0.0);

    let packed = tints[vertex.slot];
    let tint = unpack4x8unorm(packed.x);
    let clip = world_to_clip * vec4f(position, 1.0);
    let linear = vec4f(decode_srgb(tint.rgb), tint.a);
    return Point(clip, position, unit(normal) * side, vertex.uv, vertex.color, linear, packed.y);
}

@fragment
fn solid(point: Point, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    return shade(point, front, base_color(point));
}

// An entry point of its own, since `discard` turns early depth tests off.
@fragment
fn masked(point: Point, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    let base = base_color(point);
    let color = shade(point, front, base);
    if base.a < material.alpha_cutoff {
        discard;
    }
    return color;
}

@fragment
fn masked_shadow(point: Point) {
    if base_color(point).a < material.alpha_cutoff {
        discard;
    }
}

struct LineEnd {
    @builtin(position) clip: vec4f,
    @location(0) color: vec4f,
}

@vertex
fn place_line(@location(0) position: vec3f, @location(1) color: vec4f) -> LineEnd {
    var clip = world_to_clip * vec4f(position, 1.0);
    // A little nearer, so that a line on a surface is not lost in it.
    clip.z *= 1.0 + select(1e-3, 1e-6, clip.w == 1.0);
    return LineEnd(clip, color);
}

@fragment
fn color_line(end: LineEnd) -> @location(0) vec4f {
    return end.color;
}

fn has(flag: u32) -> bool {
    return (FEATURES & flag) != 0u;
}

fn unit(vector: vec3f) -> vec3f {
    return vector * inverseSqrt(max(dot(vector, vector), 1e-30));
}

fn base_color(point: Point) -> vec4f {
    var color = material.base_color * point.color;
    if has(BASE_COLOR_MAP) {
        color *= textureSample(base_color_map, base_color_sampler, point.uv);
    }
    return color;
}

struct Surface {
    normal: vec3f,
    to_eye: vec3f,
    diffuse: vec3f,
    specular: vec3f,
    roughness: f32,
    occlusion: f32,
}

fn shade(point: Point, front: bool, base: vec4f) -> vec4f {
    let albedo = base.rgb * point.tint.rgb;
    let alpha = select(1.0, base.a, has(BLENDS)) * point.tint.a;
    if has(UNLIT) {
        return vec4f(albedo, alpha);
    }

    let facing = unit(point.normal) * select(-1.0, 1.0, front);
    let surface = surface_at(point, facing, albedo);
    var sunlit = 1.0;
    if lighting.shadow_light < lighting.count && point.receives_shadows != 0u {
        sunlit = sunlight(point.position, facing);
    }

    var color = material.emissive * point.tint.rgb;
    if has(EMISSIVE_MAP) {
        color *= textureSample(emissive_map, emissive_sampler, point.uv).rgb;
    }
    for (var index = 0u; index < lighting.ambient_count; index++) {
        color += ambient(surface, lighting.lights[index]);
    }
    for (var index = lighting.ambient_count; index < lighting.count; index++) {
        let light = lighting.lights[index];
        let offset = select(-light.direction, light.position - point.position, light.is_local > 0.0);
        let squared = dot(offset, offset);
        let reach = squared / (light.range * light.range) * light.is_local;
        if reach < 1.0 {
            let to_light = unit(offset);
            let fade = 1.0 - reach * reach;
            let cone = smoothstep(light.cone_edge, light.cone_core, -dot(to_light, light.direction));
            let share = select(1.0, sunlit, index == lighting.shadow_light) * cone * fade * fade;
            color += direct(surface, to_light) * light.color * share / max(squared, 0.01);
        }
    }
    return vec4f(soften_highlights(color), alpha);
}

fn surface_at(point: Point, facing: vec3f, albedo: vec3f) -> Surface {
    var metallic = material.metallic;
    var roughness = material.roughness;
    if has(METALLIC_ROUGHNESS_MAP) {
        let texel = textureSample(metallic_roughness_map, metallic_roughness_sampler, point.uv);
        roughness *= texel.g;
        metallic *= texel.b;
    }
    var occlusion = 1.0;
    if has(OCCLUSION_MAP) {
        occlusion = textureSample(occlusion_map, occlusion_sampler, point.uv).r;
    }
    var normal = facing;
    if has(NORMAL_MAP) {
        // The tangents come from how the texture runs across the screen, so meshes need none.
        let dx = dpdx(point.position);
        let dy = dpdy(point.position);
        let du = dpdx(point.uv);
        let dv = dpdy(point.uv);
        let side = sign(du.x * dv.y - du.y * dv.x);
        let right = unit(dx * dv.y - dy * du.y) * side;
        let up = unit(dx * dv.x - dy * du.x) * side;
        let texel = textureSample(normal_map, normal_sampler, point.uv).xyz * 2.0 - 1.0;
        normal = unit(mat3x3f(right, up, facing) * texel);
    }
    let to_eye = select(-lighting.forward, unit(lighting.eye - point.position), lighting.perspective != 0u);
    let specular = mix(vec3f(0.04), albedo, metallic);
    return Surface(normal, to_eye, albedo * (1.0 - metallic), specular, clamp(roughness, 0.06, 1.0), occlusion);
}

fn schlick(cosine: f32) -> f32 {
    let rest = 1.0 - saturate(cosine);
    return rest * rest * rest * rest * rest;
}

// Lambert diffuse, and GGX specular with Smith's visibility and Schlick's Fresnel term.
fn direct(surface: Surface, to_light: vec3f) -> vec3f {
    let halfway = unit(to_light + surface.to_eye);
    let nl = saturate(dot(surface.normal, to_light));
    let nv = max(dot(surface.normal, surface.to_eye), 1e-3);
    let nh = saturate(dot(surface.normal, halfway));
    let a = surface.roughness * surface.roughness;
    let spread = nh * nh * (a * a - 1.0) + 1.0;
    let distribution = a * a / (PI * spread * spread);
    let visibility = 0.5 / mix(2.0 * nl * nv, nl + nv, a);
    let grazing = schlick(dot(to_light, halfway));
    let fresnel = mix(surface.specular, vec3f(1.0), grazing);
    return (surface.diffuse / PI * (1.0 - fresnel) + fresnel * distribution * visibility) * nl;
}

// The light's two colours also serve as a sky to reflect, or metals would be black.
fn ambient(surface: Surface, light: Light) -> vec3f {
    let irradiance = mix(light.ground_color, light.color, dot(surface.normal, light.direction) * 0.5 + 0.5);
    let height = dot(reflect(-surface.to_eye, surface.normal), light.direction);
    let sky = mix(light.ground_color, light.color, smoothstep(-surface.roughness, surface.roughness, height));
    let gloss = 1.0 - surface.roughness;
    let grazing = schlick(dot(surface.normal, surface.to_eye));
    let fresnel = mix(surface.specular, max(surface.specular, vec3f(gloss * gloss)), grazing);
    return (surface.diffuse * irradiance * (1.0 - fresnel) + sky * fresnel) * surface.occlusion;
}

// How much of the shadow-casting light arrives, read from the finest map that covers the point.
fn sunlight(position: vec3f, normal: vec3f) -> f32 {
    let along = lighting.lights[lighting.shadow_light].direction;
    let slant = length(cross(normal, along));
    let depth = dot(position - lighting.eye, lighting.forward);
    let faded = smoothstep(0.85, 1.0, depth / lighting.shadow_distance);
    for (var cascade = 0; cascade < CASCADES; cascade++) {
        let texel = lighting.texel_sizes[cascade];
        let lifted = position + normal * (lighting.normal_bias + 2.2 * texel * slant) - along * texel * 0.5;
        let at = (lighting.shadow_matrices[cascade] * vec4f(lifted, 1.0)).xyz;
        if max(abs(at.x), abs(at.y)) < 1.0 - 4.0 * lighting.map_texel && at.z < 1.0 {
            var lit = 0.0;
            for (var tap = 0; tap < 9; tap++) {
                let offset = vec2f(vec2i(tap % 3, tap / 3) - 1) * lighting.map_texel * 0.8;
                let uv = at.xy * vec2f(0.5, -0.5) + 0.5 + offset;
                lit += textureSampleCompareLevel(shadow_maps, shadow_sampler, uv, cascade, at.z - lighting.bias);
            }
            return mix(lit / 9.0, 1.0, faded);
        }
    }
    return 1.0;
}

// Leaves colours below the knee as they are, and rolls brighter ones off towards white.
fn soften_highlights(color: vec3f) -> vec3f {
    let knee = 0.8;
    let peak = max(color.r, max(color.g, color.b));
    if peak <= knee {
        return color;
    }
    let room = 1.0 - knee;
    let softened = 1.0 - room * room / (peak - knee + room);
    return mix(vec3f(softened), color * softened / peak, 1.0 / (0.15 * (peak - softened) + 1.0));
}
