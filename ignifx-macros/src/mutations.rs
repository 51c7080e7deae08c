//! No macro panics, whatever it is given: valid items are damaged at random, and expanded.

use proc_macro2::{Group, TokenStream, TokenTree};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed};
use quote::{ToTokens, quote};

use crate::attribute::{self, Role};
use crate::{asset, coroutine, declare, derive};

/// Each is an attribute's options and its item.
fn samples() -> Vec<(TokenStream, TokenStream)> {
    let options = quote!(
        type_id = "game/Mover",
        old_ids("game/Old"),
        requires(Health, a::B<u8>),
        implements(dyn Hurt),
        allow_multiple = false,
        execution_order = -10,
        schema_version = 2,
        migrate = Self::up,
        crate = engine
    );
    let fields = quote! {
        /// Speed.
        #[field(default = -5.0, min = LOW, max = 1e3, step = 1, group = "a", hidden, alias("v"))]
        pub top_speed: f32,
        #[field(default = Some(A * 2), min = 0, rename = "b")] r#type: Option<HashMap<String, [T; N]>>,
        #[field(default = vec![1, 2], max = 2)] list: Vec<Box<Self>>,
        #[field(default = "#fff")] tint: Color,
        #[field(serde)] data: (u64, &'static str),
        #[init(Instant::now())] born: Instant,
    };
    let methods = quote! {
        #[cfg_attr(a, cfg(b))] pub fn update<'a>(&'a mut self, cx: &mut Ctx, dt: Seconds) -> Result { Ok(()) }
        fn on_attach(self: &Self, cx: &Context) {}
        fn late_update(&self, transform: &mut Transform, dt: f32) {}
        fn on_trigger_enter(&mut self, contact: &Contact) { self.udpate() }
        fn udpate(&mut self) {}
        const N: u8 = 1;
        coroutine!(fn hop(&mut self) { yield; });
    };
    vec![
        (options.clone(), quote!(#[derive(Debug, Default)] pub struct Mover { #fields })),
        (options, quote!(struct Pool<T: Clone, const N: usize> where T: Copy { #fields })),
        (
            quote!(register = false),
            quote!(
                struct Score(#[field(rename = "n")] u32);
            ),
        ),
        (
            quote!(name = "gait", extensions("a")),
            quote!(
                enum Gait {
                    #[default]
                    Walk,
                    #[field(rename = "r")]
                    Run,
                }
            ),
        ),
        (quote!(crate = engine), quote!(impl<T: Clone> Pool<T> where T: Copy { #methods })),
    ]
}

const SPARE_TOKENS: &str = r#"
    , = : ; < > & - # ! _ __ () [] {} 'a 0 1e999 340282366920938463463374607431768211456 "" "é/ß" b"x" 'c' true
    r#fn é _9 Self self crate mut dyn for where unsafe async union enum struct impl fn field init skip cfg
    yield break continue return let else move _ ? default min recursive usize start on_hot_reload onUpdate Field
"#;

#[derive(Clone, Debug)]
struct Mutation {
    at: Index,
    removes: usize,
    inserts: Option<Index>,
}

fn flatten(tokens: TokenStream, all: &mut Vec<TokenTree>) {
    for token in tokens {
        if let TokenTree::Group(group) = &token {
            flatten(group.stream(), all);
        }
        all.push(token);
    }
}

impl Mutation {
    fn apply(&self, tokens: TokenStream) -> TokenStream {
        let mut pool = Vec::new();
        flatten(tokens.clone(), &mut pool);
        let mut countdown = Some(self.at.index(pool.len().max(1)));
        pool.extend(SPARE_TOKENS.parse::<TokenStream>().unwrap());
        self.edit(tokens, &mut countdown, self.inserts.map(|index| index.get(&pool)))
    }

    fn edit(
        &self,
        tokens: TokenStream,
        countdown: &mut Option<usize>,
        new: Option<&TokenTree>,
    ) -> TokenStream {
        let (mut edited, mut to_remove) = (TokenStream::new(), 0);
        for token in tokens {
            if *countdown == Some(0) {
                edited.extend(new.cloned());
                to_remove = self.removes;
            }
            *countdown = countdown.and_then(|left| left.checked_sub(1));
            match token {
                _ if to_remove > 0 => to_remove -= 1,
                TokenTree::Group(group) => {
                    Group::new(group.delimiter(), self.edit(group.stream(), countdown, new))
                        .to_tokens(&mut edited);
                }
                other => other.to_tokens(&mut edited),
            }
        }
        edited
    }
}

fn mutate(tokens: TokenStream, mutations: &[Mutation]) -> TokenStream {
    mutations.iter().fold(tokens, |tokens, mutation| mutation.apply(tokens))
}

fn mutations() -> impl Strategy<Value = Vec<Mutation>> {
    let mutation = (any::<Index>(), 0..3_usize, any::<Option<Index>>());
    prop::collection::vec(
        mutation.prop_map(|(at, removes, inserts)| Mutation { at, removes, inserts }),
        0..3,
    )
}

proptest! {
    #![proptest_config(Config { cases: 1000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn no_macro_panics_or_turns_a_valid_item_into_invalid_syntax(
        sample in any::<Index>(),
        role in prop::sample::select(&Role::ALL),
        in_options in mutations(),
        in_item in mutations(),
    ) {
        let (options, item) = sample.get(&samples()).clone();
        let (options, item) = (mutate(options, &in_options), mutate(item, &in_item));
        let name: TokenStream = role.name().parse().unwrap();

        let outputs = [
            attribute::expand(role, options.clone(), item.clone()),
            declare::expand(quote!(#[ignifx_declare(#name(#options))] #item)),
            derive::expand(item.clone()),
            declare::data::attribute(options.clone(), item.clone()),
            declare::data::derive(quote!(#[ignifx_data(#options)] #item)),
            asset::expand(options, item.clone()),
        ];
        if syn::parse2::<syn::Item>(item).is_ok() {
            for output in outputs {
                prop_assert!(syn::parse2::<syn::File>(output.clone()).is_ok(), "{output}");
            }
        }
    }

    #[test]
    fn no_coroutine_makes_the_macro_panic(in_body in mutations()) {
        let declaration = quote! {
            pub fn patrol(&mut self, cx: &mut Ctx, (a, b): (u32, u32)) -> Result<u32> {
                let (guard, mut total) = (Guard::new(), 0);
                'laps: for lap in a..b {
                    while let Some(stop) = self.next() && stop > 0 {
                        total += f(lap, yield wait_seconds(0.5))?;
                        if total > 9 { break 'laps } else { continue }
                    }
                    let Some(x) = (match yield { 0 | 1 if a > b => Some(yield), _ => None }) else { return Ok(0) };
                    yield first_of((Self::hop(x), wait_until(|| self.done)));
                }
                let last = loop { yield; break move || drop(guard); };
                println!("{total} {}", a);
                Ok(total)
            }
        };
        let declaration = mutate(declaration, &in_body);
        prop_assert!(!coroutine::expand(quote!(ignifx; #declaration)).is_empty());
    }
}
