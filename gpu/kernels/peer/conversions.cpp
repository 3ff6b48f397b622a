// The oracle of ../tests/conversions.rs: CUDA's own conversions, on the host.
// `conversions widen FORMAT` turns each word of its input from a code into an f32, and `conversions round FORMAT` does the reverse.
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp4.h>
#include <cuda_fp8.h>
#include <cutlass/tfloat32.h>

#include <bit>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string_view>

static float widen(std::string_view format, uint16_t code) {
  if (format == "f16") return __half2float(__ushort_as_half(code));
  if (format == "bf16") return __bfloat162float(__ushort_as_bfloat16(code));
  if (format == "e4m3") return __half2float(__nv_cvt_fp8_to_halfraw(code, __NV_E4M3));
  if (format == "e5m2") return __half2float(__nv_cvt_fp8_to_halfraw(code, __NV_E5M2));
  if (format == "e2m1") return __half2float(__nv_cvt_fp4_to_halfraw(code, __NV_E2M1));
  std::abort();
}

static uint32_t round_to(std::string_view format, float value) {
  if (format == "f16") return __half_as_ushort(__float2half_rn(value));
  if (format == "bf16") return __bfloat16_as_ushort(__float2bfloat16_rn(value));
  if (format == "e4m3") return __nv_cvt_float_to_fp8(value, __NV_SATFINITE, __NV_E4M3);
  if (format == "e5m2") return __nv_cvt_float_to_fp8(value, __NV_SATFINITE, __NV_E5M2);
  if (format == "e2m1") return __nv_cvt_float_to_fp4(value, __NV_E2M1, cudaRoundNearest);
  if (format == "tf32") return std::bit_cast<uint32_t>(float(cutlass::tfloat32_t(value)));
  std::abort();
}

int main(int, char** arguments) {
  bool widens = std::string_view(arguments[1]) == "widen";
  for (uint32_t word; std::fread(&word, 4, 1, stdin);) {
    word = widens ? std::bit_cast<uint32_t>(widen(arguments[2], word)) : round_to(arguments[2], std::bit_cast<float>(word));
    std::fwrite(&word, 4, 1, stdout);
  }
}
