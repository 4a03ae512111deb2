/* Compares coop's declarations of the CUDA driver with NVIDIA's. */
#include <cuda.h>
#include <cudaTypedefs.h>

#include "cuda/driver.h"
#include "test.h"

#define TEXT(name) #name
#define CHECK_CONSTANT(name, value) CHECK_EQUAL(name, value);
#define CHECK_TYPE(name, suffix, version, parameters) \
    CHECK_THAT(_Generic((PFN_##name##_v##version)0, coop__##name##_type *: true, default: false), "%s differs", #name);
/* cuda.h renames a function to its newest symbol. That is the one to load, except where it came after CUDA 12.0. */
#define CHECK_SYMBOL(name, suffix, version, parameters) check_symbol(#name #suffix, TEXT(name));

static void check_symbol(const char *loaded, const char *newest)
{
    bool is_too_new = strcmp(newest, "cuEventElapsedTime_v2") == 0 || strcmp(newest, "cuStreamGetCaptureInfo_v3") == 0;
    CHECK_THAT(is_too_new || strcmp(loaded, newest) == 0, "coop loads %s, and cuda.h names %s", loaded, newest);
}

static void check_layouts(void)
{
    CHECK_EQUAL(sizeof(coop__cu_launch), sizeof(CUlaunchConfig));
    CHECK_EQUAL(offsetof(coop__cu_launch, grid), offsetof(CUlaunchConfig, gridDimX));
    CHECK_EQUAL(offsetof(coop__cu_launch, block), offsetof(CUlaunchConfig, blockDimX));
    CHECK_EQUAL(offsetof(coop__cu_launch, shared_bytes), offsetof(CUlaunchConfig, sharedMemBytes));
    CHECK_EQUAL(offsetof(coop__cu_launch, stream), offsetof(CUlaunchConfig, hStream));
    CHECK_EQUAL(offsetof(coop__cu_launch, attributes), offsetof(CUlaunchConfig, attrs));
    CHECK_EQUAL(offsetof(coop__cu_launch, attribute_count), offsetof(CUlaunchConfig, numAttrs));

    CHECK_EQUAL(sizeof(coop__cu_launch_attribute), sizeof(CUlaunchAttribute));
    CHECK_EQUAL(offsetof(coop__cu_launch_attribute, value), offsetof(CUlaunchAttribute, value.cooperative));
    CHECK_EQUAL(offsetof(coop__cu_launch_attribute, value[2]), offsetof(CUlaunchAttribute, value.clusterDim.z));
    CHECK(_Generic((coop_stream)0, CUstream: true, default: false));
    CHECK(_Generic((CUdeviceptr)0, unsigned long long: true, default: false));
    CHECK(sizeof(CUresult) == sizeof(unsigned) && sizeof(CUjit_option) == sizeof(unsigned));
}

int main(void)
{
    COOP__CUDA_CONSTANTS(CHECK_CONSTANT)
    COOP__CUDA_FUNCTIONS(CHECK_TYPE)
    COOP__CUDA_FUNCTIONS(CHECK_SYMBOL)
    check_layouts();
    return test_end();
}
