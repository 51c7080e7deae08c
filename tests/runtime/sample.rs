//! A first program, as a newcomer would write it.

use ignifx::prelude::*;

#[component(type_id = "mygame/Health")]
pub struct Health {
    #[field(default = 100, min = 0)]
    pub hit_points: i32,
}

#[derive(Clone, Copy, Default, PartialEq, Field)]
pub enum Gait {
    #[default]
    Walk,
    Run,
}

#[script(type_id = "mygame/Jumper", requires(Health), allow_multiple = false, execution_order = -10)]
pub struct Jumper {
    #[field(default = 5.0, min = 0.0, max = 50.0)]
    pub speed: f32,
    #[field]
    pub gait: Gait,
    distance: f32,
}

#[script]
impl Jumper {
    fn start(&mut self, cx: &mut Ctx) {
        self.start_coroutine(cx, Self::jump_then_stumble(2.0));
    }

    fn update(&mut self, cx: &mut Ctx, dt: f32) {
        let step = self.speed * dt;
        cx.transform_mut().translate(Vec3::Z * step);
        self.distance += step;
    }

    coroutine!(
        fn jump_then_stumble(&mut self, cx: &mut Ctx, height: f32) -> Result {
            yield wait_seconds(0.5);
            cx.transform_mut().local_position.y += height;
            yield wait_until(|| self.distance > 10.0);
            cx.require::<Health>()?.hit_points -= 1;
            Ok(())
        }
    );
}

#[test]
fn annotated_structs_alone_make_a_game() -> Result {
    let mut app = App::builder().strict().build()?;
    let hero = app.world_mut().spawn("Hero");
    app.world_mut().add(hero, Jumper { speed: 2.0, ..Default::default() })?;
    ignifx_tests::run(&mut app, 600);
    assert_eq!(app.world().get::<Health>(hero).map(|it| it.hit_points), Some(99));
    assert!(app.world().world_position(hero)?.abs_diff_eq(Vec3::new(0.0, 2.0, 20.0), 1e-3));
    Ok(())
}
