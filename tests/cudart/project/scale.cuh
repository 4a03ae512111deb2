extern __device__ int factor;
__device__ int scaled(int x);
