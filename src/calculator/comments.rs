//! What a pasted line holds besides its statements.

use alloc::{format, string::String, vec::Vec};

/// The line with spaces in place of its comments, so that columns stay. `in_block` lasts from `/*` to `*/`.
pub fn without_comments(line: &str, in_block: &mut bool) -> String {
    // Any other `#define` is a comment, like every line that starts with `#`.
    if let ["#define", name, value, ref rest @ ..] = line.split_whitespace().take(4).collect::<Vec<_>>()[..]
        && !*in_block
        && name.chars().all(is_word)
        && value.parse::<i64>().is_ok()
        && rest.iter().all(|word| word.starts_with("//"))
    {
        return format!("{name} = {value}");
    }
    let (mut code, mut quotes, mut letters) = (String::new(), Quotes::default(), line.char_indices());
    let mut is_code_to_the_end = false;
    while let Some((at, letter)) = letters.next() {
        let rest = &line[at..];
        if rest.starts_with(if *in_block { "*/" } else { "/*" }) && quotes.0.is_none() {
            *in_block = !*in_block;
            letters.next();
            code.push_str("  ");
            continue;
        }
        match letter {
            _ if *in_block => {}
            _ if quotes.cover(letter) => {}
            '#' if !rest.starts_with("#tsl") => break,
            '/' if rest.starts_with("//") => {
                is_code_to_the_end = is_code_to_the_end || !is_prose(rest);
                if !(is_code_to_the_end && ends_an_operand(&code)) {
                    break;
                }
                code.extend(letters.next().map(|(_, slash)| slash));
            }
            _ => {}
        }
        code.push(if *in_block { ' ' } else { letter });
    }
    code
}

pub fn is_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

fn ends_an_operand(code: &str) -> bool {
    code.trim_end().ends_with(|letter| is_word(letter) || matches!(letter, ')' | ']'))
}

/// Whether what follows `//` cannot be Python's divisor. If it can, the value before it decides.
fn is_prose(rest: &str) -> bool {
    let rest = rest[2..].split('#').next().unwrap_or_default().trim();
    let mut neighbours = rest.split_whitespace().zip(rest.split_whitespace().skip(1));
    !rest.starts_with(|letter| is_word(letter) || letter == '(')
        || rest.ends_with(['.', ':'])
        || rest.contains(|letter: char| !(letter.is_ascii_alphanumeric() || " \t_()[].,:;*/+-%=".contains(letter)))
        || neighbours.any(|(first, second)| ends_an_operand(first) && second.starts_with(is_word))
}

/// Whether this is a line of the table that `print_layout` draws below a layout.
pub fn is_table_line(line: &str) -> bool {
    let is_drawn =
        line.chars().all(|letter| letter.is_ascii_digit() || letter.is_whitespace() || "|+-".contains(letter));
    let columns = line.split_whitespace().enumerate();
    let is_heading = columns.clone().count() > 1 && { columns }.all(|(index, word)| word.parse() == Ok(index));
    is_drawn && (is_heading || line.trim_end().ends_with('|') || line.trim_start().starts_with("+--"))
}

/// The quote that is open, while a line is read letter by letter.
#[derive(Default)]
pub struct Quotes(Option<char>);

impl Quotes {
    /// Takes the next letter, and says whether it is quoted or a quote.
    pub fn cover(&mut self, letter: char) -> bool {
        let was_open = self.0.is_some();
        self.0 =
            if was_open { self.0.filter(|own| *own != letter) } else { matches!(letter, '"' | '\'').then_some(letter) };
        was_open || self.0.is_some()
    }
}
