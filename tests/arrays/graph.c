/* Calls that are captured in a CUDA graph give the right answer at every replay, on new data too. */
#include "model.h"

#include <cuda_runtime_api.h>

#define REQUIRE_CUDA(call) test_require(CHECK_EQUAL(call, cudaSuccess))

int main(void)
{
    coop_index count = 40 * tile_of(COOP_I64);
    array numbers = new_array(COOP_I64, count, 0), sum = new_array(COOP_I64, 1, 0);
    cudaStream_t stream = NULL;
    cudaGraph_t graph = NULL;
    cudaGraphExec_t replay = NULL;
    REQUIRE_CUDA(cudaStreamCreate(&stream));
    REQUIRE_CUDA(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    CHECK_OK(coop_device_inclusive_scan(numbers.device, numbers.device, count, COOP_I64, COOP_SUM, stream));
    CHECK_OK(coop_device_reduce(sum.device, numbers.device, count, COOP_I64, COOP_SUM, stream));
    REQUIRE_CUDA(cudaStreamEndCapture(stream, &graph));
    REQUIRE_CUDA(cudaGraphInstantiate(&replay, graph, 0));

    for (coop_index x = 1; x <= 3; x++) {
        for (coop_index i = 0; i < count; i++) set(numbers, i, (value){.i64 = x});
        send(numbers);
        REQUIRE_CUDA(cudaGraphLaunch(replay, stream));
        REQUIRE_CUDA(cudaStreamSynchronize(stream));
        set(sum, 0, (value){.i64 = x * count * (count + 1) / 2});
        check_array(sum);
    }
    REQUIRE_CUDA(cudaGraphExecDestroy(replay));
    REQUIRE_CUDA(cudaGraphDestroy(graph));
    REQUIRE_CUDA(cudaStreamDestroy(stream));
    return test_end();
}
