// RMSNorm, the GEMM with four-bit weights and decode attention of ../src in CUDA, with the same parameters, tiles and algorithms.
#include <cuda_bf16.h>

#include <cfloat>
#include <cstdint>
#include <cuda/atomic>
#include <cute/arch/mma_sm80.hpp>

namespace inference {

using Half = __nv_bfloat16;
using Pair = __nv_bfloat162;

union Vector {
  uint4 whole;
  uint32_t words[4];
};

__device__ Vector load(void const* from) { return {*static_cast<uint4 const*>(from)}; }

__device__ void widen(Vector const& from, float (&to)[8]) {
#pragma unroll
  for (int at = 0; at < 4; ++at) {
    to[2 * at] = __uint_as_float(from.words[at] << 16);
    to[2 * at + 1] = __uint_as_float(from.words[at] & 0xffff0000);
  }
}

__device__ float exp2_fast(float x) {
  asm("ex2.approx.ftz.f32 %0, %0;" : "+f"(x));
  return x;
}

__device__ float gelu(float x) {
  float inner = x * fmaf(x * x, 0.03567741f, 0.7978846f);
  asm("tanh.approx.f32 %0, %0;" : "+f"(inner));
  return fmaf(0.5f * x, inner, 0.5f * x);
}

template <int Lanes>
__device__ float sum_over(float value) {
#pragma unroll
  for (int mask = Lanes / 2; mask > 0; mask /= 2) value += __shfl_xor_sync(~0u, value, mask);
  return value;
}

// The two signed nibbles of one byte of a word, times a scale. The last bit of 128 as a bf16 is worth 1.
__device__ uint32_t dequantize(uint32_t word, int byte, Pair scale) {
  uint32_t bits = __byte_perm(word, word >> 4, 0x0400 + 0x0101 * byte), magic = 0x43084308;
  asm("lop3.b32 %0, %0, 0x000f000f, %1, 0x6a;" : "+r"(bits) : "r"(magic));
  Pair pair = __hmul2(__hsub2(reinterpret_cast<Pair&>(bits), reinterpret_cast<Pair&>(magic)), scale);
  return reinterpret_cast<uint32_t&>(pair);
}

extern "C" __global__ void __launch_bounds__(256)
rmsnorm(Half const* __restrict__ from, Half const* __restrict__ weights, Half* __restrict__ to, int, int cols, float epsilon) {
  extern __shared__ __align__(128) float scratch[];
  from += size_t(blockIdx.x) * cols;
  to += size_t(blockIdx.x) * cols;
  float squares = 0, values[8], factors[8];
  for (int vector = threadIdx.x; vector < cols / 8; vector += 256) {
    widen(load(from + 8 * vector), values);
#pragma unroll
    for (float value : values) squares = fmaf(value, value, squares);
  }
  squares = sum_over<32>(squares);
  if (threadIdx.x % 32 == 0) scratch[threadIdx.x / 32] = squares;
  __syncthreads();
  float total = 0;
#pragma unroll
  for (int warp = 0; warp < 8; ++warp) total += scratch[warp];
  float scale = rsqrtf(__fdividef(total, cols) + epsilon);
  for (int vector = threadIdx.x; vector < cols / 8; vector += 256) {
    widen(load(from + 8 * vector), values);
    widen(load(weights + 8 * vector), factors);
    Vector result;
#pragma unroll
    for (int at = 0; at < 8; at += 2) {
      Pair pair = __floats2bfloat162_rn(values[at] * scale * factors[at], values[at + 1] * scale * factors[at + 1]);
      result.words[at / 2] = reinterpret_cast<uint32_t&>(pair);
    }
    *reinterpret_cast<uint4*>(to + 8 * vector) = result.whole;
  }
}

extern "C" __global__ void __launch_bounds__(128)
qgemm(Half const* __restrict__ a, uint8_t const* __restrict__ weights, Half const* __restrict__ scales,
      Half const* __restrict__ bias, float* partial, int* tickets, Half* __restrict__ c, int m, int n, int groups, int splits) {
  extern __shared__ __align__(128) int drawn[];
  int quad = threadIdx.x % 4, row = 16 * blockIdx.x + threadIdx.x % 32 / 4, first = 128 * blockIdx.y;
  int weight_row = first + threadIdx.x / 4;
  a += (size_t(row) * groups + blockIdx.z) * 128 + 32 * quad;
  weights += (size_t(weight_row) * groups + blockIdx.z) * 64 + 16 * quad;
  scales += size_t(blockIdx.z) * n + weight_row;

  Vector left[2][4] = {}, packed[4] = {};
  Half factors[4] = {};
  float sums[4][4] = {};
#pragma unroll 1
  for (int group = blockIdx.z; group < groups; group += splits, a += 128 * splits, weights += 64 * splits, scales += n * splits) {
#pragma unroll
    for (int half = 0; half < 2; ++half) {
#pragma unroll
      for (int part = 0; part < 4; ++part) {
        if (row + 8 * half < m) left[half][part] = load(a + size_t(groups) * (8 * 128 * half) + 8 * part);
      }
    }
#pragma unroll
    for (int repeat = 0; repeat < 4; ++repeat) {
      if (weight_row + 32 * repeat < n) {
        packed[repeat] = load(weights + size_t(groups) * (32 * 64 * repeat));
        factors[repeat] = scales[32 * repeat];
      }
    }
#pragma unroll
    for (int step = 0; step < 8; ++step) {
      uint32_t const *upper = left[0][step / 2].words + step % 2 * 2, *lower = left[1][step / 2].words + step % 2 * 2;
#pragma unroll
      for (int repeat = 0; repeat < 4; ++repeat) {
        Pair scale = __bfloat162bfloat162(factors[repeat]);
        uint32_t word = packed[repeat].words[step / 2];
        float* own = sums[repeat];
        cute::SM80_16x8x16_F32BF16BF16F32_TN::fma(
            own[0], own[1], own[2], own[3], upper[0], lower[0], upper[1], lower[1], dequantize(word, step % 2 * 2, scale),
            dequantize(word, step % 2 * 2 + 1, scale), own[0], own[1], own[2], own[3]);
      }
    }
  }

  auto each_sum = [&](auto visit) {
#pragma unroll
    for (int index = 0; index < 16; ++index) {
      int i = row + index / 2 % 2 * 8, j = first + threadIdx.x / 32 * 8 + 2 * quad + index % 2 + index / 4 * 32;
      if (i < m && j < n) visit(sums[index / 4][index % 4], i * n + j, j);
    }
  };
  each_sum([&](float sum, int at, int) { atomicAdd(partial + at, sum); });
  __syncthreads();
  int& ticket = tickets[blockIdx.x * gridDim.y + blockIdx.y];
  if (threadIdx.x == 0) drawn[0] = cuda::atomic_ref<int, cuda::thread_scope_device>(ticket).fetch_add(1, cuda::memory_order_acq_rel);
  __syncthreads();
  if (drawn[0] < splits - 1) return;
  each_sum([&](float& sum, int at, int j) { sum = partial[at] + __bfloat162float(bias[j]); });
  each_sum([&](float sum, int at, int) {
    c[at] = __float2bfloat16(gelu(sum));
    partial[at] = 0;
  });
  if (threadIdx.x == 0) ticket = 0;
}

extern "C" __global__ void __launch_bounds__(128)
decode(Half const* __restrict__ queries, Half const* __restrict__ keys, Half const* __restrict__ values,
       int const* __restrict__ table, int const* __restrict__ lengths, Half* __restrict__ out, int, int heads, int group, int,
       int most_pages) {
  extern __shared__ __align__(128) float parts[];
  auto states = reinterpret_cast<float2*>(parts + 128 * 4 * 8);
  int team = threadIdx.x / 16, lane = threadIdx.x % 16, length = lengths[blockIdx.x];
  int first_query = ((blockIdx.x * heads + blockIdx.y) * group + 4 * blockIdx.z) * 128;
  int own = (team * heads + blockIdx.y) * 128 + 8 * lane;
  table += blockIdx.x * most_pages;

  float query[4][8], sums[4][8] = {}, greatest[4] = {-FLT_MAX, -FLT_MAX, -FLT_MAX, -FLT_MAX}, totals[4] = {};
#pragma unroll
  for (int which = 0; which < 4; ++which) {
    widen(load(queries + first_query + 128 * which + 8 * lane), query[which]);
#pragma unroll
    for (float& feature : query[which]) feature *= 0.12751743f;
  }
  Vector raw_keys[2] = {}, raw_values[2] = {};
  for (int page = 0; page < (length + 15) / 16; ++page) {
    int64_t start = int64_t(table[page]) * (16 * heads * 128) + own;
    bool exists[2];
    float key[2][8], value[2][8];
#pragma unroll
    for (int token = 0; token < 2; ++token) {
      exists[token] = 16 * page + team + 8 * token < length;
      if (exists[token]) {
        raw_keys[token] = load(keys + start + 8 * token * heads * 128);
        raw_values[token] = load(values + start + 8 * token * heads * 128);
      }
      widen(raw_keys[token], key[token]);
      widen(raw_values[token], value[token]);
    }
#pragma unroll
    for (int which = 0; which < 4; ++which) {
      float scores[2] = {};
#pragma unroll
      for (int token = 0; token < 2; ++token) {
#pragma unroll
        for (int at = 0; at < 8; ++at) scores[token] = fmaf(query[which][at], key[token][at], scores[token]);
        scores[token] = sum_over<16>(scores[token]);
        if (!exists[token]) scores[token] = -INFINITY;
      }
      float most = fmaxf(fmaxf(greatest[which], scores[0]), scores[1]);
      float kept = exp2_fast(greatest[which] - most), first = exp2_fast(scores[0] - most), second = exp2_fast(scores[1] - most);
      greatest[which] = most;
      totals[which] = fmaf(totals[which], kept, first + second);
#pragma unroll
      for (int at = 0; at < 8; ++at) sums[which][at] = fmaf(second, value[1][at], fmaf(first, value[0][at], sums[which][at] * kept));
    }
  }

#pragma unroll
  for (int which = 0; which < 4; ++which) {
#pragma unroll
    for (int at = 0; at < 8; ++at) parts[(team * 4 + which) * 128 + 8 * lane + at] = sums[which][at];
    if (lane == 0) states[team * 4 + which] = {greatest[which], totals[which]};
  }
  __syncthreads();
#pragma unroll
  for (int which = 0; which < 4; ++which) {
    float most = -FLT_MAX, total = 0, sum = 0;
#pragma unroll
    for (int other = 0; other < 8; ++other) most = fmaxf(most, states[other * 4 + which].x);
#pragma unroll
    for (int other = 0; other < 8; ++other) {
      float weight = exp2_fast(states[other * 4 + which].x - most);
      total = fmaf(weight, states[other * 4 + which].y, total);
      sum = fmaf(weight, parts[(other * 4 + which) * 128 + threadIdx.x], sum);
    }
    out[first_query + 128 * which + threadIdx.x] = __float2bfloat16(__fdividef(sum, total));
  }
}

}  // namespace inference
