// ../src/hgemm.rs in C++ CuTe, with the same parameters, tiles and algorithm.
//
// The ragged kernel hoists its predicates as CUTLASS's multistage main loop does: the tiles along k are moved back so that
// only the first is ragged, and the main loop tests rows alone. The whole one has none, as CuTe's sgemm_sm80.cu.
#include <cute/tensor.hpp>

template <bool ragged>
static __device__ __forceinline__ void multiply(cute::half_t const* a, cute::half_t const* b, float* c, int m, int n, int k) {
  using namespace cute;
  extern __shared__ __align__(128) half_t hgemm_memory[];
  __builtin_assume(threadIdx.x < 128);
  int thread = threadIdx.x, down = blockIdx.x, across = blockIdx.y;

  auto staging = composition(Swizzle<3, 3, 3>{}, Layout<Shape<_128, _64, _3>, Stride<_64, _1, _8192>>{});
  Tensor staged_a = make_tensor(make_smem_ptr(hgemm_memory), staging);
  Tensor staged_b = make_tensor(make_smem_ptr(hgemm_memory + 3 * 8192), staging);
  auto mma = make_tiled_mma(SM80_16x8x16_F32F16F16F32_TN{}, Layout<Shape<_2, _2, _1>>{}, Tile<_32, _32, _16>{});
  using Load = conditional_t<ragged, SM80_CP_ASYNC_CACHEGLOBAL_ZFILL<uint128_t>, SM80_CP_ASYNC_CACHEGLOBAL<uint128_t>>;
  auto loader = make_tiled_copy(Copy_Atom<Load, half_t>{}, Layout<Shape<_16, _8>, Stride<_8, _1>>{}, Layout<Shape<_1, _8>>{});
  auto reader_a = make_tiled_copy_A(Copy_Atom<SM75_U32x4_LDSM_N, half_t>{}, mma);
  auto reader_b = make_tiled_copy_B(Copy_Atom<SM75_U32x4_LDSM_N, half_t>{}, mma);

  int shift = ragged ? -(-k & 63) : 0;
  auto loads_of = [&](half_t const* matrix, int rows, int tile) {
    Tensor whole = make_tensor(make_gmem_ptr(matrix + shift), make_shape(rows, k), LayoutRight{});
    return loader.get_slice(thread).partition_S(local_tile(whole, Shape<_128, _64>{}, make_coord(tile, _)));
  };
  Tensor a_loads = loads_of(a, m, down);
  Tensor b_loads = loads_of(b, n, across);
  Tensor places = loader.get_slice(thread).partition_S(make_identity_tensor(Shape<_128, _64>{}));
  Tensor a_rows = make_tensor<bool>(size<1>(places));
  Tensor b_rows = make_tensor<bool>(size<1>(places));
  CUTE_UNROLL
  for (int row = 0; row < size(a_rows); ++row) {
    a_rows(row) = get<0>(places(0, row, 0)) < m - 128 * down;
    b_rows(row) = get<0>(places(0, row, 0)) < n - 128 * across;
  }
  Tensor into_a = loader.get_slice(thread).partition_D(staged_a);
  Tensor into_b = loader.get_slice(thread).partition_D(staged_b);
  Tensor from_a = reader_a.get_slice(thread).partition_S(staged_a);
  Tensor from_b = reader_b.get_slice(thread).partition_S(staged_b);
  Tensor left = mma.get_slice(thread).partition_fragment_A(staged_a(_, _, 0));
  Tensor right = mma.get_slice(thread).partition_fragment_B(staged_b(_, _, 0));
  Tensor left_reads = reader_a.get_slice(thread).retile_D(left);
  Tensor right_reads = reader_b.get_slice(thread).retile_D(right);
  Tensor sums = partition_fragment_C(mma, Shape<_128, _128>{});
  clear(sums);

  int steps = size<3>(a_loads), left_to_load = steps, next = 0;
  auto load_one = [&](auto const& loads, auto const& rows, auto& into, bool in_k, int stage) {
    if constexpr (ragged) {
      CUTE_UNROLL
      for (int row = 0; row < size(rows); ++row) {
        cute::copy(loader.with(rows(row) && in_k), loads(_, row, 0, next), into(_, row, 0, stage));
      }
    } else {
      cute::copy(loader, loads(_, _, _, next), into(_, _, _, stage));
    }
  };
  auto load = [&](int stage, bool in_k) {
    load_one(a_loads, a_rows, into_a, in_k, stage);
    load_one(b_loads, b_rows, into_b, in_k, stage);
    cp_async_fence();
    --left_to_load;
    if constexpr (ragged) {
      // Past the end it loads nothing, since the first tile starts before the matrix.
      ++next;
      if (left_to_load == 0) {
        clear(a_rows);
        clear(b_rows);
      }
    } else if (left_to_load > 0) {
      ++next;
    }
  };
  auto read = [&](int quarter, int stage) {
    cute::copy(reader_a, from_a(_, _, quarter, stage), left_reads(_, _, quarter));
    cute::copy(reader_b, from_b(_, _, quarter, stage), right_reads(_, _, quarter));
  };

  if (!ragged || steps > 0) {
    int reading = 0, writing = 2;
    load(0, get<1>(places(0, 0, 0)) >= -shift);
    load(1, true);
    cp_async_wait<1>();
    __syncthreads();
    read(0, reading);
    CUTE_NO_UNROLL
    for (int step = 0; step < steps; ++step) {
      CUTE_UNROLL
      for (int quarter = 0; quarter < 4; ++quarter) {
        if (quarter == 3) {
          cp_async_wait<1>();
          __syncthreads();
          writing = reading;
          reading = reading < 2 ? reading + 1 : 0;
        }
        read((quarter + 1) % 4, reading);
        if (quarter == 0) load(writing, true);
        cute::gemm(mma, left(_, _, quarter), right(_, _, quarter), sums);
      }
    }
    cp_async_wait<0>();
  }

  auto c_extents = make_shape(m, n);
  auto share_of = [&](auto whole) {
    return mma.get_slice(thread).partition_C(local_tile(whole, Shape<_128, _128>{}, make_coord(down, across)));
  };
  Tensor share = share_of(make_tensor(make_gmem_ptr(c), c_extents, LayoutRight{}));
  Tensor coords = share_of(make_identity_tensor(c_extents));
  if (!ragged || (n % 2 == 0 && elem_less(coords(size(coords) - Int<1>{}), c_extents))) {
    cute::copy(AutoVectorizingCopyWithAssumedAlignment<64>{}, sums, share);
  } else {
    copy_if(lazy::transform(coords, [&](auto coord) { return elem_less(coord, c_extents); }), sums, share);
  }
}

extern "C" __global__ void __launch_bounds__(128)
hgemm(cute::half_t const* a, cute::half_t const* b, float* c, int m, int n, int k) {
  multiply<true>(a, b, c, m, n, k);
}

extern "C" __global__ void __launch_bounds__(128)
hgemm_1(cute::half_t const* a, cute::half_t const* b, float* c, int m, int n, int k) {
  multiply<false>(a, b, c, m, n, k);
}
