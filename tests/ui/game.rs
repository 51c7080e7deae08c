use ignifx::input::InputEvent;
use ignifx::prelude::*;

use crate::driver::Driver;

const EMPTY_SPOT: Vec2 = Vec2::new(900.0, 500.0);

#[script(update_when_paused)]
struct Menu {
    hidden: bool,
    clicks: u32,
    name: String,
    volume: f32,
    take_focus: bool,
    panic: bool,
}

#[script]
impl Menu {
    fn update(&mut self, cx: &mut Ctx) {
        if self.hidden {
            return;
        }
        egui::Window::new("Menu").fixed_pos([200.0, 100.0]).show(&cx.ui(), |ui| {
            let button = ui.button("Resume");
            if std::mem::take(&mut self.take_focus) {
                button.request_focus();
            }
            if button.clicked() {
                self.clicks += 1;
                cx.time_mut().resume();
            }
            ui.add(egui::TextEdit::singleline(&mut self.name).hint_text("Name"));
            ui.add(egui::DragValue::new(&mut self.volume).suffix(" dB"));
        });
        cx.ui().root_ui(|ui| {
            assert!(!std::mem::take(&mut self.panic), "as asked");
            egui::Panel::bottom("bar").show(ui, |ui| ui.label("Score"));
        });
    }
}

fn with_menu() -> AppBuilder {
    App::builder().setup(|world| {
        let entity = world.spawn("Menu");
        world.add(entity, Menu::default()).map(drop)
    })
}

fn start() -> Driver {
    Driver::new(with_menu().strict())
}

fn menu(driver: &mut Driver) -> &mut Menu {
    driver.single_mut().unwrap()
}

#[test]
fn a_button_works_while_paused() {
    let ui = &mut start();
    ui.0.pause();
    ui.click("Resume");
    assert_eq!((menu(ui).clicks, ui.time().is_paused()), (1, false));
}

#[test]
fn clicks_and_the_wheel_reach_the_game_only_beside_the_ui() {
    let ui = &mut start();
    for (spot, reaches) in
        [(ui.find("Resume"), false), (ui.find("Score"), false), (EMPTY_SPOT, true)]
    {
        ui.frame(|it| _ = it.click(spot).send(InputEvent::Wheel { x: 0.0, y: 1.0 }));
        let input = ui.input();
        assert_eq!([input.pressed("fire"), input.released("fire")], [reaches; 2], "{spot}");
        assert_eq!((input.wheel().y != 0.0, ui.is_pointer_over_ui()), (reaches, !reaches));
    }
}

#[test]
fn a_press_in_the_game_is_released_even_over_the_ui() {
    let ui = &mut start();
    ui.drag(EMPTY_SPOT, ui.find("Resume"));
    assert!(!ui.input().held("fire"));
    assert_eq!(menu(ui).clicks, 0);
}

#[test]
fn dragging_a_widget_does_not_turn_the_camera() {
    let ui = &mut start();
    let knob = ui.find(" dB");
    ui.frame(|it| _ = it.point_at(knob).press(MouseButton::Left));
    for x in [20.0, 40.0] {
        ui.frame(|it| {
            _ = it.point_at(knob + Vec2::X * x).send(InputEvent::MouseMoved { x, y: 0.0 })
        });
        assert_eq!(ui.input().axis2("look"), Vec2::ZERO);
    }
    assert!(menu(ui).volume > 10.0);
}

#[test]
fn typing_in_a_field_does_not_reach_the_game_and_no_key_sticks() {
    let ui = &mut start();
    ui.frame(|it| _ = it.press(Key::D));
    ui.click("Name");
    ui.frame(|it| {
        it.press(Key::D).release(Key::D).press(Key::W).send(InputEvent::Text("wow".into()));
    });
    assert_eq!((ui.input().axis2("move"), ui.input().text()), (Vec2::ZERO, ""));
    ui.tap(Key::Backspace);
    assert_eq!(menu(ui).name, "wo");

    ui.tap(Key::Escape);
    ui.frame(|it| _ = it.press(Key::A));
    assert_eq!(ui.input().axis2("move"), -Vec2::X);
}

#[test]
fn shortcuts_go_by_what_the_layout_prints_on_a_key() {
    let ui = &mut start();
    ui.click("Name");
    ui.type_text("old");
    let azerty_a = InputEvent::press(Key::Q).with_symbol('a');
    ui.act(|it| _ = it.press(Key::ControlLeft).send(azerty_a).release(Key::ControlLeft));
    ui.act(|it| _ = it.send(InputEvent::Paste("new".into())));
    assert_eq!(menu(ui).name, "new");
}

#[test]
fn keys_work_a_menu_only_once_it_has_asked_for_the_focus() {
    let ui = &mut start();
    ui.tap(Key::Tab);
    ui.frame(|it| _ = it.tap(Key::Space));
    assert_eq!((ui.input().pressed("jump"), menu(ui).clicks), (true, 0));

    menu(ui).take_focus = true;
    ui.settle();
    ui.frame(|it| _ = it.tap(Key::Space).press(Key::W));
    assert_eq!((ui.input().pressed("jump"), ui.input().held(Key::W)), (false, true));
    ui.frame(|it| _ = it.tap(PadButton::South));
    assert_eq!((ui.input().pressed("jump"), menu(ui).clicks), (false, 2));
}

#[test]
fn a_ui_that_is_no_longer_drawn_shows_nothing_and_takes_nothing() {
    let ui = &mut start();
    let button = ui.find("Resume");
    ui.click("Name");
    menu(ui).hidden = true;
    ui.frame(|_| {});
    assert!(ui.take_ui_paint().is_none() && ui.ui_texts().is_empty());
    ui.frame(|it| _ = it.click(button).press(Key::W));
    assert!(ui.input().pressed("fire") && ui.input().held(Key::W));

    menu(ui).hidden = false;
    ui.settle();
    ui.click("Resume");
    assert_eq!(menu(ui).clicks, 1);
}

#[test]
fn a_locked_cursor_clicks_nothing() {
    let ui = &mut start();
    let button = ui.find("Resume");
    ui.input_mut().set_cursor(CursorMode::Locked);
    ui.frame(|it| _ = it.click(button));
    assert_eq!((ui.input().pressed("fire"), menu(ui).clicks), (true, 0));
}

#[test]
fn positions_are_points_whatever_the_scale_and_the_zoom() {
    let ui = &mut start();
    let unzoomed = ui.find("Resume");
    ui.ui().set_zoom_factor(1.5);
    ui.act(|it| _ = it.send(InputEvent::Resized { width: 1000.0, height: 600.0, scale: 2.0 }));
    assert!(ui.find("Resume").distance(unzoomed * 1.5) < 3.0);
    assert!((570.0..600.0).contains(&ui.find("Score").y));
    ui.click("Resume");
    assert_eq!(menu(ui).clicks, 1);
    assert_eq!(ui.take_ui_paint().unwrap().pixels_per_point, 2.0);
}

#[test]
fn a_late_painter_gets_every_texture_once() {
    let ui = &mut start();
    let paint = ui.take_ui_paint().unwrap();
    assert!(!paint.primitives.is_empty());
    assert!(paint.textures.set[&egui::TextureId::default()][0].is_whole());
    ui.settle();
    assert!(ui.take_ui_paint().unwrap().textures.is_empty());
}

#[test]
fn a_style_set_before_the_first_frame_holds_and_draws_nothing() {
    let ui =
        &mut Driver::new(App::builder().strict().setup(|it| it.ui().set_theme(egui::Theme::Light)));
    assert!(ui.take_ui_paint().is_none());
    assert_eq!(ui.ui().theme(), egui::Theme::Light);
}

#[test]
fn the_ui_goes_on_after_a_script_panics_while_drawing() {
    let ui = &mut Driver::new(with_menu());
    menu(ui).panic = true;
    ui.settle();
    ui.click("Resume");
    assert!(menu(ui).clicks == 1 && ui.shows("Score"));
}

#[test]
fn a_frame_without_ui_allocates_nothing_even_after_a_menu_and_with_input() {
    let ui = &mut start();
    menu(ui).hidden = true;
    let mut play = || {
        ui.frame(|it| _ = it.press(Key::W).click(EMPTY_SPOT));
        ui.frame(|it| _ = it.release(Key::W));
    };
    (0..3).for_each(|_| play());
    assert_eq!(allocation_counter::measure(play).count_total, 0);
}

#[state(update_when_paused)]
struct Title {}

#[state]
impl Title {
    fn update(&mut self, cx: &mut Ctx) {
        egui::Modal::new(egui::Id::unique("title")).show(&cx.ui(), |ui| {
            if ui.button("Back").clicked() {
                cx.pop_state();
            }
        });
    }
}

#[test]
fn a_state_draws_a_modal_that_takes_every_click() {
    let ui = &mut Driver::new(App::builder().strict());
    ui.push_state(Title {});
    ui.0.pause();
    ui.settle();
    ui.frame(|it| _ = it.click(EMPTY_SPOT));
    assert!(!ui.input().pressed("fire"));
    ui.click("Back");
    assert!(!ui.shows("Back"));
}

#[test]
fn an_image_may_be_as_wide_as_a_4k_screen() {
    let mut ui = Driver::new(App::builder().strict());
    let image = egui::ColorImage::filled([3840, 1], egui::Color32::RED);
    let texture = ui.ui().load_texture("backdrop", image, Default::default());
    ui.settle();
    assert_eq!(texture.resolution(), [3840, 1]);
}

#[test]
fn each_play_starts_with_windows_in_their_first_places() {
    let window = |world: &mut World, _| {
        egui::Window::new("Map").show(&world.ui(), |ui| ui.label("Here"));
    };
    let ui = &mut Driver::new(App::builder().mode(Mode::Play).system(Phase::Update, window));
    let first = ui.find("Map");
    ui.drag(first, EMPTY_SPOT);
    assert_ne!(ui.find("Map"), first);

    ui.set_mode(Mode::Edit);
    ui.settle();
    assert!(!ui.shows("Map"));
    ui.set_mode(Mode::Play);
    ui.settle();
    assert_eq!(ui.find("Map"), first);
}
