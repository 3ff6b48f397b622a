import { DEFAULTS } from "./link.js";

export const EXAMPLES = {
  "Tile a matrix": {
    ...DEFAULTS,
    text: `# A row-major matrix of 8 by 12, in tiles of 4 by 3
matrix = (8,12):(12,1)
tiler = (4,3)

# The tile at (1,2): its layout, and where it starts
local_tile(matrix, tiler, (1,2))

# One column for each tile. Choose any result to draw it.
zipped_divide(matrix, tiler)
`,
  },
  "See what a thread holds": {
    ...DEFAULTS,
    text: `// Two warps, each with one instruction of the tensor cores
auto mma = make_tiled_mma(SM80_16x8x16_F32F16F16F32_TN{},
                          Layout<Shape<_1, _2, _1>>{});
auto c = make_layout(Shape<_16, _16>{}, LayoutRight{});

// Thread 5's part of C, and where it starts
print(mma.get_slice(5).partition_C(c));

// Point at a cell to see the others of its thread.
layout_c(mma)
`,
  },
  "Cure a bank conflict": {
    ...DEFAULTS,
    view: "banks",
    text: `# A warp writes whole rows. Eight threads each read 16 bytes,
# from a row of their own.
writer = ThreadValue((8,4):(4,1), (1,8))
reader = ThreadValue((8,1), (1,8))

# In rows of 32 halves, the readers fight over banks.
plain = (8,32):(32,1)
bank_conflicts(reader, plain, f16)

# Find a swizzle that suits both. Draw each to compare.
cured = staging_layout((8,32), f16, writer, reader)
bank_conflicts(reader, cured, f16)
`,
  },
  "Fill a wgmma's tile": {
    ...DEFAULTS,
    thread: "9",
    text: `// Three stages of 128 by 128 halves, as a wgmma reads them
auto sA = tile_to_shape(GMMA::Layout_K_SW128_Atom<half_t>{},
                        Shape<_128, _128, _3>{});

// 128 threads copy 16 bytes each at a time.
auto copy = make_tiled_copy(
    Copy_Atom<SM80_CP_ASYNC_CACHEALWAYS<uint128_t>, half_t>{},
    Layout<Shape<_16, _8>, Stride<_8, _1>>{},
    Layout<Shape<_1, _8>>{});
auto tAsA = copy.get_slice(9).partition_D(sA);

// Choose a stage or a thread, or press Fit to see all of it.
print(sA);
`,
  },
};
