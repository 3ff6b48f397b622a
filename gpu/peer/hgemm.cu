// ../src/hgemm.rs in C++ CuTe, with the same parameters, tiles and algorithm.
#include <cute/tensor.hpp>

extern "C" __global__ void hgemm(cute::half_t const* a, cute::half_t const* b, float* c, int m, int n, int k) {
  using namespace cute;
  extern __shared__ __align__(128) half_t hgemm_memory[];
  __builtin_assume(threadIdx.x < 128);
  int thread = threadIdx.x, down = blockIdx.x, across = blockIdx.y;

  auto staging = composition(Swizzle<3, 3, 3>{}, Layout<Shape<_128, _64, _3>, Stride<_64, _1, _8192>>{});
  Tensor staged_a = make_tensor(make_smem_ptr(hgemm_memory), staging);
  Tensor staged_b = make_tensor(make_smem_ptr(hgemm_memory + 3 * 8192), staging);
  auto mma = make_tiled_mma(SM80_16x8x16_F32F16F16F32_TN{}, Layout<Shape<_2, _2, _1>>{}, Tile<_32, _32, _16>{});
  auto loader = make_tiled_copy(Copy_Atom<SM80_CP_ASYNC_CACHEGLOBAL_ZFILL<uint128_t>, half_t>{},
                                Layout<Shape<_16, _8>, Stride<_8, _1>>{}, Layout<Shape<_1, _8>>{});
  auto reader_a = make_tiled_copy_A(Copy_Atom<SM75_U32x4_LDSM_N, half_t>{}, mma);
  auto reader_b = make_tiled_copy_B(Copy_Atom<SM75_U32x4_LDSM_N, half_t>{}, mma);

  auto loads_of = [&](auto whole, int tile) {
    return loader.get_slice(thread).partition_S(local_tile(whole, Shape<_128, _64>{}, make_coord(tile, _)));
  };
  auto a_extents = make_shape(m, k), b_extents = make_shape(n, k), c_extents = make_shape(m, n);
  Tensor a_loads = loads_of(make_tensor(make_gmem_ptr(a), a_extents, LayoutRight{}), down);
  Tensor b_loads = loads_of(make_tensor(make_gmem_ptr(b), b_extents, LayoutRight{}), across);
  Tensor a_coords = loads_of(make_identity_tensor(a_extents), down);
  Tensor b_coords = loads_of(make_identity_tensor(b_extents), across);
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

  int steps = size<3>(a_loads);
  auto load_one = [&](auto const& loads, auto const& coords, auto extents, auto& into, int step, int stage) {
    CUTE_UNROLL
    for (int row = 0; row < size<1>(loads); ++row) {
      cute::copy(loader.with(elem_less(coords(0, row, 0, step), extents)), loads(_, row, 0, step), into(_, row, 0, stage));
    }
  };
  auto load = [&](int step, int stage) {
    step = ::min(step, steps - 1);
    load_one(a_loads, a_coords, a_extents, into_a, step, stage);
    load_one(b_loads, b_coords, b_extents, into_b, step, stage);
    cp_async_fence();
  };
  auto read = [&](int quarter, int stage) {
    cute::copy(reader_a, from_a(_, _, quarter, stage), left_reads(_, _, quarter));
    cute::copy(reader_b, from_b(_, _, quarter, stage), right_reads(_, _, quarter));
  };

  if (steps > 0) {
    int reading = 0, writing = 2;
    load(0, 0);
    load(1, 1);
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
        if (quarter == 0) load(step + 2, writing);
        cute::gemm(mma, left(_, _, quarter), right(_, _, quarter), sums);
      }
    }
    cp_async_wait<0>();
  }

  auto share_of = [&](auto whole) {
    return mma.get_slice(thread).partition_C(local_tile(whole, Shape<_128, _128>{}, make_coord(down, across)));
  };
  Tensor share = share_of(make_tensor(make_gmem_ptr(c), c_extents, LayoutRight{}));
  Tensor coords = share_of(make_identity_tensor(c_extents));
  if (n % 2 == 0 && elem_less(coords(size(coords) - Int<1>{}), c_extents)) {
    cute::copy(AutoVectorizingCopyWithAssumedAlignment<64>{}, sums, share);
  } else {
    copy_if(lazy::transform(coords, [&](auto coord) { return elem_less(coord, c_extents); }), sums, share);
  }
}
