//! Whatever is half typed, the macro does not panic, and still declares the function.

use proc_macro2::{Group, TokenStream, TokenTree};
use quote::quote;

/// Every stream that differs from `tokens` by one token, left out or replaced, at any depth.
fn variants(tokens: TokenStream, replacements: &[TokenStream]) -> Vec<TokenStream> {
    let tokens: Vec<TokenTree> = tokens.into_iter().collect();
    let mut all = Vec::new();
    for (position, token) in tokens.iter().enumerate() {
        let (before, after) = (&tokens[..position], &tokens[position + 1..]);
        all.extend(replacements.iter().map(|other| quote!(#(#before)* #other #(#after)*)));
        if let TokenTree::Group(group) = token {
            for inner in variants(group.stream(), replacements) {
                let group = Group::new(group.delimiter(), inner);
                all.push(quote!(#(#before)* #group #(#after)*));
            }
        }
    }
    all
}

fn replacements() -> [TokenStream; 6] {
    [quote!(), quote!(yield), quote!((yield a)), quote!(self), quote!(break), quote!(a as u8)]
}

#[test]
fn a_slip_in_the_body_leaves_the_function_declared() {
    let bodies = [
        quote!(let Some(mut a) = b.c(yield) else { return }; a += yield;),
        quote!('x: for (a, _) in &b {
            if let [c] = a
                && c
            {
                continue 'x;
            }
            yield;
        }),
        quote!(match a.b()? {
            B(c) if c => yield c,
            _ => {
                break;
            }
        }),
        quote!(yield first_of((a, wait_until(|| self.b))); println!("{a:b$} {self}", c = a);),
        quote!(let a = &B { c, ..d }; while a[b] || (yield) { (a, _) = move || a; } #[cfg(a)] b!(a);),
        quote!(let a = loop { fn b() {} macro_rules! c { () => {} } yield; break a.into_b() }; yield),
    ];
    for body in bodies.into_iter().flat_map(|body| variants(body, &replacements())) {
        let expansion = super::expand(quote!(ignifx; fn run(&mut self, b: B) -> R { #body }));
        assert!(expansion.to_string().contains("fn run"), "{body}");
    }
}

#[test]
fn a_slip_in_the_signature_gives_a_declaration_or_an_error() {
    let declarations = [
        quote!(
            pub fn run<T: B>(&mut self, cx: &mut Ctx, (a, _): (T, T)) -> Option<T> {
                yield
            }
        ),
        quote!(move |this: &mut A, cx| -> B { yield }),
    ];
    for input in declarations.into_iter().flat_map(|input| variants(input, &replacements())) {
        let expansion = super::expand(quote!(ignifx; #input)).to_string();
        assert!(expansion.contains("machine") || expansion.contains("compile_error"), "{input}");
    }
}
