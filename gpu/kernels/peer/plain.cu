// The copy, the transpose and the f32 GEMM of ../src in C++ CuTe, with the same parameters, tiles and algorithms.
#include <cute/tensor.hpp>

using namespace cute;

static __device__ int thread_index() {
  __builtin_assume(threadIdx.x < 256);
  return threadIdx.x;
}

// Copies the elements whose coordinate is inside `extents`. If all are, no element is tested.
template <class Coords, class Extents, class From, class To>
static __device__ void masked_copy(Coords const& coords, Extents extents, From const& from, To&& to) {
  if (elem_less(coords(size(coords) - Int<1>{}), extents)) {
    Tensor held = make_fragment_like<float>(from);
    cute::copy(from, held);
    cute::copy(held, to);
  } else {
    copy_if(lazy::transform(coords, [&](auto coord) { return elem_less(coord, extents); }), from, to);
  }
}

extern "C" __global__ void __launch_bounds__(256)
copy(float const* from, float* to, int rows, int cols, int from_pitch, int to_pitch) {
  auto extents = make_shape(rows, cols);
  auto block = make_coord(int(blockIdx.x), int(blockIdx.y));
  using Vectors = Copy_Atom<UniversalCopy<uint128_t>, float>;
  auto shares = make_tiled_copy(Vectors{}, Layout<Shape<_16, _16>, Stride<_16, _1>>{}, Layout<Shape<_1, _4>>{});
  auto share_of = [&](auto whole) {
    return shares.get_slice(thread_index()).partition_S(local_tile(whole, Shape<_64, _64>{}, block));
  };
  Tensor source = share_of(make_tensor(make_gmem_ptr(from), extents, make_stride(from_pitch, _1{})));
  Tensor target = share_of(make_tensor(make_gmem_ptr(to), extents, make_stride(to_pitch, _1{})));
  Tensor coords = share_of(make_identity_tensor(extents));

  bool aligned = (uintptr_t(&source(0)) | uintptr_t(&target(0))) % 16 == 0 && (from_pitch | to_pitch) % 4 == 0;
  if (aligned && elem_less(coords(size(coords) - Int<1>{}), extents)) {
    Tensor held = make_fragment_like<float>(source);
    cute::copy(shares, source, held);
    cute::copy(shares, held, target);
  } else {
    copy_if(lazy::transform(coords, [&](auto coord) { return elem_less(coord, extents); }), source, target);
  }
}

extern "C" __global__ void __launch_bounds__(256) transpose(float const* from, float* to, int rows, int cols) {
  extern __shared__ __align__(128) float tile[];
  auto staging = composition(Swizzle<5, 0, 5>{}, Layout<Shape<_32, _32>, Stride<_32, _1>>{});
  Tensor staged = make_tensor(make_smem_ptr(tile), staging);

  auto extents = make_shape(rows, cols);
  auto tile_of = [](auto whole) { return local_tile(whole, Shape<_32, _32>{}, make_coord(int(blockIdx.x), int(blockIdx.y))); };
  Tensor source = tile_of(make_tensor(make_gmem_ptr(from), extents, LayoutRight{}));
  Tensor target = tile_of(make_tensor(make_gmem_ptr(to), extents, LayoutLeft{}));
  Tensor coords = tile_of(make_identity_tensor(extents));

  auto to_load = [](auto part) { return local_partition(part, Layout<Shape<_8, _32>, Stride<_32, _1>>{}, thread_index()); };
  auto to_store = [](auto part) { return local_partition(part, Layout<Shape<_32, _8>>{}, thread_index()); };
  masked_copy(to_load(coords), extents, to_load(source), to_load(staged));
  __syncthreads();
  masked_copy(to_store(coords), extents, to_store(staged), to_store(target));
}

template <class Coords, class Extents, class From, class To>
static __device__ void stage(Coords const& coords, Extents extents, From const& tile, To const& staged) {
  auto share_of = [](auto part) { return local_partition(part, Layout<Shape<_32, _8>>{}, thread_index()); };
  Tensor held = make_fragment_like<float>(share_of(tile));
  clear(held);
  masked_copy(share_of(coords), extents, share_of(tile), held);
  cute::copy(held, share_of(staged));
}

extern "C" __global__ void __launch_bounds__(256) gemm(float const* a, float const* b, float* c, int m, int n, int k) {
  extern __shared__ __align__(128) float tile[];
  Tensor staged_a = make_tensor(make_smem_ptr(tile), Layout<Shape<_128, _8>>{});
  Tensor staged_b = make_tensor(make_smem_ptr(tile + 1024), Layout<Shape<_128, _8>>{});

  auto summers = Layout<Shape<_16, _16>>{};
  auto tile_of = [](auto whole, auto projection) {
    return local_tile(whole, Shape<_128, _128, _8>{}, make_coord(int(blockIdx.x), int(blockIdx.y), _), projection);
  };
  auto of_a = [&](auto whole) { return tile_of(whole, Step<_1, X, _1>{}); };
  auto of_b = [&](auto whole) { return tile_of(whole, Step<X, _1, _1>{}); };
  auto of_c = [&](auto whole) { return local_partition(tile_of(whole, Step<_1, _1, X>{}), summers, thread_index()); };
  auto a_extents = make_shape(m, k), b_extents = make_shape(n, k), c_extents = make_shape(m, n);
  Tensor a_tiles = of_a(make_tensor(make_gmem_ptr(a), a_extents));
  Tensor a_coords = of_a(make_identity_tensor(a_extents));
  Tensor b_tiles = of_b(make_tensor(make_gmem_ptr(b), b_extents));
  Tensor b_coords = of_b(make_identity_tensor(b_extents));
  Tensor c_share = of_c(make_tensor(make_gmem_ptr(c), c_extents));
  Tensor c_coords = of_c(make_identity_tensor(c_extents));
  Tensor rows = local_partition(staged_a, summers, thread_index(), Step<_1, X>{});
  Tensor columns = local_partition(staged_b, summers, thread_index(), Step<X, _1>{});

  Tensor sums = make_tensor<float>(shape(c_share));
  clear(sums);
#pragma unroll 1
  for (int step = 0; step < size<2>(a_tiles); ++step) {
    stage(a_coords(_, _, step), a_extents, a_tiles(_, _, step), staged_a);
    stage(b_coords(_, _, step), b_extents, b_tiles(_, _, step), staged_b);
    __syncthreads();
    cute::gemm(rows, columns, sums);
    __syncthreads();
  }
  masked_copy(c_coords, c_extents, sums, c_share);
}
