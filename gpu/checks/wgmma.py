"""Spells each wgmma of a kernel in instructions that the prover knows, which are `ldmatrix` and `mma.sync`.

The new code decodes the descriptors when it runs, by the PTX ISA's canonical layouts, so a wrong descriptor gives wrong sums.
It takes f32 += f16 * f16 from two swizzled tiles that are contiguous along k, and traps on any other descriptor. Each product
is finished at once. So a proof says nothing of a stage that is released too early, which the emulator reports.
"""

import re

WGMMA = re.compile(
    r"wgmma\.mma_async\.sync\.aligned\.m64n\d+k16\.f32\.f16\.f16\s*"
    r"\{(?P<sums>[^}]*)\},\s*(?P<a>%\w+),\s*(?P<b>%\w+),\s*(?P<keeps>\w+), 1, 1, 0, 0;"
)
DECLARATIONS = """
    .reg .b32 g_low; .reg .b32 g_high; .reg .b32 g_span; .reg .b32 g_stride; .reg .b32 g_row; .reg .b32 g_base;
    .reg .b32 g_at; .reg .b32 g_bits; .reg .b32 g_thread; .reg .b32 g_mask; .reg .b64 g_wide; .reg .pred g_bad;
    .reg .b32 g_a0; .reg .b32 g_a1; .reg .b32 g_a2; .reg .b32 g_a3; .reg .b32 g_b0; .reg .b32 g_b1;
    mov.u32 g_thread, %tid.x;
"""


def first_address(descriptor: str, row_mask: int, half_bit: int) -> str:
    """Sets `g_base` to the unswizzled address of row `g_row`, in the half of k that this bit of the lane names."""
    return f"""
        cvt.u32.u64 g_low, {descriptor}; shr.u64 g_wide, {descriptor}, 32; cvt.u32.u64 g_high, g_wide;
        and.b32 g_bits, g_high, 1073725440; setp.ne.u32 g_bad, g_bits, 0; @g_bad trap;
        shr.u32 g_bits, g_high, 30; setp.eq.u32 g_bad, g_bits, 0; @g_bad trap;
        mov.u32 g_span, 256; shr.u32 g_span, g_span, g_bits; sub.u32 g_mask, g_span, 16;
        and.b32 g_stride, g_high, 16383; shl.b32 g_stride, g_stride, 4;
        and.b32 g_base, g_low, 16383; shl.b32 g_base, g_base, 4;
        and.b32 g_bits, g_row, 7; mad.lo.u32 g_base, g_bits, g_span, g_base;
        and.b32 g_bits, g_row, {row_mask}; shr.u32 g_bits, g_bits, 3; mad.lo.u32 g_base, g_bits, g_stride, g_base;
        shr.u32 g_bits, g_thread, {half_bit}; and.b32 g_bits, g_bits, 1; mad.lo.u32 g_base, g_bits, 16, g_base;
    """


def load(registers: str, eights: int) -> str:
    """Loads the rows that lie so many blocks of eight past `g_base`."""
    return f"""
        mad.lo.u32 g_at, g_stride, {eights}, g_base;
        shr.u32 g_bits, g_at, 3; and.b32 g_bits, g_bits, g_mask; xor.b32 g_at, g_at, g_bits;
        ldmatrix.sync.aligned.m8n8.x{registers.count(",") + 1}.shared.b16 {{{registers}}}, [g_at];
    """


def spelled_out(wgmma: re.Match[str]) -> str:
    sums = [register.strip() for register in wgmma["sums"].split(",")]
    # Each warp has 16 rows of A.
    code = "shr.u32 g_row, g_thread, 1; and.b32 g_row, g_row, 48; and.b32 g_bits, g_thread, 15;"
    code += "or.b32 g_row, g_row, g_bits;" + first_address(wgmma["a"], 63, 4) + load("g_a0, g_a1, g_a2, g_a3", 0)
    code += f"@!{wgmma['keeps']} trap; mov.u32 g_row, g_thread;" + first_address(wgmma["b"], 0, 3)
    for eights in range(len(sums) // 4):
        own = "{" + ", ".join(sums[4 * eights : 4 * eights + 4]) + "}"
        code += load("g_b0, g_b1", eights) + "mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 "
        code += f"{own}, {{g_a0, g_a1, g_a2, g_a3}}, {{g_b0, g_b1}}, {own};"
    return code


def without_wgmma(entry: str) -> str:
    entry, count = WGMMA.subn(spelled_out, entry)
    assert count > 0 and "wgmma.mma_async" not in entry, "a wgmma is of another kind"
    entry = re.sub(r"wgmma\.wait_group[^;]*;", "bar.warp.sync -1;", entry)
    return re.sub(r"wgmma\.[^;]*;", "", entry).replace("\n{", "\n{" + DECLARATIONS, 1)
