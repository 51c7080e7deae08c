//! Under `require_saveable`, what only shows at run time is reported in the frame that makes it.

use ignifx::prelude::*;

struct Opaque;

#[saved]
fn receive(_: &mut World, _: &Opaque) {}

fn nameless(_: &mut World) {}

fn reported(act: impl FnOnce(&mut World, Signal<Opaque>)) -> String {
    let mut app = App::builder().strict().require_saveable().build().unwrap();
    act(app.world_mut(), Signal::default());
    app.step(0.02).err().map(|error| error.to_string()).unwrap_or_default()
}

#[test]
fn a_function_with_no_saved_name_is_reported_though_it_has_run_by_then() {
    let report = reported(|world, _| world.defer(nameless));
    assert!(report.contains("`defer`") && report.contains("strict.rs"), "{report}");
    let report = reported(|world, signal| _ = world.connect(&signal, |_, _| {}));
    assert!(report.contains("`connect`") && report.contains("strict.rs"), "{report}");
}

#[test]
fn a_deferred_connection_for_values_that_are_not_capture_is_reported_before_any_is_queued() {
    assert_eq!(reported(|world, signal| _ = world.connect(&signal, receive)), "");
    let report = reported(|world, signal| _ = world.connect(signal.deferred(), receive));
    assert!(report.contains("can be queued for `receive`"), "{report}");
}

#[component]
struct Crate<T: Field> {
    #[field]
    contents: T,
}

#[resource]
struct Pantry<T: Field> {
    #[field]
    contents: T,
}

struct Wind;

impl FrameDriver for Wind {
    const NAME: &str = "wind";

    fn has_work(_: &World) -> bool {
        false
    }

    fn step(_: &mut World, _: f32) -> Result {
        Ok(())
    }
}

#[asset]
struct Noise;

#[test]
fn what_a_new_process_would_not_know_is_reported_in_the_frame_that_makes_it() {
    let report = reported(|world, _| {
        let entity = world.spawn("it");
        world.add(entity, Crate { contents: 1_u32 }).unwrap();
        world.destroy(entity);
    });
    assert!(report.contains("Crate<u32>") && report.contains("register_as"), "{report}");
    let report = reported(|world, _| world.resource_mut::<Pantry<u32>>().contents += 1);
    assert!(report.contains("Pantry<u32>") && report.contains("AppBuilder::resource"), "{report}");
    let report = reported(|world, _| _ = Wind::ensure(world));
    assert!(report.contains("\"wind\"") && report.contains("register_driver"), "{report}");
    let (line, report) = (line!(), reported(|world, _| drop(world.assets().add(Noise))));
    assert!(
        report.contains("IGX-2850") && report.contains(&format!("strict.rs:{line}")),
        "{report}"
    );
}

#[test]
fn the_same_are_fine_once_they_are_registered() {
    let game = App::builder().strict().require_saveable().register_driver::<Wind>();
    let game = game.register_as::<Crate<u32>>("test/Crate").resource(Pantry { contents: 1_u32 });
    let mut app = game.build().unwrap();
    let entity = app.world_mut().spawn("it");
    app.world_mut().add(entity, Crate { contents: 1_u32 }).unwrap();
    app.world().assets().add_at("memory:noise", Noise).unwrap();
    Wind::ensure(app.world_mut());
    app.step(0.02).unwrap();
    assert!(app.save_to_bytes().is_ok());
}
