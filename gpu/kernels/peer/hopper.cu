// The peers for sm_90a in one module.
#include "wattention.cu"
#include "wgemm.cu"
