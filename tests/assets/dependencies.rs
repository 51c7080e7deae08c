use std::collections::BTreeSet;

use ignifx::Code;
use ignifx::assets::{AnyAsset, LoadState};
use ignifx::prelude::*;
use proptest::prelude::*;

use crate::fixture::*;

#[test]
fn an_asset_is_delivered_only_with_its_dependencies() {
    let mut project = Project::streaming(&[("all.list", "a.probed"), ("a.probed", "a")]);
    project.folder.probe.close();
    let list = project.load::<List>("all.list");
    project.folder.probe.await_entries(1);
    project.deliver(0.0);
    assert_eq!(list.state(), LoadState::Loading);
    assert!(list.progress() < 1.0);
    project.folder.probe.open();
    project.settle();
    assert!(list.value().unwrap().0[0].is_loaded());
}

#[test]
fn a_dependency_is_held_until_its_dependant_is_unloaded() {
    let mut project = Project::new(&[("all.list", "a.txt\na.txt"), ("a.txt", "a")]);
    let list = project.load_now::<List>("all.list").unwrap();
    project.deliver(100.0);
    drop(list);
    project.deliver(5.0);
    assert!(project.get::<List>("all.list").is_none());
    project.deliver(4.0);
    assert!(project.has_text("a.txt"));
    project.deliver(1.0);
    assert!(!project.has_text("a.txt"));
}

#[test]
fn a_handle_cloned_out_of_an_asset_counts() {
    let project = Project::new(&[("all.list", "a.txt"), ("a.txt", "a")]);
    let inner = project.load_now::<List>("all.list").unwrap().value().unwrap().0[0].clone();
    assert_eq!(project.unload_unused(), 1);
    assert!(inner.is_loaded());
}

#[test]
fn a_failed_dependency_fails_every_asset_above_it() {
    let project = Project::new(&[("a.list", "b.list"), ("b.list", "c.txt"), ("c.txt", "bad")]);
    let error = project.load_now::<List>("a.list").unwrap_err();
    assert_eq!(error.code(), Code::LOAD_FAILED);
    for step in ["a.list", "b.list", "c.txt", "this text is bad"] {
        assert_says(&error, step);
    }
}

#[test]
fn an_optional_dependency_is_awaited_and_kept_but_may_fail() {
    #[asset(extensions("wishes"))]
    struct Wishes([AnyAsset; 2]);

    impl Load for Wishes {
        fn load(file: &mut AssetFile) -> Result<Self, LoadError> {
            Ok(Self(["a.txt", "no.txt"].map(|it| file.optional_dependency::<Text>(it).into())))
        }
    }

    let project = Project::new(&[("my.wishes", ""), ("a.txt", "a")]);
    let wishes = project.load_now::<Wishes>("my.wishes").unwrap();
    assert_eq!(project.unload_unused(), 0);
    let states = wishes.value().unwrap().0.each_ref().map(AnyAsset::state);
    assert_eq!(states, [LoadState::Loaded, LoadState::Failed]);
}

#[test]
fn assets_that_name_each_other_load_and_unload_together() {
    let mut project = Project::new(&[("a.list", "b.list"), ("b.list", "a.list\nb.list")]);
    let a = project.load_now::<List>("a.list").unwrap();
    assert_eq!(project.get::<List>("b.list").unwrap().0[0], *a);
    drop(a);
    project.deliver(5.0);
    assert!(project.get::<List>("a.list").is_none() && project.get::<List>("b.list").is_none());
}

#[test]
fn parts_share_one_load_of_their_file_and_keep_it() {
    let mut project = Project::new(&[("a.book", "one=1\ntwo=2")]);
    let (one, two) = (project.load::<Text>("a.book#one"), project.load::<Text>("a.book#two"));
    let progress = project.settle().progress.unwrap();
    assert_eq!([text(&one), text(&two)], ["1", "2"]);
    assert_eq!(progress.bytes_loaded, 11);

    drop(one);
    assert_eq!(project.unload_unused(), 1);
    assert_eq!(text(&project.load_now("a.book#one").unwrap()), "1");
    drop(two);
    assert_eq!(project.unload_unused(), 3);
}

#[test]
fn a_missing_or_mistyped_part_says_what_there_is() {
    let project = Project::new(&[("a.book", "one=1"), ("bad.book", "?")]);
    assert_says(&project.load_now::<Text>("a.book#uno").unwrap_err(), r#"it has ["one"]"#);
    assert_says(&project.load_now::<List>("a.book#one").unwrap_err(), "is a text");
    assert_says(&project.load_now::<Text>("bad.book#one").unwrap_err(), "no `=`");
}

pub fn reachable(edges: &[Vec<usize>], from: impl IntoIterator<Item = usize>) -> BTreeSet<usize> {
    let (mut found, mut open) = (BTreeSet::new(), Vec::from_iter(from));
    while let Some(node) = open.pop() {
        if found.insert(node) {
            open.extend(edges.get(node).into_iter().flatten());
        }
    }
    found
}

proptest! {
    #![proptest_config(ignifx_tests::seeded(48))]

    /// Node 12 has no file.
    #[test]
    fn any_graph_loads_what_it_can_and_keeps_exactly_what_is_used(
        edges in prop::collection::vec(prop::collection::vec(0..13usize, 0..3), 12),
        kept in prop::collection::btree_set(0..12usize, 0..3),
    ) {
        let mut project = Project::new(&[]);
        let address = |node: &usize| format!("{node}.list");
        for (node, targets) in edges.iter().enumerate() {
            project.folder.write(&address(&node), Vec::from_iter(targets.iter().map(address)).join("\n"));
        }
        let mut handles: Vec<_> = (0..12).map(|node| (node, project.load::<List>(&address(&node)))).collect();
        project.deliver(0.0);
        for (node, handle) in &handles {
            let broken = reachable(&edges, [*node]).contains(&12);
            prop_assert_eq!(handle.state(), if broken { LoadState::Failed } else { LoadState::Loaded });
        }

        handles.retain(|(node, handle)| kept.contains(node) && handle.is_loaded());
        let mut loaded = BTreeSet::new();
        for _ in 0..13 {
            project.deliver(5.0);
            loaded = (0..12).filter(|node| project.get::<List>(&address(node)).is_some()).collect();
            prop_assert_eq!(&reachable(&edges, loaded.clone()), &loaded);
        }
        prop_assert_eq!(loaded, reachable(&edges, handles.iter().map(|(node, _)| *node)));
    }
}
