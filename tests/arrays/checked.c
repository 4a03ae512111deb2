/* In a checked program the library's kernels are traced too: they are clean, and a caller's mistake is named. */
#include "model.h"

int main(void)
{
    coop_index count = 3 * tile_of(COOP_F32) + 5, *kept = TEST_DEVICE(coop_index, 1);
    char *in = random_array(COOP_F32, COOP_SUM, count, 1).device, *out = new_array(COOP_F32, count, 0).device;
    const coop_index offsets[] = {3, 3, 9, count - 1, count + 50, 7};
    CHECK_OK(coop_device_reduce(out, in, count, COOP_F32, COOP_MAX, NULL));
    CHECK_OK(coop_device_exclusive_scan(in, in, count, COOP_F32, COOP_SUM, NULL));
    CHECK_OK(coop_device_select_if(out, kept, in, count, COOP_F32, COOP_LESS, &(float){0}, NULL));
    CHECK_OK(coop_device_segmented_reduce(out, in, count, test_upload(offsets, sizeof offsets), COOP_I64,
                                          COUNT_OF(offsets) - 1, COOP_F32, COOP_SUM, NULL));
    CHECK_OK(coop_device_softmax(out, in, 3, 101, 102, COOP_F32, NULL));
    CHECK_OK(coop_device_sort(out, in, 300, COOP_F32, COOP_DESCENDING, NULL));
    CHECK_OK(coop_device_top_k(out, kept, in, 1, 300, 300, 1, COOP_F32, NULL));

    CHECK_ERROR(coop_device_rms_norm(out, in + 4 * (count - 40), NULL, 1, 48, 48, 0, COOP_F32, NULL), COOP_FAULT,
                "out-of-bounds");
    CHECK_ERROR(coop_device_reduce(out, in, count + 1, COOP_F32, COOP_SUM, NULL), COOP_FAULT, "out-of-bounds");
    CHECK_OK(coop_device_reduce(out, in, count, COOP_F32, COOP_SUM, NULL));
    return test_end();
}
