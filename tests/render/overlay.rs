//! The HUD, the game's UI, debug lines and screenshots.

use ignifx::prelude::*;
use ignifx::window::TextAlign;
use ignifx_tests::{DT, code};

use crate::stage::*;

#[test]
#[ignore = "needs a graphics adapter"]
fn hud_text_keeps_to_its_anchor_and_moves_right_and_down() {
    let mut stage = Stage::of(App::builder().offscreen(240, 240));
    let text = stage.put([0.0; 3], HudText { text: "H".into(), ..HudText::default() });
    use Anchor::*;
    let anchors = [TopLeft, Top, TopRight, Left, Center, Right, BottomLeft, Bottom, BottomRight];
    for (anchor, cell) in anchors.into_iter().zip(0..) {
        stage.edit::<HudText>(text).anchor = anchor;
        let cells = stage.look().extent().map(|corner| corner.map(|it| it / 80));
        assert_eq!(cells, [[cell % 3, cell / 3]; 2], "{anchor:?}");
    }
    stage.edit::<HudText>(text).anchor = TopLeft;
    let [x, y] = stage.look().extent()[0];
    stage.edit::<HudText>(text).position = Vec2::new(30.0, 50.0);
    assert_eq!(stage.look().extent()[0], [x + 30, y + 50]);
    stage.world().set_active(text, false).unwrap();
    assert_eq!(stage.look().count(BLACK), 240 * 240);
}

#[test]
#[ignore = "needs a graphics adapter"]
fn hud_lines_align_within_their_block() {
    let mut stage = Stage::new();
    let text = stage.put([0.0; 3], HudText::new("I\n____", Anchor::TopLeft, Vec2::ZERO));
    let columns = [TextAlign::Left, TextAlign::Center, TextAlign::Right].map(|align| {
        stage.edit::<HudText>(text).align = align;
        let picture = stage.look();
        assert!(picture.extent()[0][0] < 3, "the block stays at its anchor");
        (0..SIDE).find(|&x| picture.0.pixel(x, 18).unwrap()[0] > 100).unwrap()
    });
    assert!(columns[0] + 15 < columns[1] && columns[1] + 15 < columns[2], "{columns:?}");
}

#[test]
#[ignore = "needs a graphics adapter"]
fn the_hud_is_over_the_world_in_its_order_and_under_the_ui() {
    let panel = |world: &mut World, _: f32| {
        if world.time().frame_count() > 1 {
            let layer = egui::LayerId::new(egui::Order::Middle, egui::Id::unique("panel"));
            let all = egui::Rect::from_min_size(egui::Pos2::ZERO, egui::Vec2::splat(80.0));
            world.ui().layer_painter(layer).rect_filled(all, 0.0, egui::Color32::from_gray(100));
        }
    };
    let mut stage = Stage::of(App::builder().system(Phase::Update, panel).offscreen(SIDE, SIDE));
    stage.show([0.0; 3], Mesh::plane(9.0, 9.0), Material::flat(Color::BLUE));
    let letter = HudText { font_size: 70.0, ..HudText::new("H", Anchor::Center, Vec2::ZERO) };
    stage.put([0.0; 3], HudText { color: Color::RED, order: 1, ..letter.clone() });
    stage.put([0.0; 3], HudText { color: Color::GREEN, ..letter });
    let picture = stage.look();
    assert!(picture.count(RED) > 100);
    assert_eq!(picture.count(GREEN), 0);
    let covered = stage.look();
    assert_eq!(covered.count(RED), 0);
    assert_near(covered.center(), [100; 3]);
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_panel_is_placed_within_its_parents_and_drawn_with_it() {
    let mut stage = Stage::new();
    let corner = HudPanel::new(Vec2::new(40.0, 20.0), Anchor::BottomRight, Vec2::splat(-10.0));
    let plate = stage.put([0.0; 3], HudPanel { color: Color::BLUE, ..corner.clone() });
    let inside = HudPanel::new(Vec2::new(-10.0, 10.0), Anchor::Center, Vec2::ZERO);
    let bar = HudPanel { stretch: Vec2::X, color: Color::RED, fill: 0.5, order: 9, ..inside };
    let bar = stage.put([0.0; 3], bar);
    stage.world().set_parent(bar, Some(plate)).unwrap();
    let picture = stage.look();
    assert_eq!(picture.extent(), [[30, 50], [69, 69]]);
    assert_eq!([picture.count(RED), picture.count(BLUE)], [150, 650]);

    let panel = stage.world().find::<HudPanel>(plate).unwrap();
    stage.world().set_enabled(panel, false).unwrap();
    assert_eq!(stage.look().extent(), [[35, 55], [49, 64]]);
    let cover = stage.put([0.0; 3], HudPanel { color: Color::GREEN, ..corner });
    assert_eq!(stage.look().count(GREEN), 800);
    for nonsense in [f32::NAN, -1.0] {
        let cover = stage.edit::<HudPanel>(cover);
        (cover.fill, cover.corner_radius) = (nonsense, nonsense);
        assert_eq!(stage.look().count(GREEN), 0);
    }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_panel_shows_its_texture_or_that_it_is_missing() {
    let mut stage = Stage::new();
    stage.write("icon.png", png(&quarters()));
    let (texture, stretch) = (stage.load("icon.png"), Vec2::ONE);
    let icon = stage.put([0.0; 3], HudPanel { texture, stretch, ..HudPanel::default() });
    assert_eq!(stage.look().corners(1.0), QUARTERS);
    stage.edit::<HudPanel>(icon).fill = 0.5;
    assert_eq!(stage.look().corners(1.0), [RED, BLACK, BLUE, BLACK]);
    stage.edit::<HudPanel>(icon).texture = stage.load("missing.png");
    assert_eq!(stage.look().count(MAGENTA), 1600);
}

#[test]
#[ignore = "needs a graphics adapter"]
fn text_wraps_within_its_panel_on_a_plate_of_its_own_size() {
    let mut stage = Stage::new();
    let half = HudPanel::new(Vec2::new(40.0, 80.0), Anchor::Right, Vec2::ZERO);
    let label = stage.put([0.0; 3], HudPanel { color: Color::TRANSPARENT, ..half });
    let words = HudText::new("one two three", Anchor::TopLeft, Vec2::ZERO);
    let (background, padding) = (Color::BLUE, Vec2::splat(4.0));
    let text = HudText { font_size: 12.0, wrap: true, background, padding, ..words };
    stage.world().add(label, text).unwrap();
    let [corner, [right, bottom]] = stage.look().extent();
    assert!(corner == [40, 0] && right < 79 && bottom > 40, "{corner:?} {right} {bottom}");
    stage.edit::<HudText>(label).text.clear();
    assert_eq!(stage.look().count(BLACK), 6400);
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_ui_image_that_is_too_large_for_the_device_is_shrunk() {
    use egui::{Color32, ColorImage, TextureOptions};
    let banner = |world: &mut World, _: f32| {
        let (ui, options) = (world.ui(), TextureOptions::NEAREST);
        let mut image =
            ui.load_texture("Banner", ColorImage::filled([70_000, 1], Color32::RED), options);
        image.set_partial([35_001, 0], ColorImage::filled([34_999, 1], Color32::GREEN), options);
        let whole = egui::Rect::from_min_size(egui::Pos2::ZERO, egui::Vec2::splat(1.0));
        let painter = ui.layer_painter(egui::LayerId::background());
        painter.image(image.id(), ui.content_rect(), whole, Color32::WHITE);
    };
    let mut stage = Stage::of(App::builder().system(Phase::Update, banner).offscreen(SIDE, SIDE));
    assert_eq!(stage.look().corners(1.0), [RED, GREEN, RED, GREEN]);
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_debug_line_lasts_one_frame_and_is_hidden_by_what_is_nearer() {
    let mut stage = Stage::new();
    stage.square([1.0, 0.0, -1.0], Color::GREEN);
    stage.world().draw_line(Vec3::new(-2.0, -0.025, 0.0), Vec3::new(2.0, -0.025, 0.0), Color::RED);
    let picture = stage.look();
    assert_eq!([picture.at(-1.0, 0.0), picture.at(1.0, 0.0)], [RED, GREEN]);
    assert_eq!(stage.look().at(-1.0, 0.0), BLACK);
}

#[test]
#[ignore = "needs a graphics adapter"]
fn lines_of_a_fixed_step_last_until_the_next() {
    let draw = |world: &mut World, _: f32| match world.time().frame_count() {
        1 => world.draw_box(Vec3::ZERO, Vec3::splat(2.95), Color::RED),
        _ => world.draw_sphere(Vec3::ZERO, 0.975, Color::RED),
    };
    let mut stage =
        Stage::of(App::builder().system(Phase::FixedUpdate, draw).offscreen(SIDE, SIDE));
    for (dt, low) in [(DT, 10), (0.0, 10), (DT, 20)] {
        stage.app.step(dt).unwrap();
        let extent = Picture(stage.app.screenshot().unwrap()).extent();
        assert_eq!(extent, [[low; 2], [SIDE - 1 - low; 2]]);
    }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_screenshot_needs_a_frame_and_a_place_to_go() {
    assert_eq!(code(App::builder().offscreen(0, 10).build()), 606);
    let mut stage = Stage::new();
    assert_eq!(code(stage.app.screenshot()), 707);

    stage.square([1.0, 1.0, 0.0], Color::RED);
    let path = stage.folder().join("shot.png");
    stage.world().save_screenshot(&path).unwrap();
    let picture = stage.look();
    assert_eq!(picture.at(1.0, 1.0), RED);
    assert_eq!(*image::open(&path).unwrap().into_rgba8(), *picture.0.pixels().as_flattened());

    stage.world().save_screenshot(path.join("under-a-file.png")).unwrap();
    assert_eq!(code(stage.app.step(DT)), 2704);
}
