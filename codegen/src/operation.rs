//! What the signature and the documentation of a function of the algebra say about its public forms.

use heck::ToUpperCamelCase;
use syn::spanned::Spanned;
use syn::{Expr, FnArg, GenericArgument, ImplItemFn, Lit, Meta, Pat, PathArguments, ReturnType, Type, Visibility};

/// The type names of `algebra::words`.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Layout,
    Inner,
    Whole,
    Shape,
    Domain,
    Composed,
    Tiler,
    Coord,
    Tree,
    Num,
    Index,
    Count,
    Offset,
    Cond,
}

pub struct Operation {
    pub name: String,
    /// The name in messages.
    pub title: String,
    pub public: bool,
    /// Whether its typed face is in the module `tuple`.
    pub on_tuples: bool,
    /// The attribute that ties it to a feature, if any.
    pub gate: &'static str,
    pub docs: Vec<String>,
    pub parameters: Vec<(String, Role)>,
    pub result: Role,
    /// Whether the function itself returns `Checked`.
    pub checked: bool,
}

fn last_segment(ty: &Type) -> Option<&syn::PathSegment> {
    if let Type::Path(path) = ty { path.path.segments.last() } else { None }
}

/// The type of the result without its `Checked`, and whether it had one.
pub fn result_of(signature: &syn::Signature) -> (Option<&Type>, bool) {
    let ReturnType::Type(_, ty) = &signature.output else { return (None, false) };
    if let Some(syn::PathSegment { ident, arguments: PathArguments::AngleBracketed(inside) }) = last_segment(ty)
        && let Some(GenericArgument::Type(inner)) = inside.args.first()
        && ident == "Checked"
    {
        return (Some(inner), true);
    }
    (Some(ty), false)
}

fn role(ty: &Type) -> syn::Result<Role> {
    Ok(match last_segment(ty).map(|segment| segment.ident.to_string()).as_deref() {
        Some("Layout") => Role::Layout,
        Some("Inner") => Role::Inner,
        Some("Whole") => Role::Whole,
        Some("Shape") => Role::Shape,
        Some("Domain") => Role::Domain,
        Some("Composed") => Role::Composed,
        Some("Tiler") => Role::Tiler,
        Some("Coord") => Role::Coord,
        Some("Tree") => Role::Tree,
        Some("Num") => Role::Num,
        Some("Index") => Role::Index,
        Some("Count") => Role::Count,
        Some("Offset") => Role::Offset,
        Some("Cond") => Role::Cond,
        _ => return Err(syn::Error::new(ty.span(), "an operation cannot take or give this type")),
    })
}

fn string(expr: &Expr) -> Option<String> {
    if let Expr::Lit(syn::ExprLit { lit: Lit::Str(text), .. }) = expr { Some(text.value()) } else { None }
}

impl Operation {
    /// `None` for a helper.
    pub fn of(file: &str, function: &ImplItemFn) -> syn::Result<Option<Operation>> {
        let (mut docs, mut alias) = (Vec::new(), None);
        for attribute in function.attrs.iter().filter(|attribute| attribute.path().is_ident("doc")) {
            match &attribute.meta {
                Meta::NameValue(line) => docs.extend(string(&line.value)),
                _ => alias = string(&attribute.parse_args::<syn::MetaNameValue>()?.value),
            }
        }
        let (signature, public) = (&function.sig, matches!(function.vis, Visibility::Public(_)));
        if !public && alias.is_none() {
            return Ok(None);
        }
        let refuse = |message| Err(syn::Error::new(signature.span(), message));
        let mut parameters = Vec::new();
        for input in &signature.inputs {
            if let FnArg::Typed(input) = input {
                let Pat::Ident(name) = &*input.pat else { return refuse("each operand needs a name") };
                parameters.push((name.ident.to_string(), role(&input.ty)?));
            }
        }
        let ((Some(result), checked), 1..=3) = (result_of(signature), parameters.len()) else {
            return refuse("an operation has one to three operands and a result");
        };
        if public && !docs.contains(&" ```example".to_owned()) {
            return refuse("a public operation needs an example in its documentation");
        }
        let name = signature.ident.to_string();
        let title = alias.unwrap_or_else(|| name.clone());
        let on_tuples = file.ends_with("/tuple.rs");
        let gate = crate::gate_of(function);
        Ok(Some(Operation { name, title, public, on_tuples, gate, docs, parameters, result: role(result)?, checked }))
    }

    /// The name of the marker type.
    pub fn type_name(&self) -> String {
        self.name.to_upper_camel_case()
    }

    /// The name of the typed function, within its module.
    pub fn typed_name(&self) -> &str {
        self.name.strip_prefix("tuple_").unwrap_or(&self.name)
    }

    /// The path of the typed function from the root of the crate.
    pub fn typed_path(&self) -> String {
        let owner = match self.result {
            _ if self.is_method() => "AnyLayout::",
            _ if self.on_tuples => "tuple::",
            Role::Layout => "Layout::",
            _ => "",
        };
        format!("{owner}{}", self.typed_name())
    }

    pub fn alias_name(&self) -> String {
        self.typed_name().to_upper_camel_case()
    }

    /// Whether it is a method of layouts.
    pub fn is_method(&self) -> bool {
        matches!(self.parameters[0].1, Role::Layout | Role::Inner | Role::Whole)
    }

    /// Whether some operands make it refuse.
    pub fn can_refuse(&self) -> bool {
        self.checked || self.parameters.iter().any(|(_, role)| !matches!(role, Role::Inner | Role::Tree))
    }

    /// The first paragraph of the documentation, as comment lines.
    pub fn summary(&self, indent: &str) -> String {
        let lines = self.docs.iter().take_while(|line| !line.is_empty());
        lines.map(|line| format!("{indent}///{line}\n")).collect()
    }

    /// The whole documentation, as comment lines, with examples that run.
    pub fn documentation(&self, indent: &str) -> String {
        let imports = if self.on_tuples { "{prelude::*, tuple}" } else { "prelude::*" };
        let line = |line: &String| match line.as_str() {
            " ```example" => format!("{indent}/// ```\n{indent}/// # use cute_algebra::{imports};\n"),
            _ => format!("{indent}///{line}\n"),
        };
        self.docs.iter().map(line).collect()
    }
}
