//! Code that makes a local again, for a save from another build.
//!
//! A constant is code and not state, so a load takes this build's. Its `let` is repeated in a second
//! closure, which needs no script. Any other `let` that reads only immutable variables is repeated
//! in an arm of its own, which runs only if the save lacks its variable. So is such a wait.

use std::collections::BTreeSet;
use std::mem;
use std::ops::Range;

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote};
use syn::{Expr, Pat, UnOp};

use super::bindings::{Local, Origin};
use super::flow::LocalId;
use super::lowering::{ArmId, Lowering};
use super::placeholders::Filler;
use super::sections::Dispatched;
use super::temporaries::unchecked;
use super::{format_strings, syntax, tree};
use crate::syntax::is_mark;

/// Types whose functions give the same value for the same arguments.
const VALUE_TYPES: &str = "Vec2 Vec3 Vec4 IVec2 IVec3 UVec2 UVec3 Quat Color Duration String Vec";
/// Methods of constants that give constants.
const METHODS: &str = "abs chain chars chunks clone cloned copied cycle enumerate into_iter iter \
    len lines max min normalize pow rev skip split split_whitespace step_by take to_owned \
    to_radians to_string to_vec windows zip";

#[derive(Clone, Default)]
pub struct Remake {
    /// The statements that declare it from constants, and the constant locals that those read.
    constant: Option<(TokenStream, BTreeSet<LocalId>)>,
    /// Its `let`, if an arm can repeat that.
    pub with_script: Option<Repeated>,
    /// Whether a repeated `let` or wait reads it.
    is_input: bool,
    /// All the locals of that `let`.
    pub declares: Range<LocalId>,
}

/// A statement that a load can run again, the locals that it reads, and the arm that it is in.
#[derive(Clone)]
pub struct Repeated {
    code: TokenStream,
    inputs: BTreeSet<LocalId>,
    arm: ArmId,
}

impl Lowering<'_> {
    /// The constant locals that `expr` reads, if it is a constant.
    fn constant_inputs(&self, expr: &Expr) -> Option<BTreeSet<LocalId>> {
        let is_among = |names: &str, name: &Ident| names.split(' ').any(|it| name == it);
        let is_capitalised = |name: &Ident| syntax::plain(name).starts_with(char::is_uppercase);
        let parts: Vec<Expr> = match syntax::bare_expr(expr) {
            Expr::Lit(_) => Vec::new(),
            Expr::Path(_) if let Some(local) = self.local_of(expr) => {
                let Local { remake, mutability, .. } = &self.locals[local];
                let (_, inputs) = remake.constant.as_ref().filter(|_| mutability.is_none())?;
                return Some(inputs.iter().copied().chain([local]).collect());
            }
            Expr::Path(it) if is_capitalised(&it.path.segments.last()?.ident) => Vec::new(),
            Expr::Unary(it) if !matches!(it.op, UnOp::Deref(_)) => vec![(*it.expr).clone()],
            Expr::Reference(it) if it.mutability.is_none() => vec![(*it.expr).clone()],
            Expr::Cast(syn::ExprCast { expr, .. })
            | Expr::Field(syn::ExprField { base: expr, .. }) => {
                vec![(**expr).clone()]
            }
            Expr::Binary(it) if !syntax::is_compound_assignment(&it.op) => {
                vec![(*it.left).clone(), (*it.right).clone()]
            }
            Expr::Index(it) => vec![(*it.expr).clone(), (*it.index).clone()],
            Expr::Repeat(it) => vec![(*it.expr).clone()],
            Expr::Range(it) => it.start.iter().chain(&it.end).map(|end| (**end).clone()).collect(),
            Expr::Array(syn::ExprArray { elems, .. })
            | Expr::Tuple(syn::ExprTuple { elems, .. }) => elems.iter().cloned().collect(),
            Expr::Struct(it) if it.rest.is_none() => {
                it.fields.iter().map(|it| it.expr.clone()).collect()
            }
            Expr::Call(call) => {
                let Expr::Path(function) = &*call.func else { return None };
                let mut names = function.path.segments.iter().rev().map(|it| &it.ident);
                let is_pure = is_capitalised(names.next()?)
                    || names.next().is_some_and(|ty| is_among(VALUE_TYPES, ty));
                is_pure.then(|| call.args.iter().cloned().collect())?
            }
            Expr::MethodCall(call) => {
                let is_pure = is_among(METHODS, &call.method)
                    || call.method == "into" && syntax::is_literal(&call.receiver);
                is_pure.then(|| call.args.iter().chain([&*call.receiver]).cloned().collect())?
            }
            Expr::Macro(call) if call.mac.path.is_ident("vec") => {
                let items = &call.mac.tokens;
                vec![syn::parse2(quote!([#items])).ok()?]
            }
            _ => return None,
        };
        let inputs = parts.iter().map(|part| self.constant_inputs(part));
        Some(inputs.collect::<Option<Vec<_>>>()?.into_iter().flatten().collect())
    }

    /// The locals that `tokens` read, if with copies of those they mean the same in any arm: they
    /// change no variable but what is lent, and jump nowhere. A `?` leaves the coroutine from any.
    pub fn inputs(&self, tokens: TokenStream) -> Option<BTreeSet<LocalId>> {
        let (mut inputs, mut dots) = (BTreeSet::new(), 0);
        for token in tokens {
            let is_member = mem::replace(&mut dots, 0) == 1;
            let mut names = Vec::new();
            match &token {
                TokenTree::Group(group) => inputs.extend(self.inputs(group.stream())?),
                TokenTree::Ident(word) => match word.to_string().as_str() {
                    "yield" | "return" | "break" | "continue" => return None,
                    _ => names.extend((!is_member).then(|| word.clone())),
                },
                TokenTree::Literal(text) => {
                    let captured = format_strings::captured_names(&text.to_string(), text.span());
                    names.extend(captured.into_iter().map(|(_, name)| name));
                }
                TokenTree::Punct(_) => {
                    dots = usize::from(is_mark(&token, '.')) * (1 + usize::from(is_member));
                }
            }
            names.retain(|name| self.is_variable(name) && !self.is_lent(&syn::parse_quote!(#name)));
            for name in names {
                inputs.insert(self.local_named(&name).filter(|&it| self.can_be_input(it))?);
            }
        }
        Some(inputs)
    }

    fn can_be_input(&self, local: LocalId) -> bool {
        let Local { mutability, origin, .. } = &self.locals[local];
        mutability.is_none() && !matches!(origin, Origin::BorrowingClosure | Origin::OwningClosure)
    }

    /// `code` for a load to repeat. `placeholders` is how many there were before it was walked.
    pub fn repeated(
        &mut self,
        code: TokenStream,
        inputs: Option<BTreeSet<LocalId>>,
        placeholders: usize,
    ) -> Option<Repeated> {
        let is_possible =
            self.declaration.saving.is_probed() && self.placeholders.len() == placeholders;
        let inputs = inputs.filter(|_| is_possible)?;
        inputs.iter().for_each(|&input| self.locals[input].remake.is_input = true);
        Some(Repeated { code, inputs, arm: self.arm })
    }

    /// Before a `let` is walked: how to repeat it as a constant, and else what it reads.
    pub fn remake_of(&self, local: &syn::Local) -> (Remake, Option<BTreeSet<LocalId>>) {
        let value = local.init.as_ref().filter(|init| init.diverge.is_none());
        let Some(syn::LocalInit { expr, .. }) =
            value.filter(|_| self.declaration.saving.is_probed())
        else {
            return Default::default();
        };
        let constant = self.constant_inputs(expr).map(|inputs| (local.to_token_stream(), inputs));
        let inputs = self.inputs(quote!(#expr)).filter(|_| is_repeatable(quote!(#expr)));
        (Remake { constant, ..Remake::default() }, inputs)
    }

    /// For a loop over constants, the code that begins it again, given the name for its state.
    pub fn remake_of_loop(
        &mut self,
        items: &Expr,
        pattern: &Pat,
    ) -> Option<impl FnOnce(&Ident) -> Remake + use<>> {
        let inputs = self.constant_inputs(items).filter(|_| self.declaration.saving.is_probed())?;
        // It is walked as a closure would be, with its own variables for the type checker.
        let outer = (
            mem::take(&mut self.classes.declarations),
            mem::take(&mut self.classes.checks),
            self.captures.replace(Vec::new()),
        );
        let (errors, placeholders) = (self.errors.len(), self.placeholders.len());
        let mut plan = self.plan(items, Some(pattern));
        let mut state = TokenStream::new();
        let links = self.nested(|this| state = this.begin(&mut plan));
        self.errors.truncate(errors);
        let declarations = mem::replace(&mut self.classes.declarations, outer.0);
        let checks = unchecked(mem::replace(&mut self.classes.checks, outer.1));
        self.captures = outer.2;
        (self.placeholders.len() == placeholders).then_some(move |name: &Ident| Remake {
            constant: Some((quote!(#declarations #links let #name = #state; #checks), inputs)),
            ..Remake::default()
        })
    }
}

/// Whether a copy of the code has the same type, which rules out closures and what may hide one.
pub fn is_repeatable(tokens: TokenStream) -> bool {
    let tokens = Vec::from_iter(tokens);
    tokens.iter().enumerate().all(|(at, token)| match (&tokens[..at], token) {
        ([.., TokenTree::Ident(name), bang], TokenTree::Group(_))
            if is_mark(bang, '!') && name != "vec" && name != "format" =>
        {
            false
        }
        (_, TokenTree::Group(group)) => is_repeatable(group.stream()),
        (_, TokenTree::Ident(word)) => !matches!(&*word.to_string(), "async" | "fn" | "struct"),
        (_, other) => !is_mark(other, '|'),
    })
}

impl Filler<'_> {
    /// The statements that declare a constant local, if a load has a use for them.
    fn constant(&self, local: LocalId) -> Option<&(TokenStream, BTreeSet<LocalId>)> {
        let locals = &self.lowering.locals;
        let Local { remake, origin, .. } = &locals[local];
        let is_input = remake.is_input && *origin == Origin::Plain;
        let constant = remake.constant.as_ref().filter(|_| is_input || self.is_ever_live(local))?;
        // The type of one that has a copier is known only inside the step closure.
        let mut declared =
            constant.1.iter().chain([&local]).flat_map(|&it| locals[it].remake.declares.clone());
        declared.all(|it| locals[it].copier.is_none()).then_some(constant)
    }

    /// Gives the variables of a repeated `let` the types of the originals.
    fn links(&self, local: LocalId) -> TokenStream {
        let links = self.lowering.locals[local].remake.declares.clone().map(|local| {
            let (typed, name) = (self.typed(local), &self.lowering.locals[local].name);
            quote!(__ignifx::link(&#typed, &#name);)
        });
        unchecked(links.collect())
    }

    fn with_script(&self, local: LocalId) -> Option<&Repeated> {
        let code =
            self.lowering.locals[local].remake.with_script.as_ref().filter(|it| self.can_lend(it));
        code.filter(|_| self.constant(local).is_none() && self.is_ever_live(local))
    }

    pub fn repeated_wait(&self, index: usize) -> Option<&Repeated> {
        self.lowering.yields[index].repeated.as_ref().filter(|it| self.can_lend(it))
    }

    /// A copy of a borrow may not live as long as the original, unless that was a copy already.
    fn can_lend(&self, repeated: &Repeated) -> bool {
        let Lowering { locals, declaration, .. } = &self.lowering;
        repeated
            .inputs
            .iter()
            .all(|&it| locals[it].copier.is_none() || it < declaration.arguments.len())
    }

    pub fn is_constant(&self, local: LocalId) -> bool {
        let Local { remake, mutability, .. } = &self.lowering.locals[local];
        remake.constant.is_some() && mutability.is_none()
    }

    /// The waits are numbered after the locals.
    fn remaking_number(&self, id: usize) -> u32 {
        (self.lowering.yields.len() + self.lowering.arms.len() + id) as u32
    }

    /// The runtime's `Remake` for a local.
    pub fn remake(&self, local: LocalId) -> TokenStream {
        match (self.constant(local), self.lowering.locals[local].mutability) {
            (Some(_), None) => quote!(__ignifx::Remake::Constant),
            (Some(_), Some(_)) => quote!(__ignifx::Remake::Initial),
            _ => self.remake_by_arm(local, self.with_script(local)),
        }
    }

    /// The runtime's `Remake` for the wait of a yield.
    pub fn remake_of_wait(&self, index: usize) -> TokenStream {
        self.remake_by_arm(self.lowering.locals.len() + index, self.repeated_wait(index))
    }

    fn remake_by_arm(&self, id: usize, repeated: Option<&Repeated>) -> TokenStream {
        let Some(Repeated { inputs, .. }) = repeated else {
            return quote!(__ignifx::Remake::Never);
        };
        let (number, inputs) = (self.remaking_number(id), inputs.iter().map(|&it| it as u16));
        quote!(__ignifx::Remake::Arm(#number, &[#(#inputs),*]))
    }

    /// The closure that puts a constant in its slot.
    pub fn constants(&self) -> TokenStream {
        let locals = &self.lowering.locals;
        let cases = (0..locals.len()).filter_map(|local| {
            let (statement, inputs) = self.constant(local)?;
            let inputs = inputs.iter().filter_map(|&input| {
                let ((statement, _), links) = (locals[input].remake.constant.as_ref()?, self.links(input));
                Some(quote!(#statement #links))
            });
            let (name, slot, links) = (&locals[local].name, self.slot(local), self.links(local));
            Some(quote!(#local => { #(#inputs)* #statement #links #slot = ::core::option::Option::Some(#name); }))
        });
        let cases = TokenStream::from_iter(cases);
        if cases.is_empty() {
            return quote!(|_, _| {});
        }
        let held = tree::take_apart(&format_ident!("__locals"), self.slot_ids());
        let allowed = &self.lowering.declaration.save_attrs.allowed;
        quote!(|__locals, __local| {
            #held
            #allowed
            match __local { #cases _ => {} };
        })
    }

    /// The arms that repeat `let`s and waits, each with the arm that has the original.
    pub fn remaking_arms(&self) -> Vec<(ArmId, Dispatched)> {
        let lets = (0..self.lowering.locals.len()).filter_map(|local| {
            let Local { name, copier, .. } = &self.lowering.locals[local];
            let repeated = self.with_script(local)?;
            let value =
                copier.as_ref().map_or(quote!(#name), |copier| quote!(#copier.store(#name)));
            let (slot, links) = (self.slot(local), self.links(local));
            Some(self.remaking_arm(
                local,
                repeated,
                &quote!(#links #slot = ::core::option::Option::Some(#value);),
            ))
        });
        let waits = (0..self.lowering.yields.len()).filter_map(|index| {
            Some(self.remaking_arm(
                self.lowering.locals.len() + index,
                self.repeated_wait(index)?,
                &quote!(),
            ))
        });
        lets.chain(waits).collect()
    }

    fn remaking_arm(
        &self,
        id: usize,
        repeated: &Repeated,
        after: &TokenStream,
    ) -> (ArmId, Dispatched) {
        let (declaration, Repeated { code, inputs, arm }) = (self.lowering.declaration, repeated);
        let quiet = quote!(#[allow(unused_variables, non_snake_case)]);
        let inputs = inputs.iter().map(|&input| {
            let (name, held) = (&self.lowering.locals[input].name, Local::held(input));
            let value = self.lend_copy(input, &quote!(__duplicate), &quiet);
            let value =
                value.unwrap_or(quote!(#quiet let #name = __ignifx::take(&mut __duplicate);));
            quote!(let mut __duplicate = __ignifx::duplicate(&*#held); #value)
        });
        let (allowed, suspended) = (&declaration.save_attrs.allowed, self.suspended());
        let code = declaration.lend_to_arm(&quote! {
            #allowed { #(#inputs)* #code #after };
            __cursor.leave(__ignifx::Left::Remade);
            return #suspended;
        });
        (*arm, Dispatched { number: self.remaking_number(id), code, is_repeat: true })
    }
}
