//! Describing an app's actions.

use super::{Bindings, IntoBindings};
use crate::AppBuilder;

impl AppBuilder {
    /// Defines an action of player 0, or rebinds one of the [standard](Bindings::standard) ones.
    pub fn action(self, name: impl Into<String>, bindings: impl IntoBindings) -> Self {
        let added = Bindings::new().with(name, bindings);
        self.configure(|world| world.declare_bindings(0, |it| it.merge(added)))
    }

    /// Gives a player these actions and no others.
    pub fn bindings(self, player: u8, bindings: Bindings) -> Self {
        self.configure(move |world| {
            world.declare_bindings(player, |it| *it = bindings.clone());
            // A whole set may come from a settings file, and is then newer than any save's.
            *world.input_mut().player(player).bindings_mut() = bindings;
        })
    }
}
