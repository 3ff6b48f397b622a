"""Writes seeded chains of CuTe's own calls, as C++ and as CuTe DSL spell them."""

import math
import random
from collections.abc import Sequence
from dataclasses import dataclass, field

Item = int | None


@dataclass
class Chain:
    """The statements so far. Each makes a new name from the one before."""

    chance: random.Random
    is_cpp: bool
    is_tensor: bool = False
    is_swizzled: bool = False
    # Whether C++ gets its first extents and strides at run time.
    is_dynamic: bool = False
    # The size of each mode of the last name, or none where only CuTe knows the modes.
    sizes: list[int] = field(default_factory=list)
    lines: list[str] = field(default_factory=list)

    @property
    def last(self) -> str:
        return f"x{len(self.lines) - 1}"

    def add(self, cpp: str, dsl: str, sizes: Sequence[int]) -> None:
        name = f"x{len(self.lines)}"
        self.lines.append(f"auto {name} = {cpp};" if self.is_cpp else f"{name} = {dsl}")
        self.sizes = list(sizes)

    def call(self, function: str, arguments: list[str], sizes: Sequence[int]) -> None:
        text = f"{function}({', '.join(arguments)})"
        self.add(text, f"cute.{text}", sizes)

    def items(self, items: Sequence[Item], maker: str = "make_shape", is_static: bool = True) -> str:
        if not self.is_cpp:
            return repr(tuple(items))
        words = ["_" if item is None else f"Int<{item}>{{}}" if is_static else str(item) for item in items]
        return f"{maker}({', '.join(words)})"

    def coord(self, items: Sequence[Item]) -> str:
        return self.items(items, "make_coord", is_static=False)

    def layout(self, sizes: list[int], is_padded: bool = False, is_static: bool = True) -> str:
        strides, reach = [0] * len(sizes), 1
        for mode in self.chance.sample(range(len(sizes)), len(sizes)):
            strides[mode] = reach if sizes[mode] > 1 or self.chance.random() < 0.2 else 0
            reach *= sizes[mode] * (2 if is_padded and self.chance.random() < 0.3 else 1)
        shape, stride = self.items(sizes, is_static=is_static), self.items(strides, "make_stride", is_static)
        if self.chance.random() < 0.3:
            return f"make_layout({shape})" if self.is_cpp else f"cute.make_layout({shape})"
        return f"make_layout({shape}, {stride})" if self.is_cpp else f"cute.make_layout({shape}, stride={stride})"

    def divisors(self) -> list[int]:
        def of(size: int) -> int:
            return self.chance.choice([own for own in (1, 2, 2, 4, 4, 8, size) if size % own == 0])

        return [of(size) for size in self.sizes]


def take_slice(chain: Chain) -> None:
    kept = chain.chance.sample(range(len(chain.sizes)), chain.chance.randint(1, len(chain.sizes)))
    coord = chain.coord([None if mode in kept else chain.chance.randrange(n) for mode, n in enumerate(chain.sizes)])
    dsl = f"{chain.last}[{coord}]" if chain.is_tensor else f"cute.slice_({chain.last}, {coord})"
    chain.add(f"{chain.last}({coord})", dsl, [chain.sizes[mode] for mode in sorted(kept)])


def divide(chain: Chain) -> None:
    tile = chain.divisors()
    rest = [size // own for size, own in zip(chain.sizes, tile, strict=True)]
    results = {
        "logical_divide": chain.sizes,
        "zipped_divide": [math.prod(tile), math.prod(rest)],
        "tiled_divide": [math.prod(tile), *rest],
        "flat_divide": tile + rest,
        "composition": tile,
    }
    name = chain.chance.choice(list(results))
    chain.call(name, [chain.last, chain.items(tile)], results[name] if len(tile) > 1 else [])


def group(chain: Chain) -> None:
    name = "group_modes" if chain.is_tensor else "group"
    sizes = [math.prod(chain.sizes[:2]), *chain.sizes[2:]]
    chain.add(f"{name}<0,2>({chain.last})", f"cute.group_modes({chain.last}, 0, 2)", sizes)


def simplify(chain: Chain) -> None:
    chain.call(chain.chance.choice(["coalesce", "flatten"]), [chain.last], [])


def tile(chain: Chain) -> None:
    tile = chain.divisors()
    rest = [size // own for size, own in zip(chain.sizes, tile, strict=True)]
    coord = [None if chain.chance.random() < 0.2 else chain.chance.randrange(count) for count in rest]
    kept = [count for count, own in zip(rest, coord, strict=True) if own is None]
    chain.call("local_tile", [chain.last, chain.items(tile), chain.coord(coord)], tile + kept)


def share(chain: Chain) -> None:
    threads = chain.divisors()
    arguments = [chain.last, chain.layout(threads), str(chain.chance.randrange(math.prod(threads)))]
    chain.call("local_partition", arguments, [size // own for size, own in zip(chain.sizes, threads, strict=True)])


def shift(chain: Chain) -> None:
    chain.call("domain_offset", [chain.coord([chain.chance.randrange(n) for n in chain.sizes]), chain.last], [])


def copy_share(chain: Chain) -> None:
    threads, values = chain.layout([4, 2]), chain.layout([chain.chance.choice([1, 2]), chain.chance.choice([1, 4])])
    rest = f"{threads}, {values}).get_slice({chain.chance.randrange(8)}).partition_S({chain.last})"
    atom = "cute.make_copy_atom(cute.nvgpu.CopyUniversalOp(), cutlass.Float32, num_bits_per_copy=32)"
    cpp = f"make_tiled_copy(Copy_Atom<UniversalCopy<float>, float>{{}}, {rest}"
    chain.add(cpp, f"cute.make_tiled_copy_tv({atom}, {rest}", [])


def mma_share(chain: Chain) -> None:
    methods = ["partition_A", "partition_B", "partition_C"] + ["partition_fragment_A"] * 2 * chain.is_cpp
    warps = chain.items([2 if chain.sizes[0] >= 32 else 1, 1, 1])
    rest = f".get_slice({chain.chance.randrange(32)}).{chain.chance.choice(methods)}({chain.last})"
    atom = "cute.nvgpu.warp.MmaF16BF16Op(cutlass.Float16, cutlass.Float32, (16, 8, 8))"
    cpp = f"make_tiled_mma(SM80_16x8x8_F32F16F16F32_TN{{}}, make_layout({warps})){rest}"
    chain.add(cpp, f"cute.make_tiled_mma({atom}, {warps}){rest}", [])
    if "fragment" in rest:
        chain.add(f"{chain.last}.layout()", "", [])
        chain.is_tensor = False


def repeat(chain: Chain) -> None:
    counts = [chain.chance.choice([1, 2, 3]) for _ in chain.sizes]
    sizes = [size * count for size, count in zip(chain.sizes, counts, strict=True)]
    name = chain.chance.choice(["blocked_product", "raked_product", "logical_product", "tile_to_shape"])
    if name == "tile_to_shape":
        order = chain.items(chain.chance.sample(range(len(sizes)), len(sizes)), "make_step")
        chain.call(name, [chain.last, chain.items(sizes), order], [])
    else:
        chain.call(name, [chain.last, chain.layout(counts)], [])


def derive(chain: Chain) -> None:
    name = chain.chance.choice(["right_inverse", "make_layout_like", "complement"])
    bound = ["Int<49152>{}" if chain.is_cpp else "49152"] * (name == "complement")
    chain.call(name, [chain.last, *bound], [])


def write(seed: int, is_cpp: bool) -> Chain:
    chance = random.Random(seed)
    chain = Chain(chance, is_cpp, is_swizzled=chance.random() < 0.25)
    chain.is_dynamic = not chain.is_swizzled and chance.random() < 0.2
    extents = [4, 8, 16, 32, 64] if chain.is_swizzled else [1, 2, 4, 8, 8, 16, 16, 32]
    sizes = [chance.choice(extents), chance.choice(extents), *[chance.choice([1, 2, 4])] * chance.randrange(2)]
    first = chain.layout(sizes, is_padded=True, is_static=not chain.is_dynamic)
    chain.add(first, first, sizes)
    if chain.is_swizzled:
        fields = f"{chance.randint(1, 3)}, {chance.randint(1, 3)}, 3"
        dsl = f"cute.make_composed_layout(cute.make_swizzle({fields}), 0, x0)"
        chain.add(f"composition(Swizzle<{fields}>{{}}, x0)", dsl, sizes)
    if chance.random() < 0.7:
        start, chain.is_tensor = chance.choice([0, 0, 7, 300]), True
        cpp = f"make_tensor(counting_iterator<int>({start}), {chain.last})"
        chain.add(cpp, f"cute.make_tensor({start}, {chain.last})", sizes)
    for _ in range(chance.randint(1, 3)):
        rank, steps = len(chain.sizes), [take_slice, take_slice, simplify]
        steps += [divide, divide, group] * (1 < rank < 4)
        if chain.is_tensor and 1 < rank < 4:
            steps += [tile, tile, share] + [shift] * (not chain.is_swizzled)
            steps += [copy_share] * 2 * (min(chain.sizes[:2]) >= 8) + [mma_share] * 4 * (min(chain.sizes[:2]) >= 16)
        elif not (chain.is_tensor or chain.is_swizzled or chain.is_dynamic) and rank > 1:
            steps += [repeat, repeat, derive]
        if rank > 0:
            chance.choice(steps)(chain)
    return chain


def probes(chain: Chain) -> list[str]:
    """The layout, and its values at the start, inside and at the end."""
    last, size = chain.last, f"size({chain.last})" if chain.is_cpp else f"cute.size({chain.last})"
    layout = f"{last}.layout{'()' * chain.is_cpp}" if chain.is_tensor else last
    indices = (
        ["0", f"int({size}) * 5 / 7", f"int({size}) - 1"] if chain.is_cpp else ["0", f"{size} * 5 // 7", f"{size} - 1"]
    )
    if chain.is_tensor and chain.is_swizzled and not chain.is_cpp:
        # The DSL gives the start for every index of a swizzled tensor that counts.
        return [layout] + [f"{last}.iterator + {layout}({own})" for own in indices]
    return [layout] + [
        f"{last}[{own}]" if chain.is_tensor and not chain.is_cpp else f"{last}({own})" for own in indices
    ]
