//! A game for the window tests: a red square that keys move, which tells stdout what happens.

mod marker;

use std::process::ExitCode;

use ignifx::prelude::*;
use ignifx::window::{PassPoint, Projection};
use marker::{Marker, MarkerPass};

#[script]
struct Player {
    screen: (Vec2, f32),
    /// The text of a field, once U has brought it up.
    typed: Option<String>,
}

#[script]
impl Player {
    fn update(&mut self, cx: &mut Ctx, dt: f32) {
        let step = cx.input().axis2("move") * dt * 4.0;
        let position = &mut cx.transform_mut().local_position;
        *position = (*position + step.extend(0.0)).clamp(-Vec3::ONE, Vec3::ONE);

        let screen = (cx.input().screen_size(), cx.input().screen_scale());
        if std::mem::replace(&mut self.screen, screen) != screen {
            println!("screen {} at {}", screen.0, screen.1);
        }
        if cx.input().pressed(Key::R) {
            cx.rebuild_graphics();
            println!("rebuilding");
        }
        if cx.input().pressed(Key::T) {
            *cx.resource_mut() = Window { width: 100, height: 100, ..Window::titled("Renamed") };
        }
        if cx.input().pressed(Key::M) {
            let entity = cx.build_entity().position(Vec3::new(2.0, -1.0, 0.0)).spawn().unwrap();
            cx.world_mut().add(entity, Marker::default()).unwrap();
        }
        self.tell_of_mouse_and_ui(cx);
        if cx.input().pressed(Key::Escape) {
            cx.quit();
        }
        if cx.time().frame_count().is_multiple_of(10) {
            println!("ten frames");
        }
    }

    fn tell_of_mouse_and_ui(&mut self, cx: &mut Ctx) {
        let input = cx.input();
        if input.pressed("fire") {
            println!("fire at {:?}", input.pointer().map(|at| at.to_array()));
        }
        if input.pressed(MouseButton::WheelUp) {
            println!("wheel up");
        }
        if input.cursor() == CursorMode::Locked && input.mouse_motion().y > 0.0 {
            println!("looking up");
        }
        if input.pressed(Key::U) {
            self.typed = Some(String::new());
        }
        if input.pressed(Key::L) {
            cx.input_mut().set_cursor(CursorMode::Locked);
        }
        let Some(typed) = &mut self.typed else { return };
        egui::Area::new(egui::Id::unique("field")).fixed_pos([0.0, 0.0]).show(&cx.ui(), |ui| {
            ui.add(egui::TextEdit::singleline(typed).background_color(egui::Color32::RED));
            println!("typed {typed:?}");
        });
    }

    fn on_application_focus(&mut self, focused: bool) {
        println!("focus {focused}");
    }

    fn on_destroy(&mut self) {
        println!("destroyed");
    }
}

fn set_up(world: &mut World) -> Result {
    let eye = world.build_entity().position(Vec3::Z * -5.0).spawn()?;
    let (projection, clear_color) = (Projection::Orthographic, "#204060".parse().ok());
    world.add(
        eye,
        Camera { projection, orthographic_size: 2.0, clear_color, ..Camera::default() },
    )?;
    let player = world.spawn("Player");
    let (mesh, material) = (Mesh::plane(1.0, 1.0), Material::flat(Color::RED));
    world
        .add(player, MeshRenderer::new(&world.assets().add(mesh), &world.assets().add(material)))?;
    world.add(player, Player::default()).map(drop)
}

fn main() -> ExitCode {
    let optional = std::env::var_os("WINDOW_IS_OPTIONAL").is_some();
    let window = Window { width: 160, height: 120, optional, ..Window::titled("Test game") };
    App::builder()
        .inspector(true)
        .resource(window)
        .render_pass(PassPoint::AfterScene, MarkerPass::new)
        .setup(set_up)
        .run_cli()
}
