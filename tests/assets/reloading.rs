use ignifx::Code;
use ignifx::prelude::*;

use crate::fixture::*;

#[test]
fn a_reload_swaps_the_value_in_the_same_handle_at_delivery() {
    let mut project = Project::new(&[("a.probed", "old")]);
    let asset = project.load_now::<Probed>("a.probed").unwrap();
    project.folder.write("a.probed", "new");
    assert!(project.reload(".\\A.probed"));
    project.folder.probe.await_entries(2);
    assert_eq!(asset.value().unwrap().0, "old");

    assert_eq!(project.deliver(0.0).replaced, [asset.clone().into()]);
    assert_eq!((asset.value().unwrap().0.as_str(), asset.version()), ("new", 2));
    assert_eq!(project.folder.probe.log(), ["load old", "load new", "drop old"]);
}

#[test]
fn a_reload_ignores_what_is_not_loaded() {
    let mut project = Project::new(&[("a.probed", "a")]);
    assert!(!project.reload("a.probed"));
    let _loading = project.load::<Probed>("a.probed");
    assert!(!project.reload("a.probed"));
    assert_eq!(project.settle().replaced, []);
    assert_eq!(project.folder.probe.log(), ["load a"]);
}

#[test]
fn a_loader_can_carry_state_across_a_reload() {
    #[asset(extensions("count"))]
    struct Count(u32);

    impl Load for Count {
        fn load(file: &mut AssetFile) -> Result<Self, LoadError> {
            Ok(Self(file.json()?))
        }

        fn reload(previous: &Self, file: &mut AssetFile) -> Result<Self, LoadError> {
            Ok(Self(previous.0 + Self::load(file)?.0))
        }
    }

    let mut project = Project::new(&[("a.count", "3")]);
    let count = project.load_now::<Count>("a.count").unwrap();
    project.reload("a.count");
    project.settle();
    assert_eq!(count.value().unwrap().0, 6);
}

/// Reloads to "second", and asks thrice more while that is under way.
fn reload_during_a_reload(last: &str) -> (Project, Asset<Probed>) {
    let project = Project::streaming(&[("a.probed", "first")]);
    let asset = project.load_now::<Probed>("a.probed").unwrap();
    project.folder.probe.close();
    project.folder.write("a.probed", "second");
    project.reload("a.probed");
    project.folder.probe.await_entries(2);
    project.folder.write("a.probed", last);
    for _ in 0..3 {
        project.reload("a.probed");
    }
    project.folder.probe.open();
    (project, asset)
}

#[test]
fn reloads_during_a_reload_merge_and_only_the_newest_is_delivered() {
    let (mut project, asset) = reload_during_a_reload("third");
    assert_eq!(project.settle().replaced.len(), 1);
    assert_eq!((asset.value().unwrap().0.as_str(), asset.version()), ("third", 2));
    let log = ["load first", "load second", "load third", "drop second", "drop first"];
    assert_eq!(project.folder.probe.log(), log);
}

#[test]
fn a_failed_last_pass_delivers_the_latest_good_value() {
    let (mut project, asset) = reload_during_a_reload("bad");
    assert_eq!(project.settle().errors.len(), 1);
    assert_eq!(asset.value().unwrap().0, "second");
}

#[test]
fn a_failed_reload_is_reported_once_and_keeps_the_value() {
    let mut project = Project::new(&[("a.txt", "good")]);
    let asset = project.load_now::<Text>("a.txt").unwrap();
    project.folder.write("a.txt", "bad");
    project.reload("a.txt");
    let delivery = project.settle();
    assert_eq!(Vec::from_iter(delivery.errors.iter().map(|it| it.code())), [Code::LOAD_FAILED]);
    assert_eq!((delivery.replaced.len(), text(&asset).as_str()), (0, "good"));
    assert!(project.settle().errors.is_empty());
}

#[test]
fn a_reload_trades_old_dependencies_for_new_unless_those_fail() {
    let mut project = Project::new(&[("all.list", "a.txt"), ("a.txt", "a"), ("b.txt", "b")]);
    let list = project.load_now::<List>("all.list").unwrap();
    for (content, errors, kept) in [("missing.txt", 1, "a.txt"), ("b.txt", 0, "b.txt")] {
        project.folder.write("all.list", content);
        project.reload("all.list");
        assert_eq!(project.settle().errors.len(), errors);
        project.unload_unused();
        assert_eq!(list.value().unwrap().0[0].address(), Some(kept));
        assert_eq!(project.has_text("a.txt"), kept == "a.txt");
        assert_eq!(project.has_text("b.txt"), kept == "b.txt");
    }
}

#[test]
fn reloading_a_file_replaces_its_parts() {
    let mut project = Project::new(&[("a.book", "one=1\ntwo=2")]);
    let one = project.load_now::<Text>("a.book#one").unwrap();
    let two = project.load_now::<Text>("a.book#two").unwrap();
    project.folder.write("a.book", "one=uno");
    project.reload("a.book");
    let delivery = project.settle();
    assert_eq!([text(&one), text(&two)], ["uno", "2"]);
    assert_eq!(delivery.replaced.len(), 2);
    assert_says(&delivery.errors[0], r#"no part "two""#);
}
