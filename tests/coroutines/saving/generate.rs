//! Makes a coroutine body from a seed, and patches of it, as tests for `random_edits.rs`.

use std::fmt::Write;

use crate::random::Random;

const PATCHES: usize = 5;
const WORDS: [&str; 16] = [
    "amber", "bridge", "candle", "dragon", "ember", "forest", "goblin", "harbour", "island",
    "jewel", "knight", "lantern", "meadow", "nettle", "orchard", "potion",
];

#[derive(Clone)]
enum Statement {
    /// Each has the number of its effect, and its text.
    Note(u32, String),
    Say(u32, String),
    Wait(usize),
    If(Vec<Statement>),
    For(usize, Vec<Statement>),
}

struct Generator {
    random: Random,
    effects: Vec<(String, u32)>,
}

pub fn tests(seed: u64) -> String {
    let mut generator = Generator { random: Random(seed), effects: Vec::new() };
    let mut old = generator.block(9, true);
    old.push(Statement::Wait(0));
    let mut code = format!("mod seed_{seed} {{\n{}", build("old", &old));
    for patch in 0..PATCHES {
        let (mut new, count) = (old.clone(), 1 + patch / 2 * patch / 2);
        let mut rewritten = Vec::new();
        let plain = (0..count).filter(|_| generator.edit(&mut new, &mut rewritten)).count();
        let (is_plain, effects) = (count == 1 && plain == 1, &generator.effects);
        let source = format!("{}\nto\n{}", text(&old), text(&new));
        _ = writeln!(
            code,
            "{} #[test] fn patch_{patch}() {{
                let case = super::Case {{ effects: &{effects:?}, is_plain: {is_plain}, source: {source:?} }};
                super::check(old::Guide::act, new_{patch}::Guide::act, case);
            }}",
            build(&format!("new_{patch}"), &new),
        );
    }
    code + "}\n"
}

fn build(name: &str, body: &[Statement]) -> String {
    let body = text(body) + "note(cx, 0_u8);";
    format!(
        "crate::saving::patches::builds! {{ {name} {{ coroutine!(pub fn act(&self, cx: &mut Ctx) {{ {body} }}); }} }}\n"
    )
}

fn text(block: &[Statement]) -> String {
    let lines = block.iter().map(|statement| match statement {
        Statement::Note(_, line) => format!("note(cx, {line:?});\n"),
        Statement::Say(_, line) => format!("yield say({line:?});\n"),
        Statement::Wait(0) => "yield;\n".to_owned(),
        Statement::Wait(time) => format!("yield wait_seconds(0.0{time});\n"),
        Statement::If(body) => format!("if self.level > 0 {{\n{}}}\n", text(body)),
        Statement::For(count, body) => format!("for _ in 0..{count} {{\n{}}}\n", text(body)),
    });
    lines.collect()
}

impl Generator {
    /// A new text for an effect.
    fn line(&mut self, effect: u32, typo_of: Option<&str>) -> String {
        let words = [(); 6].map(|()| WORDS[self.random.below(WORDS.len())]).join(" ");
        let line = typo_of.map_or(words, |line| format!("{line}!"));
        self.effects.push((line.clone(), effect));
        line
    }

    fn statement(&mut self, may_nest: bool) -> Statement {
        let effect = self.effects.len() as u32;
        match self.random.below(if may_nest { 10 } else { 8 }) {
            0..3 => Statement::Note(effect, self.line(effect, None)),
            3..5 => Statement::Say(effect, self.line(effect, None)),
            5..8 => Statement::Wait(self.random.below(3)),
            8 => Statement::If(self.block(2, false)),
            _ => Statement::For(2, self.block(3, false)),
        }
    }

    fn block(&mut self, length: usize, may_nest: bool) -> Vec<Statement> {
        (0..length).map(|_| self.statement(may_nest)).collect()
    }

    /// Gives whether the edit is of a kind that never needs a report. A statement that is both moved
    /// and rewritten is another to anyone, so `touched` keeps each effect to one of the two.
    fn edit(&mut self, block: &mut Vec<Statement>, touched: &mut Vec<u32>) -> bool {
        let (at, choice) = (self.random.below(block.len()), self.random.below(7));
        let (other, is_short) = (self.random.below(block.len()), block.len() < 2);
        match (&mut block[at], choice) {
            (Statement::For(count, _), 0) => *count = 1 + 2 * self.random.below(2),
            (Statement::If(body) | Statement::For(_, body), _) => return self.edit(body, touched),
            (Statement::Note(effect, _) | Statement::Say(effect, _), 0 | 2)
                if touched.contains(effect) => {}
            (Statement::Note(effect, line) | Statement::Say(effect, line), 0 | 1) => {
                touched.push(*effect);
                *line = self.line(*effect, Some(line.as_str()).filter(|_| choice == 1));
            }
            (Statement::Wait(time), 0 | 1) => *time = (*time + 1) % 3,
            (statement, 2) => {
                if let Statement::Note(effect, _) | Statement::Say(effect, _) = statement {
                    touched.push(*effect);
                }
                let moved = block.remove(at);
                block.insert(other, moved);
                return false;
            }
            (statement, 3) => *statement = Statement::If(vec![statement.clone()]),
            (_, 4) if !is_short => return matches!(block.remove(at), Statement::Note(..)),
            _ => block.insert(at, self.statement(false)),
        }
        true
    }
}
