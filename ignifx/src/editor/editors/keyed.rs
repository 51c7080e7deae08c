//! Sets and maps.

use std::collections::{BTreeMap, BTreeSet};

use egui::Ui;

use super::containers::count;
use super::initial::{initial, nth};
use super::{Editor, variant, widgets};
use crate::schema::{FieldOptions, Kind, Range, Value};
use crate::{Code, Error};

pub(super) fn set_controls(
    ui: &mut Ui,
    item: &Kind,
    options: &FieldOptions,
    items: &mut Vec<Value>,
) -> bool {
    count(ui, items.len());
    if !ui.button("Add").clicked() {
        return false;
    }
    let taken = BTreeSet::from_iter(items.iter().map(|it| item.sort_key(it)));
    let mut choices = (0..=items.len()).map(|n| nth(item, options, n));
    // If there is no other, a repeat is refused, which says why.
    let new = choices.find(|it| !taken.contains(&item.sort_key(it)));
    items.push(new.unwrap_or_else(|| initial(item, options)));
    true
}

impl Editor<'_> {
    pub fn set_items(
        &mut self,
        ui: &mut Ui,
        item: &Kind,
        options: &FieldOptions,
        items: &mut Vec<Value>,
    ) -> bool {
        // Items are sorted, so a drag that changed one would go on to overwrite its neighbours.
        let before = ui.ctx().dragged_id().map(|_| items.clone());
        let named = items.iter_mut().enumerate().map(|(index, it)| (index.to_string(), it));
        let (changed, removed) = self.items(ui, item, options, true, named);
        let keys = |items: &[Value]| Vec::from_iter(items.iter().map(|it| item.sort_key(it)));
        if let Some(before) = before.filter(|before| changed && keys(before) != keys(items)) {
            *items = before;
            return false;
        }
        changed | removed.map(|index| items.remove(index)).is_some()
    }

    pub fn map_controls(
        &mut self,
        ui: &mut Ui,
        (key, item): (&Kind, &Kind),
        options: &FieldOptions,
        entries: &mut BTreeMap<String, Value>,
    ) -> bool {
        count(ui, entries.len());
        let new = match key {
            Kind::Enum(kind) => {
                let unused = kind.variants.iter().filter(|it| !entries.contains_key(it.key));
                variant(ui, "Add key", unused).map(|variant| variant.key.to_owned())
            }
            _ => widgets::text(ui, "key", "", "Add key"),
        };
        let Some(new) = new.map(|text| key.key_value(text)) else { return false };
        let problem = key.check(&new, Range::ANY).into_iter().next().map(Error::from);
        let new = new.into_key();
        let taken = entries.contains_key(&new).then(|| {
            Error::new(Code::EDIT_REFUSED, format!("the map has the key {new:?} already"))
        });
        if let Some(error) = problem.or(taken) {
            return self.accept::<()>(Err(error)).is_some();
        }
        entries.insert(new, initial(item, options));
        true
    }

    pub fn map_entries(
        &mut self,
        ui: &mut Ui,
        (key, item): (&Kind, &Kind),
        options: &FieldOptions,
        entries: &mut BTreeMap<String, Value>,
    ) -> bool {
        let mut rows = key.in_key_order(&mut *entries);
        let named = rows.iter_mut().map(|(text, value)| match key {
            Kind::Enum(kind) if let Some(it) = kind.variant(text) => {
                (it.name.to_owned(), &mut **value)
            }
            _ => ((*text).clone(), &mut **value),
        });
        let (changed, removed) = self.items(ui, item, options, true, named);
        let removed = removed.map(|index| rows[index].0.clone());
        changed | removed.and_then(|key| entries.remove(&key)).is_some()
    }
}
