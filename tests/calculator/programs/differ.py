#!/usr/bin/env python3
"""Runs random programs through the calculator and through Python, g++ and rustc. It must agree, or refuse."""

import argparse
import math
import re
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Callable
from pathlib import Path

from writers import CPP, PYTHON, RUST, Grammar, Program, write

# Each probe's value, by its number. A program that fails has none from there on.
Probes = dict[int, str]
BATCH = 500

CPP_START = """#include <algorithm>
#include <cstdint>
#include <iostream>
#include <tuple>
using std::make_tuple;
template <class T> void print(std::tuple<int, T> probe) {
  std::cout << "(" << std::get<0>(probe) << "," << +std::get<1>(probe) << ")\\n";
}
"""


def probes_in(output: str) -> Probes:
    return {int(number): value for number, value in re.findall(r"(?m)^\((\d+),(.*)\)$", output.replace(" ", ""))}


def notation(value: object) -> str:
    if isinstance(value, tuple | list):
        return f"({','.join(map(notation, value))})"
    return str(int(value)) if isinstance(value, int | float) and value == int(value) else repr(value)


def run_python(programs: list[Program]) -> list[Probes]:
    def run(program: Program) -> Probes:
        printed: list[object] = []
        try:
            exec(program.body, {"print": printed.append, "math": math})
        except (ArithmeticError, LookupError, NameError, SyntaxError, TypeError, ValueError):
            pass
        return probes_in("\n".join(map(notation, printed)))

    warnings.simplefilter("ignore")
    return [run(program) for program in programs]


def compiled(source: str, name: str, compiler: list[str]) -> list[Probes]:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, name).write_text(source)
        subprocess.run([*compiler, name, "-o", "run"], cwd=folder, check=True)
        output = subprocess.run(["./run"], cwd=folder, check=True, capture_output=True, text=True).stdout
    return [probes_in(part) for part in output.split("next\n")[1:]]


def run_cpp(programs: list[Program]) -> list[Probes]:
    functions = [f"{own.head}\nvoid run{index}() {{\n{own.body}\n}}\n" for index, own in enumerate(programs)]
    calls = [f'std::cout << "next\\n"; run{index}();\n' for index in range(len(programs))]
    source = f"{CPP_START}{''.join(functions)}int main() {{\n{''.join(calls)}}}\n"
    return compiled(source, "all.cpp", ["g++", "-std=c++17", "-w", "-fwrapv"])


def run_rust(programs: list[Program]) -> list[Probes]:
    functions = [f"fn run{index}() {{\n{own.body}\n}}\n" for index, own in enumerate(programs)]
    names = ", ".join(f"run{index}" for index in range(len(programs)))
    main = f'fn main() {{ for run in [{names}] {{ println!("next"); let _ = std::panic::catch_unwind(run); }} }}'
    return compiled("".join(functions) + main, "all.rs", ["rustc", "--edition=2024", "--cap-lints=allow"])


LANGUAGES: dict[str, tuple[Grammar, Callable[[list[Program]], list[Probes]]]] = {
    "python": (PYTHON, run_python),
    "cpp": (CPP, run_cpp),
    "rust": (RUST, run_rust),
}


def compare(calculator: str, language: str, count: int) -> bool:
    (grammar, run), asked, refused, wrong = LANGUAGES[language], 0, 0, 0
    for first in range(0, count, BATCH):
        programs = [write(grammar, seed) for seed in range(first, min(first + BATCH, count))]
        for index, (program, right) in enumerate(zip(programs, run(programs), strict=True)):
            # Two in three must show their language themselves.
            command, text = (
                [calculator] + ["--language", language] * (index % 3 == 0),
                f"{program.head}\n{program.body}",
            )
            result = subprocess.run(command, input=text, capture_output=True, text=True, check=False)
            given = probes_in(result.stdout)
            asked, refused = asked + len(right), refused + len(right.keys() - given.keys())
            differing = {
                number: (given[number], right[number])
                for number in right
                if given.get(number, right[number]) != right[number]
            }
            is_silent = right.keys() - given.keys() and not result.stderr
            if differing or is_silent or result.returncode not in (0, 1):
                wrong += 1
                print(f"--- {command[1:]} gives and should give {differing}:\n{text}\n{result.stderr}")
    print(f"{language}: {count} programs, {asked} probes, {refused / asked:.0%} refused, {wrong} programs misread")
    # A calculator that refused everything would agree too.
    return wrong == 0 and refused < 0.7 * asked


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("calculator")
    parser.add_argument("--count", type=int, default=300)
    parser.add_argument("--language", choices=LANGUAGES, action="append")
    options = parser.parse_args()
    verdicts = [compare(options.calculator, language, options.count) for language in options.language or LANGUAGES]
    sys.exit(not all(verdicts))


if __name__ == "__main__":
    main()
