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
            *["$function"] * 12,
        ],
        "function": [
            "def h(x, y=$e):\n    c = x $op y\n    if $test:\n        return c\n    return $e\n$simple\n$v = h($e)",
            "def h(a, b):\n    a $op= b\n    print((9#, $e))\n    return a, b\nb, c = h(b=$e, a=$e)",
            "def h(x):\n    for i in range($k):\n        x = $e\n        if i: return $n\n    return x\n$v = h($e)",
            "def h(x):\n    y = $e\n    while x > 9:\n        x //= 2\n        y = $n\n    return $choice\n$v = h($e)",
            "def h(x):\n    if round(x) > $n:\n        return $e\n    y = $e\n    print((9#, y))\n    return y\nc = h($e)",
            "def h(x):\n    y = $n\n    if round(x):\n        y = $e\n    else:\n        print((9#, y))\n    return y\nb = h($e)",
            "def h(n):\n    return 1 if n < 1 else $p * h(n - 1)\n$v = h($k)",
            "def h(x):\n    def g(y):\n        return x $op y\n    x = $e\n    return g($e)\n$v = h($e)",
            "def h(x):\n    def g():\n        nonlocal x\n        x = $n\n    g()\n    return x\n$v = h($e)",
            "def h(x):\n    def g():\n        return x\n    return g\nx = $n\n$v = h($e)()",
            "def h(u):\n    u[0] = $n\ndef g():\n    w = [$e]\n    h(w)\n    return w[0]\n$v = g()",
            "def h():\n    global b\n    b $op= $n\n    return b\ndef g():\n    h()\n    return b\n$v = $choose",
            "def h(*x):\n    return len(x)\n$v = h($e, $e)",
            "def g(f):\n    return lambda x: $n\n@g\ndef h(x):\n    return x\n$v = h($e)",
            "def h(x=None):\n    try:\n        return $e\n    except Exception:\n        pass\n    return $n\n$v = h()",
            "def h(x=None):\n    if x is None:\n        x = $e\n    return x\n$v = h() $op h($e)",
        ],
        "choice": ["x", "y", "a"],
        "choose": ["g()", "b + h()", "h() + b", "round(h()) + b"],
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
            *["$function"] * 10,
            *["$block"] * 6,
        ],
        "function": [
            *[
                "$v = plain@($e, $e);",
                "$v = plain@($e);",
                "$v = early@($e);",
                "$v = looped@($e);",
                "$v = twice@<$k>($e);",
            ],
            *["$v = same@($e) $op same@<long>($e);", "$v = either@($e);", "$v = fall@($k);", "set@($v, $e);"],
            *[
                "through@(&$v);",
                "count@();\n$v = total@;",
                "$v = total@ + next@();",
                "$v = n@::inner($e);",
                "show@($e);",
            ],
            *["for (int i = 0; i < $k; ++i) count@();\n$v = total@;", "$v = shadow@($e);", "$v = S@::of($e);"],
        ],
        "block": [
            *["{\n  long a = $e;\n  $simple\n  { $simple }\n}", "{ $simple int b = $n; b = $e; c = b; }"],
            *[
                "if ($test) { int c = $n; $simple } else if ($test) $simple else { $simple }",
                "{ int a = $n; a++; b = a; }",
            ],
            *[
                "if ($test) if ($test) $simple else $simple",
                "if (int a = $n) $simple",
                "if constexpr ($const) { $simple }",
            ],
            *[
                "int v#[2] = {$n, $n};\nv#[0] = $v;\nv#[a & 1] = b = $n;",
                "{ int& r = a; r = $n; }",
                "if (a++ > $n) $simple",
            ],
            *["int* q# = (int*)&a;\n$simple\n*q# = $n;", "while (a > 9) { a /= 2; $simple break; }"],
        ],
        "head": [
            "#define N@ $n\n#define M@ $n + $n\n#define TWICE@(x) (2 * (x))\n"
            "template <class T> void bump@(T& value) { value = value + 1; }\n"
            "struct S@ {\n  static constexpr $type x = $const;\n  static int of(int y) { return x $op y; }\n};\n"
            "template <int A = $n, int B = A % $p>\nstruct T@ : S@ {\n  static constexpr int y = A $op B;\n"
            "  static constexpr $type z = y $compare $n ? A : -B;\n  static_assert(A >= 0);\n};\n"
            "$cast plain@($cast a, int b = $n) {\n  int c = $n;\n  $simple\n  if ($test) return a;\n  return (long)($e);\n}\n"
            "int early@(int a) {\n  if (a > 1.5) { return $n; }\n  return a;\n}\n"
            "int looped@(int a) {\n  int b = $n, c = $n;\n  for (int i = 0; i < $k; ++i) { $simple }\n  return $v;\n}\n"
            "template <int K, class T> T twice@(T a) { return a $op K; }\n"
            "template <class T> auto same@(T a) -> T { T b = a; return b $op $n; }\n"
            "int either@(int a) { return $n; }\ntemplate <class T> int either@(T a) { return $n; }\n"
            "int fall@(int a) { return a < 1 ? 1 : $p * fall@(a - 1); }\n"
            "template <class T> void set@(T& to, long from) { to = from; }\n"
            "template <class T> void through@(T* to) { *to = $n; }\n"
            "int total@ = $n;\nvoid count@() { total@ += $p; }\nint next@() { total@ += 1; return total@; }\n"
            "int shadow@(int total@) { total@ += 1; count@(); return total@; }\n"
            "namespace n@ { constexpr int a = $n; int inner(int b) { return a $op b; } }\n"
            "void show@(long a) { { int a = $n; } print(make_tuple(99, a)); }\n"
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
            *["fn f#(mut a: %, b: %) -> % {\n    a $op= b;\n    a $op $n\n}\n$v = f#($e, $e);"] * 2,
            *["fn f#(a: %) -> % {\n    if a > $n { return $n; }\n    a\n}\n$v = f#($e);", "{ let mut a = b; $simple }"],
            *["fn f#(a: %) -> % {\n    if a > $n { a } else { $n }\n}\n$v = f#($e);", "{ $simple { $simple } }"],
            *["fn f#(a: &mut %) { *a = $n; }\nf#(&mut $v);", "if $test { $simple } else if $test { $simple }"],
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
    """`@` stands for the program's number, `#` after a name or a 9 for the statement's, and Rust's `%` for its type."""
    chance = random.Random(seed)
    lines = [expand(grammar, line, chance) for line in grammar.start]
    for number in range(chance.randint(1, 5)):
        lines.append(re.sub(r"(?<=[a-z9])#", str(number), expand(grammar, "$statement", chance)))
        lines.append(expand(grammar, grammar.probe.format(number), chance, 1))
    head, body = expand(grammar, grammar.rules.get("head", [""])[0], chance), "\n".join(lines)
    if grammar is RUST:
        body = re.sub(r"%(?= =| \{|[;,)])", chance.choice(["i32", "i32", "i64", "usize", "u32"]), body)
    return Program(head.replace("@", f"_{seed}"), body.replace("@", f"_{seed}"))
