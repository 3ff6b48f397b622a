#!/usr/bin/env python3
"""Runs seeded chains of calls through the calculator, and through C++ CuTe or CuTe DSL.

The calculator must give the same layout and the same offsets, or refuse, or say in a note that it differs.
"""

import argparse
import collections
import hashlib
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from chains import Chain, probes, write

BATCH = 100
CPP_START = """#include <cute/tensor.hpp>
using namespace cute;
template <class T> void show(T const& value) { print(value); printf("\\n"); }
"""
DSL_PROGRAM = """import cutlass
import cutlass.cute as cute
def run_all():
    for text in {texts!r}:
        printed = []
        try:
            exec(text, dict(cute=cute, cutlass=cutlass, print=printed.append))
        except Exception:
            printed = []
        print("next", *printed, sep="\\n")
@cute.jit
def trace():
    run_all()
    raise SystemExit
cute.compile(trace)
"""


def text_of(chain: Chain, printer: str = "print") -> str:
    return "\n".join(chain.lines + [f"{printer}({probe}){';' * chain.is_cpp}" for probe in probes(chain)])


def run_cpp(chains: list[Chain], tools: Path, folder: Path) -> str:
    """A chain that does not compile prints nothing."""
    bodies = [text_of(chain, "show").replace("\n", " ") for chain in chains]
    includes = [
        f"-I{path}"
        for path in [tools / "include", *tools.glob("targets/*/include"), *tools.glob("targets/*/include/cccl")]
    ]
    while True:
        functions = [f'void run{index}() {{ printf("next\\n"); {body} }}\n' for index, body in enumerate(bodies)]
        calls = "".join(f"run{index}();" for index in range(len(bodies)))
        (folder / "all.cpp").write_text(f"{CPP_START}#line 1000\n{''.join(functions)}int main() {{ {calls} }}\n")
        command = ["g++", "-std=c++17", "-w", *includes, "all.cpp", "-o", "run"]
        result = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
        if result.returncode == 0:
            return subprocess.run(["./run"], cwd=folder, check=True, capture_output=True, text=True).stdout
        failed = {int(line) - 1000 for line in re.findall(r"all\.cpp:(1\d{3}):", result.stderr)}
        if not any(bodies[index] for index in failed):
            sys.exit(result.stderr[:4000])
        bodies = ["" if index in failed else body for index, body in enumerate(bodies)]


def run_dsl(chains: list[Chain], python: Path, folder: Path) -> str:
    """A chain that the DSL refuses, or that ends its process, prints nothing."""
    (folder / "all.py").write_text(DSL_PROGRAM.format(texts=[text_of(chain) for chain in chains]))
    environment = os.environ | {"CUTE_DSL_ARCH": "sm_80"}
    result = subprocess.run(
        [python, "-u", "all.py"], cwd=folder, env=environment, capture_output=True, text=True, check=False
    )
    rest = chains[result.stdout.count("next\n") :]
    if result.returncode > 0 and rest:
        sys.exit(result.stderr[-4000:])
    return result.stdout + ("next\n" + run_dsl(rest[1:], python, folder) if rest else "")


def tidy(line: str) -> str:
    """Without the marks of static integers and of mixed bits, and without a swizzle that moves nothing."""
    line = re.sub(r"M_\d+\|\(\d+&\d+\)=", "", line).replace("_", "").replace(" ", "").replace("Sw<", "S<")
    return re.sub(r"^S<0,\d+,-?\d+>o0o", "", line)


def verdict(calculator: str, chain: Chain, right: list[str]) -> str:
    if not right:
        return "refused by CuTe"
    result = subprocess.run([calculator], input=text_of(chain), capture_output=True, text=True, check=False)
    given, notes = [tidy(line) for line in result.stdout.splitlines()], re.findall(r"(?m)^note: .*", result.stderr)
    if result.returncode == 1 and len(given) < len(right):
        return "refused"
    if given == right:
        return "the same"
    if notes and given[1:] == right[1:]:
        return "the same offsets, with a note on the form"
    if any(not note.endswith("The offsets are the same") for note in notes):
        return "different, as a note says"
    print(f"--- gives {given}\n  and not {right}\n{text_of(chain)}\n{result.stderr}")
    return "misread"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("calculator")
    reference = parser.add_mutually_exclusive_group(required=True)
    reference.add_argument("--cpp", type=Path, metavar="PREFIX", help="what gpu/checks/install-tools prints")
    reference.add_argument("--dsl", type=Path, metavar="PYTHON", help="a Python that has nvidia-cutlass-dsl")
    parser.add_argument("--count", type=int, default=BATCH)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="keep CuTe's answers there, for the next run")
    options = parser.parse_args()
    counts, end = collections.Counter[str](), options.first + options.count
    for first in range(options.first, end, BATCH):
        chains = [write(seed, options.cpp is not None) for seed in range(first, min(first + BATCH, end))]
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            kept = (options.keep or folder) / hashlib.sha256("".join(map(text_of, chains)).encode()).hexdigest()
            if not kept.exists():
                kept.write_text(
                    run_cpp(chains, options.cpp, folder)
                    if options.cpp
                    else run_dsl(chains, options.dsl.absolute(), folder)
                )
            answers = kept.read_text().split("next\n")[1:]
        for chain, answer in zip(chains, answers, strict=True):
            counts[verdict(options.calculator, chain, [tidy(line) for line in answer.splitlines()])] += 1
    print(f"{options.count} chains: " + ", ".join(f"{count} {name}" for name, count in counts.most_common()))
    # A calculator that refused everything, or had a note on everything, would pass too.
    sys.exit(counts["misread"] > 0 or counts["the same"] < 0.6 * options.count)


if __name__ == "__main__":
    main()
