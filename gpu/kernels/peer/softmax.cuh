// What the two peers for attention share.
#pragma once
#include <cute/tensor.hpp>

static __device__ float fast_exp2(float power) {
  asm("ex2.approx.ftz.f32 %0, %0;" : "+f"(power));
  return power;
}

template <class Combine>
static __device__ float across_row(float value, Combine combine) {
  value = combine(value, __shfl_xor_sync(~0u, value, 1));
  return combine(value, __shfl_xor_sync(~0u, value, 2));
}

template <class Values>
static __device__ auto rounded(Values const& values) {
  cute::Tensor halves = cute::make_tensor<cute::half_t>(shape(values));
  cute::Tensor pairs = cute::recast<__half2>(halves);
  CUTE_UNROLL
  for (int pair = 0; pair < size(pairs); ++pair) pairs(pair) = __floats2half2_rn(values(2 * pair), values(2 * pair + 1));
  return halves;
}

