// All the peers in one module.
#include "attention.cu"
#include "hgemm.cu"
#include "inference.cu"
#include "plain.cu"
