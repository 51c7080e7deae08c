//! The random loops, references and closures that borrow `list` and `text`.

use super::{Generator, Kind};

pub const BORROWED: &str = "let (list, text) = (vec![3_u32, 4, 5, 7], String::from(\"aé z\"));\n";

/// Each with whether its items are references.
const SOURCES: [(&str, bool); 6] = [
    ("list.iter()", true),
    ("list[1..].iter().rev()", true),
    ("list.iter().cycle().take(5)", true),
    ("list.windows(2).map(|pair| pair[0] + pair[1])", false),
    ("text.chars().map(|it| it as u32)", false),
    ("(0..4_u32).map(noted).rev()", false),
];

/// These leave the items as they are.
const SELECTIONS: [&str; 7] = [
    ".filter(|it| *it % 2 == 1)",
    ".filter(|_| !flip())",
    ".skip(1)",
    ".take(3)",
    ".step_by(2)",
    ".skip_while(|_| flip())",
    ".take_while(|it| noted(*it + 0) != 5)",
];

/// These give numbers.
const MAPPINGS: [&str; 5] = [
    ".map(|it| it * 2)",
    ".map(|it| noted(it + 1))",
    ".enumerate().map(|(at, it)| it + at as u32)",
    ".zip(&list[1..]).map(|(left, right)| left + right)",
    ".flat_map(|it| 0..it % 3)",
];

impl Generator {
    fn one_of<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    pub(super) fn borrowing_head(&mut self) -> String {
        let (source, mut is_shared) = self.one_of(&SOURCES);
        let mut items = source.to_owned();
        for _ in 0..self.below(4) {
            items += match self.below(6) {
                0 if is_shared => ".chain(list.first())",
                0 => ".chain(1..3)",
                1 | 2 => {
                    is_shared = false;
                    self.one_of(&MAPPINGS)
                }
                _ => self.one_of(&SELECTIONS),
            };
        }
        let kind = if is_shared { Kind::Shared } else { Kind::Number };
        format!("for {}{} in {items}", if is_shared { "" } else { "mut " }, self.declare(kind))
    }

    pub(super) fn borrowing_statement(&mut self) -> String {
        let (index, id) = (self.below(4), self.id());
        match self.below(3) {
            0 => format!("let {} = &list[{index}];\n", self.declare(Kind::Shared)),
            1 => format!(
                "let mut cursor{id} = &list[{index}]; yield; cursor{id} = {}; yield; log(cursor{id});\n",
                self.usable(Kind::Shared).unwrap_or("&list[0]")
            ),
            _ => format!(
                "let helper{id} = |it| noted(it) + list[{index}]; yield; log(helper{id}({}));\n",
                self.usable(Kind::Number).unwrap_or("1")
            ),
        }
    }
}
