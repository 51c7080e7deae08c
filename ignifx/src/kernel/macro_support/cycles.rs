//! The search for a cycle of `requires`, which runs in const evaluation.

use std::panic::Location;

use ignifx_format::rules::same_text;

/// A larger graph is left to the check that runs when the app is built.
const MAX_TYPES: usize = 48;

#[derive(Clone, Copy)]
struct Node {
    name: &'static str,
    module: &'static str,
    line: u32,
    column: u32,
}

impl Node {
    const fn is(&self, other: &Self) -> bool {
        same_text(self.name, other.name)
            && same_text(self.module, other.module)
            && self.line == other.line
            && self.column == other.column
    }

    /// Only the first member of a cycle in this order reports it, so that it gives one error.
    const fn is_before(&self, other: &Self) -> bool {
        self.line < other.line || self.line == other.line && self.column < other.column
    }
}

/// A depth-first search for a way back to the type that is entered first.
pub struct CycleSearch {
    seen: [Option<Node>; MAX_TYPES],
    path: [&'static str; MAX_TYPES],
    depth: usize,
    message: [u8; 512],
    message_len: usize,
}

impl CycleSearch {
    #[allow(clippy::new_without_default)]
    pub const fn new() -> Self {
        Self {
            seen: [None; MAX_TYPES],
            path: [""; MAX_TYPES],
            depth: 0,
            message: [0; 512],
            message_len: 0,
        }
    }

    /// Whether to go on to what this type requires, and then [`leave`](Self::leave).
    pub const fn enter(
        &mut self,
        name: &'static str,
        module: &'static str,
        at: &Location<'_>,
    ) -> bool {
        let node = Node { name, module, line: at.line(), column: at.column() };
        match self.seen[0] {
            _ if self.message_len > 0 => return false,
            Some(start) if node.is(&start) => {
                self.describe_cycle();
                return false;
            }
            Some(start) if node.is_before(&start) => return false,
            _ => {}
        }
        let mut count = 0;
        while let Some(seen) = &self.seen[count] {
            count += 1;
            if seen.is(&node) || count == MAX_TYPES {
                return false;
            }
        }
        self.seen[count] = Some(node);
        self.path[self.depth] = name;
        self.depth += 1;
        true
    }

    pub const fn leave(&mut self) {
        self.depth -= 1;
    }

    /// The error, if there is a cycle.
    pub const fn message(&self) -> Option<&str> {
        match std::str::from_utf8(self.message.split_at(self.message_len).0) {
            Ok(message) if !message.is_empty() => Some(message),
            _ => None,
        }
    }

    const fn describe_cycle(&mut self) {
        self.write("IGX-0209: `requires` forms a cycle: ");
        let mut step = 0;
        while step < self.depth {
            self.write(self.path[step]);
            self.write(" -> ");
            step += 1;
        }
        self.write(self.path[0]);
        self.write("\nhelp: remove one of these from the `requires` of the type before it");
        self.write(", or take that sibling as an `Option`");
    }

    const fn write(&mut self, text: &str) {
        let free = self.message.split_at_mut(self.message_len).1;
        if let Some((room, _)) = free.split_at_mut_checked(text.len()) {
            room.copy_from_slice(text.as_bytes());
            self.message_len += text.len();
        }
    }
}

/// What a type that requires nothing offers to the search.
pub struct RequiresNothing;

impl RequiresNothing {
    pub const fn visit(self, _: &mut CycleSearch) {}
}

/// A type that does require something hides one of these with an inherent constant.
pub trait MayRequire {
    const __IGNIFX_REQUIRES: RequiresNothing = RequiresNothing;
    const __IGNIFX_SIBLINGS: RequiresNothing = RequiresNothing;
}

impl<T: ?Sized> MayRequire for T {}
