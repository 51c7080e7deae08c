//! What rust-analyzer is shown in place of the machine: the body as plain code.
//!
//! A body that is half typed does not parse, so it cannot be lowered, but the editor's own parser gets
//! over the gap. This copy is therefore made from tokens, and `cfg(rust_analyzer)` chooses it.

use proc_macro2::{Spacing, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::{ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::{Expr, ExprClosure, ReturnType, Token};

use super::signature::{Declaration, Lent};
use super::{calls, naming, patterns, syntax};
use crate::syntax::{is_block, is_mark, is_word, regroup};

impl Declaration {
    /// An expression that is `statements` to the compiler, and the plain body to an editor.
    pub fn with_plain_copy(&self, krate: &TokenStream, statements: &TokenStream) -> TokenStream {
        let (host, output) = (self.host(), &self.output);
        let lent = self.script.iter().chain(&self.context);
        let lent = lent.map(|Lent { pattern, ty }| (pattern, ty.to_token_stream()));
        let lent =
            Vec::from_iter(lent.chain(self.siblings.iter().map(|it| (&it.pattern, it.ty()))));
        let names = lent.iter().filter_map(|(pattern, _)| patterns::single(pattern));
        let plain = Plain { host: &host, lent: names.map(|it| syntax::plain(&it.ident)).collect() };
        let lent = lent.iter().map(|(pattern, ty)| quote!(let #pattern: #ty = __ignifx::lent();));
        let arguments = self.arguments.iter().map(|(name, typed)| quote!(let #typed = #name;));
        let body = plain.code(self.source.clone());
        // The types come last, since those of a closure depend on whether its body parses.
        let mut copy = quote! {
            __ignifx::shown(|| { #(#lent)* #(#arguments)* #body }, __ignifx::lent::<(#host, #output)>())
        };
        if self.saving == naming::Form::Transient {
            copy = quote!(__ignifx::transient(#copy));
        }
        // The copy comes first, since completion needs what precedes the cursor to stay the same while
        // the user types. Inside a macro call, the compiler does not parse it.
        quote! {
            #[allow(unexpected_cfgs)]
            {
                #[cfg(rust_analyzer)]
                { #krate::__private::coroutine::unparsed! { #copy } }
                #[cfg(not(rust_analyzer))]
                { #statements }
            }
        }
    }
}

/// A closure with an empty body, and the tokens of the body that it has.
pub fn split_closure(input: ParseStream<'_>) -> syn::Result<(ExprClosure, TokenStream)> {
    let mut head = input.parse::<Option<Token![move]>>()?.into_token_stream();
    input.parse::<Token![|]>()?.to_tokens(&mut head);
    while !input.peek(Token![|]) {
        head.extend([input.parse::<TokenTree>()?]);
    }
    let (bar, output) = (input.parse::<Token![|]>()?, input.parse::<ReturnType>()?);
    Ok((syn::parse2(quote!(#head #bar #output {}))?, input.parse()?))
}

/// The body of a closure, as a block.
pub fn closure_body(source: TokenStream) -> syn::Result<syn::Block> {
    Ok(match syn::parse2(source)? {
        Expr::Block(block) if block.label.is_none() => block.block,
        other => syntax::block_of(other),
    })
}

struct Plain<'a> {
    host: &'a TokenStream,
    /// The names of the script, the context and the siblings.
    lent: Vec<String>,
}

impl Plain<'_> {
    /// Renames `self`, and makes each `yield` a call that has the type of its value.
    fn code(&self, tokens: TokenStream) -> TokenStream {
        let host = self.host;
        let (tokens, mut code) = (Vec::from_iter(tokens), TokenStream::new());
        let (mut rest, mut is_in_head) = (&tokens[..], false);
        while let [token, after @ ..] = rest {
            let mut length = 1;
            match token {
                TokenTree::Group(group) => {
                    is_in_head &= !is_block(token);
                    code.extend([TokenTree::from(regroup(group, self.code(group.stream())))]);
                }
                TokenTree::Ident(word) => match (word.to_string().as_str(), after) {
                    ("self", [next, ..]) if is_path_separator(next) => code.extend([token.clone()]),
                    ("self", _) => syntax::renamed_self(word.span()).to_tokens(&mut code),
                    ("yield", _) => {
                        length += operand_length(after, is_in_head);
                        let operand = match &rest[1..length] {
                            [] => quote!(__ignifx::wait_next_frame()),
                            operand => self.with_call(operand.iter().cloned().collect()),
                        };
                        code.extend(quote!(__ignifx::resumed::<#host, _>(#operand)));
                    }
                    ("start_coroutine", [TokenTree::Group(arguments), ..]) => {
                        length = 2;
                        let arguments = regroup(arguments, self.with_call(arguments.stream()));
                        code.extend(quote!(#word #arguments));
                    }
                    // `tween!` matches only whole expressions, so its operands go beside it.
                    ("tween", [mark, TokenTree::Group(input), ..])
                        if is_mark(mark, '!')
                            && let Some((path, operands)) = split_at_arrow(input.stream()) =>
                    {
                        length = 3;
                        let (operands, any) = (self.code(operands), quote!(__ignifx::lent()));
                        code.extend(
                            quote!(({ let _ = (#operands); #word #mark (#path => #any, #any) })),
                        );
                    }
                    // These have a `self` and yields of their own.
                    ("coroutine", [mark, _, ..]) if is_mark(mark, '!') => {
                        length = 3;
                        code.extend(rest[..length].iter().cloned());
                    }
                    ("fn", [TokenTree::Ident(_), ..]) => {
                        length += after
                            .iter()
                            .position(|it| is_block(it) || is_mark(it, ';'))
                            .map_or(0, |end| end + 1);
                        code.extend(rest[..length].iter().cloned());
                    }
                    (word, _) => {
                        is_in_head |= matches!(word, "if" | "while" | "match" | "for");
                        code.extend([token.clone()]);
                    }
                },
                _ => {
                    // A match guard has no block.
                    is_in_head &= !is_mark(token, ';') && !is_pair(rest, '=', '>');
                    code.extend([token.clone()]);
                }
            }
            rest = &rest[length..];
        }
        code
    }

    /// The code of a list of expressions, of which the last may call a coroutine as a method.
    fn with_call(&self, tokens: TokenStream) -> TokenStream {
        let code = self.code(tokens);
        let Ok(mut list) = Punctuated::<Expr, Token![,]>::parse_terminated.parse2(code.clone())
        else {
            return code;
        };
        let is_lent = |expr: &Expr| self.lent.iter().any(|name| calls::is_named(expr, name));
        let is_script =
            |expr: &Expr| calls::is_named(expr, syntax::SELF) || calls::is_named(expr, "this");
        let has_changed =
            list.last_mut().is_some_and(|last| calls::adapt(last, self.host, &is_lent, &is_script));
        if has_changed { list.into_token_stream() } else { code }
    }
}

/// How many of `tokens` belong to the `yield` before them. In the head of an `if` or its like, a block
/// ends the operand.
fn operand_length(tokens: &[TokenTree], is_in_head: bool) -> usize {
    let (mut type_lists, mut has_branches) = (0, false);
    for (at, token) in tokens.iter().enumerate() {
        has_branches |= at == 0 && (is_word(token, "if") || is_word(token, "match"));
        if is_mark(token, '<') && (type_lists > 0 || at > 0 && is_mark(&tokens[at - 1], ':')) {
            type_lists += 1;
        } else if is_mark(token, '>') && type_lists > 0 {
            type_lists -= 1;
        }
        let ends = is_mark(token, ';')
            || is_mark(token, ',') && type_lists == 0
            || is_pair(&tokens[at..], '=', '>')
            || !has_branches && (is_word(token, "else") || is_word(token, "let"))
            || !has_branches && is_in_head && is_block(token);
        if ends {
            return at;
        }
    }
    tokens.len()
}

fn split_at_arrow(tokens: TokenStream) -> Option<(TokenStream, TokenStream)> {
    let tokens = Vec::from_iter(tokens);
    let at = tokens.windows(2).position(|pair| is_pair(pair, '=', '>'))?;
    Some((tokens[..at].iter().cloned().collect(), tokens[at + 2..].iter().cloned().collect()))
}

fn is_path_separator(token: &TokenTree) -> bool {
    matches!(token, TokenTree::Punct(it) if it.as_char() == ':' && it.spacing() == Spacing::Joint)
}

fn is_pair(tokens: &[TokenTree], first: char, second: char) -> bool {
    matches!(tokens, [one, other, ..] if is_mark(one, first) && is_mark(other, second))
}
