//! The preprocessor of C++: conditions, and macros that have no parameters.

use super::lexer::{Kind, Token};
use crate::error::Error;
use crate::fault::ErrorKind;
use crate::notation::Place;
use alloc::{collections::BTreeMap, format, rc::Rc, string::ToString, vec::Vec};

const MOST_MACROS: usize = 1000;
/// For all the expansions of one input.
const MOST_TOKENS: usize = 1 << 18;
const DEEPEST: usize = 64;

enum Macro {
    Tokens(Vec<Token>),
    /// It has parameters. These are the tokens of its body.
    Function(Vec<Token>),
    /// The text says that it is not defined.
    Undefined,
    /// A line under a condition that is not known has set it.
    Unknown,
}

#[derive(Clone, Copy, PartialEq)]
enum Arm {
    Taken,
    /// No arm has been taken yet.
    Waiting,
    Over,
    Unknown,
}

/// What a condition needs from the session.
pub trait Conditions {
    /// Whether the user has given this name a value.
    fn is_given(&self, name: &str) -> bool;
    fn holds(&mut self, condition: &[Token]) -> Result<bool, Error>;
}

#[derive(Default)]
pub struct Preprocessor {
    macros: BTreeMap<Rc<str>, Macro>,
    arms: Vec<Arm>,
    /// The last one that stood in lines that count.
    last_directive: Option<Place>,
    room: usize,
}

/// Whether a compiler or CUTLASS may define this name, so that the text's silence on it says nothing.
fn is_reserved(name: &str) -> bool {
    name.starts_with('_') || name.starts_with("CUTE_") || name.starts_with("CUTLASS_") || name.starts_with("CUDA")
}

fn fault(at: &Token, kind: ErrorKind, reason: &str) -> [Token; 2] {
    [at.replaced(Kind::Fault(kind), reason), doubtful(at, "")]
}

fn doubtful(at: &Token, name: &str) -> Token {
    Token { starts_line: false, ..at.replaced(Kind::Doubtful, name) }
}

impl Preprocessor {
    pub fn run(&mut self, tokens: &[Token], conditions: &mut dyn Conditions) -> Vec<Token> {
        let mut output = Vec::new();
        self.room = MOST_TOKENS;
        for line in tokens.chunk_by(|_, next| !next.starts_line) {
            let start = output.len();
            if line[0].kind == Kind::Directive {
                if self.is_active() {
                    self.last_directive = Some(line[0].place);
                }
                self.directive(line, conditions, &mut output);
            } else if self.is_active() {
                line.iter().for_each(|token| self.expand(token, token, &mut Vec::new(), &mut output));
                output.get_mut(start).into_iter().for_each(|first| first.starts_line = true);
            } else if self.is_doubtful() {
                let is_set = |pair: &&[Token]| {
                    pair[0].kind == Kind::Word
                        && (pair[1].text.ends_with('=') || pair[1].is_any(&[";", "{", "++", "--"]))
                };
                output.extend(line.windows(2).filter(is_set).map(|pair| doubtful(&pair[0], &pair[0].text)));
            }
        }
        output
    }

    /// Ends an input. Its macros stay. If a condition with no `#endif` has hidden the last lines, this gives its place.
    pub fn finish(&mut self) -> Option<Place> {
        let hidden_from = self.last_directive.filter(|_| !self.is_active());
        self.arms.clear();
        hidden_from
    }

    fn is_active(&self) -> bool {
        self.arms.last().is_none_or(|arm| *arm == Arm::Taken)
    }

    fn is_doubtful(&self) -> bool {
        self.arms.last() == Some(&Arm::Unknown)
    }

    fn directive(&mut self, line: &[Token], conditions: &mut dyn Conditions, output: &mut Vec<Token>) {
        let (first, rest) = (&line[0], &line[1..]);
        match (&*first.text, self.arms.last().copied(), rest) {
            ("if" | "ifdef" | "ifndef", None | Some(Arm::Taken), _) | ("elif", Some(Arm::Waiting), _) => {
                self.arms.truncate(self.arms.len() - usize::from(*first.text == *"elif"));
                let arm = match self.condition(line, conditions) {
                    Ok(true) => Arm::Taken,
                    Ok(false) => Arm::Waiting,
                    Err(reason) => {
                        output.extend(fault(
                            first,
                            ErrorKind::Syntax,
                            &format!("this condition is not known: {reason}"),
                        ));
                        Arm::Unknown
                    }
                };
                self.arms.push(arm);
            }
            ("if" | "ifdef" | "ifndef", Some(outer), _) => {
                self.arms.push(if outer == Arm::Unknown { outer } else { Arm::Over })
            }
            ("elif" | "else", Some(arm), _) => {
                self.arms.pop();
                self.arms.push(match arm {
                    Arm::Waiting => Arm::Taken,
                    Arm::Unknown => arm,
                    _ => Arm::Over,
                });
            }
            ("endif", Some(_), _) => _ = self.arms.pop(),
            ("elif" | "else", None, _) => {
                output.extend(fault(first, ErrorKind::Syntax, "the `#if` of this arm is missing"));
                self.arms.push(Arm::Unknown);
            }
            ("define" | "undef", _, [name, body @ ..]) if self.is_active() || self.is_doubtful() => {
                let own = match body.first() {
                    _ if self.is_doubtful() => Macro::Unknown,
                    _ if *first.text == *"undef" => Macro::Undefined,
                    Some(open) if open.is("(") && !open.is_spaced => Macro::Function(body.into()),
                    _ => Macro::Tokens(body.into()),
                };
                if self.macros.len() < MOST_MACROS || self.macros.contains_key(&name.text) {
                    self.macros.insert(name.text.clone(), own);
                } else {
                    output.extend(fault(first, ErrorKind::Limit, &format!("there is room for {MOST_MACROS} macros")));
                    output.push(doubtful(first, &name.text));
                }
            }
            ("error", ..) if self.is_active() => {
                output.extend(fault(first, ErrorKind::Syntax, "the text has `#error` here"))
            }
            _ => {}
        }
    }

    fn is_defined(&self, name: &str, conditions: &dyn Conditions) -> Result<bool, Rc<str>> {
        match self.macros.get(name) {
            Some(Macro::Unknown) => Err(format!("`{name:.40}` may or may not be defined").into()),
            Some(own) => Ok(!matches!(own, Macro::Undefined)),
            None if conditions.is_given(name) => Ok(true),
            None if is_reserved(name) => Err(format!("give `{name:.40}` a value, or `#undef` it").into()),
            None => Ok(false),
        }
    }

    fn condition(&mut self, line: &[Token], conditions: &mut dyn Conditions) -> Result<bool, Rc<str>> {
        if let (directive @ ("ifdef" | "ifndef"), Some(name)) = (&*line[0].text, line.get(1)) {
            return Ok(self.is_defined(&name.text, conditions)? == (directive == "ifdef"));
        }
        let (mut expanded, mut rest) = (Vec::new(), &line[1..]);
        while let Some(token) = rest.split_off_first() {
            let name = match rest {
                [open, name, close, after @ ..] if token.is("defined") && open.is("(") && close.is(")") => {
                    Some((name, after))
                }
                [name, after @ ..] if token.is("defined") => Some((name, after)),
                _ => None,
            };
            match name {
                Some((name, after)) => {
                    expanded.push(
                        token.replaced(Kind::Number, if self.is_defined(&name.text, conditions)? { "1" } else { "0" }),
                    );
                    rest = after;
                }
                None => self.expand(token, token, &mut Vec::new(), &mut expanded),
            }
        }
        // What is left of the names counts as 0.
        for token in expanded
            .iter_mut()
            .filter(|token| token.kind == Kind::Word && !token.is_any(&["true", "false", "and", "or", "not"]))
        {
            self.is_defined(&token.text, conditions)?;
            if !conditions.is_given(&token.text) {
                *token = token.replaced(Kind::Number, "0");
            }
        }
        conditions.holds(&expanded).map_err(|error| error.to_string().into())
    }

    /// Adds `token`, or what it stands for, at the place of `used`. A macro is not expanded inside itself.
    fn expand(&mut self, token: &Token, used: &Token, active: &mut Vec<Rc<str>>, output: &mut Vec<Token>) {
        let own = self.macros.get(&token.text).filter(|_| token.kind == Kind::Word && !active.contains(&token.text));
        match own {
            None | Some(Macro::Undefined) => {
                output.push(Token { place: used.place, starts_line: false, ..token.clone() })
            }
            Some(Macro::Tokens(body) | Macro::Function(body)) if body.len() >= self.room || active.len() >= DEEPEST => {
                self.room = 0;
                output.push(used.replaced(Kind::Fault(ErrorKind::Limit), "the macros expand to too much"));
            }
            Some(Macro::Tokens(body)) => {
                let (body, start) = (body.clone(), output.len());
                self.room -= body.len() + 1;
                active.push(token.text.clone());
                body.iter().for_each(|inner| self.expand(inner, used, active, output));
                active.pop();
                output.get_mut(start).into_iter().for_each(|first| first.is_spaced = true);
            }
            Some(Macro::Function(body)) => {
                self.room -= body.len() + 1;
                // The name stays, so that its arguments count as passed to a function that is not known.
                output.push(used.replaced(Kind::Fault(ErrorKind::Syntax), "a macro with parameters is not read"));
                output.push(Token { starts_line: false, ..token.clone() });
                let is_set = |pair: &&[Token]| pair[1].text.ends_with('=') || pair[1].is_any(&["++", "--"]);
                let stepped = body.windows(2).filter(|pair| pair[0].is_any(&["++", "--"])).map(|pair| &pair[1]);
                let names: Vec<_> = body
                    .windows(2)
                    .filter(is_set)
                    .map(|pair| &pair[0])
                    .chain(stepped)
                    .map(|name| doubtful(used, &name.text))
                    .collect();
                output.extend(names);
            }
            Some(Macro::Unknown) => {
                output.push(used.replaced(
                    Kind::Fault(ErrorKind::Syntax),
                    &format!("`{:.40}` depends on a condition that is not known", token.text),
                ));
            }
        }
    }
}
