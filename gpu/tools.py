"""How the kernels are built, and where the results go."""

import os
import subprocess
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUNDLE = ROOT / "target/gpu/bundle"
# Jump threading copies barriers into divergent branches: rust-lang/rust#137086.
# A call would put fragments on the stack, so closures are inlined too, whatever their size.
RUSTFLAGS = (
    "-Zmir-enable-passes=-JumpThreading -Zunstable-options -Cpanic=immediate-abort"
    " -Cllvm-args=-inline-threshold=1000000"
)


def run(*command: str | Path, **environment: str) -> str:
    """What a command prints. It must succeed."""
    merged = os.environ | environment
    return subprocess.run(command, cwd=ROOT, env=merged, check=True, stdout=subprocess.PIPE, text=True).stdout


@cache
def prefix() -> Path:
    return Path(run(ROOT / "gpu/install-tools").strip())


def cuda(program: str, *arguments: str | Path) -> str:
    return run(prefix() / "bin" / program, *arguments, PATH=f"{prefix()}/bin:{os.environ['PATH']}")


def build_ptx(sm: str, features: str = "default", name: str = "kernels", version: int = 78) -> Path:
    ptx = ROOT / f"target/gpu/{sm}/{name}.ptx"
    folder = ptx.parent if version == 78 else ptx.parent / f"ptx{version}"
    run(
        *(ROOT / "gpu/cargo-cross", "nvptx64-nvidia-cuda", "rustc", "--quiet", "--package", "kernels"),
        *("--no-default-features", "--features", features, "--profile", "gpu", "--target-dir", folder),
        *("--crate-type", "staticlib", "--", f"--emit=asm={ptx}"),
        RUSTFLAGS=f"-Ctarget-cpu={sm} -Ctarget-feature=+ptx{version} {RUSTFLAGS}",
    )
    return ptx


def build_rust(sm: str, cubin: Path, features: str = "default", name: str = "kernels") -> None:
    cuda("ptxas", f"-arch={sm}", build_ptx(sm, features, name), "-o", cubin)


def build_peer(sm: str, cubin: Path, name: str = "kernels") -> None:
    flags = ("-std=c++17", "-O3", f"-arch={sm}", "--expt-relaxed-constexpr", f"-I{prefix()}/include")
    cuda("nvcc", *flags, "-cubin", f"gpu/peer/{name}.cu", "-o", cubin)
