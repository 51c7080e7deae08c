//! glTF models.

use ignifx::prelude::*;
use ignifx::window::Gltf;
use ignifx_tests::logged;
use serde_json::{Value, json};

use crate::stage::*;

/// A textured square of side 2 that faces +Z, as an exporter writes it, and its buffer.
fn square() -> (Value, Vec<u8>) {
    let positions: [f32; 12] = [-1., 1., 0., 1., 1., 0., -1., -1., 0., 1., -1., 0.];
    let uvs: [f32; 8] = [0., 0., 1., 0., 0., 1., 1., 1.];
    let mut buffer: Vec<u8> = positions.into_iter().chain(uvs).flat_map(f32::to_le_bytes).collect();
    buffer.extend([0, 2, 1, 1, 2, 3, 0, 0]);
    buffer.extend(png(&quarters()));
    let view = |start: usize, end: usize| json!({ "buffer": 0, "byteOffset": start, "byteLength": end - start });
    let document = json!({
        "asset": { "version": "2.0" },
        "scenes": [{ "nodes": [0] }],
        "nodes": [{ "children": [1] }, { "mesh": 0 }],
        "meshes": [{ "primitives": [
            { "attributes": { "POSITION": 0, "TEXCOORD_0": 1 }, "indices": 2, "material": 0 }
        ] }],
        "materials": [{
            "name": "Face",
            "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } },
            "extensions": { "KHR_materials_unlit": {} }
        }],
        "textures": [{ "source": 0 }],
        "images": [{ "bufferView": 3, "mimeType": "image/png" }],
        "accessors": [
            { "bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3", "min": [-1, -1, 0], "max": [1, 1, 0] },
            { "bufferView": 1, "componentType": 5126, "count": 4, "type": "VEC2" },
            { "bufferView": 2, "componentType": 5121, "count": 6, "type": "SCALAR" }
        ],
        "bufferViews": [view(0, 48), view(48, 80), view(80, 86), view(88, buffer.len())],
        "buffers": [{ "byteLength": buffer.len() }]
    });
    (document, buffer)
}

fn glb(edit: impl FnOnce(&mut Value)) -> Vec<u8> {
    let (mut document, buffer) = square();
    edit(&mut document);
    let chunk = |kind: &[u8], mut data: Vec<u8>| {
        data.resize(data.len().next_multiple_of(4), b' ');
        [&(data.len() as u32).to_le_bytes(), kind, &data].concat()
    };
    let body = [chunk(b"JSON", document.to_string().into()), chunk(b"BIN\0", buffer)].concat();
    [b"glTF", &2u32.to_le_bytes(), &(12 + body.len() as u32).to_le_bytes(), &body[..]].concat()
}

/// Shows a model turned to face the camera, which is how an editor's front view has it.
fn facing(stage: &mut Stage, address: &str) -> Entity {
    let entity = stage.put([0.0; 3], Model::new(&stage.load(address)));
    stage.transform(entity).set_local_euler_angles(Vec3::Y * 180.0);
    entity
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_model_faces_z_and_is_not_mirrored() {
    let mut stage = Stage::new();
    stage.write("a.glb", glb(|_| {}));
    let model = facing(&mut stage, "a.glb");
    assert_eq!(stage.look().corners(0.5), QUARTERS);
    stage.transform(model).local_rotation = Quat::IDENTITY;
    assert_eq!(stage.look().corners(0.5), [BLACK; 4]);
}

#[test]
#[ignore = "needs a graphics adapter"]
fn nodes_place_and_mirror_their_children() {
    let mut stage = Stage::new();
    stage.write(
        "a.glb",
        glb(|it| {
            it["nodes"][0]["translation"] = json!([1, 0.5, 0]);
            it["nodes"][1]["scale"] = json!([-0.5, 0.5, 0.5]);
        }),
    );
    facing(&mut stage, "a.glb");
    let picture = stage.look();
    assert_eq!(picture.extent(), [[50, 20], [69, 39]]);
    assert_eq!([picture.at(0.75, 0.75), picture.at(1.25, 0.75)], [GREEN, RED]);
}

#[test]
#[ignore = "needs a graphics adapter"]
fn colour_factors_are_linear_and_missing_normals_face_outwards() {
    let mut stage = Stage::new();
    let pbr = json!({ "baseColorFactor": [0.5, 0, 0, 1], "metallicFactor": 0 });
    stage.write("a.glb", glb(|it| it["materials"][0] = json!({ "pbrMetallicRoughness": pbr })));
    facing(&mut stage, "a.glb");
    stage.put(
        [0.0; 3],
        Light { intensity: std::f32::consts::PI, color: Color::RED, ..Light::default() },
    );
    assert_near(stage.look().center(), [186, 0, 0]);
}

#[test]
#[ignore = "needs a graphics adapter"]
fn buffers_and_images_may_lie_beside_the_model_and_a_lost_image_is_a_placeholder() {
    let mut stage = Stage::new();
    let (mut document, buffer) = square();
    document["buffers"][0]["uri"] = json!("the%20data.bin");
    document["images"][0] = json!({ "uri": "face.png" });
    stage.write("the data.bin", buffer);
    stage.write("a.gltf", document.to_string());
    facing(&mut stage, "a.gltf");
    assert_eq!(stage.look().count(MAGENTA), 800);

    stage.write("face.png", png(&quarters()));
    stage.world().assets().reload("a.gltf");
    assert_eq!(stage.look().corners(0.5), QUARTERS);
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_material_is_overridden_by_name_and_a_wrong_name_is_reported_once() {
    let mut stage = Stage::new();
    stage.write("a.glb", glb(|_| {}));
    let (model, blue) = (facing(&mut stage, "a.glb"), stage.add(Material::flat(Color::BLUE)));
    let lines = logged(|| {
        for (name, expected) in [("Fase", QUARTERS), ("Face", [BLUE; 4])] {
            stage.edit::<Model>(model).material_overrides.insert(name.into(), blue.clone());
            assert_eq!(stage.look().corners(0.5), expected);
        }
    });
    assert_eq!(lines.iter().filter(|it| it.contains(r#"no material "Fase""#)).count(), 1);
}

fn attributes(document: &mut Value) -> &mut Value {
    &mut document["meshes"][0]["primitives"][0]["attributes"]
}

fn sparse(count: u32) -> Value {
    let indices = json!({ "bufferView": 2, "componentType": 5121 });
    json!({ "count": count, "indices": indices, "values": { "bufferView": 0 } })
}

#[test]
fn what_does_not_touch_the_shape_does_not_fail_a_model() {
    let (mut document, buffer) = square();
    document["buffers"][0]["uri"] = json!("a.bin");
    let cases = [
        format!("\u{feff}{document}").into_bytes(),
        glb(|it| attributes(it)["_ID"] = json!(1)),
        glb(|it| it["images"][0] = json!({ "bufferView": 3 })),
        glb(|it| it["images"][0] = json!({})),
        glb(|it| it["accessors"][0]["sparse"] = sparse(1)),
    ];
    for bytes in cases {
        let mut stage = Stage::of(App::builder());
        stage.write("a.bin", &buffer);
        stage.write("a.gltf", bytes);
        let model = stage.world().assets().load_now::<Gltf>("a.gltf").unwrap().get().unwrap();
        assert_eq!(model.meshes().flat_map(Mesh::triangles).count(), 2);
    }
}

#[test]
fn a_damaged_model_fails_to_load_and_says_why() {
    let whole = glb(|_| {});
    let cases = [
        (whole[..whole.len() / 2].to_vec(), "a.glb"),
        (b"version https://git-lfs".to_vec(), "a.glb"),
        (glb(|it| it["accessors"][0]["count"] = json!(400)), "accessor 0 does not have 400 items"),
        (glb(|it| it["accessors"][0]["count"] = json!(3)), "uses vertex 3"),
        (glb(|it| it["bufferViews"][1]["byteLength"] = json!(9999)), "buffer view 1 ends after"),
        (glb(|it| it["nodes"][1]["children"] = json!([0])), "node 0 is in its scene twice"),
        (glb(|it| it["buffers"][0]["uri"] = json!("lost.bin")), "lost.bin"),
        (glb(|it| it["extensionsRequired"] = json!(["KHR_draco_mesh_compression"])), "draco"),
        ([&whole[..8], &[0; 4], &whole[12..]].concat(), "its header is damaged"),
        (glb(|it| attributes(it)["POSITION"] = json!(9)), "it has no accessor 9"),
        (glb(|it| attributes(it)["NORMAL"] = json!(1)), "Vec2 of F32, which cannot be normals"),
        (glb(|it| attributes(it)["COLOR_0"] = json!(2)), "cannot be colours"),
        (glb(|it| it["accessors"][0]["componentType"] = json!(5121)), "cannot be positions"),
        (glb(|it| it["accessors"][1]["componentType"] = json!(5122)), "cannot be texture"),
        (glb(|it| it["accessors"][2]["componentType"] = json!(5120)), "cannot be indices"),
        (glb(|it| it["accessors"][1]["count"] = json!(2)), "2 texture coordinates for 4 vertices"),
        (glb(|it| it["bufferViews"][0]["byteStride"] = json!(4)), "accessor 0 does not have"),
        (glb(|it| it["accessors"][0]["sparse"] = sparse(0)), "accessor 0 does not have"),
        (glb(|it| it["accessors"][1]["sparse"] = sparse(99)), "accessor 1 does not have"),
    ];
    for (bytes, expected) in cases {
        let mut stage = Stage::of(App::builder());
        stage.write("a.glb", bytes);
        let error = stage.world().assets().load_now::<Gltf>("a.glb").unwrap_err().to_string();
        assert!(error.contains(expected) && !error.contains("panic"), "{error}");
    }
}

#[test]
fn a_buffer_may_be_a_data_uri() {
    let (mut document, _) = square();
    // The corners (0, 0, 0), (1, 0, 0) and (0, 1, 0).
    let data = "AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA";
    document["buffers"][0]["uri"] = json!(format!("data:application/octet-stream;base64,{data}"));
    document["bufferViews"][0]["byteLength"] = json!(36);
    document["accessors"][0]["count"] = json!(3);
    document["meshes"][0]["primitives"][0] = json!({ "attributes": { "POSITION": 0 } });
    let mut stage = Stage::of(App::builder());
    stage.write("a.gltf", document.to_string());
    let model = stage.world().assets().load_now::<Gltf>("a.gltf").unwrap().get().unwrap();
    let corners: Vec<_> = model.meshes().flat_map(Mesh::vertices).map(|it| it.position).collect();
    assert_eq!(corners, [Vec3::ZERO, Vec3::NEG_X, Vec3::Y]);
}

#[cfg(feature = "physics")]
#[test]
fn a_mesh_collider_takes_the_model_of_its_entity() {
    let mut stage = Stage::of(App::builder());
    stage.write("square.glb", glb(|it| it["nodes"][0]["translation"] = json!([3, 0, 2])));
    let wall = stage.put([0.0; 3], Model::new(&stage.load("square.glb")));
    stage.world().add(wall, MeshCollider::default()).unwrap();
    let mut distance = |x| {
        let hit = stage.world().raycast(Vec3::X * x, Vec3::Z, 9.0, Filter::default());
        hit.unwrap().map(|it| it.distance)
    };
    // Mirrored, as it is drawn.
    assert_eq!([distance(-3.5), distance(3.5)], [Some(2.0), None]);
}
