//! Priorities, cancelling, and the end of the app.

use ignifx::Code;
use ignifx::assets::LoadState;
use ignifx::prelude::*;

use crate::fixture::*;

/// A project whose one worker is held up in the file `busy`.
fn held_up() -> (Project, Asset<Probed>) {
    let project = Project::streaming(&[("all.list", "d.probed")]);
    for name in ["busy", "a", "b", "c", "d"] {
        project.folder.write(&format!("{name}.probed"), name);
    }
    project.folder.probe.close();
    let busy = project.load("busy.probed");
    project.folder.probe.await_entries(1);
    (project, busy)
}

fn release(project: &mut Project) -> Vec<String> {
    project.folder.probe.open();
    project.settle();
    project.folder.probe.log()
}

#[test]
fn queued_loads_begin_by_priority_and_then_in_order() {
    let (mut project, _busy) = held_up();
    for (address, priority) in [("b.probed", -1), ("c.probed", 0), ("a.probed", 0), ("d.probed", 9)]
    {
        project.with_priority(priority, |assets| assets.load::<Probed>(address));
    }
    assert_eq!(release(&mut project), ["load busy", "load d", "load c", "load a", "load b"]);
}

#[test]
fn a_later_request_can_raise_a_priority_and_dependencies_inherit_it() {
    let (mut project, _busy) = held_up();
    let _batch = project.load_all(["a.probed", "b.probed", "all.list"]).unwrap();
    project.with_priority(1, |assets| assets.load::<Probed>("b.probed"));
    project.with_priority(2, |assets| assets.load::<List>("all.list"));
    assert_eq!(release(&mut project), ["load busy", "load d", "load b", "load a"]);
}

#[test]
fn six_files_load_at_a_time_by_default() {
    let mut project = Project::with(&[], |options| options.blocking(false));
    project.folder.probe.close();
    for index in 0..8 {
        project.folder.write(&format!("{index}.probed"), "four");
        project.load::<Probed>(&format!("{index}.probed"));
    }
    project.folder.probe.await_entries(6);
    assert_eq!(project.deliver(0.0).progress.unwrap().bytes_total, 6 * 4);
    assert_eq!(release(&mut project).len(), 8);
}

#[test]
fn a_cancelled_load_that_is_still_queued_never_begins() {
    let (mut project, _busy) = held_up();
    let mut asset = project.load::<Probed>("a.probed");
    asset.cancel();
    assert_eq!(code(&asset), Some(Code::LOAD_CANCELLED));
    assert_eq!(release(&mut project), ["load busy"]);
}

#[test]
fn the_result_of_a_load_cancelled_under_way_is_dropped() {
    let (mut project, mut busy) = held_up();
    busy.cancel();
    project.deliver(0.0);
    assert_eq!(release(&mut project), ["load busy", "drop busy"]);
    assert!(project.get::<Probed>("busy.probed").is_none());
    assert!(project.progress().is_done());
}

#[test]
fn a_load_goes_on_while_another_request_wants_it() {
    let (mut project, mut busy) = held_up();
    let other = busy.clone();
    busy.cancel();
    let mut renewed = project.load::<Probed>("a.probed");
    renewed.cancel();
    renewed = project.load("a.probed");
    release(&mut project);
    assert_eq!(code(&busy), Some(Code::LOAD_CANCELLED));
    assert_eq!((other.state(), other.handle_count()), (LoadState::Loaded, 1));
    assert!(renewed.is_loaded());
}

#[test]
fn cancelling_a_batch_spares_what_was_delivered() {
    let (mut project, _busy) = held_up();
    let mut batch = project.load_all(["a.probed", "b.probed"]).unwrap();
    batch.push(project.add(Text("here".into())));
    batch.cancel();
    assert_eq!(batch.outcome().unwrap().unwrap_err().code(), Code::LOAD_CANCELLED);
    assert!(batch.assets()[2].is_loaded());
    assert_eq!(release(&mut project), ["load busy"]);
}

#[test]
fn the_end_of_the_service_fails_unfinished_loads_and_unloads_the_rest() {
    let (project, busy) = held_up();
    let loaded = project.add(Text("here".into()));
    let queued = project.load::<Probed>("a.probed");
    let probe = project.folder.probe.clone();
    std::thread::scope(|scope| {
        scope.spawn(|| {
            eventually(|| queued.state() == LoadState::Failed);
            probe.open();
        });
        drop(project);
    });
    assert_eq!([code(&busy), code(&queued)], [Some(Code::LOAD_ABANDONED); 2]);
    assert_eq!(loaded.state(), LoadState::Released);
    assert_eq!(loaded.value().unwrap_err().code(), Code::ASSET_NOT_LOADED);
    assert_eq!(probe.log(), ["load busy", "drop busy"]);
}
