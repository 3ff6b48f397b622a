//! The message of a typed refusal. It is `const`, so that compile time and run time say the same words.

use super::{Form, Kind};
use crate::fault::{Fault, Obstacle};

const CAPACITY: usize = 1024;
/// Operands are cut short here, to leave room for the reason.
const OPERANDS_END: usize = 720;
const UNMERGED: &str = "; two leaves continue each other, but the result's type has a static integer there: make it dynamic, or use `to_dyn`";
const UNMERGED_MULTIPLE: &str =
    "; two leaves continue each other, but the result's type has a `Multiple` there: pass its `get()`, or use `to_dyn`";

pub struct Text<'v> {
    bytes: [u8; CAPACITY],
    len: usize,
    end: usize,
    /// The dynamic values that are still to print. Missing ones print as `?`.
    values: &'v [i64],
}

/// The indices that lead to a component of a vector, innermost first.
struct Path<'p>(i64, Option<&'p Path<'p>>);

impl<'v> Text<'v> {
    const fn new(values: &'v [i64]) -> Self {
        Text { bytes: [0; CAPACITY], len: 0, end: CAPACITY, values }
    }

    /// `kind: operation(operands): reason`, where `operands` holds the first one and a tuple of the others.
    pub const fn refusal(fault: &Fault, operation: &str, operands: &Form, values: &'v [i64]) -> Self {
        let mut text = Text::new(values);
        text.end = OPERANDS_END;
        text.put(fault.kind.name()).put(": ").put(operation).put("(");
        if let [first, others] = operands.children() {
            text.form(first);
            let mut others = others.children();
            while let [next, rest @ ..] = others {
                text.put(", ").form(next);
                others = rest;
            }
        }
        let cut = text.len == OPERANDS_END;
        text.end = CAPACITY;
        text.put(if cut { "...): " } else { "): " }).put_reason(fault);
        text
    }

    /// A type in CuTe's notation, with `?` for its dynamic integers.
    #[cfg(feature = "alloc")]
    pub const fn of(form: &Form) -> Self {
        let mut text = Text::new(&[]);
        text.form(form);
        text
    }

    /// The sentence of a fault, with its numbers.
    #[cfg(feature = "alloc")]
    pub const fn reason(fault: &Fault) -> Self {
        let mut text = Text::new(&[]);
        text.put_reason(fault);
        text
    }

    pub const fn as_str(&self) -> &str {
        match core::str::from_utf8(self.bytes.split_at(self.len).0) {
            Ok(text) => text,
            Err(_) => unreachable!(),
        }
    }

    const fn put_reason(&mut self, fault: &Fault) {
        let (mut rest, mut numbers) = (fault.text.as_bytes(), fault.numbers.as_slice());
        loop {
            match (rest, numbers) {
                ([b'{', b'}', tail @ ..], [number, others @ ..]) => {
                    self.number(*number);
                    (rest, numbers) = (tail, others);
                }
                ([byte, tail @ ..], _) => {
                    self.byte(*byte);
                    rest = tail;
                }
                ([], _) => break,
            }
        }
        self.put(match fault.unmerged {
            Some(Obstacle::Static) => UNMERGED,
            Some(Obstacle::Multiple) => UNMERGED_MULTIPLE,
            None => "",
        });
    }

    const fn byte(&mut self, byte: u8) {
        if self.len < self.end && byte.is_ascii() {
            self.bytes[self.len] = byte;
            self.len += 1;
        }
    }

    const fn put(&mut self, text: &str) -> &mut Self {
        let mut bytes = text.as_bytes();
        while let [byte, rest @ ..] = bytes {
            self.byte(*byte);
            bytes = rest;
        }
        self
    }

    const fn number(&mut self, number: i64) -> &mut Self {
        if number == Fault::UNKNOWN {
            return self.put("?");
        }
        self.put(if number < 0 { "-" } else { "" });
        if number.abs() >= 10 {
            self.number(number.abs() / 10);
        }
        self.byte(b'0' + (number.abs() % 10) as u8);
        self
    }

    const fn form(&mut self, form: &Form) -> &mut Self {
        match *form {
            Form::Static(value) | Form::Constant(value) => self.number(value),
            Form::Dynamic(divisor) => match (self.values, divisor) {
                ([value, rest @ ..], _) => {
                    self.values = rest;
                    self.number(*value)
                }
                ([], 0) => self.put("?"),
                ([], _) => self.put("?{div=").number(divisor as i64).put("}"),
            },
            Form::Keep => self.put("_"),
            Form::Function => self.put("fn"),
            Form::Refused(_) => self.put("refused"),
            Form::Node(Kind::Tuple, items) => self.put("(").list(items, ",").put(")"),
            Form::Node(Kind::Layout, parts) => self.list(parts, ":"),
            Form::Node(Kind::Xor, [Form::Static(0)]) => self.put("0"),
            Form::Node(Kind::Xor, mask) => self.put("^").list(mask, ""),
            Form::Node(Kind::Swizzle, fields) => self.put("Sw<").list(fields, ",").put(">"),
            Form::Node(Kind::Composed, parts) => {
                let (open, close) = if let Form::Node(Kind::Composed, _) = parts[0] { ("[", "]") } else { ("", "") };
                self.put(open).form(&parts[0]).put(close).put(" o ").stride(&parts[1]).put(" o ").form(&parts[2])
            }
            Form::Node(Kind::Vector, components) => self.stride(&components[0]),
        }
    }

    /// A tuple as a sum of bases.
    const fn stride(&mut self, components: &Form) -> &mut Self {
        let start = self.len;
        self.terms(components, None, start);
        self.put(if self.len == start { "0" } else { "" })
    }

    const fn list(&mut self, mut items: &[Form], separator: &str) -> &mut Self {
        while let [item, rest @ ..] = items {
            self.form(item).put(if rest.is_empty() { "" } else { separator });
            items = rest;
        }
        self
    }

    const fn terms(&mut self, component: &Form, mut path: Option<&Path<'_>>, start: usize) {
        if let Form::Node(Kind::Tuple, items) = component {
            let mut index = 0;
            while index < items.len() {
                self.terms(&items[index], Some(&Path(index as i64, path)), start);
                index += 1;
            }
        } else if !matches!(component, Form::Static(0)) {
            self.put(if self.len == start { "" } else { "+" }).form(component);
            while let Some(Path(index, outer)) = path {
                self.put("@").number(*index);
                path = *outer;
            }
        }
    }
}
