// ../src/attention.rs in C++ CuTe, with the same parameters, tiles and algorithm.
#include "softmax.cuh"
extern "C" __global__ void __launch_bounds__(128)
attention(cute::half_t const* q, cute::half_t const* k, cute::half_t const* v, cute::half_t* out, int length, int heads) {
  using namespace cute;
  extern __shared__ __align__(128) half_t attention_memory[];
  __builtin_assume(threadIdx.x < 128);
  int thread = threadIdx.x, block = gridDim.x - 1 - blockIdx.x;
  constexpr float scale = 1.4426950408889634f / 8;
  using Square = Shape<_64, _64>;

  auto staging = composition(Swizzle<3, 3, 3>{}, Layout<Square, Stride<_64, _1>>{});
  Tensor staged_q = make_tensor(make_smem_ptr(attention_memory), staging);
  Tensor staged_k = make_tensor(make_smem_ptr(attention_memory + 4096), staging);
  Tensor staged_v = make_tensor(make_smem_ptr(attention_memory + 8192), staging);
  auto mma = make_tiled_mma(SM80_16x8x16_F32F16F16F32_TN{}, Layout<Shape<_4, _1, _1>>{}, Tile<_64, _16, _16>{});
  auto loader = make_tiled_copy(Copy_Atom<SM80_CP_ASYNC_CACHEGLOBAL_ZFILL<uint128_t>, half_t>{},
                                Layout<Shape<_16, _8>, Stride<_8, _1>>{}, Layout<Shape<_1, _8>>{});
  auto reader_q = make_tiled_copy_A(Copy_Atom<SM75_U32x4_LDSM_N, half_t>{}, mma);
  auto reader_k = make_tiled_copy_B(Copy_Atom<SM75_U32x4_LDSM_N, half_t>{}, mma);
  auto reader_v = make_tiled_copy_B(Copy_Atom<SM75_U16x8_LDSM_T, half_t>{}, mma);

  auto tile_of = [&](auto* all, int step) {
    auto head = make_layout(make_shape(length, _64{}), Stride<_64, _1>{});
    return local_tile(make_tensor(make_gmem_ptr(all + size_t(blockIdx.y) * length * 64), head), Square{}, make_coord(step, _0{}));
  };
  Tensor load_coords = loader.get_slice(thread).partition_S(make_identity_tensor(Square{}));
  auto load = [&](half_t const* all, int step, auto& staged) {
    Tensor loads = loader.get_slice(thread).partition_S(tile_of(all, step));
    Tensor into = loader.get_slice(thread).partition_D(staged);
    CUTE_UNROLL
    for (int row = 0; row < size<1>(loads); ++row) {
      cute::copy(loader.with(get<0>(load_coords(0, row, 0)) < length - 64 * step), loads(_, row, 0), into(_, row, 0));
    }
    cp_async_fence();
  };
  Tensor from_k = reader_k.get_slice(thread).partition_S(staged_k);
  Tensor from_v = reader_v.get_slice(thread).partition_S(staged_v.compose(Layout<Square, Stride<_64, _1>>{}));
  Tensor places = mma.get_slice(thread).partition_C(make_identity_tensor(Square{}));
  Tensor queries = make_tensor<half_t>(partition_shape_A(mma, Square{}));
  Tensor factor = make_tensor<half_t>(partition_shape_B(mma, Square{}));
  Tensor sums = partition_fragment_C(mma, Square{});
  clear(sums);
  float greatest[2] = {-INFINITY, -INFINITY}, totals[2] = {0, 0};

  load(q, block, staged_q);
  load(k, 0, staged_k);
  cp_async_wait<1>();
  __syncthreads();
  cute::copy(reader_q, reader_q.get_slice(thread).partition_S(staged_q), reader_q.get_slice(thread).retile_D(queries));
  CUTE_NO_UNROLL
  for (int step = 0; step <= block; ++step) {
    cp_async_wait<0>();
    __syncthreads();
    load(v, step, staged_v);
    Tensor scores = partition_fragment_C(mma, Square{});
    clear(scores);
    cute::copy(reader_k, from_k, reader_k.get_slice(thread).retile_D(factor));
    cute::gemm(mma, queries, factor, scores);

    cp_async_wait<0>();
    __syncthreads();
    if (step < block) {
      load(k, step + 1, staged_k);
    } else {
      CUTE_UNROLL
      for (int index = 0; index < size(scores); ++index) {
        if (get<1>(places(index)) > get<0>(places(index))) scores(index) = -INFINITY;
      }
    }
    CUTE_UNROLL
    for (int row = 0; row < 2; ++row) {
      Tensor own = scores(make_coord(_, row), _, _);
      Tensor own_sums = sums(make_coord(_, row), _, _);
      float top = greatest[row];
      CUTE_UNROLL
      for (int index = 0; index < size(own); ++index) top = fmaxf(top, own(index));
      top = across_row(top, [](float a, float b) { return fmaxf(a, b); });
      float decay = fast_exp2((greatest[row] - top) * scale), shift = -top * scale;
      greatest[row] = top;
      totals[row] *= decay;
      CUTE_UNROLL
      for (int index = 0; index < size(own); ++index) {
        own(index) = fast_exp2(fmaf(own(index), scale, shift));
        own_sums(index) *= decay;
        totals[row] += own(index);
      }
    }

    Tensor weights = rounded(scores);
    cute::copy(reader_v, from_v, reader_v.get_slice(thread).retile_D(factor));
    cute::gemm(mma, make_tensor(weights.data(), queries.layout()), factor, sums);
  }

  CUTE_UNROLL
  for (int row = 0; row < 2; ++row) {
    float inverse = 1 / across_row(totals[row], [](float a, float b) { return a + b; });
    Tensor own_sums = sums(make_coord(_, row), _, _);
    CUTE_UNROLL
    for (int index = 0; index < size(own_sums); ++index) own_sums(index) *= inverse;
  }
  Tensor results = rounded(sums);
  Tensor share = mma.get_slice(thread).partition_C(tile_of(out, block));
  CUTE_UNROLL
  for (int row = 0; row < 2; ++row) {
    if (get<0>(places(2 * row)) < length - 64 * block) {
      cute::copy(AutoVectorizingCopyWithAssumedAlignment<32>{}, results(make_coord(_, row), _, _), share(make_coord(_, row), _, _));
    }
  }
}
