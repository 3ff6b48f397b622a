"""Has sentryward prove that the compiled kernels have no race, and that all but attention equal their references.

A proof holds for every schedule and all values, as real numbers, at the sizes below. Each planted bug must be found.
"""

import json
import re
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from math import ceil
from pathlib import Path
from typing import Any

from sentryward import verify

Json = dict[str, Any]


@dataclass(frozen=True)
class Matrix:
    rows: int
    cols: int
    row_major: bool = True
    size: int = 4

    def strides(self) -> list[int]:
        return [self.size * self.cols, self.size] if self.row_major else [self.size, self.size * self.rows]


@dataclass(frozen=True)
class Claim:
    """A launch. The last matrix is the output, and `reference` is its value in PyTorch, of the inputs a and b."""

    entry: str
    matrices: list[Matrix]
    integers: list[int]
    tile: int
    threads: int
    shared_bytes: int
    reference: str | None
    addresses: dict[int, int] = field(default_factory=dict)


def copy(rows: int, cols: int) -> Claim:
    return Claim("copy", [Matrix(rows, cols)] * 2, [rows, cols, cols, cols], 64, 256, 0, "a.clone()")


def transpose(rows: int, cols: int) -> Claim:
    return Claim("transpose", [Matrix(rows, cols), Matrix(rows, cols, False)], [rows, cols], 32, 256, 4096, "a.clone()")


def gemm(m: int, n: int, k: int) -> Claim:
    matrices = [Matrix(m, k, False), Matrix(n, k, False), Matrix(m, n, False)]
    return Claim("gemm", matrices, [m, n, k], 128, 256, 8192, "a @ b.T")


def hgemm(m: int, n: int, k: int) -> Claim:
    matrices = [Matrix(m, k, size=2), Matrix(n, k, size=2), Matrix(m, n)]
    return Claim("hgemm", matrices, [m, n, k], 128, 128, 98304, "a.float() @ b.float().T")


def attention(length: int) -> Claim:
    return Claim("attention", [Matrix(length, 64, size=2)] * 4, [length], 64, 128, 24576, None)


# Each mode is ragged in one claim, which is far quicker than all in one.
CLAIMS = [
    *(copy(64, 64), copy(67, 70), transpose(33, 70), gemm(131, 3, 9), gemm(2, 130, 17)),
    *(hgemm(128, 128, 8), hgemm(131, 5, 40), hgemm(3, 133, 8), hgemm(9, 11, 264), attention(131)),
]


def entry_of(ptx: str, name: str) -> str:
    return re.findall(rf"(?ms)^\.visible \.entry {name}\(.*?^}}$", ptx)[0]


def launch(claim: Claim, entry: str) -> Json:
    names = re.findall(rf"\b{claim.entry}_param_\d+", entry[: entry.index(")")])
    pointers, output = len(claim.matrices), claim.matrices[-1]
    return {
        "schema": "spverify.kernel-input/v1",
        "entry": claim.entry,
        "launch": {
            "grid_dim": [ceil(output.rows / claim.tile), ceil(output.cols / claim.tile), 1],
            "block_dim": [claim.threads, 1, 1],
            "dynamic_shared_bytes": claim.shared_bytes,
        },
        "declarations": [{"parameter": name, "type": "pointer", "space": "global"} for name in names[:pointers]],
        "arguments": [
            {"parameter": name, "type": "u32", "value": value} for name, value in zip(names[pointers:], claim.integers)
        ],
    }


def binding(claim: Claim) -> Json:
    """Says which memory holds each of the reference's tensors."""
    *inputs, output = claim.matrices
    memory = [f"6:global12:input.arg{index}.0" for index in range(len(claim.matrices))]

    def described(matrix: Matrix, *sides: str) -> Json:
        placed = {f"{side}_offset": 0 for side in sides} | {f"{side}_strides_bytes": matrix.strides() for side in sides}
        return {"shape": [matrix.rows, matrix.cols], "element_bytes": matrix.size} | placed

    layouts = {"layouts": {at: described(matrix, "source", "target") for at, matrix in zip(memory, inputs)}}
    arguments = [
        {"name": name, "allocation": at, "dtype": f"float{8 * matrix.size}"}
        for name, at, matrix in zip("ab", memory, inputs)
    ]
    outputs = {"kind": "dense_tensor", "left_allocation": memory[-1], "right_allocation": memory[-1]}
    return {
        "reference": {"arguments": arguments},
        "left_inputs": layouts,
        "right_inputs": layouts,
        "outputs": outputs | described(output, "left", "right"),
    }


def report(ptx: str, claim: Claim) -> Json:
    entry = entry_of(ptx, claim.entry)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        parameters = ", ".join("ab"[: len(claim.matrices) - 1])
        files = {
            "kernel.ptx": ptx,
            "input.json": json.dumps(launch(claim, entry)),
            "reference.py": f"def reference({parameters}):\n    return {claim.reference}\n",
            "reference_binding.json": json.dumps(binding(claim)),
        }
        for file, text in files.items():
            (folder / file).write_text(text)
        reference = folder / "reference.py" if claim.reference else None
        return verify(folder / "kernel.ptx", input=folder / "input.json", reference=reference, timeout_seconds=900)


def main(path: str, only: list[str]) -> None:
    ptx = re.sub(r"//.*", "", Path(path).read_text())
    # LLVM moves an f32 as `.b32`, and the prover does not take a number for its bits.
    ptx = re.sub(r"\b(st\.global[\w.:]*)\.b32", r"\1.f32", ptx)
    for claim in CLAIMS:
        if not only or claim.entry in only:
            found = report(ptx, claim)
            print(claim.entry, claim.integers, found["result"], found["elapsed_seconds"], json.dumps(found["diagnostics"])[:700], found.get("frontend_assumptions", {}).get("assertion_uses"), flush=True)


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2:])
