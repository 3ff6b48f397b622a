// ../src/wgemm.rs in C++ CuTe, with the same parameters, tiles and algorithm.
#include "ring.cuh"

struct WgemmMemory {
  cute::half_t a[128 * 64 * 4], b[256 * 64 * 4];
  Ring<4> ring;
};

extern "C" __global__ void __launch_bounds__(384, 1)
wgemm(__grid_constant__ CUtensorMap const a, __grid_constant__ CUtensorMap const b, float* c, int m, int n, int k) {
  using namespace cute;
  extern __shared__ __align__(1024) char wgemm_bytes[];
  auto& memory = *reinterpret_cast<WgemmMemory*>(wgemm_bytes);
  int steps = ceil_div(k, 64), group = cutlass::canonical_warp_group_idx();
  if (threadIdx.x == 0) {
    memory.ring.init(256);
    cutlass::arch::fence_barrier_init();
  }
  __syncthreads();

  if (group == 0) {
    cutlass::arch::warpgroup_reg_dealloc<40>();
    if (threadIdx.x == 0) {
      cutlass::PipelineState<4> write(0, 1, 0);
      CUTE_NO_UNROLL
      for (int step = 0; step < steps; ++step, ++write) {
        uint64_t* barrier = memory.ring.acquire(write, 2 * 64 * (128 + 256));
        SM90_TMA_LOAD_2D::copy(&a, barrier, usual_eviction, memory.a + write.index() * 128 * 64, 64 * step, 128 * blockIdx.x);
        SM90_TMA_LOAD_2D::copy(&b, barrier, usual_eviction, memory.b + write.index() * 256 * 64, 64 * step, 256 * blockIdx.y);
      }
    }
    return;
  }

  cutlass::arch::warpgroup_reg_alloc<232>();
  auto mma = make_tiled_mma(SM90_64x256x16_F32F16F16_SS<GMMA::Major::K, GMMA::Major::K>{}, Layout<Shape<_2, _1, _1>>{});
  auto of_group = mma.get_slice(128 * (group - 1));
  Tensor left = of_group.partition_fragment_A(make_tensor(make_smem_ptr(memory.a), Staging<Shape<_128, _64, _4>>{}));
  Tensor right = of_group.partition_fragment_B(make_tensor(make_smem_ptr(memory.b), Staging<Shape<_256, _64, _4>>{}));
  Tensor sums = partition_fragment_C(mma, Shape<_128, _256>{});
  clear(sums);
  cutlass::PipelineState<4> read, release;
  warpgroup_fence_operand(sums);
  CUTE_NO_UNROLL
  for (int step = 0; step < steps; ++step, ++read) {
    memory.ring.full[read.index()].wait(read.phase());
    warpgroup_fence_operand(sums);
    warpgroup_arrive();
    cute::gemm(mma, left(_, _, _, read.index()), right(_, _, _, read.index()), sums);
    warpgroup_commit_batch();
    warpgroup_wait<1>();
    warpgroup_fence_operand(sums);
    if (step > 0) {
      memory.ring.empty[release.index()].arrive();
      ++release;
    }
  }
  warpgroup_wait<0>();
  warpgroup_fence_operand(sums);

  auto of_thread = mma.get_slice(threadIdx.x - 128);
  Tensor whole = make_tensor(make_gmem_ptr(c), make_shape(m, n), make_stride(n, _1{}));
  Tensor share = of_thread.partition_C(local_tile(whole, Shape<_128, _256>{}, make_coord(blockIdx.x, blockIdx.y)));
  Tensor places = of_thread.partition_C(make_identity_tensor(Shape<_128, _256>{}));
  auto room = make_coord(m - 128 * int(blockIdx.x), n - 256 * int(blockIdx.y));
  if (get<0>(room) >= 128 && get<1>(room) >= 256 && n % 2 == 0) {
    cute::copy(AutoVectorizingCopyWithAssumedAlignment<64>{}, sums, share);
  } else {
    CUTE_UNROLL
    for (int index = 0; index < size(sums); ++index) {
      if (elem_less(places(index), room)) share(index) = sums(index);
    }
  }
}
