//! What a piece of code reads and changes.

use std::collections::{BTreeMap, BTreeSet};
use syn::visit::{self, Visit};
use syn::{Expr, Stmt};

/// The hidden variable that `?` assigns: the conjunction of all checks so far.
pub const CHECKS: &str = "checks";

#[derive(Default)]
pub struct Effects {
    /// How often each name is mentioned.
    pub mentions: BTreeMap<String, usize>,
    pub assigned: BTreeSet<String>,
    pub declared: BTreeSet<String>,
    pub returns: bool,
}

impl Effects {
    pub fn of(expr: &Expr) -> Effects {
        let mut effects = Effects::default();
        effects.visit_expr(expr);
        effects
    }

    pub fn of_all(statements: &[Stmt]) -> Effects {
        let mut effects = Effects::default();
        statements.iter().for_each(|statement| effects.visit_stmt(statement));
        effects
    }
}

/// The name, if the expression is nothing else.
pub fn name_of(expr: &Expr) -> Option<String> {
    if let Expr::Path(path) = expr { path.path.segments.last().map(|last| last.ident.to_string()) } else { None }
}

impl Visit<'_> for Effects {
    fn visit_expr(&mut self, expr: &Expr) {
        match expr {
            Expr::Assign(assignment) => self.assigned.extend(name_of(&assignment.left)),
            Expr::MethodCall(call) if call.method == "push" => self.assigned.extend(name_of(&call.receiver)),
            Expr::Try(_) => self.assigned.extend([CHECKS.to_owned()]),
            Expr::Return(_) => self.returns = true,
            _ => name_of(expr).into_iter().for_each(|name| *self.mentions.entry(name).or_default() += 1),
        }
        visit::visit_expr(self, expr);
    }

    fn visit_pat_ident(&mut self, pattern: &syn::PatIdent) {
        self.declared.insert(pattern.ident.to_string());
    }

    fn visit_expr_closure(&mut self, closure: &syn::ExprClosure) {
        self.visit_expr(&closure.body);
    }
}
