//! Makes a random coroutine body from a seed. It keeps track of ownership, so the body is valid Rust.

#[path = "borrows.rs"]
mod borrows;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Guard,
    Optional,
    Number,
    /// A reference to a number.
    Shared,
}

#[derive(Clone)]
struct Variable {
    name: &'static str,
    kind: Kind,
    is_usable: bool,
    moves: u32,
    /// How many loops deep it may be moved.
    loops: usize,
}

/// A loop or a labelled block.
struct Label {
    name: String,
    is_loop: bool,
    has_value: bool,
}

struct Generator {
    random: crate::random::Random,
    budget: i32,
    serial: u32,
    variables: Vec<Variable>,
    labels: Vec<Label>,
}

pub fn function(seed: u64) -> String {
    let mut generator = Generator {
        random: crate::random::Random(seed),
        // A long body is dispatched in sections, and its slots are guarded in groups.
        budget: if seed % 50 == 49 { 160 } else { 16 },
        serial: 0,
        variables: Vec::new(),
        labels: Vec::new(),
    };
    let mut body = generator.bind(Kind::Guard, "Guard(0)") + borrows::BORROWED;
    while generator.budget > 0 {
        body += &generator.statement();
    }
    format!("fn seed_{seed}() -> Option<u32> {{\n{body} yield; Some({})\n}}\n", generator.number())
}

impl Generator {
    /// SplitMix64.
    fn below(&mut self, limit: usize) -> usize {
        self.random.below(limit)
    }

    fn id(&mut self) -> u32 {
        self.serial += 1;
        self.serial
    }

    fn loops(&self) -> usize {
        self.labels.iter().filter(|label| label.is_loop).count()
    }

    /// Few names, so that they often shadow one another.
    fn declare(&mut self, kind: Kind) -> &'static str {
        let name = ["a", "b", "c", "d", "e"][self.below(5)];
        self.variables.push(Variable {
            name,
            kind,
            is_usable: true,
            moves: 0,
            loops: self.loops(),
        });
        name
    }

    fn bind(&mut self, kind: Kind, value: &str) -> String {
        format!("let mut {} = {value};\n", self.declare(kind))
    }

    /// A visible variable of that kind which `fits`.
    fn pick(&mut self, kind: Kind, fits: impl Fn(&Variable) -> bool) -> Option<usize> {
        let all = &self.variables;
        let is_visible =
            |index: usize| all[index + 1..].iter().all(|it| it.name != all[index].name);
        let found: Vec<usize> = (0..all.len())
            .filter(|&it| all[it].kind == kind && fits(&all[it]) && is_visible(it))
            .collect();
        (!found.is_empty()).then(|| found[self.below(found.len())])
    }

    fn usable(&mut self, kind: Kind) -> Option<&'static str> {
        self.pick(kind, |it| it.is_usable).map(|index| self.variables[index].name)
    }

    fn moved(&mut self, kind: Kind) -> Option<&'static str> {
        let loops = self.loops();
        let index = self.pick(kind, |it| it.is_usable && it.loops == loops)?;
        let variable = &mut self.variables[index];
        (variable.is_usable, variable.moves) = (false, variable.moves + 1);
        Some(variable.name)
    }

    fn number(&mut self) -> String {
        match self.below(9) {
            7 | 8 => self.usable(Kind::Shared).map_or("4_u32".into(), |name| format!("(*{name})")),
            0 => format!("(yield echo({}))", self.id()),
            1 => format!("(noted({}) + {})", self.id(), self.number()),
            2 => self.usable(Kind::Guard).map_or("1_u32".into(), |name| format!("{name}.0")),
            3 => self.moved(Kind::Guard).map_or("2_u32".into(), |name| format!("{name}.into_id()")),
            _ => self.usable(Kind::Number).map_or("3_u32".into(), Into::into),
        }
    }

    fn guard(&mut self) -> String {
        let fresh = format!("Guard({})", self.id());
        match self.below(12) {
            0..=2 => self.moved(Kind::Guard).map_or(fresh, Into::into),
            3 => format!("(yield echo({fresh}))"),
            4 => format!("second({}, {})", self.guard(), self.guard()),
            5 if self.budget > 0 => {
                let condition = self.condition();
                let [then, otherwise] = self.either(|this, _| this.block(true));
                format!("if {condition} {then} else {otherwise}")
            }
            6 if self.budget > 0 => self.labelled(false, true),
            7 if self.budget > 0 => self.labelled(true, true),
            _ => fresh,
        }
    }

    fn optional(&mut self) -> String {
        let moved = if self.below(2) == 0 { self.moved(Kind::Optional) } else { None };
        moved.map_or(format!("perhaps({})", self.id()), Into::into)
    }

    fn condition(&mut self) -> String {
        [
            "flip()",
            "flip()",
            "!flip()",
            "flip() && (yield echo(flip()))",
            "(yield echo(flip())) || flip()",
        ][self.below(5)]
        .into()
    }

    /// Two branches. Afterwards a variable is usable if it is after both.
    fn either(&mut self, mut branch: impl FnMut(&mut Self, bool) -> String) -> [String; 2] {
        let before = self.variables.clone();
        let first = branch(self, true);
        let after_first = std::mem::replace(&mut self.variables, before.clone());
        let second = branch(self, false);
        self.variables.truncate(before.len());
        for (variable, other) in self.variables.iter_mut().zip(after_first) {
            variable.is_usable &= other.is_usable;
            variable.moves += other.moves;
        }
        [first, second]
    }

    fn block(&mut self, has_value: bool) -> String {
        let depth = self.variables.len();
        let statements: String = (0..=self.below(3)).map(|_| self.statement()).collect();
        let value = if has_value { self.guard() } else { String::new() };
        self.variables.truncate(depth);
        format!("{{\n{statements}{value} }}")
    }

    fn labelled(&mut self, is_loop: bool, has_value: bool) -> String {
        let (name, before) = (format!("'l{}", self.id()), self.variables.clone());
        self.labels.push(Label { name: name.clone(), is_loop, has_value });
        let loops = self.loops();
        // What is empty on entry can be filled and moved in each round.
        self.variables.iter_mut().filter(|it| !it.is_usable).for_each(|it| it.loops = loops);
        let (first, second) = (self.id(), self.id());
        let head = match self.below(9) {
            _ if !is_loop || has_value => String::new(),
            0 => format!("for mut {} in 0..2_u32", self.declare(Kind::Number)),
            1 => format!(
                "for mut {} in vec![Guard({first}), Guard({second})]",
                self.declare(Kind::Guard)
            ),
            2 => format!("for _ in [Guard({first}), Guard({second})]"),
            3 => format!("while let Some(mut {}) = perhaps({first})", self.declare(Kind::Guard)),
            4 => "while (yield echo(flip()))".into(),
            5 => "while flip()".into(),
            _ => self.borrowing_head(),
        };
        let mut body = self.block(has_value && !is_loop);
        if is_loop && has_value {
            body = format!("loop {{ if !flip() {{ break Guard({first}); }} {body} }}");
        }
        self.labels.pop();
        self.variables.truncate(before.len());
        for (variable, before) in self.variables.iter_mut().zip(before) {
            variable.is_usable = before.is_usable && variable.moves == before.moves;
            variable.loops = before.loops;
        }
        format!("{name}: {head} {body}")
    }

    fn jump(&mut self) -> String {
        let (choice, id) = (self.below(self.labels.len() * 3 + 1), self.id());
        let Some(label) = self.labels.get(choice / 3) else { return format!("return Some({id});") };
        match choice % 3 {
            0 if label.is_loop => format!("continue {};", label.name),
            _ if label.has_value => format!("break {} Guard({id});", label.name),
            _ => format!("break {};", label.name),
        }
    }

    /// Moves a variable from outside the nearest loop, and leaves that loop.
    fn move_and_break(&mut self) -> Option<String> {
        let label =
            self.labels.last().filter(|label| label.is_loop && !label.has_value)?.name.clone();
        let outside = self.loops() - 1;
        let index = self.pick(Kind::Guard, |it| it.is_usable && it.loops == outside)?;
        self.variables[index].moves += 1;
        Some(format!("if flip() {{ eat({}); break {label}; }}\n", self.variables[index].name))
    }

    fn statement(&mut self) -> String {
        self.budget -= 1;
        let choice = self.below(if self.budget > 0 { 32 } else { 18 });
        self.simple(choice).or_else(|| self.compound(choice)).unwrap_or_else(|| "yield;\n".into())
    }

    fn simple(&mut self, choice: usize) -> Option<String> {
        Some(match choice {
            0..=2 => {
                let value = self.guard();
                self.bind(Kind::Guard, &value)
            }
            3 => {
                let value = self.number();
                self.bind(Kind::Number, &value)
            }
            4 => {
                let value = self.optional();
                self.bind(Kind::Optional, &value)
            }
            5 => format!("{}.touch();\n", self.usable(Kind::Guard)?),
            6 => format!("eat({});\n", self.moved(Kind::Guard)?),
            7 => format!("if flip() {{ eat({}); }}\n", self.moved(Kind::Guard)?),
            8 | 9 => {
                let index = self.pick(Kind::Guard, |_| true)?;
                let value = self.guard();
                self.variables[index].is_usable = true;
                format!("{} = {value};\n", self.variables[index].name)
            }
            10 => format!("{} += {} % 7;\n", self.usable(Kind::Number)?, self.number()),
            11 => format!("log({});\n", self.number()),
            12 => format!("if flip() {{ {} }}\n", self.jump()),
            13 => ["log(rarely_none()?);\n", "rarely_panic();\n"][self.below(2)].into(),
            14 => self.move_and_break()?,
            15 => self.borrowing_statement(),
            _ => return None,
        })
    }

    fn compound(&mut self, choice: usize) -> Option<String> {
        Some(match choice {
            18 | 19 => format!(
                "if {} {}\n",
                self.condition(),
                self.either(|this, then| if then { this.block(false) } else { String::new() })[0]
            ),
            20 | 21 => {
                let condition = self.condition();
                let [then, otherwise] = self.either(|this, _| this.block(false));
                format!("if {condition} {then} else {otherwise}\n")
            }
            22 | 23 => {
                let value = self.optional();
                let [some, none] = self.either(|this, is_some| match (is_some, this.below(3)) {
                    (true, 0) => format!("Some(_) => {}", this.block(false)),
                    (true, _) => {
                        format!("Some(mut {}) => {}", this.declare(Kind::Guard), this.block(false))
                    }
                    (false, _) => this.block(false),
                });
                match some.split_once(" => ") {
                    Some((pattern, body)) if choice == 22 => {
                        format!("if let {pattern} = {value} {body} else {none}\n")
                    }
                    _ => format!("match {value} {{ {some}, _ => {none} }}\n"),
                }
            }
            24 => {
                let value = self.optional();
                let [otherwise, _] = self
                    .either(|this, fails| if fails { this.block(false) } else { String::new() });
                let jump = self.jump();
                format!(
                    "let Some(mut {}) = ({value}) else {{ {otherwise} {jump} }};\n",
                    self.declare(Kind::Guard)
                )
            }
            25..=27 => self.labelled(true, false) + "\n",
            28 => self.labelled(false, false) + "\n",
            29 => {
                let values = format!("({}, {}, {})", self.guard(), self.number(), self.guard());
                let first = self.declare(Kind::Guard);
                let second = self.declare(Kind::Number);
                let first = if first == second { "_shadowed" } else { first };
                format!("let (mut {first}, mut {second}, _) = {values};\n")
            }
            30 => {
                let name = self.declare(Kind::Guard);
                self.variables.last_mut()?.is_usable = false;
                format!("let mut {name}: Guard;\n")
            }
            31 => {
                let name = self.moved(Kind::Guard)?;
                format!("let call = move || {name}.touch(); yield; call();\n")
            }
            _ => return None,
        })
    }
}
