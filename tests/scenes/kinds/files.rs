//! How they are read and written.

use ignifx::scene::SceneSource;

use super::*;

#[test]
fn each_is_written_as_it_is_read() {
    let props = json!({
        "weapon": {"sword": {"baseDamage": 7, "range": 2}},
        "spares": ["fists", {"bow": 4.5}, {"thrown": [2, "axe"]}, {"dual": ["fists", {"bow": 1}]}],
        "seed": u64::MAX, "debt": i64::MIN, "index": 7,
        "huge": [u128::MAX.to_string(), -5], "serial": u64::MAX - 1, "glyph": "😀",
        "tile": [-9, 4], "cell": [2, "x"], "count": [1, 9], "delay": [0.5, 2], "cooldown": 1.25,
        "keys": ["blue", "red"], "worn": ["head", "boots"],
        "gear": {"head": "fists", "chest": {"bow": 2}, "boots": "fists"},
        "levels": {"-1": 0, "2": 1, "10": 2}, "legend": {"#": true},
        "board": [[[-1, 0], "head"], [[0, 2], "boots"]],
        "friends": [{"$entity": "a"}], "ally": [1, null],
    });
    let mut project = kit(props.clone());
    assert_eq!(saved_props(&project).to_string(), props.to_string());
    let kit = project.on::<Kit>("A");
    assert_eq!((&kit.weapon, &kit.spares[2]), (&sword(7, 2.0), &Weapon::Thrown(2, "axe".into())));
    assert_eq!((kit.seed, kit.debt, kit.huge), (u64::MAX, i64::MIN, (u128::MAX, -5)));
    assert_eq!((&kit.count, kit.cooldown), (&(1..9), Duration::from_millis(1250)));
    assert_eq!((kit.board[&IVec2::new(0, 2)], kit.levels[&10]), (Slot::Boots, 2));
}

#[test]
fn other_spellings_are_saved_in_the_canonical_one() {
    let props = saved_props(&kit(json!({
        "spares": ["sword", {"Blade": {"power": 9}}], "count": {"end": 4, "start": 3},
        "cooldown": {"secs": 2, "nanos": 5}, "keys": ["z", "b", "m"], "worn": ["Boots", "torso"],
        "gear": {"Torso": "Fists"}, "levels": {"1e1": 1, "+9": 2},
    })));
    let swords = [3, 9].map(|it| json!({"sword": {"baseDamage": it, "range": 1.5}}));
    let keys = ["spares", "count", "cooldown", "keys", "worn", "gear", "levels"];
    let expected = json!([
        swords, [3, 4], 2.000000005, ["b", "m", "z"], ["chest", "boots"], {"chest": "fists"}, {"9": 2, "10": 1},
    ]);
    assert_eq!(json!(keys.map(|key| &props[key])).to_string(), expected.to_string());
}

#[test]
fn numbers_are_read_digit_by_digit() {
    let props = r#""seed": 1.8446744073709551615e19, "debt": -9007199254740993.0,
        "huge": [340282366920938463463374607431768211455, -170141183460469231731687303715884105728],
        "cooldown": 18446744073709551615.999999999"#;
    let mut project = Project::new();
    project.load_scene(SceneSource::text("a", with_props(props))).unwrap();
    project.reopen();
    let kit = project.on::<Kit>("A");
    assert_eq!((kit.seed, kit.debt), (u64::MAX, -9_007_199_254_740_993));
    assert_eq!((kit.huge, kit.cooldown), ((u128::MAX, i128::MIN), Duration::MAX));
}

#[test]
fn a_bad_value_is_one_error_with_its_path() {
    let project = Project::new();
    for (props, code, says) in [
        (r#""weapon": {"swrod": {}}"#, 606, "did you mean `sword`"),
        (r#""weapon": "bow""#, 605, r#"`Kit.weapon` must be {"bow": contents}"#),
        (r#""weapon": {"fists": 1}"#, 605, "which holds nothing"),
        (r#""weapon": {"bow": 1, "fists": 1}"#, 605, r#""name" or {"name": contents}"#),
        (r#""weapon": {"bow": 91}"#, 606, "`Kit.weapon.bow` must be at most 90"),
        (r#""weapon": {"sword": {"rnage": 1}}"#, 607, "did you mean `range`"),
        (
            r#""spares": [{"dual": ["fists", {"sword": {"power": 0}}]}]"#,
            606,
            "spares[0].dual[1].sword.baseDamage",
        ),
        (r#""weapon": {"thrown": [1]}"#, 605, "must be a list of 2"),
        (r#""seed": 18446744073709551616"#, 606, "from 0 to 18446744073709551615"),
        (r#""seed": 1.0000000000000000001"#, 606, "`Kit.seed`"),
        (r#""seed": 1e999999999"#, 606, "`Kit.seed`"),
        (r#""seed": "5""#, 605, "leave out the quotes"),
        (r#""debt": -9223372036854775809"#, 606, "from -9223372036854775808 to"),
        (r#""serial": 9007199254740992"#, 606, "from 9007199254740993 to 18446744073709551614"),
        (r#""serial": 18446744073709551615"#, 606, "to 18446744073709551614"),
        (r#""huge": ["340282366920938463463374607431768211456", 0]"#, 606, "`Kit.huge[0]`"),
        (r#""glyph": "ab""#, 605, "one character"),
        (r#""tile": [0.5, 0]"#, 606, "`Kit.tile[0]` must be a whole number"),
        (r#""tile": [0, -10]"#, 606, "at least -9"),
        (r#""cell": [0, "a"]"#, 606, "`Kit.cell[0]` must be at least 1"),
        (r#""count": 3"#, 605, "[start, end]"),
        (r#""count": [0, 10]"#, 606, "at most 9"),
        (r#""cooldown": -1"#, 606, "at least 0"),
        (r#""cooldown": 1e30"#, 606, "a number of seconds"),
        (r#""keys": ["a", "b", "a"]"#, 606, "`Kit.keys[2]` repeats"),
        (r#""worn": ["chest", "torso"]"#, 606, "`Kit.worn[1]` repeats"),
        (r#""board": [[[0, 0], "head"], [[0, 0], "boots"]]"#, 606, "`Kit.board[1]` repeats"),
        (r#""gear": {"haed": "fists"}"#, 606, "did you mean `head`"),
        (r#""gear": {"chest": "fists", "torso": "fists"}"#, 2300, "a second value"),
        (r#""levels": {"one": 1}"#, 605, "each key of `Kit.levels` must be a whole number"),
        (r#""levels": {"1": -1}"#, 606, r#"`Kit.levels["1"]`"#),
    ] {
        let problems = project.check_text(&with_props(props));
        let [problem] = &problems[..] else { panic!("{props}: {problems:#?}") };
        assert_eq!(problem.code().number(), code, "{problem}");
        assert!(problem.to_string().contains(says), "no {says:?} in: {problem}");
    }
}

#[test]
fn each_instance_has_its_own_references_and_its_assets_loaded() {
    let mut project = Project::new();
    project.write("fire.txt", "burn");
    let wand = json!({"wand": {"spell": {"$asset": "fire.txt"}, "at": {"$entity": "pet"}}});
    let props = json!({
        "gear": {"head": {"dual": ["fists", wand]}}, "friends": [{"$entity": "pet"}],
        "ally": [1, {"$component": "pet.c"}],
    });
    let pet = under("mage", holding("Pet", "Health", json!({})));
    project.prefab("mage", json!([holding("Mage", "Kit", props), pet]));
    let prefab = project.asset("mage");
    for _ in 0..2 {
        let mage = project.instantiate(&prefab).spawn().unwrap();
        let pet = project.children(mage).next().unwrap();
        let kit = project.get::<Kit>(mage).unwrap();
        let Weapon::Dual(_, wand) = &kit.gear[&Slot::Head] else { panic!("{kit:?}") };
        let Weapon::Wand { spell, at } = &**wand else { panic!("{kit:?}") };
        assert_eq!((&spell.get().unwrap().0[..], *at), ("burn", pet.into()));
        assert_eq!(kit.friends, HashSet::from([pet.into()]));
        assert_eq!(Some(kit.ally.1), project.find::<Health>(pet));
    }
}

#[test]
fn a_set_whose_references_lead_nowhere_still_saves_and_keeps_them() {
    let to = |uid| json!({"$entity": uid});
    let mut project = Project::new();
    let friends = json!({"friends": [to("c"), to("gone"), to("b"), to("lost")]});
    let others = ["B", "C"].map(|name| entity(name, json!({})));
    let (_, warnings) =
        project.load_warned(json!([holding("A", "Kit", friends), others[0], others[1]]));
    assert_eq!(warnings, [602, 602]);
    assert_eq!(saved_props(&project)["friends"], json!([to("gone"), to("b"), to("c"), to("lost")]));

    let mut project = kit(json!({}));
    let dead = ["B", "C"].map(|name| project.spawn(name));
    project.on::<Kit>("A").friends = dead.map(EntityRef::from).into();
    dead.into_iter().for_each(|entity| project.destroy(entity));
    project.step();
    assert_eq!(saved_props(&project)["friends"], json!([null]));
}

#[test]
fn comments_and_unknown_keys_stay_with_their_values() {
    let props = "\"weapon\": {\"blade\": {\n// Sharp.\n\"power\": 5, \"$why\": 1}},
        \"keys\": [\n// Last.\n\"z\", \"a\"]";
    let mut project = Project::new();
    project.load_scene(SceneSource::text("a", with_props(props))).unwrap();
    let saved = project.saved_text().split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(saved.contains(r#"// Sharp. "baseDamage": 5, "range": 1.5, "$why": 1"#), "{saved}");
    assert!(saved.contains(r#""a", // Last. "z""#), "{saved}");
}
