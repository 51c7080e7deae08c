//! Editors that a game or an extension gives its own types.
//!
//! Each works on a copy. What it changed then takes the same path as a built-in editor's change.

use std::any::{TypeId, type_name};
use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};

use egui::Ui;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::editors::Editor;
use super::style;
use crate::__private::SerdeField;
use crate::schema::{Field, Kind, Schema, Value};
use crate::{AppBuilder, Code, Component, ComponentType, Error, Result, World};

impl AppBuilder {
    /// Has the inspector show each `T` with `edit`, above its rows, which are folded.
    ///
    /// `edit` gets a copy that has the component's `#[field]`s, and defaults for the rest. The fields
    /// that it changes are validated and set together, as one step of undo. If it panics, that is
    /// reported and the built-in editor takes over. `docs/inspector.md` has an example.
    pub fn component_editor<T: Component>(
        self,
        edit: impl Fn(&mut Ui, &mut T, &World) + 'static,
    ) -> Self {
        let read = |value: &Value| {
            let mut copy = T::default();
            // Unchecked, since the game may have put a field out of its range.
            if let Value::Record(fields) = value {
                fields
                    .iter()
                    .enumerate()
                    .try_for_each(|(at, it)| copy.__assign(at, it.1.clone()))?;
            }
            Ok(copy)
        };
        self.custom_editor(EditorKey::Component(ComponentType::of::<T>()), read, T::fields, edit)
    }

    /// As [`component_editor`](Self::component_editor), for every field, item or entry of type `T`.
    ///
    /// [`build`](Self::build) fails with IGX-2761 unless `T` is a struct that derives `Field`.
    pub fn field_editor<T: Field>(self, edit: impl Fn(&mut Ui, &mut T, &World) + 'static) -> Self {
        let key = EditorKey::Record(TypeId::of::<T>());
        if !matches!(T::KIND, Kind::Record(record) if EditorKey::Record(record.type_id()) == key) {
            let message = format!(
                "`{}` cannot have a field editor, since it is not a struct that derives `Field`; \
                 wrap it in one, or give its component an editor",
                type_name::<T>()
            );
            return self.configure(|_| Err(Error::new(Code::NO_CUSTOM_EDITOR, message)));
        }
        self.custom_editor(key, |value| T::from_value(value.clone()), T::to_value, edit)
    }

    /// As [`field_editor`](Self::field_editor), for every `#[field(serde)]` of type `T`.
    pub fn serde_field_editor<T: Serialize + DeserializeOwned + 'static>(
        self,
        edit: impl Fn(&mut Ui, &mut T, &World) + 'static,
    ) -> Self {
        let read = |value: &Value| match value {
            Value::Custom(json) if let Ok(copy) = T::deserialize(json) => Ok(copy),
            _ => Err(<T as SerdeField>::KIND.mismatch(value)),
        };
        self.custom_editor(EditorKey::Serde(TypeId::of::<T>()), read, SerdeField::to_value, edit)
    }

    fn custom_editor<T: 'static>(
        self,
        key: EditorKey,
        read: fn(&Value) -> Result<T>,
        write: fn(&T) -> Value,
        edit: impl Fn(&mut Ui, &mut T, &World) + 'static,
    ) -> Self {
        let show: Show = Box::new(move |ui, value, world| {
            let show_error = |error: Error| ui.colored_label(style::ERROR, error.message());
            let mut copy = read(value).map_err(show_error).ok()?;
            let before = write(&copy);
            edit(ui, &mut copy, world);
            Some([before, write(&copy)])
        });
        let editor = CustomEditor { name: type_name::<T>(), show, has_failed: Cell::new(false) };
        self.configure(move |world| {
            _ = world.editing_state_mut().custom_editors.insert(key, editor);
        })
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[expect(clippy::large_enum_variant, reason = "there is one for each custom editor")]
pub(super) enum EditorKey {
    Component(ComponentType),
    Record(TypeId),
    Serde(TypeId),
}

impl EditorKey {
    pub fn of_field(kind: &Kind) -> Option<Self> {
        match kind {
            Kind::Optional(inner) => Self::of_field(inner),
            Kind::Record(record) => Some(Self::Record(record.type_id())),
            Kind::Custom(custom) => Some(Self::Serde(custom.type_id())),
            _ => None,
        }
    }

    pub fn editor(self, world: &World) -> Option<&CustomEditor> {
        world.editing_state().custom_editors.get(&self).filter(|editor| !editor.has_failed.get())
    }
}

/// Gives the copy's value before and after the edit, or shows why no copy can be made. Comparing
/// with the original would mistake any rounding on the way for an edit.
type Show = Box<dyn Fn(&mut Ui, &Value, &World) -> Option<[Value; 2]>>;

pub(super) struct CustomEditor {
    name: &'static str,
    show: Show,
    has_failed: Cell<bool>,
}

impl CustomEditor {
    /// Edits a field's value, and says whether it changed.
    pub fn edit(&self, ui: &mut Ui, editor: &mut Editor, kind: &Kind, value: &mut Value) -> bool {
        let Kind::Record(record) = kind else {
            let edited = self.run(ui, editor, value).filter(|[a, b]| differs(a, b));
            return edited.map(|[_, after]| *value = after).is_some();
        };
        let changed = self.edit_fields(ui, editor, record.schema(), value);
        let Value::Record(fields) = value else { return false };
        for (key, field) in fields {
            if let Some((_, new)) = changed.iter().find(|it| it.0 == key) {
                field.clone_from(new);
            }
        }
        !changed.is_empty()
    }

    /// Shows a record, and returns the fields that were changed.
    pub fn edit_fields(
        &self,
        ui: &mut Ui,
        editor: &mut Editor,
        schema: &Schema,
        record: &Value,
    ) -> Vec<(&'static str, Value)> {
        let Some([Value::Record(before), Value::Record(after)]) = self.run(ui, editor, record)
        else {
            return Vec::new();
        };
        let mut changed = Vec::new();
        for (field, ((_, old), (_, new))) in schema.fields.iter().zip(before.iter().zip(after)) {
            if differs(old, &new) && field.options.readonly {
                let message = format!("{}.{} is read-only", schema.name, field.key);
                editor.requests.report(Err(Error::new(Code::EDIT_REFUSED, message)));
                return Vec::new();
            }
            changed.extend(differs(old, &new).then_some((field.key, new)));
        }
        changed
    }

    fn run(&self, ui: &mut Ui, editor: &mut Editor, value: &Value) -> Option<[Value; 2]> {
        let shown = catch_unwind(AssertUnwindSafe(|| (self.show)(ui, value, editor.world)));
        let values = shown.unwrap_or_else(|payload| {
            self.has_failed.set(true);
            editor.requests.panics.push((self.name, payload));
            None
        });
        // The row of a read-only field is disabled.
        values.filter(|_| ui.is_enabled())
    }
}

/// A NaN that stays one is no edit.
#[expect(clippy::eq_op, reason = "only a value that holds a NaN differs from itself")]
fn differs(before: &Value, after: &Value) -> bool {
    before != after && (before == before || after == after)
}
