//! Controls that several editors share.

use egui::{ComboBox, Key, PopupCloseBehavior, TextEdit, Ui};

use crate::editor::hierarchy::Query;

/// The most choices that a picker lists. Typing narrows them.
pub const MAX_CHOICES: usize = 200;

/// A text box that gives its text when the user has finished changing it. Escape cancels.
pub fn text(ui: &mut Ui, salt: &str, current: &str, hint: &str) -> Option<String> {
    let id = ui.make_persistent_id(salt);
    let editing = ui.memory(|memory| memory.has_focus(id) || memory.had_focus_last_frame(id));
    let draft = ui.data_mut(|data| data.remove_temp::<String>(id)).filter(|_| editing);
    let mut edited = draft.is_some();
    let mut text = draft.unwrap_or_else(|| current.to_owned());
    let lines = if current.contains('\n') { TextEdit::multiline } else { TextEdit::singleline };
    let edit = lines(&mut text).id(id).hint_text(hint.to_owned()).desired_rows(1);
    let response = ui.add(edit.desired_width(ui.available_width()));
    edited |= response.changed();
    if response.has_focus() && edited {
        ui.data_mut(|data| data.insert_temp(id, text));
        return None;
    }
    let cancelled = ui.input(|input| input.key_pressed(Key::Escape));
    (edited && !cancelled && text != current).then_some(text)
}

/// A drop-down that stays open while it is clicked.
pub(super) fn persistent_menu(ui: &mut Ui, label: &str, contents: impl FnOnce(&mut Ui)) {
    ComboBox::from_id_salt("menu")
        .selected_text(label)
        .truncate()
        .width(ui.available_width())
        .height(320.0)
        .close_behavior(PopupCloseBehavior::CloseOnClickOutside)
        .show_ui(ui, contents);
}

/// A drop-down with a search box. `choices` is asked only while it is open.
pub fn pick<T>(
    ui: &mut Ui,
    label: &str,
    choices: impl FnOnce(&Query) -> Vec<(String, T)>,
) -> Option<T> {
    let id = ui.make_persistent_id("query");
    let earlier = ui.data_mut(|data| data.remove_temp::<String>(id));
    let mut chosen = None;
    persistent_menu(ui, label, |ui| {
        let mut query = earlier.unwrap_or_default();
        let search = ui.add(TextEdit::singleline(&mut query).hint_text("Search"));
        let mut entered = ui.input(|input| input.key_pressed(Key::Enter));
        search.request_focus();
        let choices = choices(&Query::new(&query));
        let is_cut_short = choices.len() > MAX_CHOICES;
        for (text, choice) in choices.into_iter().take(MAX_CHOICES) {
            if ui.selectable_label(false, text).clicked() | std::mem::take(&mut entered) {
                chosen = Some(choice);
                ui.close();
            }
        }
        if is_cut_short {
            ui.weak("There are more: type to narrow them.");
        }
        ui.data_mut(|data| data.insert_temp(id, query));
    });
    chosen
}
