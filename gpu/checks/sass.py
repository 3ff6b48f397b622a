"""Reading a kernel's machine code."""

import re
from dataclasses import dataclass
from pathlib import Path

from tools import cuda

MMA = r"\b[HIDQ]G?MMA\b"


@dataclass
class Code:
    """One kernel's instructions, without padding."""

    whole: list[str]
    loop: list[str]
    registers: int
    stack: int


def count(pattern: str, instructions: list[str]) -> int:
    return sum(re.search(pattern, instruction) is not None for instruction in instructions)


def read(cubin: Path, kernel: str) -> Code:
    """It also leaves the text beside the cubin."""
    text = cuda("cuobjdump", "-sass", "-res-usage", "-fun", kernel, cubin)
    cubin.with_name(f"{cubin.stem}-{kernel}.sass").write_text(text)
    code = [(int(at, 16), line) for at, line in re.findall(r"(?m)^ +/\*([0-9a-f]+)\*/ +(?!NOP| )(.*?);", text)]
    jumps = [(int(target[1], 16), at) for at, line in code if (target := re.search(r"\bBRA\b.*0x([0-9a-f]+)", line))]
    loops = [[line for at, line in code if start <= at <= end] for start, end in jumps if start < end]
    # Slow paths lie behind the kernel's end, and jump back from there.
    loops = [body for body in loops if not count(r"^EXIT", body)]
    # The main loop is the shortest of those with the most products.
    loop = min(loops, key=lambda body: (-count(f"{MMA}|FFMA", body), len(body)), default=[])
    usage = re.findall(rf"Function {kernel}:\s+REG:(\d+) STACK:(\d+)", text)[0]
    return Code([line for _, line in code], loop, int(usage[0]), int(usage[1]))
