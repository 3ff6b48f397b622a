//! Operators, by each language's precedence.

use super::language::Language;
use super::lexer::{Kind, Token};
use super::parser::{Parsed, Parser};
use super::syntax::Expression;
use alloc::{boxed::Box, vec, vec::Vec};

/// What surrounds an expression.
#[derive(Clone, Copy, Default)]
pub struct Inside {
    /// A line's end means nothing.
    pub brackets: bool,
    /// `>` closes a template.
    pub angles: bool,
    /// `:` belongs to a `?`, a slice or a block.
    pub colon: bool,
    /// `(8)` is a tuple.
    pub notation: bool,
}

const COMPARISONS: [&str; 10] = ["==", "!=", "<", ">", "<=", ">=", "is", "is not", "in", "not in"];
const BITWISE: [&str; 3] = ["&", "^", "|"];
/// That of Python's `not`.
const NEGATION: u8 = 3;
/// That of `+` and `-`, which is all that may stand between two `<<` of a stream.
pub const SUM: u8 = 12;

/// C++ compares before its bitwise operators, and the others after them.
fn precedence(operator: &str, language: Language) -> Option<u8> {
    Some(match operator {
        "is" | "is not" | "in" | "not in" if language != Language::Python => return None,
        "||" | "or" => 1,
        "&&" | "and" => 2,
        "==" | "!=" if language == Language::Cpp => 9,
        _ if COMPARISONS.contains(&operator) => {
            if language == Language::Cpp {
                10
            } else {
                4
            }
        }
        "|" => 5,
        "^" => 6,
        "&" => 7,
        "<<" | ">>" => 11,
        "+" | "-" => SUM,
        "*" | "/" | "//" | "%" => 13,
        _ => return None,
    })
}

impl Parser<'_> {
    pub(super) fn outermost(&self) -> Inside {
        Inside { notation: self.language() == Language::Notation, ..Inside::default() }
    }

    /// All the tokens as one expression.
    pub fn whole_expression(&mut self) -> Parsed<Expression> {
        let value = self.expression(Inside { brackets: true, ..self.outermost() })?;
        self.eat(",");
        if self.at < self.tokens.len() { self.expected("the end of the text") } else { Ok(value) }
    }

    /// The next token, unless a line's end has ended the statement before it.
    pub(super) fn continuation(&self, inside: Inside) -> Option<&Token> {
        let token = self.ahead(0)?;
        let is_indented = token.place.column > self.tokens[self.start].place.column;
        let goes_on = match &*token.text {
            _ if !token.starts_line || inside.brackets => true,
            "." | ":" | "<<" | "=" => true,
            "o" => self.ahead(1).is_some_and(|next| !next.starts_line && !next.is_any(&["=", ".", ";"])),
            _ if token.kind != Kind::Mark => false,
            "(" | "[" | "{" | "<" | "%" | "!" => self.is_declaration || is_indented && self.language().has_semicolons(),
            _ => self.language().has_semicolons() || is_indented && self.language() == Language::Notation,
        };
        goes_on.then_some(token)
    }

    pub(super) fn continues_with(&self, inside: Inside, text: &str) -> bool {
        self.continuation(inside).is_some_and(|token| token.is(text))
    }

    pub(super) fn expression(&mut self, inside: Inside) -> Parsed<Expression> {
        let first = self.operators(inside, 1)?;
        if self.continues_with(inside, "?") {
            return self.nested(|this| {
                this.next();
                let then = this.expression(Inside { colon: true, brackets: true, ..inside })?;
                this.expect(":")?;
                Ok(Expression::Choice(Box::new([first, then, this.expression(inside)?])))
            });
        }
        if self.continues_with(inside, "if") && !self.language().has_semicolons() {
            return self.nested(|this| {
                this.next();
                let condition = this.operators(inside, 1)?;
                this.expect("else")?;
                Ok(Expression::Choice(Box::new([condition, first, this.expression(inside)?])))
            });
        }
        let mut links = vec![first];
        // C++ prints a swizzled pointer as `Sw<3,4,3>_smem_ptr…`.
        let is_attached = |token: &Token| matches!(token.kind, Kind::Pointer(..)) && token.text.starts_with('_');
        while self.continues_with(inside, "o") || self.ahead(0).is_some_and(is_attached) {
            self.eat("o");
            links.push(self.operators(Inside { notation: true, ..inside }, 1)?);
        }
        Ok(if links.len() == 1 { links.remove(0) } else { Expression::Chain(links) })
    }

    /// The operator that comes next, and how many tokens it has.
    pub(super) fn operator(&self, inside: Inside) -> Option<(Token, usize)> {
        let first = self.continuation(inside).filter(|token| matches!(token.kind, Kind::Mark | Kind::Word))?;
        if self.sees(&["is", "not"]) || self.sees(&["not", "in"]) {
            return Some((first.replaced(Kind::Word, if first.is("is") { "is not" } else { "not in" }), 2));
        }
        if !first.is(">") {
            return Some((first.clone(), 1));
        }
        let joins = |count, text| self.ahead(count).is_some_and(|token: &Token| token.is(text) && !token.is_spaced);
        let text = match (joins(1, ">"), joins(1, "="), joins(2, "=")) {
            (true, _, true) => ">>=",
            (true, ..) => ">>",
            (_, true, _) => ">=",
            _ => ">",
        };
        (!inside.angles || text == ">=").then(|| (first.replaced(Kind::Mark, text), text.len()))
    }

    /// Operands with the operators of this precedence and higher.
    pub(super) fn operators(&mut self, inside: Inside, least: u8) -> Parsed<Expression> {
        let language = self.language();
        let first = match self.sees(&["not"]) && !language.has_semicolons() && least <= NEGATION {
            true => self.nested(|this| {
                Ok(Expression::Unary(this.next().clone(), Box::new(this.operators(inside, NEGATION)?)))
            })?,
            false => self.unary(inside)?,
        };
        let (mut first, mut rest) = (first, Vec::<(Token, Expression)>::new());
        while let Some((operator, count)) = self.operator(inside)
            && let Some(level) = precedence(&operator.text, language).filter(|level| *level >= least)
        {
            self.at += count;
            let right = self.operators(inside, level + 1)?;
            if operator.is_any(&COMPARISONS) && language != Language::Cpp {
                let is_bitwise =
                    |rest: &[(Token, Expression)]| rest.last().is_some_and(|(own, _)| own.is_any(&BITWISE));
                let is_mixed =
                    is_bitwise(&rest) || matches!(&right, Expression::Operators(_, rest) if is_bitwise(rest));
                let is_chained = rest.is_empty() && matches!(first, Expression::Comparisons(..));
                if (is_mixed && language == Language::Notation) || (is_chained && language != Language::Python) {
                    self.at -= 1;
                    return self.not_read("this comparison, on whose meaning the languages disagree,");
                }
                first = match (first, is_chained) {
                    (Expression::Comparisons(first, mut others), true) => {
                        others.push((operator, right));
                        Expression::Comparisons(first, others)
                    }
                    (first, _) => Expression::Comparisons(
                        Box::new(joined(first, core::mem::take(&mut rest))),
                        vec![(operator, right)],
                    ),
                };
            } else {
                rest.push((operator, right));
            }
        }
        Ok(joined(first, rest))
    }

    fn unary(&mut self, inside: Inside) -> Parsed<Expression> {
        // `-4:1` has a negative extent, and `-2 ** 2` is negative.
        let is_literal = self.sees_negative_literal() && !self.ahead(2).is_some_and(|next| next.is_any(&["**", "."]));
        let is_mlir = self.sees(&["!", "cute", "."]);
        if self.sees_any(&["-", "+", "!", "~", "&", "*"]) && !is_literal && !is_mlir && !self.sees(&["&", "mut"]) {
            return self.nested(|this| Ok(Expression::Unary(this.next().clone(), Box::new(this.unary(inside)?))));
        }
        let base = self.link(inside)?;
        if !self.continues_with(inside, "**") {
            return Ok(base);
        }
        self.nested(|this| Ok(Expression::Operators(Box::new(base), vec![(this.next().clone(), this.unary(inside)?)])))
    }

    pub(super) fn sees_negative_literal(&self) -> bool {
        self.sees(&["-"]) && self.ahead(1).is_some_and(|next| matches!(next.kind, Kind::Number | Kind::Basis))
    }
}

fn joined(first: Expression, rest: Vec<(Token, Expression)>) -> Expression {
    if rest.is_empty() { first } else { Expression::Operators(Box::new(first), rest) }
}
