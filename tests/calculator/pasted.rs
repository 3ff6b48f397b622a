//! Text from other CuTe programs, on standard input.

use super::run;
use std::io::{BufRead, BufReader, Write};

/// Each row's text and what it prints, or the start of its refusal.
fn rows() -> Vec<(String, String)> {
    let mut table = [
        include_str!("remembered.tsv"),
        include_str!("spellings.tsv"),
        include_str!("languages.tsv"),
        include_str!("functions.tsv"),
        include_str!("tensors.tsv"),
    ]
    .concat();
    for path in std::env::var("CUTE_PASTED_ROWS").unwrap_or_default().split_terminator(':') {
        table += &std::fs::read_to_string(path).unwrap();
    }
    let rows = table.lines().filter(|line| !line.starts_with("# ")).map(|line| line.replace("\\n", "\n"));
    rows.map(|row| (row.split('\t').next().unwrap().into(), row.split('\t').nth(1).unwrap().into())).collect()
}

fn passes(text: &str, shown: &str) -> bool {
    let (status, output, errors) = run(&[], text);
    let is_right = match shown.starts_with("error: ") {
        true => status == 1 && errors.starts_with(shown),
        false if shown.ends_with(" or error") && status == 1 => output.is_empty(),
        false => (status, output.trim_end()) == (0, shown.trim_end_matches(" or error")),
    };
    if !is_right {
        eprintln!("{text}\n  expected {shown}\n  found {output}{errors}");
    }
    is_right
}

#[test]
fn every_row_is_read() {
    assert_eq!(rows().iter().filter(|(text, shown)| !passes(text, shown)).count(), 0);
}

#[test]
fn line_ends_blanks_and_colours_change_no_value() {
    let is_value = |(_, shown): &(String, String)| !shown.starts_with("error: ");
    let untidy = |text: &str| {
        format!("\u{feff}\r\n\t\x1b[32m{}\x1b[0m \r\n\r\n", text.replace(' ', "\u{a0}").replace('\n', "  \r\n\r\n\t"))
    };
    assert_eq!(rows().into_iter().filter(is_value).filter(|(text, shown)| !passes(&untidy(text), shown)).count(), 0);
}

#[test]
fn an_open_bracket_costs_only_its_line() {
    let (_, output, errors) = run(&[], "4:1\n((4,8):(1,4)\n8:1\nsize(\n  2:1)\n");
    assert_eq!(output, "4:1\n8:1\n2\n");
    assert_eq!(errors, "error: syntax: line 2, column 13: expected `,` or `)`, found the end\n");
}

#[test]
fn names_last_from_one_argument_to_the_next_and_a_refusal_takes_them_away() {
    let (_, output, errors) = run(&["a = 4:2", "cosize(a)", "a = -4:1", "a"], "");
    assert_eq!(output, "7\n");
    assert!(errors.lines().nth(1).unwrap().contains("`a` is unknown"), "{errors}");
}

#[test]
fn a_writer_gets_its_answer_before_the_input_ends() {
    let mut child = super::binary(&[]).spawn().unwrap();
    let (mut input, mut output) = (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
    for (text, answer) in [("a = 4:2\nsize(a)\n", "4"), ("cosize(a)\n", "7")] {
        input.write_all(text.as_bytes()).unwrap();
        assert_eq!(output.next().unwrap().unwrap(), answer);
    }
    drop(input);
    assert!(child.wait().unwrap().success());
}

#[test]
fn the_limits_hold_for_every_form() {
    let wide = format!("a = ({});", "1,".repeat(1000));
    let texts = [
        format!("a = (1,1)\n{}", "a = (a,a)\n".repeat(12)),
        format!("a = 1\n{}", "a = [a]\n".repeat(40)),
        format!("a = LayoutRight\n{}", "a = (a, 1)\n".repeat(40)),
        format!("{wide} [{}]", "a,".repeat(20_000)),
        format!("{wide}\n{}", (0..600).map(|index| format!("n{index} = a\n")).collect::<String>()),
        (0..1001).map(|index| format!("n{index} = 1\n")).collect(),
        "Shape<".repeat(100),
        "-".repeat(100) + "1",
        "1 ? 1 : ".repeat(100) + "1",
        "f{".repeat(100),
        "a[".repeat(100),
    ];
    for text in texts {
        let (status, _, errors) = run(&[], &text);
        assert!(status == 1 && errors.starts_with("error: limit: "), "{text:.60}: {errors:.200}");
    }
}

#[test]
fn flags_name_the_language_and_give_values_to_free_names() {
    let in_language = |language| run(&["--language", language, "0 - 7 // 2"], "").1;
    assert_eq!(["python", "cpp", "rust"].map(in_language), ["-3\n", "-7\n", "-7\n"]);
    let traits = "template <int kHead, class T = float> struct Traits {\n#if __CUDA_ARCH__ >= 800\n\
        static constexpr int kBytes = kHead * sizeof(T);\n#endif\n};\nTraits::kBytes";
    assert_eq!(run(&["--set", "kHead=64", "--set", "T = half_t", "--set", "__CUDA_ARCH__=900"], traits).1, "128\n");
    assert!(run(&["--set", "kHead=64"], traits).2.contains("give `__CUDA_ARCH__` a value"));
    assert!(run(&["--set", "64", "1"], "").2.starts_with("error: syntax: `64` is not NAME=VALUE"));
}
