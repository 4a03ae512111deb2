/* Plain C++, which waits for the kernel only if it gets an argument. */
#include <cstdio>
#include <cuda_runtime.h>

void start_filling(int *to, int count);

int main(int argc, char **)
{
    int *numbers = nullptr;
    cudaDeviceProp device;
    cudaGetDeviceProperties(&device, 0);
    cudaMallocManaged(&numbers, 4 * sizeof(int));
    start_filling(numbers, 4);
    if (argc > 1) cudaDeviceSynchronize();
    if (argc > 2) cudaGraphCreate(nullptr, 0);
    printf("sm_%d%d gives %d\n", device.major, device.minor, numbers[2]); // print
}
