//! Enums whose variants hold data.

use ignifx::prelude::*;
use ignifx::schema::Value;

use crate::{problems, refusal};

const SHARP: u8 = 7;

#[derive(Clone, Debug, PartialEq, Field)]
enum Effect {
    Twice(Box<Effect>),
    Hurt {
        #[field(default = SHARP, min = 1)]
        amount: u8,
        #[field(serde)]
        notes: Vec<(u8, u8)>,
        #[field(skip)]
        #[init(3)]
        uses: u32,
    },
    Heal(#[field(default = SHARP, max = 9)] u8),
    All(Vec<Self>),
    Ask(#[field(recursive)] Vec<Choice>),
    Nothing,
}

#[derive(Clone, Debug, PartialEq, Field)]
struct Choice {
    effect: Effect,
}

#[derive(Debug, PartialEq, Field)]
enum Tree<T> {
    Branch(Box<Tree<T>>, Box<Tree<T>>),
    Leaf(T),
}

#[component]
struct Spell {
    #[field]
    effect: Effect,
    #[field]
    tree: Tree<char>,
}

fn hurt(amount: u8, uses: u32) -> Effect {
    Effect::Hurt { amount, notes: Vec::new(), uses }
}

#[test]
fn an_enum_starts_at_its_first_variant_that_does_not_contain_it() {
    let spell = Spell::default();
    assert_eq!((spell.effect, spell.tree), (hurt(SHARP, 3), Tree::Leaf('\0')));
}

#[test]
fn a_variant_that_stays_keeps_what_a_value_leaves_out() {
    let mut spell = Spell { effect: hurt(1, 0), ..Spell::default() };
    let amount = |amount: u8| Value::variant("hurt", Value::record([("amount", amount.into())]));
    spell.set_field("effect", amount(2)).unwrap();
    assert_eq!(spell.effect, hurt(2, 0));
    spell.set_field("effect", Value::variant("Heal", 4)).unwrap();
    assert_eq!(spell.field("effect"), Some(Value::variant("heal", 4_u8)));
    spell.set_field("effect", "hurt".into()).unwrap();
    assert_eq!(spell.effect, hurt(SHARP, 3));
}

#[test]
fn contents_are_checked_at_any_depth() {
    let bad = Effect::All(vec![Effect::Ask(vec![Choice { effect: Effect::Heal(10) }])]);
    let mut spell = Spell::default();
    assert_eq!(
        problems(&spell, "effect", bad.clone()),
        [(606, "effect.all[0].ask[0].effect.heal".into())]
    );
    assert_eq!(refusal(&mut spell, "effect", "heal"), 605);
    assert_eq!(refusal(&mut spell, "effect", Value::variant("nothing", 1)), 605);
    assert_eq!(refusal(&mut spell, "effect", Value::variant("haste", 1)), 606);
    spell.effect = Effect::Twice(bad.into());
    assert_eq!(spell.validate().unwrap_err().code().number(), 606);
}
