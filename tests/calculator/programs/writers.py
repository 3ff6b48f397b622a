"""Writes small random programs. A probe prints `(its number, a value)`.

Each language has constructs that the calculator reads, and ones that it must refuse along with all that they set.
"""

import random
import re
from dataclasses import dataclass


@dataclass(frozen=True)
class Grammar:
    """In a template, `$name` stands for a random choice of the rule `name`."""

    rules: dict[str, list[str]]
    # The rule for each name, once the nesting is deep enough.
    leaves: dict[str, str]
    start: list[str]
    probe: str


@dataclass(frozen=True)
class Program:
    # What C++ wants outside a function.
    head: str
    body: str


SMALL = [str(number) for number in (0, 1, 2, 3, 4, 5, 7, 8, 12, 16, 31, 64, 100, 128)]
COMMON = {
    "v": ["a", "b", "c"],
    "n": SMALL,
    "p": SMALL[1:],
    "k": ["0", "1", "2", "3"],
    "compare": ["==", "!=", "<", ">", "<=", ">="],
    "op": ["+", "-", "*", "+", "-", "*", "&", "|", "^"],
}

PYTHON = Grammar(
    COMMON
    | {
        "leaf": ["$v", "$v", "$n", "-$p", "0x1f", "1_000", "0b101", "0o17", "True"],
        "e": [
            *["$leaf", "$e $op $e", "$e$op$e", "($e)", "$e // $p", "$e//$p", "$e // ($e)", "$e // -$p", "$e % $p"] * 3,
            *["$e / $p", "$e % -$p", "-$e", "~$leaf", "$leaf ** $k", "-$k ** 2", "($e) << $k", "($e) >> $k", "+$leaf"],
            *["($e if $test else $e)", "($test)", "min($e, $e)", "max($t)", "len($t)", "sum($t)", "abs($e)", "t[$k]"],
            *["t[-1]", "int($e)", "($e or $e)", "($e and $e)", "(lambda x: x + 1)($e)", "round($e)", "math.prod($t)"],
            *["($e\n    + $e)", "$e \\\n  - $e", "(b := $e)", "divmod($e, $p)[0]", "$e // $v if $v else $n"],
        ],
        "test": ["$e $compare $e", "$e $compare $e $compare $e", "not $e", "$e", "$e in $t", "$t == $t"],
        "pair": ["t", "($leaf, $leaf)"],
        "t": [
            *[
                "t",
                "($e, $e)",
                "($e,)",
                "($e, $e, $e,)",
                "$t + $t",
                "$t * $k",
                "$k * $t",
                "t[1:]",
                "t[::-1]",
                "t[:-$k]",
            ],
            *["(*t, $e)", "tuple([$e, $e])", "tuple(x for x in t)", "t[$k::2]", "tuple(sorted(t))", "t[-$k:$k:-1]"],
        ],
        "simple": ["$v = $e", "$v = $e", "$v $op= $e", "$v //= $p", "$v %= $p", "t = $t", "$v <<= $k", "t += $t"],
        "statement": [
            *["$simple"] * 14,
            *[
                "$simple  # $simple",
                "$simple; $simple",
                "a, b = b, $e",
                "a = b = $e",
                "$v: int = $e",
                "(a, c) = $e, $e",
            ],
            *["if $test:\n    $simple", "if $test:\n  $simple\nelif $test:\n  $simple\nelse:\n  $simple", "pass"],
            *["if $test: $simple", "for $v in range($k):\n    $simple", "while a > 9:\n    a //= 2", "t = $e, $e"],
            *["def f():\n    global a\n    a = $n\n$simple\nf()", "def g(x):\n    b = x\n    return b\n$v = g($e)"],
            *["a, *t = $t + (1,)\nt = tuple(t)", '"""\n$simple\n"""', "# $simple", "assert $leaf or 1", "del $v"],
            *["u = [$e, $e]\nw = u\nw[0] = $n\n$v = u[0]", "u = [$e]\nu.append($n)\n$v = len(u)", "exec('a = $n')"],
            *["try:\n    $simple\nexcept Exception:\n    $simple", "class K:\n    $v = $n", "t = $e,"],
            *["if $test:\n    if $test:\n        $simple\n    $simple\nelse:\n    $simple", "from math import e as $v"],
        ],
        "shown": ["$v", "$v", "t", "$e"],
    },
    {"e": "leaf", "t": "pair", "test": "leaf"},
    ["a = $n", "b = $p", "c = -$p", "t = ($n, $p, $n, $p)"],
    "print(({}, $shown))",
)

CPP = Grammar(
    COMMON
    | {
        "type": ["int", "int", "int", "long", "unsigned", "size_t", "uint8_t", "short", "int64_t", "bool", "auto"],
        "cast": ["int", "long", "unsigned", "uint8_t", "bool", "short"],
        "leaf": ["$v", "$v", "$v", "$n", "$n", "$p", "$nu", "$nl", "0x1F", "010", "1'000", "N@", "S@::x", "true"],
        "nu": ["3u", "16u"],
        "nl": ["5L", "2147483647", "4ull"],
        "e": [
            *["$leaf", "$e $op $e", "($e)", "$e / $p", "$e % $p", "($e) / -$p", "($test ? $e : $e)", "($test)"] * 3,
            *["-$leaf", "~$leaf", "!$leaf", "(($e) << $k)", "(($e) >> $k)", "static_cast<$cast>($e)", "($cast)$leaf"],
            *["int($e)", "sizeof($cast)", "T@<$n>::y", "T@<>::y", "T@<$n, $k>::z", "std::max<long>($e, $e)", "M@"],
            *["($e, $e)", "$e\n    - $e", "$e /* $n */", "TWICE@($leaf)", "'a'", "std::min($n, $n)", "int($p * 1.5)"],
            *["$e // $n\n  + $n", "std::conditional_t<($const), S@, T@<>>::x", "$leaf $compare $leaf $op $leaf"],
        ],
        "test": ["$e $compare $e", "$e && $e", "$e || $e", "!($e)", "$e"],
        "const": ["$n", "$n $op $n", "$n / $p", "$n $compare $n", "$n % $p == 0 ? $n : $n"],
        "simple": ["$v = $e;", "$v = $e;", "$v $op= $e;", "$v /= $p;", "$v %= $p;"],
        "statement": [
            *["$simple"] * 12,
            *["$simple // $v = 1;", "$simple $simple", "a++;", "--a;", "a = b = $e;", "{ int a = $n; b = a; }"],
            *["if ($test) $simple", "if ($test) {\n  $simple\n} else {\n  $simple\n}", "if (false)\n  $simple"],
            *["for (int i = 0; i < $k; ++i)\n  $simple", "#if $const\n$simple\n#else\n$simple\n#endif", "/* a = 1; */"],
            *["#ifdef N@\n$simple\n#endif", "#ifndef N@\n$simple\n#elif $k\n$simple\n#endif", "a = $e, b = $e;"],
            *["#undef N@\n#define N@ ($const)", "auto& r# = $v;\n$simple\nr# = $n;", "$type d# = $e;\n$v = d#;"],
            *["auto f# = [&] { a = $n; };\n$simple\nf#();", "bump@($v);", "do { $simple } while (false);"],
            *[
                "// note \\\na = $n;",
                "switch ($k) { case 1: $simple break; default: $simple }",
                "auto* p# = &$v; *p# = 2;",
            ],
            *["#if defined(__GNUC__)\n$simple\n#endif", "constexpr int e# = $const, g# = e# + 1;\n$v = g#;"],
        ],
        "head": [
            "#define N@ $n\n#define M@ $n + $n\n#define TWICE@(x) (2 * (x))\n"
            "template <class T> void bump@(T& value) { value = value + 1; }\n"
            "struct S@ {\n  static constexpr $type x = $const;\n};\n"
            "template <int A = $n, int B = A % $p>\nstruct T@ : S@ {\n  static constexpr int y = A $op B;\n"
            "  static constexpr $type z = y $compare $n ? A : -B;\n  static_assert(A >= 0);\n};"
        ],
        "shown": ["$v", "$v", "$e"],
    },
    {"e": "leaf", "test": "leaf"},
    ["int a = $n;", "$type b = $p;", "$type c = $n;"],
    "print(make_tuple({}, $shown));",
)

RUST = Grammar(
    COMMON
    | {
        "cast": ["u8", "i16", "u32", "i64", "usize"],
        "leaf": ["$v", "$v", "$v", "$n", "$p", "0x1f", "0b11", "010", "K"],
        "e": [
            *["$leaf", "$e $op $e", "($e)", "$e / $p", "$e % $p", "(($e) << $k)", "(($e) >> $k)"] * 3,
            *["(($v $op $e) as $cast as %)", "(if $test { $e } else { $e })", "$v.min($e)", "$v.pow(2)", "!$v", "t.0"],
            *[
                "({ let a = $v; a + 1 })",
                "$e\n    - $e",
                "$e /* $n /* in */ */",
                "(($test) as %)",
                "$v.wrapping_sub($p)",
            ],
            *["$e // $n\n    + $n", "[$v, $e][1]", "$v.div_euclid($p)", "$v.max($e)"],
        ],
        "test": ["($v $op $e) $compare ($e)", "$v $compare $n && $v $compare $n", "!($v == $n)"],
        "simple": ["$v = $e;", "$v $op= $e;", "$v /= $p;", "let mut $v: % = $e;", "let mut $v = $v $op $e;"],
        "statement": [
            *["$simple"] * 12,
            *["$simple // a = 1;", "$simple $simple", "{ let a: % = $n; b = a; }", "if $test {\n    $simple\n}"],
            *["if $test { $simple } else { $simple }", "for _ in 0..$k {\n    $simple\n}", "(a, b) = (b, $e);"],
            *["let (mut a, mut c): (%, %) = (c, $e);", "let r = &mut $v;\n*r = $n;", "std::mem::swap(&mut a, &mut b);"],
            *["let t = ($v, $v $op $e);", "let mut f = || a = $n;\nf();", "#[cfg(any())]\nlet mut $v: % = $n;"],
            *["/* a = 1; */", "match $v { 0 => a = 1, _ => b = 2 }", "$v.clone_from(&$n);"],
        ],
        "shown": ["$v", "$v", "$v $op $e", "t"],
    },
    {"e": "leaf"},
    ["const K: % = $n;", "let mut a: % = $n;", "let mut b = $p%;", "let mut c = a + $n;", "let t = (a, b);"],
    'println!("{{:?}}", ({}, $shown));',
)


def expand(grammar: Grammar, text: str, chance: random.Random, depth: int = 0) -> str:
    def choose(found: re.Match[str]) -> str:
        name = grammar.leaves.get(found[1], found[1]) if depth > 3 else found[1]
        return expand(grammar, chance.choice(grammar.rules[name]), chance, depth + 1)

    return re.sub(r"\$([a-z]+)", choose, text)


def write(grammar: Grammar, seed: int) -> Program:
    """`@` stands for the program's number, `#` after a name for the statement's, and Rust's `%` for its type."""
    chance = random.Random(seed)
    lines = [expand(grammar, line, chance) for line in grammar.start]
    for number in range(chance.randint(1, 5)):
        lines.append(re.sub(r"(?<=[a-z])#", str(number), expand(grammar, "$statement", chance)))
        lines.append(expand(grammar, grammar.probe.format(number), chance, 1))
    head, body = expand(grammar, grammar.rules.get("head", [""])[0], chance), "\n".join(lines)
    if grammar is RUST:
        body = re.sub(r"%(?= =|[;,)])", chance.choice(["i32", "i32", "i64", "usize", "u32"]), body)
    return Program(head.replace("@", f"_{seed}"), body.replace("@", f"_{seed}"))
