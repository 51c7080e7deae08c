//! Random values come back the same from files, saves and snapshots.

use proptest::collection::{btree_map, btree_set, hash_map, hash_set, vec};
use proptest::prelude::*;

use super::*;

/// Any number of the type, and often one at either end.
macro_rules! extreme {
    ($type:ty) => {
        prop_oneof![any::<$type>(), <$type>::MIN..<$type>::MIN + 3, <$type>::MAX - 2..=<$type>::MAX]
    };
}

fn slot() -> impl Strategy<Value = Slot> {
    prop::sample::select(&[Slot::Head, Slot::Chest, Slot::Boots][..])
}

fn weapon() -> impl Strategy<Value = Weapon> {
    let plain = prop_oneof![
        Just(Weapon::Fists),
        (1..99, -9.0..9.0_f32).prop_map(|(damage, reach)| sword(damage, reach)),
        (0.0..90.0_f32).prop_map(Weapon::Bow),
        (any::<u8>(), ".{0,3}").prop_map(|(count, name)| Weapon::Thrown(count, name)),
    ];
    plain.prop_recursive(3, 8, 2, |inner| {
        (inner.clone(), inner).prop_map(|(a, b)| Weapon::Dual(a.into(), b.into()))
    })
}

fn tile() -> impl Strategy<Value = IVec2> {
    [-9..3, -9..i32::MAX].prop_map(IVec2::from)
}

prop_compose! {
    fn any_kit()(
        (weapon, spares) in (weapon(), vec(weapon(), 0..3)),
        (seed, debt, index) in (extreme!(u64), extreme!(i64), extreme!(usize)),
        huge in (extreme!(u128), extreme!(i128)),
        (glyph, tile, cell) in (any::<char>(), tile(), (1..=255_u8, any::<char>())),
        (count, delay) in ((0..9_u32, 0..9_u32), (-1e9..1e9_f32, 0.0..1.0_f32)),
        cooldown in (extreme!(u64), 0..1_000_000_000_u32),
        (keys, worn) in (hash_set(".{0,2}", 0..5), btree_set(slot(), 0..3)),
        (gear, levels) in (hash_map(slot(), weapon(), 0..3), btree_map(extreme!(i64), 0..9, 0..4)),
        legend in btree_map(any::<char>(), any::<bool>(), 0..4),
        board in hash_map(tile(), slot(), 0..4),
    ) -> Kit {
        Kit {
            cell: Cell(cell.0, cell.1),
            count: count.0..count.1,
            delay: delay.0..=delay.1,
            cooldown: Duration::new(cooldown.0, cooldown.1),
            weapon, spares, seed, debt, index, huge, glyph, tile, keys, worn, gear, levels, legend, board,
            ..Kit::default()
        }
    }
}

proptest! {
    #![proptest_config(ignifx_tests::seeded(48))]

    #[test]
    fn a_value_survives_a_file_and_a_file_survives_a_save(kit in any_kit()) {
        let mut project = super::kit(json!({}));
        *project.on::<Kit>("A") = kit.clone();
        project.reopen();
        prop_assert_eq!(&*project.on::<Kit>("A"), &kit);

        let props = saved_props(&project);
        project.step();
        let (save, hash) = (project.app.save_to_bytes().unwrap(), project.app.state_hash().unwrap());
        project.restart();
        project.app.load_from_bytes(&save, Default::default()).unwrap();
        prop_assert_eq!(&*project.on::<Kit>("A"), &kit);
        prop_assert_eq!(project.app.state_hash().unwrap(), hash);
        prop_assert_eq!(saved_props(&project).to_string(), props.to_string());
    }

    #[test]
    fn any_change_to_an_instance_is_saved_as_overrides(prefab in any_kit(), edited in any_kit()) {
        let mut project = super::kit(json!({}));
        *project.on::<Kit>("A") = prefab;
        project.write("a.prefab.json", project.saved_text());
        project.load(json!([instance("B", "a", json!([]))]));
        project.on::<Kit>("B").set_fields(edited.fields()).unwrap();
        project.reopen();
        prop_assert_eq!(&*project.on::<Kit>("B"), &edited);
    }
}
