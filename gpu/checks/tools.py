"""How the kernels are built, and where the results go."""

import os
import subprocess
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUNDLE = ROOT / "target/gpu/bundle"


def run(*command: str | Path, **environment: str) -> str:
    """What a command prints. It must succeed."""
    merged = os.environ | environment
    return subprocess.run(command, cwd=ROOT, env=merged, check=True, stdout=subprocess.PIPE, text=True).stdout


@cache
def prefix() -> Path:
    return Path(run(ROOT / "gpu/checks/install-tools").strip())


def cuda(program: str, *arguments: str | Path) -> str:
    return run(prefix() / "bin" / program, *arguments, PATH=f"{prefix()}/bin:{os.environ['PATH']}")


def rust_source() -> dict[str, str]:
    """It stands in for `rustup component add rust-src`."""
    return {"__CARGO_TESTS_ONLY_SRC_ROOT": str(prefix() / "lib/rustlib/src/rust/library")}


def build_modules(architectures: str, features: str, name: str, crate: str, **environment: str) -> str:
    """It leaves target/gpu/sm_80/NAME.ptx and so on, for a list such as "80,90", and gives what the build prints."""
    return run(
        *("cargo", "run", "--quiet", "--package", "cute-algebra-build", "--example", "ptx"),
        *("--target-dir", "target/gpu/host", "--", crate, "target/gpu", architectures, name),
        *features.split(),
        **rust_source(),
        **environment,
    )


def build_ptx(sm: str, features: str = "default", name: str = "kernels", crate: str = "gpu/kernels") -> Path:
    """`sm_90a` is built as `sm_90`, whose file then has only the kernels that later GPUs run too."""
    build_modules(sm.strip("sm_a"), features, name, crate)
    return ROOT / f"target/gpu/{sm}/{name}.ptx"


def assemble(sm: str, ptx: Path) -> Path:
    """It fails where ptxas has to serialise wgmmas or to ignore `setmaxnreg`, which it only mentions, as C75 and a number."""
    command = (prefix() / "bin/ptxas", "-v", f"-arch={sm}", ptx, "-o", ptx.with_suffix(".cubin"))
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode != 0 or "C75" in done.stderr:
        raise SystemExit(done.stderr)
    return ptx.with_suffix(".cubin")


def dsl_seconds() -> list[float]:
    """The CPU time of CuTe DSL's imports, and that from its f16 GEMM to a cubin. The first call installs it from PyPI."""
    folder = ROOT / "target/gpu/dsl"
    if not (folder / "ready").exists():
        run("python3", "-m", "venv", folder)
        run(folder / "bin/pip", "install", "--quiet", "nvidia-cutlass-dsl==4.9.1")
        (folder / "ready").touch()
    times = run(
        folder / "bin/python", "gpu/kernels/peer/hgemm.py", CUTE_DSL_ARCH="sm_80", CUTE_DSL_DUMP_DIR=str(folder)
    )
    return [float(seconds) for seconds in times.split()]


def build_peer(sm: str, name: str = "kernels") -> Path:
    ptx = ROOT / f"target/gpu/{sm}/{name}-cpp.ptx"
    ptx.parent.mkdir(parents=True, exist_ok=True)
    flags = (
        "-std=c++17",
        "-O3",
        f"-arch={sm.replace('sm', 'compute')}",
        "--expt-relaxed-constexpr",
        f"-I{prefix()}/include",
    )
    cuda("nvcc", *flags, "-ptx", f"gpu/kernels/peer/{name}.cu", "-o", ptx)
    return ptx
