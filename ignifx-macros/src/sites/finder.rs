//! Finds the sites in a body, and marks them.

use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::{ToTokens, quote};
use syn::parse::{ParseStream, Parser};
use syn::visit::{self, Visit};
use syn::visit_mut::{self, VisitMut};
use syn::{
    Attribute, Block, Expr, ExprClosure, ExprPath, Item, Pat, ReturnType, Stmt, parse_quote,
};

use super::captures::{Variables, possible_variables};
use super::{Function, Kind, MARKER, Site};
use crate::coroutine::{Hash, can_name_closure, tries};
use crate::names::plain;
use crate::syntax::{bare_expr, conditions, last_name, mentions, show};

/// The methods of a coroutine that pass it on.
const OPTIONS: &[&str] = &["boxed", "even_when_disabled", "even_when_paused", "on"];

/// `None` if a copy of the body would not mean the same, or would repeat an error in other words.
pub(super) fn mark(
    function: &Function,
    parameters: TokenStream,
    body: &mut Block,
) -> Option<Vec<Site>> {
    let (Variables { mut declared, free_values, .. }, mut items) =
        (Variables::of_body(body), Items { can_be_copied: true });
    declared.extend(possible_variables(parameters));
    declared.push("self".to_owned());
    items.visit_block(body);
    if !items.can_be_copied || free_values.iter().any(|name| !declared.contains(name)) {
        return None;
    }
    let (sites, cfgs, items) = Default::default();
    let mut finder = Finder { function, declared, sites, cfgs, items };
    finder.visit_block_mut(body);
    Some(finder.sites)
}

/// Looks for a type, a static or the like, of which a copy would be another, and for a stray `?`.
struct Items {
    can_be_copied: bool,
}

impl Visit<'_> for Items {
    fn visit_item(&mut self, item: &Item) {
        let is_generated = |name: String| name.starts_with("__");
        self.can_be_copied &= match item {
            Item::Use(_) | Item::Const(_) => true,
            Item::Fn(it) => it.attrs.iter().all(|attr| last_name(attr.path()) != "saved"),
            Item::Trait(it) => return self.can_be_copied &= is_generated(plain(&it.ident)),
            Item::Impl(it) => {
                let name = it.trait_.as_ref().map(|(path, _)| last_name(path));
                return self.can_be_copied &= name.is_some_and(is_generated);
            }
            _ => false,
        };
        visit::visit_item(self, item);
    }

    fn visit_expr_closure(&mut self, closure: &ExprClosure) {
        if let (ReturnType::Default, Expr::Block(body)) = (&closure.output, &*closure.body)
            && let Some(Stmt::Expr(_, Some(_)) | Stmt::Local(_)) = body.block.stmts.last()
        {
            self.can_be_copied &= !tries(&body.block) || mentions(body, |it| it == "return");
        }
        visit::visit_expr_closure(self, closure);
    }

    fn visit_stmt_macro(&mut self, statement: &syn::StmtMacro) {
        let tokens = &statement.mac.tokens;
        self.can_be_copied &= !mentions(tokens, |ident| ident == "static" || ident == "fn");
    }
}

struct Finder<'a> {
    function: &'a Function,
    declared: Vec<String>,
    sites: Vec<Site>,
    cfgs: Vec<TokenStream>,
    items: Vec<Item>,
}

impl Finder<'_> {
    fn add(&mut self, kind: Kind) -> Attribute {
        let marker = Ident::new(MARKER, Span::call_site());
        let number = Literal::usize_unsuffixed(self.sites.len());
        let cfgs = self.cfgs.iter().cloned().collect();
        self.sites.push(Site { kind, cfgs, items: self.items.clone() });
        parse_quote!(#[#marker = #number])
    }

    fn captures(&self, closure: &ExprClosure) -> bool {
        Variables::of_closure(closure).free.iter().any(|name| self.declared.contains(name))
    }

    /// Hashes of what the closure is given to, and of the closure. Saves hold them.
    fn id(&self, place: TokenStream, closure: &ExprClosure) -> String {
        let ExprClosure { inputs, output, body, .. } = closure;
        let place = Hash::NEW.tokens(place, false).short();
        let mut code = Hash::NEW.tokens(quote!(#inputs #output #body), true);
        loop {
            let id = format!("{place}.{}", code.short());
            if self.sites.iter().all(|site| site.kind.id() != Some(&id)) {
                return id;
            }
            code = code.text("again");
        }
    }

    /// Marks `given` if it is a closure that `method` of the engine would keep.
    fn mark_closure(&mut self, method: &str, source: Option<&Expr>, given: &mut Expr) -> bool {
        let Expr::Closure(closure) = ungrouped(given) else { return false };
        let fits = match (method, closure.inputs.len()) {
            ("connect", 2 | 3) => !mentions(source, |ident| ident == "transient"),
            ("subscribe", 3) | ("setter", 2) | ("defer" | "on_complete" | "ease_with", 1) => true,
            _ => false,
        };
        if !fits || closure.asyncness.is_some() || self.captures(closure) {
            return false;
        }
        self.visit_expr_mut(&mut closure.body);
        // The type of the value says which event a handler is for.
        let value = closure.inputs.last().filter(|_| method == "subscribe");
        let event = value.and_then(|it| if let Pat::Type(it) = it { Some(&it.ty) } else { None });
        let id = self.id(quote!(#method #source #event), closure);
        let (copy, is_setter) = (Box::new(closure.clone()), method == "setter");
        closure.attrs.push(self.add(Kind::Closure { closure: copy, is_setter, id }));
        true
    }

    /// Marks the calls in `expr` that may make a generic coroutine. A mark goes before all the
    /// methods that are called on the coroutine, or printing would add parentheses for saves to see.
    fn mark_calls(&mut self, expr: &mut Expr) {
        let Some(callee) = self.callee(expr).filter(|callee| self.may_be_generic(callee)) else {
            return;
        };
        match ungrouped(expr) {
            Expr::Call(syn::ExprCall { attrs, .. })
            | Expr::MethodCall(syn::ExprMethodCall { attrs, .. }) => {
                attrs.push(self.add(Kind::Call(callee)));
            }
            _ => {}
        }
    }

    /// The function whose call `expr` begins with. The calls inside it are marked here.
    fn callee(&mut self, expr: &mut Expr) -> Option<ExprPath> {
        match ungrouped(expr) {
            Expr::Tuple(syn::ExprTuple { elems, .. })
            | Expr::Array(syn::ExprArray { elems, .. }) => {
                elems.iter_mut().for_each(|member| self.mark_calls(member));
            }
            // The lowering makes a call of the function from this.
            Expr::MethodCall(syn::ExprMethodCall { receiver, method, turbofish, .. })
                if show(&receiver) == "self" && self.function.is_coroutine =>
            {
                return Some(parse_quote!(<Self>::#method #turbofish));
            }
            Expr::MethodCall(call) if OPTIONS.contains(&&*plain(&call.method)) => {
                return self.callee(&mut call.receiver);
            }
            Expr::Call(call) => match (&*call.func, call.args.first_mut()) {
                (Expr::Path(callee), Some(members))
                    if matches!(&*last_name(&callee.path), "first_of" | "all_of") =>
                {
                    self.mark_calls(members);
                }
                (Expr::Path(callee), _) => return Some(callee.clone()),
                // A call that has been rewritten to leave out what is lent.
                (Expr::Paren(_), Some(Expr::Path(callee))) if self.may_be_generic(callee) => {
                    let mark = self.add(Kind::Call(callee.clone()));
                    callee.attrs.push(mark);
                }
                _ => {}
            },
            _ => {}
        }
        None
    }

    fn may_be_generic(&self, callee: &ExprPath) -> bool {
        let name = last_name(&callee.path);
        let is_alone = callee.path.segments.len() == 1;
        let is_own = is_alone || callee.path.segments[0].ident == "Self";
        !(name.starts_with("wait_")
            || name.starts_with(char::is_uppercase)
            || (is_alone && self.declared.contains(&name))
            || (is_own && self.function.registered.contains(&name)))
    }

    fn under_cfgs<T: ToTokens>(&mut self, node: &mut T, visit: fn(&mut Self, &mut T)) {
        let attributes = |input: ParseStream| {
            Ok((input.call(Attribute::parse_outer)?, input.parse::<TokenStream>()?).0)
        };
        self.cfgs.push(conditions(&attributes.parse2(node.to_token_stream()).unwrap_or_default()));
        visit(self, node);
        self.cfgs.pop();
    }
}

fn ungrouped(expr: &mut Expr) -> &mut Expr {
    match expr {
        Expr::Group(syn::ExprGroup { expr, .. }) => ungrouped(expr),
        other => other,
    }
}

impl VisitMut for Finder<'_> {
    fn visit_expr_method_call_mut(&mut self, call: &mut syn::ExprMethodCall) {
        let (method, count) = (plain(&call.method), call.args.len());
        self.visit_expr_mut(&mut call.receiver);
        let source = match (&*method, count, call.args.last().map(bare_expr)) {
            // `signal.connect(cx, |this, cx, value| ..)`
            ("connect", 2, Some(Expr::Closure(it))) if it.inputs.len() == 3 => {
                Some(&*call.receiver)
            }
            ("connect", 2.., _) => Some(&call.args[count - 2]),
            _ => None,
        };
        let source = source.cloned();
        for (at, argument) in call.args.iter_mut().enumerate() {
            let is_last = at + 1 == count;
            if !(is_last && self.mark_closure(&method, source.as_ref(), argument)) {
                self.visit_expr_mut(argument);
            }
            if is_last && matches!(&*method, "start_coroutine" | "start_on" | "start") {
                self.mark_calls(argument);
            }
        }
    }

    fn visit_expr_call_mut(&mut self, call: &mut syn::ExprCall) {
        let is_setter = matches!(bare_expr(&call.func), Expr::Path(it)
            if last_name(&it.path) == "setter" && mentions(it, |ident| ident == "Tween"));
        self.visit_expr_mut(&mut call.func);
        for argument in &mut call.args {
            if !(is_setter && self.mark_closure("setter", None, argument)) {
                self.visit_expr_mut(argument);
            }
        }
    }

    fn visit_expr_yield_mut(&mut self, point: &mut syn::ExprYield) {
        visit_mut::visit_expr_yield_mut(self, point);
        point.expr.iter_mut().for_each(|wait| self.mark_calls(wait));
    }

    fn visit_expr_closure_mut(&mut self, closure: &mut ExprClosure) {
        // Code that runs must not come to borrow the variable of a site.
        if !self.function.is_coroutine || closure.capture.is_some() {
            visit_mut::visit_expr_closure_mut(self, closure);
        }
    }

    fn visit_macro_mut(&mut self, call: &mut syn::Macro) {
        if last_name(&call.path) == "coroutine"
            && self.function.is_member == self.function.owner.is_some()
            && let Ok(closure) = syn::parse2::<ExprClosure>(call.tokens.clone())
            && can_name_closure(&closure)
            && !self.captures(&closure)
        {
            let id = self.id(quote!("coroutine"), &closure);
            let (mark, tokens) = (self.add(Kind::CoroutineClosure { id }), &call.tokens);
            call.tokens = quote!(#mark #tokens);
        }
    }

    fn visit_block_mut(&mut self, block: &mut Block) {
        let outer = self.items.len();
        self.items.extend(block.stmts.iter().filter_map(|statement| match statement {
            Stmt::Item(item) => Some(item.clone()),
            _ => None,
        }));
        visit_mut::visit_block_mut(self, block);
        self.items.truncate(outer);
    }

    fn visit_stmt_mut(&mut self, statement: &mut Stmt) {
        self.under_cfgs(statement, visit_mut::visit_stmt_mut);
    }

    fn visit_arm_mut(&mut self, arm: &mut syn::Arm) {
        self.under_cfgs(arm, visit_mut::visit_arm_mut);
    }

    fn visit_field_value_mut(&mut self, field: &mut syn::FieldValue) {
        self.under_cfgs(field, visit_mut::visit_field_value_mut);
    }

    fn visit_item_mut(&mut self, _: &mut Item) {}
}
