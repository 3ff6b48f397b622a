// ../src/wattention.rs in C++ CuTe, with the same parameters, tiles and algorithm.
#include "ring.cuh"
#include "softmax.cuh"

struct WattentionMemory {
  cute::half_t q[128 * 128], k[2 * 128 * 128], v[2 * 128 * 128], out[128 * 128];
  cutlass::arch::ClusterTransactionBarrier has_queries;
  Ring<2> keys, values;
};

extern "C" __global__ void __launch_bounds__(384, 1)
wattention(__grid_constant__ CUtensorMap const q, __grid_constant__ CUtensorMap const k, __grid_constant__ CUtensorMap const v,
           __grid_constant__ CUtensorMap const out, int length, int heads) {
  using namespace cute;
  using Square = Shape<_128, _128>;
  using Stages = Staging<Shape<_128, _128, _2>>;
  extern __shared__ __align__(1024) char wattention_bytes[];
  auto& memory = *reinterpret_cast<WattentionMemory*>(wattention_bytes);
  int block = gridDim.x - 1 - blockIdx.x, head = blockIdx.y, group = cutlass::canonical_warp_group_idx();
  constexpr float scale = 1.4426950408889634f / 11.313708498984761f;
  if (threadIdx.x == 0) {
    memory.has_queries.init(1);
    memory.keys.init(256);
    memory.values.init(256);
    cutlass::arch::fence_barrier_init();
  }
  __syncthreads();

  if (group == 0) {
    cutlass::arch::warpgroup_reg_dealloc<24>();
    if (threadIdx.x == 0) {
      auto load = [&](CUtensorMap const& map, uint64_t* barrier, half_t* staged, int step) {
        SM90_TMA_LOAD_3D::copy(&map, barrier, usual_eviction, staged, 0, 128 * step, head);
        SM90_TMA_LOAD_3D::copy(&map, barrier, usual_eviction, staged + 128 * 64, 64, 128 * step, head);
      };
      memory.has_queries.arrive_and_expect_tx(sizeof memory.q);
      load(q, reinterpret_cast<uint64_t*>(&memory.has_queries), memory.q, block);
      cutlass::PipelineState<2> write(0, 1, 0);
      CUTE_NO_UNROLL
      for (int step = 0; step <= block; ++step, ++write) {
        load(k, memory.keys.acquire(write, sizeof memory.q), memory.k + write.index() * 128 * 128, step);
        load(v, memory.values.acquire(write, sizeof memory.q), memory.v + write.index() * 128 * 128, step);
      }
    }
    return;
  }

  cutlass::arch::warpgroup_reg_alloc<240>();
  int thread = threadIdx.x - 128;
  auto scoring = make_tiled_mma(SM90_64x128x16_F32F16F16_SS<GMMA::Major::K, GMMA::Major::K>{}, Layout<Shape<_2, _1, _1>>{});
  auto weighing = make_tiled_mma(SM90_64x128x16_F32F16F16_RS<GMMA::Major::K, GMMA::Major::MN>{}, Layout<Shape<_2, _1, _1>>{});
  auto turned = composition(Stages{}, make_ordered_layout(Shape<_128, _128, _2>{}, Step<_2, _1, _3>{}));
  Tensor from_q = scoring.get_slice(128 * (group - 1)).partition_fragment_A(make_tensor(make_smem_ptr(memory.q), Staging<Square>{}));
  Tensor from_k = scoring.get_slice(128 * (group - 1)).partition_fragment_B(make_tensor(make_smem_ptr(memory.k), Stages{}));
  Tensor from_v = weighing.get_slice(128 * (group - 1)).partition_fragment_B(make_tensor(make_smem_ptr(memory.v), turned));
  Tensor places = scoring.get_slice(thread).partition_C(make_identity_tensor(Square{}));
  Tensor sums = partition_fragment_C(weighing, Square{});
  clear(sums);
  float greatest[2] = {-INFINITY, -INFINITY}, totals[2] = {0, 0};
  cutlass::PipelineState<2> read;

  memory.has_queries.wait(0);
  CUTE_NO_UNROLL
  for (int step = 0; step <= block; ++step, ++read) {
    Tensor scores = partition_fragment_C(scoring, Square{});
    memory.keys.full[read.index()].wait(read.phase());
    warpgroup_fence_operand(scores);
    warpgroup_arrive();
    scoring.accumulate_ = GMMA::ScaleOut::Zero;
    CUTE_UNROLL
    for (int eighth = 0; eighth < size<2>(from_q); ++eighth) {
      cute::gemm(scoring, from_q(_, _, eighth), from_k(_, _, eighth, read.index()), scores);
      scoring.accumulate_ = GMMA::ScaleOut::One;
    }
    warpgroup_commit_batch();
    warpgroup_wait<0>();
    warpgroup_fence_operand(scores);
    memory.keys.empty[read.index()].arrive();
    if (step == block) {
      CUTE_UNROLL
      for (int index = 0; index < size(scores); ++index) {
        if (get<1>(places(index)) > get<0>(places(index))) scores(index) = -INFINITY;
      }
    }
    CUTE_UNROLL
    for (int row = 0; row < 2; ++row) {
      Tensor own = scores(make_coord(_, row, _), _, _);
      Tensor own_sums = sums(make_coord(_, row, _), _, _);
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

    Tensor halves = rounded(scores);
    Tensor weights = make_tensor(halves.data(), partition_shape_A(weighing, Square{}));
    memory.values.full[read.index()].wait(read.phase());
    warpgroup_fence_operand(halves);
    warpgroup_fence_operand(sums);
    warpgroup_arrive();
    cute::gemm(weighing, weights, from_v(_, _, _, read.index()), sums);
    warpgroup_commit_batch();
    warpgroup_wait<0>();
    warpgroup_fence_operand(sums);
    memory.values.empty[read.index()].arrive();
  }

  CUTE_UNROLL
  for (int row = 0; row < 2; ++row) {
    float inverse = 1 / across_row(totals[row], [](float a, float b) { return a + b; });
    Tensor own_sums = sums(make_coord(_, row, _), _, _);
    CUTE_UNROLL
    for (int index = 0; index < size(own_sums); ++index) own_sums(index) *= inverse;
  }
  Tensor results = rounded(sums);
  Tensor staged_out = as_position_independent_swizzle_tensor(make_tensor(make_smem_ptr(memory.out), Staging<Square>{}));
  auto writer = make_tiled_copy_C(Copy_Atom<SM90_U32x4_STSM_N, half_t>{}, weighing);
  cute::copy(writer, writer.get_slice(thread).retile_S(results), writer.get_slice(thread).partition_D(staged_out));
  tma_store_fence();
  cutlass::arch::NamedBarrier::sync(256, 1);
  if (thread == 0) {
    SM90_TMA_STORE_3D::copy(&out, memory.out, 0, 128 * block, head);
    SM90_TMA_STORE_3D::copy(&out, memory.out + 128 * 64, 64, 128 * block, head);
    tma_store_arrive();
    tma_store_wait<0>();
  }
}
