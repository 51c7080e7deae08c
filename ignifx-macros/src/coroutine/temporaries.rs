//! Checks that a macro cannot make, since it sees no types. Each value in question gets a [`Class`]
//! variable, whose type the compiler infers and the runtime's traits then test.
//!
//! Rust keeps the temporaries of a scrutinee, and those that a `let` borrows, for a whole block.
//! They have no slot, so one whose destructor could be noticed is refused.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::{Block, Expr, Stmt, parse_quote};

use super::errors::ErrorKind;
use super::lowering::Lowering;
use super::syntax;

/// Marks a place whose temporary lives as long as the variable that borrows it.
const EXTENDED: &str = "__ignifx_extended";

/// What syntax knows that helps to classify a type. Each is a type in the runtime.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Hint {
    Nothing,
    Borrowed,
    IntoIter,
    IteratorMethod,
    WrapperMethod,
    IteratorOrWrapperMethod,
    OwnMethod,
}

impl Hint {
    /// Which standard types have a method of this name that takes `self` by value.
    pub fn of_method(name: &Ident) -> Self {
        match name.to_string().as_str() {
            "into_iter" => Self::IntoIter,
            "map" | "filter" | "zip" | "flatten" | "copied" | "cloned" | "inspect" => {
                Self::IteratorOrWrapperMethod
            }
            "rev" | "enumerate" | "chain" | "skip" | "step_by" | "cycle" | "peekable" | "fuse"
            | "filter_map" | "flat_map" | "skip_while" | "take_while" | "map_while" | "scan"
            | "collect" | "for_each" | "fold" | "reduce" | "sum" | "product" | "unzip"
            | "max_by" | "min_by" | "max_by_key" | "min_by_key" => Self::IteratorMethod,
            "unwrap" | "expect" | "unwrap_or" | "unwrap_or_else" | "unwrap_or_default" | "ok"
            | "err" | "ok_or" | "ok_or_else" | "and_then" | "or_else" | "map_or"
            | "map_or_else" | "map_err" | "is_some_and" | "is_ok_and" | "unwrap_err" => {
                Self::WrapperMethod
            }
            _ => Self::Nothing,
        }
    }

    /// As `of_method`, where a wrong guess costs nothing. So it also takes the names that other
    /// types use for methods which borrow.
    pub fn guessed(name: &Ident) -> Self {
        match name.to_string().as_str() {
            "take" | "last" | "count" | "min" | "max" | "partition" => Self::IteratorMethod,
            "ease" | "ease_with" | "delay" | "loops" | "yoyo" | "on" | "then" | "starting_at"
            | "update_when_paused" | "on_complete" | "resolve" | "reject" | "settle" | "boxed"
            | "even_when_disabled" | "even_when_paused" | "name" | "parent" | "scene" | "at"
            | "position" | "rotation" | "scale" | "uid" | "in_world_space" | "with" | "spawn" => {
                Self::OwnMethod
            }
            _ => Self::of_method(name),
        }
    }
}

/// A variable of the expansion whose type says how some value's type is classed.
#[derive(Clone)]
pub struct Class {
    name: Ident,
    start: Span,
}

impl Class {
    /// Ties the class to the type of `place`, in code that the borrow checker does not see.
    pub fn link(&self, place: impl ToTokens) -> TokenStream {
        unchecked(quote!(#self.link(&#place);))
    }

    /// Runs `code` only if the value must be kept. Otherwise the borrow checker does not see it.
    pub fn if_kept(&self, code: TokenStream) -> TokenStream {
        quote!(if #self.is_kept() { #self.only_if_kept(); #code })
    }
}

impl ToTokens for Class {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        self.name.to_tokens(tokens);
    }
}

/// Code that takes part in type inference only. The borrow checker skips it, as it is unreachable.
pub fn unchecked(code: TokenStream) -> TokenStream {
    quote!(if false { __ignifx::stuck(); #code };)
}

#[derive(Default)]
pub struct Classes {
    count: usize,
    /// Goes before the body.
    pub declarations: TokenStream,
    /// Goes after the body, when the types are known.
    pub checks: TokenStream,
}

impl Classes {
    pub fn add(&mut self, at: (Span, Span), hint: Hint) -> Class {
        self.add_for(at, hint, None)
    }

    /// Adds a class, for the contents of `slot` if there is one.
    pub fn add_for(
        &mut self,
        (start, end): (Span, Span),
        hint: Hint,
        slot: Option<TokenStream>,
    ) -> Class {
        self.count += 1;
        let name = Ident::new(&format!("__class{}", self.count), end);
        let probe = if hint == Hint::Borrowed { quote!(probe_borrow) } else { quote!(probe) };
        let hint = format_ident!("{hint:?}");
        self.declarations.extend(quote!(let #name = __ignifx::Class::new();));
        self.checks.extend(slot.map(|slot| quote!(#name.link_slot(&#slot);)));
        self.checks.extend(quote!(#name.is(#name.#probe::<__ignifx::hint::#hint>().class());));
        Class { name, start }
    }

    /// Adds a class that only carries a type.
    pub fn add_unprobed(&mut self) -> Class {
        self.count += 1;
        let name = format_ident!("__class{}", self.count);
        self.declarations
            .extend(quote!(let #name = __ignifx::Class::<_, __ignifx::Droppable>::new();));
        Class { name, start: Span::call_site() }
    }

    /// Adds a variable that carries types, as a class does.
    pub fn add_witness(&mut self, (start, end): (Span, Span), value: TokenStream) -> Class {
        self.count += 1;
        let name = Ident::new(&format!("__class{}", self.count), end);
        self.declarations.extend(quote!(let #name = #value;));
        Class { name, start }
    }

    /// Puts a probe before the others, since the types in slots follow from it.
    pub fn check_first(&mut self, probe: TokenStream) {
        self.checks = [probe, std::mem::take(&mut self.checks)].into_iter().collect();
    }

    /// Has the compiler apply one of the runtime's checks to the way that a witness has found.
    pub fn require_way(&mut self, check: &str, Class { name, start }: &Class) {
        let check = Ident::new(check, *start);
        let check = quote_spanned!(*start=> __ignifx::borrows::#check::check(&#name););
        self.checks.extend(quote!({ let #name = #name.checked(); #check };));
    }

    /// Has the compiler apply one of the runtime's checks to a class.
    pub fn require(&mut self, check: &str, class: &Class) {
        // The reference spans the user's tokens, so that errors point at them.
        let (check, name) = (Ident::new(check, class.start), &class.name);
        self.checks.extend(quote_spanned!(class.start=> __ignifx::#check::check(&#name);));
    }
}

impl Lowering<'_> {
    pub fn new_class(&mut self, tokens: &impl ToTokens, hint: Hint) -> Class {
        self.classes.add(syntax::ends(tokens), hint)
    }

    /// Walks with the check of temporaries on or off.
    pub fn checking_temporaries<T>(&mut self, on: bool, walk: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.checks_temporaries, on);
        let result = walk(self);
        self.checks_temporaries = outer;
        result
    }

    /// Walks a value that Rust stores in a temporary, unless a method that fits `hint` takes it.
    pub fn temporary(&mut self, value: &mut Expr, hint: Hint) {
        if !self.checks_temporaries || syntax::is_literal(value) {
            return self.value(value);
        }
        let class = self.new_class(value, hint);
        self.classes.require("Temporary", &class);
        let is_constant = |leaf: &Expr| match leaf {
            Expr::Path(_) => !syntax::name(leaf).is_some_and(|name| self.is_variable(name)),
            other => matches!(other, Expr::Lit(_)),
        };
        if syntax::is_built_of(value, &is_constant) {
            // Left as it is, so that a reference to it can still be promoted to `'static`.
            return self.emit(class.link(&*value));
        }
        self.value(value);
        let link = class.link(quote!(temporary));
        *value = Expr::Verbatim(quote!((match (#value) { temporary => { #link temporary } })));
    }

    /// Checks a path that is borrowed and names no variable. It makes a temporary unless it is a
    /// static, and only the borrow checker can tell.
    pub fn borrowed_item(&mut self, path: &Expr) {
        if self.checks_temporaries {
            let class = self.new_class(path, Hint::Nothing);
            let check =
                class.if_kept(quote_spanned!(syntax::ends(path).0=> __ignifx::promoted(&#path);));
            let link = class.link(path);
            self.emit(quote!(#link if false { #check };));
        }
    }

    /// Marks the temporaries that live as long as a variable which starts as `value`.
    pub fn mark_extended(&mut self, value: &mut Expr) {
        match value {
            Expr::Reference(syn::ExprReference { expr, .. })
            | Expr::RawAddr(syn::ExprRawAddr { expr, .. }) => self.mark_extended_place(expr),
            Expr::Paren(syn::ExprParen { expr, .. })
            | Expr::Group(syn::ExprGroup { expr, .. })
            | Expr::Cast(syn::ExprCast { expr, .. }) => self.mark_extended(expr),
            Expr::Array(syn::ExprArray { elems, .. })
            | Expr::Tuple(syn::ExprTuple { elems, .. }) => {
                elems.iter_mut().for_each(|item| self.mark_extended(item));
            }
            Expr::Call(call) if syntax::callee(call).starts_with(char::is_uppercase) => {
                call.args.iter_mut().for_each(|argument| self.mark_extended(argument));
            }
            Expr::Struct(record) => {
                record.fields.iter_mut().for_each(|field| self.mark_extended(&mut field.expr));
            }
            Expr::Block(syn::ExprBlock { block, .. })
            | Expr::Unsafe(syn::ExprUnsafe { block, .. }) => {
                self.mark_extended_tail(block);
            }
            Expr::If(branch) => {
                self.mark_extended_tail(&mut branch.then_branch);
                branch.else_branch.iter_mut().for_each(|(_, other)| self.mark_extended(other));
            }
            Expr::Match(choice) => {
                choice.arms.iter_mut().for_each(|arm| self.mark_extended(&mut arm.body));
            }
            Expr::Macro(call)
                if matches!(syntax::last_name(&call.mac.path).as_str(), "pin" | "format_args") =>
            {
                let message = "this macro's value borrows temporaries, which cannot be kept across \
                               a yield; put the `let` in a block that ends before the yield";
                self.refuse(ErrorKind::TEMPORARY, &call.mac, message);
            }
            _ => {}
        }
    }

    pub fn mark_extended_place(&mut self, place: &mut Expr) {
        match place {
            Expr::Paren(syn::ExprParen { expr, .. })
            | Expr::Group(syn::ExprGroup { expr, .. })
            | Expr::Field(syn::ExprField { base: expr, .. })
            | Expr::Index(syn::ExprIndex { expr, .. })
            | Expr::Unary(syn::ExprUnary { op: syn::UnOp::Deref(_), expr, .. }) => {
                self.mark_extended_place(expr);
            }
            _ => {
                self.mark_extended(place);
                let marker = format_ident!("{EXTENDED}");
                // As a tree, which later steps can still look into.
                let mut call: syn::ExprCall = parse_quote!(#marker());
                call.args.push(syntax::take(place));
                *place = Expr::Call(call);
            }
        }
    }

    fn mark_extended_tail(&mut self, block: &mut Block) {
        if let Some(Stmt::Expr(tail, None)) = block.stmts.last_mut() {
            self.mark_extended(tail);
        }
    }
}

/// Removes the mark that [`Lowering::mark_extended`] may have left, and says whether it had.
pub fn unmark_extended(place: &mut Expr) -> bool {
    if let Expr::Call(call) = place
        && syntax::callee(call) == EXTENDED
        && let Some(marked) = call.args.first_mut()
    {
        *place = syntax::take(marked);
        return true;
    }
    false
}
