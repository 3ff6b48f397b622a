"""Has sentryward prove that the compiled kernels have no race, and that all but attention equal their references.

A proof holds for every schedule and all values, as real numbers, at the sizes below. Each bug is planted in a claim that is
proved as well, so only the bug can be why its proof fails.
"""

import argparse
import json
import re
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from math import ceil
from pathlib import Path
from typing import Any

from sentryward import verify
from wgmma import without_wgmma

Json = dict[str, Any]


@dataclass(frozen=True)
class Matrix:
    """It is row-major. A column-major matrix stands here as its transpose."""

    rows: int
    cols: int
    size: int = 4


@dataclass(frozen=True)
class Claim:
    """A launch. The last matrix is the output, and `reference` is its value in PyTorch, of the inputs a and b."""

    entry: str
    matrices: list[Matrix]
    integers: list[int]
    grid: tuple[int, int]
    threads: int
    shared_bytes: int
    reference: str | None
    # The prover cannot follow a test of a pointer's low bits, so a claim says what they are.
    low_bits: int = 0
    # The rows in the box of each input, if those are tensor maps. A row is 128 swizzled bytes.
    boxes: tuple[int, ...] = ()


def blocks(tile: int, rows: int, cols: int) -> tuple[int, int]:
    return ceil(rows / tile), ceil(cols / tile)


def copy(rows: int, cols: int, low_bits: int) -> Claim:
    matrices, integers = [Matrix(rows, cols)] * 2, [rows, cols, cols, cols]
    return Claim("copy", matrices, integers, blocks(64, rows, cols), 256, 0, "a.clone()", low_bits)


def transpose(rows: int, cols: int) -> Claim:
    matrices = [Matrix(rows, cols), Matrix(cols, rows)]
    return Claim("transpose", matrices, [rows, cols], blocks(32, rows, cols), 256, 4096, "a.T.contiguous()")


def gemm(m: int, n: int, k: int) -> Claim:
    return Claim("gemm", [Matrix(k, m), Matrix(k, n), Matrix(n, m)], [m, n, k], blocks(128, m, n), 256, 8192, "b.T @ a")


def hgemm(m: int, n: int, k: int) -> Claim:
    matrices = [Matrix(m, k, 2), Matrix(n, k, 2), Matrix(m, n)]
    return Claim("hgemm", matrices, [m, n, k], blocks(128, m, n), 128, 98304, "a.float() @ b.float().T")


def wgemm(m: int, n: int, k: int) -> Claim:
    grid = ceil(m / 128), ceil(n / 256)
    return replace(hgemm(m, n, k), entry="wgemm", grid=grid, threads=384, shared_bytes=196672, boxes=(128, 256))


def attention(length: int) -> Claim:
    return Claim("attention", [Matrix(length, 64, 2)] * 4, [length, 1], blocks(64, length, 1), 128, 24576, None)


# Each mode is ragged in one claim, which is far quicker than all in one.
CLAIMS = [
    *(copy(67, 68, 0), copy(64, 64, 4), transpose(33, 70), gemm(131, 3, 9), gemm(2, 130, 17)),
    *(hgemm(128, 128, 8), hgemm(131, 5, 40), hgemm(3, 133, 8), hgemm(3, 5, 264), attention(131)),
    *(hgemm(3, 5, 16), attention(67), wgemm(9, 11, 64)),
]
RACE, WRONG_VALUE, WRONG_DESCRIPTOR = "a dropped barrier", "a wrong index", "a wrong descriptor"
# Each is a name, a claim, and a change to the first match in that entry's PTX.
PLANTED = [
    (WRONG_VALUE, transpose(33, 70), r"(xor\.b32\s+(%r\d+),[^;]*;)", r"\1 xor.b32 \2, \2, 1;"),
    (RACE, transpose(33, 70), r"bar\.sync[^;]*;", ""),
    (WRONG_VALUE, hgemm(3, 5, 16), r"(ldmatrix[^;]*\[(%r\d+)\];)", r"xor.b32 \2, \2, 16; \1"),
    (RACE, hgemm(3, 5, 16), r"bar\.sync[^;]*;", ""),
    (RACE, attention(67), r"bar\.sync[^;]*;", ""),
    # The high word of all descriptors, with blocks of eight rows 0 bytes apart in place of 1024.
    (WRONG_DESCRIPTOR, wgemm(9, 11, 64), r"\b1073741888\b", "1073741824"),
]


def entry_of(ptx: str, name: str) -> str:
    return str(re.findall(rf"(?ms)^\.visible \.entry {name}\(.*?^}}$", ptx)[0])


def launch(claim: Claim, entry: str) -> Json:
    names = re.findall(rf"\b{claim.entry}_param_\d+", entry[: entry.index(")")])
    pointers = len(claim.matrices)
    declarations: list[Json] = [{"parameter": name, "type": "pointer", "space": "global"} for name in names[:pointers]]
    maps = []
    if claim.boxes:
        declarations[-1]["object"] = "c"
    for index, (name, matrix, rows) in enumerate(zip("ab", claim.matrices, claim.boxes, strict=False)):
        declarations[index] = {"parameter": index, "type": "tensor_map", "object": name}
        shapes = {"global_shape": [matrix.cols, matrix.rows], "global_strides_bytes": [2 * matrix.cols]}
        box = {"box_shape": [64, rows], "element_strides": [1, 1], "swizzle": "128B", "interleave": "none"}
        maps.append(
            {"parameter": index, "object": name, "element_type": "f16", "rank": 2, "oob_fill": "zero"} | shapes | box
        )
    return {
        "schema": "spverify.kernel-input/v1",
        "entry": claim.entry,
        "launch": {
            "grid_dim": [*claim.grid, 1],
            "block_dim": [claim.threads, 1, 1],
            "dynamic_shared_bytes": claim.shared_bytes,
        },
        "declarations": declarations,
        "tma_descriptors": maps,
        "arguments": [
            {"parameter": name, "type": "u32", "value": value}
            for name, value in zip(names[pointers:], claim.integers, strict=True)
        ],
    }


def binding(claim: Claim) -> Json:
    """Says which memory holds each of the reference's tensors."""
    *inputs, output = claim.matrices
    memory = [f"6:global12:input.arg{index}.0" for index in range(len(claim.matrices))]
    if claim.boxes:
        memory = [f"6:global1:{name}" for name in "abc"]

    def described(matrix: Matrix, *sides: str) -> Json:
        strides = [matrix.size * matrix.cols, matrix.size]
        placed = {f"{side}_offset": 0 for side in sides} | {f"{side}_strides_bytes": strides for side in sides}
        return {"shape": [matrix.rows, matrix.cols], "element_bytes": matrix.size} | placed

    layouts = {
        "layouts": {at: described(matrix, "source", "target") for at, matrix in zip(memory, inputs, strict=False)}
    }
    arguments = [
        {"name": name, "allocation": at, "dtype": f"float{8 * matrix.size}"}
        for name, at, matrix in zip("ab", memory, inputs, strict=False)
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
    if claim.boxes:
        ptx = ptx[: ptx.index(".visible .entry")] + without_wgmma(entry)
    if claim.entry == "copy":
        ptx = ptx.replace(
            entry, re.sub(r"and\.b64\s+(%rd\d+), %rd\d+, 1[25];", rf"mov.b64 \1, {claim.low_bits};", entry)
        )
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
        return dict(
            verify(folder / "kernel.ptx", input=folder / "input.json", reference=reference, timeout_seconds=900)
        )


def prove(ptx: str, claim: Claim) -> bool:
    found = report(ptx, claim)
    # The prover may take a trap to be out of reach, which would hide a check that fails.
    holds = found["result"] == ("verified" if claim.reference else "race_free")
    holds = holds and not found["frontend_assumptions"]["assertion_uses"]
    why = "" if holds else f"NOT PROVED {json.dumps(found['diagnostics'])[:1000]}"
    print(f"{claim.entry} {claim.integers}: {found['result']} in {found['elapsed_seconds']:.0f} s {why}", flush=True)
    return holds


def has_other_values(found: Json) -> bool:
    """The prover gives no counterexample. So this asks that it compared every output to the end, and some differ."""
    compared = found.get("equivalence") or {}
    return (
        found["result"] == "equivalence_not_proven"
        and [diagnostic["code"] for diagnostic in found["diagnostics"]] == ["not_proven"]
        and compared["definedness"]["status"] == "proved"
        and compared["equivalent_families"]
        < compared["finished_families"]
        == compared["definedness"]["proved_families"]
    )


def refute(ptx: str, bug: str, claim: Claim, pattern: str, change: str) -> bool:
    entry = entry_of(ptx, claim.entry)
    changed, count = re.subn(pattern, change, entry, count=1)
    assert count == 1 and claim in CLAIMS
    found = report(ptx.replace(entry, changed), claim)
    is_found = found["result"] == "potential_race" if bug == RACE else has_other_values(found)
    why = "" if is_found else f"NOT FOUND {json.dumps(found['diagnostics'])[:1000]}"
    print(f"{claim.entry} with {bug}: {found['result']} {why}", flush=True)
    return is_found


def read(path: Path) -> str:
    ptx = re.sub(r"//.*", "", path.read_text())
    # LLVM moves an f32 as `.b32`, and the prover does not take a number for its bits.
    return re.sub(r"\b(st\.global[\w.:]*)\.b32", r"\1.f32", ptx)


def check(portable: Path, for_hopper: Path, only: list[str]) -> bool:
    def ptx(claim: Claim) -> str:
        return read(for_hopper if claim.boxes else portable)

    entries = only or [claim.entry for claim in CLAIMS]
    with ThreadPoolExecutor(2) as pool:
        checks = [pool.submit(prove, ptx(claim), claim) for claim in CLAIMS if claim.entry in entries]
        checks += [pool.submit(refute, ptx(bug[1]), *bug) for bug in PLANTED if bug[1].entry in entries]
    return bool(checks) and all(check.result() for check in checks)


def races(ptx: str, entry: str) -> str:
    """The prover's word on races alone, at a size where each loop of the kernel goes round."""
    claims = [transpose(33, 70), gemm(2, 3, 17), hgemm(3, 5, 264), attention(131)]
    claim = next(claim for claim in claims if claim.entry == entry)
    return str(report(ptx, replace(claim, reference=None))["result"])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("entries", nargs="*", help="prove only these")
    parser.add_argument("--ptx", type=Path, default=Path("target/gpu/sm_80/kernels.ptx"))
    parser.add_argument("--races", metavar="ENTRY", help="only print whether this kernel has a race")
    options = parser.parse_args()
    if options.races:
        print(races(read(options.ptx), options.races))
    elif not check(options.ptx, Path("target/gpu/sm_90a/kernels.ptx"), options.entries):
        raise SystemExit(1)
