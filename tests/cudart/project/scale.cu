/* Another file's kernel calls this, which needs relocatable device code. */
#include "scale.cuh"

__device__ int factor = 3;
__device__ int scaled(int x) { return x * factor; }
