// What the two peers for Hopper share. They take bare tensor maps, so that the launcher can run them as it runs ours.
#pragma once
#include <cute/tensor.hpp>
#include <cutlass/arch/barrier.h>
#include <cutlass/arch/reg_reconfig.h>
#include <cutlass/pipeline/sm90_pipeline.hpp>

constexpr uint64_t usual_eviction = uint64_t(cute::TMA::CacheHintSm90::EVICT_NORMAL);

template <int Stages>
struct Ring {
  cutlass::arch::ClusterTransactionBarrier full[Stages];
  cutlass::arch::ClusterBarrier empty[Stages];

  __device__ void init(int consumers) {
    for (int stage = 0; stage < Stages; ++stage) {
      full[stage].init(1);
      empty[stage].init(consumers);
    }
  }

  // Waits for the stage, and gives the barrier that its loads count on.
  __device__ uint64_t* acquire(cutlass::PipelineState<Stages> const& at, int bytes) {
    empty[at.index()].wait(at.phase());
    full[at.index()].arrive_and_expect_tx(bytes);
    return reinterpret_cast<uint64_t*>(&full[at.index()]);
  }
};

template <class Shape>
using Staging = decltype(cute::tile_to_shape(cute::GMMA::Layout_K_SW128_Atom<cute::half_t>{}, Shape{}));
