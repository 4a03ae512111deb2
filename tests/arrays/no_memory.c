/* A call whose temporary memory cannot be had says so, and launches nothing. The mock driver has little memory. */
#include "host/mock/mock_cuda.h"
#include "test.h"

#include <coop/device.h>

static int launches;

static void count_launch(const mock_launch *launch)
{
    (void)launch;
    launches++;
}

int main(void)
{
    mock_cuda.on_launch = count_launch;
    float *array = TEST_DEVICE(float, 1); /* nothing ever runs here, so the length need not be true */
    CHECK_ERROR(coop_device_inclusive_scan(array, array, 1LL << 38, COOP_F32, COOP_SUM, NULL), COOP_NO_MEMORY, "bytes");
    CHECK_ERROR(coop_device_sort(array, array, 1LL << 38, COOP_F32, COOP_ASCENDING, NULL), COOP_NO_MEMORY, "bytes");
    CHECK_EQUAL(launches, 0);
    CHECK_EQUAL(mock_cuda.live_allocations, 1);
    return test_end();
}
