// Copies a picture to a target of the same size, or of half of it.

@group(0) @binding(0) var picture: texture_2d<f32>;

@vertex
fn cover(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
    return vec4f(vec2f(vec2u(corner & 1u, corner >> 1u)) * 4.0 - 1.0, 0.0, 1.0);
}

fn read(at: vec4f) -> vec3f {
    return textureLoad(picture, vec2u(at.xy), 0).rgb;
}

@fragment
fn unchanged(@builtin(position) at: vec4f) -> @location(0) vec4f {
    return vec4f(read(at), 1.0);
}

@fragment
fn encoded(@builtin(position) at: vec4f) -> @location(0) vec4f {
    return vec4f(encode_srgb(read(at)), 1.0);
}

@fragment
fn decoded(@builtin(position) at: vec4f) -> @location(0) vec4f {
    return vec4f(decode_srgb(read(at)), 1.0);
}

@fragment
fn halved(@builtin(position) at: vec4f) -> @location(0) vec4f {
    let last = textureDimensions(picture) - 1u;
    var sum = vec4f();
    for (var corner = 0u; corner < 4u; corner++) {
        sum += textureLoad(picture, min(vec2u(at.xy) * 2u + vec2u(corner & 1u, corner >> 1u), last), 0);
    }
    return sum / 4.0;
}
