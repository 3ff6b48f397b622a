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
    text: `# Eight threads each read 16 bytes, from a row of their own.
reader = ThreadValue((8,1), (1,8))

# In rows of 32 halves, they fight over the same banks.
plain = (8,32):(32,1)
bank_conflicts(reader, plain, f16)

# A swizzle spreads them out. Draw both to compare.
cured = Sw<2,3,3> o plain
bank_conflicts(reader, cured, f16)
`,
  },
};
