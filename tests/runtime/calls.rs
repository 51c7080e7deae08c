//! Calls between scripts, and scripts that are busy.

use ignifx::prelude::*;
use ignifx_tests::{Log, Probe, code, logged, run};

trait Damageable {
    fn hit(&mut self, cx: &mut Ctx, amount: i32);
}

#[script(implements(Damageable))]
struct Barrel {
    damage: i32,
    hit_on: String,
}

#[script]
impl Barrel {}

impl Damageable for Barrel {
    fn hit(&mut self, cx: &mut Ctx, amount: i32) {
        self.damage += amount;
        self.hit_on = cx.entity_name().into();
    }
}

fn barrel(world: &mut World, name: &str) -> Entity {
    let entity = world.spawn(name);
    world.add(entity, Barrel::default()).unwrap();
    entity
}

/// Runs `body` in the `update` of a probe on "Caller". A failed assertion in it fails the step.
fn in_update(setup: impl FnOnce(&mut World), body: impl FnOnce(&mut Ctx) + 'static) {
    let (mut app, log) = (App::builder().strict().build().unwrap(), Log::default());
    log.probe("Caller").once("update", body).spawn(app.world_mut());
    setup(app.world_mut());
    run(&mut app, 1);
    assert_eq!(log.take_only(&[".update"]).len(), 1);
}

#[test]
fn a_call_runs_at_once_with_the_callees_own_context() {
    in_update(
        |world| _ = barrel(world, "Barrel"),
        |cx| {
            let other = cx.find_by_name("Barrel");
            cx.call::<dyn Damageable>(other, |it, cx| it.hit(cx, 10)).unwrap();
            let seen = cx.ask(other, |it: &mut Barrel, _| (it.damage, it.hit_on.clone()));
            assert_eq!(seen.unwrap(), (10, "Barrel".into()));
            assert_eq!(code(cx.call::<Probe>(other, |_, _| ())), 201);
        },
    );
}

#[test]
fn reaching_back_up_the_call_stack_says_busy_and_names_both() {
    in_update(
        |world| _ = barrel(world, "Barrel"),
        |cx| {
            let (caller, other) = (cx.entity(), cx.find_by_name("Barrel"));
            let errors = cx.ask::<Barrel, _>(other, |_, cx| {
                let required = cx.world_mut().require::<Probe>(caller).map(drop);
                [required, cx.call::<Probe>(caller, |_, _| ()), cx.single::<Probe>().map(drop)]
            });
            for error in errors.unwrap().map(|it| it.unwrap_err().to_string()) {
                assert!(error.starts_with(r#"IGX-2002: Probe on "Caller" is busy"#), "{error}");
                assert!(error.contains(r#"Barrel on "Barrel""#), "{error}");
            }
        },
    );
}

#[test]
fn get_and_iteration_skip_a_busy_script_with_one_warning() {
    let lookups: [fn(&mut Ctx) -> bool; 5] = [
        |cx| cx.get::<Probe>().is_some(),
        |cx| cx.get_mut::<Probe>().is_some(),
        |cx| cx.query::<Probe>().count() > 0,
        |cx| cx.query_mut::<Probe>().count() > 0,
        |cx| cx.call_each::<Probe>(|_, _| panic!()).is_err(),
    ];
    for finds in lookups {
        let lines = logged(|| in_update(|_| (), move |cx| assert!(!finds(cx) && !finds(cx))));
        assert!(
            matches!(&lines[..], [line] if line.contains("WARN") && line.contains("IGX-2002")),
            "{lines:?}"
        );
    }
}

#[test]
fn others_leaves_out_the_running_script_without_a_warning() {
    let setup = |world: &mut World| _ = ["a", "b"].map(|name| Log::default().spawn(world, name));
    let lines = logged(|| {
        in_update(setup, |cx| {
            cx.others_mut::<Probe>().for_each(|(_, other)| other.name.push('!'));
            assert!(cx.others::<Probe>().map(|(_, other)| &other.name).eq(["a!", "b!"]));
        });
    });
    assert_eq!(lines, [""; 0]);
}

#[test]
fn a_busy_script_disabled_by_its_callee_is_told_when_it_returns() {
    let (mut app, log) = (App::headless(), Log::default());
    let (other, inner) = (barrel(app.world_mut(), "Barrel"), log.clone());
    let caller = log.probe("a").on("update", move |cx| {
        let me = cx.id();
        cx.call::<Barrel>(other, |_, cx| cx.set_enabled(me, false).unwrap()).unwrap();
        inner.take();
    });
    caller.spawn(app.world_mut());
    run(&mut app, 1);
    assert_eq!(log.take(), ["a.on_disable"]);
}

#[test]
fn a_panic_in_a_callee_comes_back_as_an_error_and_frees_it() {
    let mut app = App::headless();
    let world = app.world_mut();
    let other = barrel(world, "Barrel");
    let error = world.call::<Barrel>(other, |_, _| panic!("boom")).unwrap_err();
    assert_eq!(error.to_string(), r#"IGX-2001: calling Barrel on "Barrel": panicked: boom"#);
    assert!(world.get::<Barrel>(other).is_some());
}

#[test]
fn call_each_reaches_the_live_ones_that_were_there_at_the_start() {
    let mut app = App::headless();
    let world = app.world_mut();
    let [_, off, _] = ["a", "off", "b"].map(|name| barrel(world, name));
    world.set_active(off, false).unwrap();
    let hit_and_multiply = |it: &mut (dyn Damageable + 'static), cx: &mut Ctx| {
        it.hit(cx, 1);
        barrel(cx, "new");
    };
    world.call_each::<dyn Damageable>(hit_and_multiply).unwrap();
    assert!(world.query::<Barrel>().map(|(_, it)| it.damage).eq([1, 0, 1, 0, 0]));
}

#[test]
fn a_running_script_stays_put_while_its_type_grows() {
    #[script]
    struct Breeder {
        children: u32,
    }

    #[script]
    impl Breeder {
        fn start(&mut self, cx: &mut Ctx) -> Result {
            while cx.entity_name() == "Queen" && self.children < 5000 {
                let child = cx.spawn("Drone");
                cx.add(child, Breeder::default())?;
                self.children += 1;
            }
            Ok(())
        }
    }

    let mut app = App::headless();
    let queen = app.world_mut().spawn("Queen");
    app.world_mut().add(queen, Breeder::default()).unwrap();
    run(&mut app, 2);
    assert_eq!(app.world().get::<Breeder>(queen).unwrap().children, 5000);
    assert_eq!(app.world().query::<Breeder>().count(), 5001);
}

#[script]
struct Shop {
    stock: u32,
    sold: Signal<Vec3>,
    heard: Vec<Vec3>,
}

#[script]
impl Shop {
    fn awake(&mut self, cx: &mut Ctx) {
        self.connect(cx, &self.sold, Self::on_sold);
        self.sold.connect(cx, Self::on_sold);
        self.sold.once().connect(cx, Self::on_sold);
    }

    fn on_sold(&mut self, _: &mut Ctx, at: &Vec3) {
        self.heard.push(*at);
    }

    fn sell(&mut self, cx: &mut Ctx) -> Result<u32> {
        self.stock = self.stock.checked_sub(1).ok_or("sold out")?;
        self.sold.emit(cx, cx.position());
        Ok(self.stock)
    }

    fn give(&mut self, cx: &mut Ctx) -> Result {
        self.sell(cx).map(drop)
    }
}

fn with_shop(stock: u32) -> (App, ComponentRef<Shop>, Entity) {
    let mut app = App::builder().strict().build().unwrap();
    let entity = app.world_mut().build_entity().name("Inn").position(Vec3::X).spawn().unwrap();
    let shop = app.world_mut().add(entity, Shop { stock, ..Shop::default() }).unwrap();
    run(&mut app, 1);
    (app, shop, entity)
}

#[test]
fn a_method_that_returns_a_result_is_called_with_one_question_mark() -> Result {
    let (mut app, shop, inn) = with_shop(6);
    let world = app.world_mut();
    world.call::<Shop>(inn, Shop::give)?;
    world.call::<Shop>(inn, |it, cx| {
        it.sell(cx)?;
        Ok(())
    })?;
    world.call_each::<Shop>(Shop::give)?;
    shop.call(world, |it, cx| it.give(cx))?;
    assert_eq!(world.try_ask::<Shop, _>(inn, |it, cx| it.sell(cx))?, 1);
    assert_eq!(shop.try_ask(world, Shop::sell)?, 0);
    for error in [
        world.call(inn, Shop::give),
        world.call_each(Shop::give),
        shop.call(world, Shop::give),
        world.try_ask(inn, Shop::sell).map(drop),
    ] {
        assert_eq!(error.unwrap_err().to_string(), "IGX-2000: calling Shop on \"Inn\": sold out");
    }
    assert_eq!(world.ask(inn, Shop::sell)?.unwrap_err().message(), "sold out");
    assert_eq!(code(world.call::<Shop>(inn, |_, _| panic!("on fire"))), 2001);
    Ok(())
}

#[test]
fn a_script_hears_its_own_signal_also_after_a_load() -> Result {
    let (mut app, shop, _) = with_shop(2);
    let save = app.save_to_bytes()?;
    app.load_from_bytes(&save, Default::default())?;
    shop.call(app.world_mut(), Shop::give)?;
    shop.call(app.world_mut(), Shop::give)?;
    assert_eq!(shop.get(app.world()).unwrap().heard, [Vec3::X; 5]);
    Ok(())
}
