//! What the commands do with the files of `#[data]` types.

use boon::{Compiler, Schemas};
use serde_json::{Value, json};

use crate::shell::*;

const FAULTY: &str = r#"{
  "cost": 10,
  "growth": { "leaves": "2" },
  "nxet": null
}"#;

#[test]
fn check_lists_every_problem_of_a_data_file() {
    let shell = Shell::new();
    shell.write("assets/a.spell.json", FAULTY);
    let ran = shell.expect(1, "check assets");
    assert_eq!(ran.stdout, "checked 1 file: 2 errors, 1 warning\n");
    ran.says("error[IGX-0606]").says("a.spell.json:2:11");
    ran.says("error[IGX-0605]").says("a.spell.json:3:25");
    ran.says("warning[IGX-0607]").says("a.spell.json:4:3").says("did you mean `next`?");
}

#[test]
fn check_knows_the_layers_and_follows_references_round_a_cycle() {
    let shell = Shell::new();
    let leading_to = |address: &str| pretty(json!({ "next": { "$asset": address } }));
    shell.write(
        "assets/a.spell.json",
        r#"{"hits": ["Enemies"], "next": {"$asset": "b.spell.json"}}"#,
    );
    shell.write("assets/b.spell.json", leading_to("a.spell.json"));
    assert_eq!(shell.expect(0, "check assets").stdout, "checked 2 files: 0 errors, 0 warnings\n");

    shell.write("assets/b.spell.json", leading_to("gone.spell.json"));
    let ran = shell.expect(0, "check assets");
    assert_eq!(ran.stdout, "checked 2 files: 0 errors, 1 warning\n");
    ran.says("warning[IGX-0602]").says("b.spell.json:2:11").says("gone.spell.json");
}

#[test]
fn fmt_lays_a_data_file_out_and_keeps_its_order() {
    let shell = Shell::new();
    shell.write("d/a.SPELL.json", "{\"next\":null, // last\n\"cost\":2.0,\"other\":[1,2],}");
    shell.write("d/b.line.json", "{\"text\":\"\"}");
    shell.expect(1, "fmt --check d");
    shell.expect(0, "fmt d");
    let tidy = "{\n  \"next\": null, // last\n  \"cost\": 2,\n  \"other\": [1, 2]\n}\n";
    assert_eq!(shell.read("d/a.SPELL.json"), tidy);
    assert_eq!(shell.read("d/b.line.json"), "{\"text\":\"\"}");
}

#[test]
fn the_schema_agrees_with_check() {
    let shell = Shell::new();
    let schema = |arguments: &str| -> Value {
        serde_json::from_str(&shell.expect(0, &format!("schema {arguments}")).stdout).unwrap()
    };
    let cost = &schema("spell.json")["properties"]["cost"];
    assert_eq!(
        (&cost["default"], &cost["description"]),
        (&json!(3), &json!("Mana for each cast."))
    );
    assert_eq!(schema("Spell"), schema("*.spell.json"));
    shell
        .expect(1, "schema spel.json")
        .says("IGX-0504")
        .says("candle.json, physicsmaterial.json, spell.json");

    let (mut schemas, mut compiler) = (Schemas::new(), Compiler::new());
    for name in ["", "spell.json", "candle.json"] {
        compiler.add_resource(&format!("urn:game:{name}"), schema(name)).unwrap();
    }
    for (extension, file, is_good) in [
        ("spell.json", json!({ "$schema": "a", "hits": ["Enemies"], "schemaVersion": 1 }), true),
        ("spell.json", json!({ "growth": { "twigs": [{ "leaves": 10 }] } }), false),
        ("spell.json", json!({ "cots": 1 }), false),
        ("spell.json", json!({ "schemaVersion": 2 }), false),
        ("candle.json", json!({ "percent": 50 }), true),
        ("candle.json", json!({ "schemaVersion": 2, "glow": 1 }), true),
        ("candle.json", json!({ "schemaVersion": 2, "percent": 50 }), false),
    ] {
        for place in
            [format!("urn:game:{extension}"), format!("urn:game:#/definitions/.{extension}")]
        {
            let index = compiler.compile(&place, &mut schemas).unwrap();
            assert_eq!(schemas.validate(&file, index).is_ok(), is_good, "{place}: {file}");
        }
        shell.write(&format!("a.{extension}"), file.to_string());
        let checked = Ran::of(&mut shell.command(&format!("check a.{extension}")));
        assert_eq!(checked.stdout.contains(": 0 errors, 0 warnings"), is_good, "{file}");
    }
}
