//! Works a UI as a player does: by what it says, with the mouse and the keyboard.

use std::ops::{Deref, DerefMut};

use ignifx::input::{InputEvent, InputMut};
use ignifx::prelude::*;
use ignifx_tests::DT;

pub struct Driver(pub App);

impl Driver {
    pub fn new(builder: AppBuilder) -> Self {
        let mut driver = Self(builder.build().unwrap());
        driver.settle();
        driver
    }

    pub fn frame(&mut self, send: impl FnOnce(&mut InputMut)) {
        send(&mut self.input_mut());
        self.0.step(DT).unwrap();
    }

    /// egui measures a new window in one frame and shows it in the next.
    pub fn settle(&mut self) {
        (0..3).for_each(|_| self.frame(|_| {}));
    }

    pub fn act(&mut self, send: impl FnOnce(&mut InputMut)) {
        self.frame(send);
        self.settle();
    }

    pub fn texts(&self) -> Vec<String> {
        self.ui_texts().into_iter().map(|it| it.text).collect()
    }

    pub fn shows(&self, text: &str) -> bool {
        self.ui_texts().iter().any(|it| it.text == text)
    }

    /// Where the last text that reads so is: a menu's rather than that of what it covers.
    #[track_caller]
    pub fn find(&self, text: &str) -> Vec2 {
        let found = self.ui_texts().into_iter().rfind(|it| it.text == text);
        found.unwrap_or_else(|| panic!("no {text:?} among {:?}", self.texts())).center
    }

    #[track_caller]
    pub fn click(&mut self, text: &str) {
        self.click_at(self.find(text));
    }

    pub fn click_at(&mut self, position: Vec2) {
        self.act(|input| _ = input.click(position));
    }

    pub fn drag(&mut self, from: Vec2, to: Vec2) {
        self.frame(|input| _ = input.point_at(from));
        self.frame(|input| _ = input.press(MouseButton::Left));
        for step in 1..=4 {
            self.frame(|input| _ = input.point_at(from.lerp(to, step as f32 / 4.0)));
        }
        self.act(|input| _ = input.release(MouseButton::Left));
    }

    pub fn tap(&mut self, key: Key) {
        self.act(|input| _ = input.tap(key));
    }

    pub fn shortcut(&mut self, key: Key) {
        self.act(|input| _ = input.press(Key::ControlLeft).tap(key).release(Key::ControlLeft));
    }

    pub fn type_text(&mut self, text: &str) {
        self.act(|input| _ = input.send(InputEvent::Text(text.into())));
    }
}

impl Deref for Driver {
    type Target = World;

    fn deref(&self) -> &World {
        self.0.world()
    }
}

impl DerefMut for Driver {
    fn deref_mut(&mut self) -> &mut World {
        self.0.world_mut()
    }
}
