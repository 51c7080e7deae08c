mod components;
mod custom;
mod fields;
mod hierarchy;
mod kinds;
mod running;

use ignifx::Component;
use ignifx::input::InputEvent;
use ignifx::prelude::*;
use ignifx::window::Inspector;

use crate::driver::Driver;

/// Where the first control of a field's row is, with the panel at its default width.
const FIRST_CONTROL_X: f32 = 1068.0;

/// An app with the inspector open, in a window tall enough that nothing scrolls.
fn open(builder: AppBuilder) -> Driver {
    let mut ui = Driver::new(builder.inspector(true));
    ui.input_mut().send(InputEvent::Resized { width: 1280.0, height: 1400.0, scale: 1.0 });
    ui.tap(Key::F12);
    ui
}

/// The inspector, showing an entity called Hero that has `component`.
fn inspecting(component: impl Component) -> (Driver, Entity) {
    let mut ui = open(App::builder().strict());
    let hero = ui.spawn("Hero");
    ui.add(hero, component).unwrap();
    ui.select(hero);
    (ui, hero)
}

impl Driver {
    fn select(&mut self, entity: Entity) {
        self.resource_mut::<Inspector>().selected = Some(entity);
        self.settle();
    }

    fn selected(&self) -> Option<Entity> {
        self.resource::<Inspector>().selected
    }

    /// What is written to the right of a label.
    #[track_caller]
    fn beside(&self, label: &str) -> Vec<(String, Vec2)> {
        let start = self.find(label);
        let mut texts = self.ui_texts();
        texts.retain(|it| (it.center.y - start.y).abs() < 9.0 && it.center.x > start.x);
        texts.retain(|it| !it.text.is_empty());
        texts.sort_by(|a, b| a.center.x.total_cmp(&b.center.x));
        texts.into_iter().map(|it| (it.text, it.center)).collect()
    }

    #[track_caller]
    fn reads(&self, label: &str) -> Vec<String> {
        self.beside(label).into_iter().map(|(text, _)| text).collect()
    }

    #[track_caller]
    fn click_beside(&mut self, label: &str, nth: usize) {
        self.click_at(self.beside(label)[nth].1);
    }

    #[track_caller]
    fn first_control(&self, label: &str) -> Vec2 {
        self.find(label).with_x(FIRST_CONTROL_X)
    }

    /// Replaces the text of the nth box beside a label.
    #[track_caller]
    fn enter(&mut self, label: &str, nth: usize, text: &str) {
        self.click_beside(label, nth);
        self.overwrite(text);
        self.tap(Key::Enter);
    }

    fn overwrite(&mut self, text: &str) {
        self.shortcut(Key::A);
        self.tap(Key::Backspace);
        self.type_text(text);
    }

    #[track_caller]
    fn assert_says(&self, part: &str) {
        let texts = self.texts();
        assert!(texts.iter().any(|text| text.contains(part)), "no {part:?} in {texts:?}");
    }
}
