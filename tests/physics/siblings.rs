//! Scripts that use physics while they are lent its components.

use ignifx::prelude::*;
use ignifx_tests::{DT, run};

use crate::fixture::*;

#[script]
struct Kicker;

#[script]
impl Kicker {
    fn start(&mut self, cx: &mut Ctx, body: &mut Rigidbody) -> Result {
        cx.add_impulse(Vec3::X * body.mass)?;
        body.mass = 4.0;
        Ok(())
    }

    /// Moving has its entity synced by the push.
    fn fixed_update(&mut self, cx: &mut Ctx, _: &Rigidbody, _: &SphereCollider) -> Result {
        cx.translate(Vec3::Z * 0.01);
        cx.add_impulse(Vec3::ZERO)
    }
}

#[test]
fn a_lent_body_is_pushed_keeps_its_velocity_and_takes_its_edits() {
    let mut app = weightless();
    let ball = ball(&mut app, Vec3::ZERO);
    app.world_mut().add(ball, Kicker).unwrap();
    run(&mut app, 5);
    near(app.world().velocity(ball), Vec3::X, 1e-4);
    app.world_mut().add_impulse(ball, Vec3::X * 4.0).unwrap();
    near(app.world().velocity(ball), Vec3::X * 2.0, 1e-4);

    app.world_mut().call_each::<Rigidbody>(|body, cx| cx.add_impulse(Vec3::X * body.mass)).unwrap();
    near(app.world().velocity(ball), Vec3::X * 3.0, 1e-4);
    place(&mut app, "Wall", Vec3::X * 2.0, cuboid(1.0, 9.0, 9.0));
    run(&mut app, 60);
    assert!(at(&app, ball).x < 1.1, "{}", at(&app, ball));
}

#[test]
fn a_body_that_became_dynamic_during_its_loan_says_why_it_cannot_be_pushed() {
    let mut app = weightless();
    let ball = ball(&mut app, Vec3::ZERO);
    edit::<Rigidbody>(&mut app, ball).body_type = BodyType::Kinematic;
    let error = app.world_mut().call::<Rigidbody>(ball, |body, cx| {
        body.body_type = BodyType::Dynamic;
        cx.add_impulse(Vec3::X)
    });
    assert!(error.unwrap_err().message().contains("when its Rigidbody was lent"));
    app.world_mut().add_impulse(ball, Vec3::X).unwrap();
    near(app.world().velocity(ball), Vec3::X, 1e-4);
}

#[script]
struct Stroller;

#[script]
impl Stroller {
    fn update(&mut self, cx: &mut Ctx, controller: &mut CharacterController) -> Result {
        controller.center = Vec3::Y * 0.9;
        cx.move_character(Vec3::new(3.0, -2.0, 0.0) * DT).map(drop)
    }
}

#[test]
fn a_lent_controller_walks() {
    let mut app = strict();
    floor(&mut app);
    let hero = place(&mut app, "Hero", Vec3::Y, Stroller);
    run(&mut app, 60);
    near(at(&app, hero), Vec3::new(3.0, 0.03, 0.0), 0.1);
    assert!(app.world().is_grounded(hero));
}
