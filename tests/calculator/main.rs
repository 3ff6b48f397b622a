//! The binary, as users run it.

mod kernels;
mod pasted;
#[path = "../support/releases.rs"]
mod releases;

use std::io::Write;
use std::process::{Command, Stdio};

fn binary(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_cute-algebra"));
    command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

/// The exit status, the output and the errors.
fn run(arguments: &[&str], input: &str) -> (i32, String, String) {
    let mut child = binary(arguments).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8(output.stdout).unwrap(),
        String::from_utf8(output.stderr).unwrap(),
    )
}

#[test]
fn evaluates_nested_calls() {
    let expressions =
        ["composition((6,2):(8,2), (4,3):(3,1))", "size(coalesce(logical_divide(_24:_1, 4)))", "upcast(8:1, 2)"];
    assert_eq!(run(&expressions, ""), (0, "((2,2),3):((24,2),8)\n24\n4:1\n".into(), String::new()));
}

#[test]
fn a_tile_is_drawn_from_where_it_starts() {
    let tile = "local_tile((8,12):(12,1), (4,3), (1,2))";
    assert!(run(&["--table", tile], "").1.contains("0 | 54 | 55 | 56 |"));
    assert!(run(&["--table", "--banks", "2", tile], "").1.contains("0 | 27 | 27 | 28 |"));
}

#[test]
fn reads_what_users_paste() {
    let input = "\u{feff}(_4,_8):(_1,_4)\r\n\r\n  (4, 8):(1, 4)  \r\n# a comment\nLayout((4, 8), (1, 4))\r(4,8):(1,4)\n \t\n(4,8,):(1,4,),";
    assert_eq!(run(&[], input), (0, "(4,8):(1,4)\n".repeat(5), String::new()));
}

#[test]
fn a_refusal_goes_to_standard_error_and_the_next_line_is_read() {
    let (status, output, errors) = run(&[], "composition((4,6,8):(2,3,5), 6:3)\n4:1\n");
    assert_eq!((status, output.as_str()), (1, "4:1\n"));
    assert!(errors.starts_with("error: stride-divisibility: composition((4,6,8):(2,3,5), 6:3): "), "{errors}");
}

#[test]
fn bad_input_gets_one_short_line() {
    let cases: [(&[&str], String, &str); 10] = [
        (&[], "((4,8):(1,4)".into(), "syntax"),
        (&[], "frobnicate(4:1)".into(), "syntax"),
        (&[], "coalesce(4:1, 1, 2)".into(), "syntax"),
        (&[], "(4,-8):(1,4)".into(), "negative-extent"),
        (&[], "size((4294967296,4294967296):(0,0))".into(), "overflow"),
        (&[], "(".repeat(200_000), "limit"),
        (&[], "(".repeat(2_000), "limit"),
        (&[], "1,".repeat(1 << 19), "limit"),
        (&["--svg"], "(40000,25000):(1,40000)".into(), "limit"),
        (&["--table"], "(2,2,2):(1,2,4)".into(), "rank-mismatch"),
    ];
    for (arguments, input, kind) in cases {
        let (status, output, errors) = run(arguments, &input);
        assert_eq!((status, output.as_str(), errors.lines().count()), (1, "", 1), "{errors:.300}");
        assert!(errors.starts_with(&format!("error: {kind}: ")) && errors.len() < 160, "{errors:.300}");
    }
}

#[test]
fn a_closed_pipe_is_no_panic() {
    let mut child = binary(&["--svg"]).spawn().unwrap();
    drop(child.stdout.take());
    child.stdin.take().unwrap().write_all(b"(64,64):(1,64)\n").unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn draws_threads_and_values() {
    let table = "\
(2,2):(2,1)
        0       1
  +-------+-------+
0 | T0 V0 | T1 V0 |
  +-------+-------+
1 | T0 V1 | T1 V1 |
  +-------+-------+
";
    assert_eq!(run(&["--tile", "(2,2)", "(2,2):(2,1)"], "").1, table);
    assert!(run(&["--tile", "(2,1)", "(2,2):(2,1)"], "").2.starts_with("error: index-out-of-range"));
}

#[test]
fn a_caption_stays_text() {
    let draw = |format| run(&[format, "--caption", "</text>&\\input{x}%\n$", "2:1"], "").1;
    assert!(draw("--svg").contains(">&lt;/text&gt;&amp;\\input{x}% $</text>"));
    assert!(
        draw("--latex")
            .contains("{</text>\\symbol{38}\\symbol{92}input\\symbol{123}x\\symbol{125}\\symbol{37} \\symbol{36}};")
    );
}

#[test]
fn the_pictures_in_the_docs_are_current() {
    let pictures: [(&str, &[&str]); 7] = [
        ("atom", &["SM80_16x8x16_F32F16F16F32_TN"]),
        ("tiled-mma", &["layout_c(make_tiled_mma(SM80_16x8x16_F32F16F16F32_TN, (2,2,1)))"]),
        ("conflicts", &["--banks", "2", "(8,32):(32,1)"]),
        ("cured", &["--banks", "2", "Sw<2,3,3> o (8,32):(32,1)"]),
        ("swizzle", &["Sw<3,0,3> o 0 o (8,8):(8,1)"]),
        ("nested", &["(4,(2,3)):(2,(1,8))"]),
        ("threads", &["--tile", "(4,8)", "((2,4),(2,2)):((2,8),(1,4))"]),
    ];
    for (name, arguments) in pictures {
        let path = format!("{}/docs/pictures/{name}.svg", env!("CARGO_MANIFEST_DIR"));
        assert_eq!(std::fs::read_to_string(path).unwrap(), run(&[&["--svg"], arguments].concat(), "").1);
    }
}

fn page(path: &str) -> String {
    std::fs::read_to_string(format!("{}/{path}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

#[test]
fn the_transcripts_in_the_docs_are_current() {
    let pages = ["hopper", "notation", "calculator", "coming-from-cute", "bank-conflicts"];
    replay(&(pages.map(|name| page(&format!("docs/{name}.md"))).concat() + &page("README.md")));
}

#[test]
fn the_transcripts_of_each_release_still_hold() {
    let manual = |release| releases::git(&["grep", "-h", "", release, "--", "README.md", "docs/*.md"]);
    replay(&releases::all().map(manual).collect::<String>());
}

fn replay(pages: &str) {
    let transcripts: Vec<_> = pages.split("$ cute-algebra ").skip(1).collect();
    assert!(transcripts.len() > 5);
    for transcript in transcripts {
        let (command, shown) = transcript.split("```").next().unwrap().rsplit_once("'\n").unwrap();
        let (flags, expression) = command.split_once('\'').unwrap();
        let (_, output, errors) = run(&flags.split_whitespace().chain([expression]).collect::<Vec<_>>(), "");
        assert_eq!(output + &errors, shown);
    }
}

#[test]
fn the_differences_from_cute_are_current() {
    let page = page("docs/coming-from-cute.md");
    let rows: Vec<_> = page.split_once("## Where results differ").unwrap().1.split("\n| `").skip(1).collect();
    assert!(rows.len() > 10);
    for row in rows {
        let [call, _, shown, ..] = row.split('`').collect::<Vec<_>>()[..] else { panic!("{row}") };
        let (_, output, errors) = run(&[call], "");
        assert!(output.trim() == shown || errors.starts_with(&format!("error: {shown}: ")), "{row}");
    }
}
