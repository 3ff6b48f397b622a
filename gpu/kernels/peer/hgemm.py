"""../src/hgemm.rs in CuTe DSL, with the same tiles and algorithm. It is here for its build time, and has not been run.

It prints the CPU seconds of its imports, and those from source to a cubin. It needs no GPU.
"""

import time
from typing import Any

import cutlass
import cutlass.cute as cute
from cutlass.cute.nvgpu import cpasync, warp
from cutlass.cute.runtime import make_ptr

# The DSL's values are made while it traces, and have no static types.
Traced = Any


def loads_of(loader: Traced, matrix: Traced, tile: Traced) -> tuple[Traced, Traced]:
    """A thread's vectors, as (vector, rows, 1, step), and their coordinates."""
    places = cute.make_identity_tensor(matrix.shape)
    loads, places = (loader.partition_S(cute.local_tile(whole, (128, 64), (tile, None))) for whole in (matrix, places))
    return loads, places


def load(atom: Traced, operands: Traced, step: Traced, stage: Traced) -> None:
    for (loads, places), into, extents in operands:
        is_inside = cute.make_rmem_tensor((1, cute.size(loads, mode=[1]), 1), cutlass.Boolean)
        for row in range(cute.size(is_inside)):
            is_inside[row] = cute.elem_less(places[0, row, 0, step], extents)
        cute.copy(atom, loads[None, None, None, step], into[None, None, None, stage], pred=is_inside)
    cute.arch.cp_async_commit_group()


def read(readers: Traced, quarter: int, stage: Traced) -> None:
    for reader, staged, registers in readers:
        cute.copy(reader, staged[None, None, quarter, stage], registers[None, None, quarter])


@cute.kernel  # type: ignore[misc]
def multiply(a: cute.Tensor, b: cute.Tensor, c: cute.Tensor, mma: cute.TiledMma, loader: cute.TiledCopy) -> None:
    thread, (down, across, _) = cute.arch.thread_idx()[0], cute.arch.block_idx()
    tiles = cute.make_layout((128, 64, 3), stride=(64, 1, 8192))
    staging = cute.make_composed_layout(cute.make_swizzle(3, 3, 3), 0, tiles)
    memory = cutlass.memory.SmemAllocator()
    staged_a = memory.allocate_tensor(cutlass.Float16, staging, 128)
    staged_b = memory.allocate_tensor(cutlass.Float16, staging, 128)

    own_loads, own_mma = loader.get_slice(thread), mma.get_slice(thread)
    operands = (
        (loads_of(own_loads, a, down), own_loads.partition_D(staged_a), a.shape),
        (loads_of(own_loads, b, across), own_loads.partition_D(staged_b), b.shape),
    )
    left = mma.make_fragment_A(own_mma.partition_A(staged_a)[None, None, None, 0])
    right = mma.make_fragment_B(own_mma.partition_B(staged_b)[None, None, None, 0])
    ldmatrix = cute.make_copy_atom(warp.LdMatrix8x8x16bOp(False, 4), cutlass.Float16)
    reader_a, reader_b = cute.make_tiled_copy_A(ldmatrix, mma), cute.make_tiled_copy_B(ldmatrix, mma)
    readers = (
        (reader_a, reader_a.get_slice(thread).partition_S(staged_a), reader_a.get_slice(thread).retile(left)),
        (reader_b, reader_b.get_slice(thread).partition_S(staged_b), reader_b.get_slice(thread).retile(right)),
    )
    share = own_mma.partition_C(cute.local_tile(c, (128, 128), (down, across)))
    places = own_mma.partition_C(cute.local_tile(cute.make_identity_tensor(c.shape), (128, 128), (down, across)))
    sums = mma.make_fragment_C(share)
    sums.fill(0.0)

    # A step past the end is outside the matrix, so it loads nothing.
    load(loader, operands, 0, 0)
    load(loader, operands, 1, 1)
    cute.arch.cp_async_wait_group(1)
    cute.arch.sync_threads()
    read(readers, 0, 0)
    reading, arriving, writing = cutlass.Int32(0), cutlass.Int32(1), cutlass.Int32(2)
    for step in cutlass.range(2, cute.ceil_div(a.shape[1], 64) + 2):
        for quarter in cutlass.range_constexpr(4):
            if cutlass.const_expr(quarter == 3):
                cute.arch.cp_async_wait_group(1)
                cute.arch.sync_threads()
                reading, arriving, writing = arriving, writing, reading
            read(readers, (quarter + 1) % 4, reading)
            if cutlass.const_expr(quarter == 0):
                load(loader, operands, step, writing)
            cute.gemm(mma, sums, left[None, None, quarter], right[None, None, quarter], sums)
    cute.arch.cp_async_wait_group(0)

    if (c.shape[1] % 2 == 0) & cute.elem_less(places[cute.size(places) - 1], c.shape):
        cute.autovec_copy(sums, share)
    else:
        for index in cutlass.range_constexpr(cute.size(sums)):
            if cute.elem_less(places[index], c.shape):
                share[index] = sums[index]


@cute.jit  # type: ignore[misc]
def hgemm(a: cute.Pointer, b: cute.Pointer, c: cute.Pointer, m: cutlass.Int32, n: cutlass.Int32, k: Traced) -> None:
    k = cute.assume(k, divby=8)
    matrices = [
        cute.make_tensor(start, cute.make_layout(shape, stride=(shape[1], 1)))
        for start, shape in ((a, (m, k)), (b, (n, k)), (c, (m, n)))
    ]
    atom = warp.MmaF16BF16Op(cutlass.Float16, cutlass.Float32, (16, 8, 16))
    mma = cute.make_tiled_mma(atom, cute.make_layout((2, 2, 1)), permutation_mnk=(32, 32, 16))
    vectors = cute.make_copy_atom(
        cpasync.CopyG2SOp(cache_mode=cute.nvgpu.LoadCacheMode.GLOBAL), cutlass.Float16, num_bits_per_copy=128
    )
    loader = cute.make_tiled_copy_tv(vectors, cute.make_layout((16, 8), stride=(8, 1)), cute.make_layout((1, 8)))
    multiply(*matrices, mma, loader).launch(grid=(*cute.ceil_div((m, n), (128, 128)), 1), block=(128, 1, 1))


if __name__ == "__main__":
    imported = time.process_time()
    types = (cutlass.Float16, cutlass.Float16, cutlass.Float32)
    pointers = [make_ptr(element, 0, cutlass.AddressSpace.gmem, assumed_align=16) for element in types]
    cute.compile(hgemm, *pointers, *[cutlass.Int32(0)] * 3, options="--gpu-arch sm_80 --keep-cubin")
    print(imported, time.process_time() - imported)
