/* What the sorts and the calls on rows refuse. Each message names the argument, and nothing is written. */
#include "model.h"

#define REFUSED(call, text) CHECK_ERROR(call, COOP_INVALID, text)

enum { N = 8 };

static char *out, *more_out, *in, *more_in;

static void test_sorts(void)
{
    int unknown = (int)strtol("99", NULL, 10); /* a constant would draw warnings as an enum */
    REFUSED(coop_device_sort(NULL, in, N, COOP_I32, COOP_ASCENDING, NULL),
            "coop_device_sort: the output pointer is null");
    REFUSED(coop_device_sort(out, in, -1, COOP_I32, COOP_ASCENDING, NULL), "is -1");
    REFUSED(coop_device_sort(out, out + 4, N, COOP_I32, COOP_ASCENDING, NULL), "overlap");
    REFUSED(coop_device_sort(out, in + 1, N, COOP_F16, COOP_ASCENDING, NULL), "not aligned to its 2-byte elements");
    REFUSED(coop_device_sort(out, in, N, (coop_type)unknown, COOP_ASCENDING, NULL), "the type is 99");
    REFUSED(coop_device_sort(out, in, N, COOP_I32, (coop_direction)unknown, NULL), "the direction is 99");
    REFUSED(coop_device_sort(out, &unknown, 1, COOP_I32, COOP_ASCENDING, NULL), "not device memory");

#define PAIRS(values_out, values, count, bytes) \
    coop_device_sort_pairs(out, values_out, in, values, count, COOP_I32, bytes, COOP_ASCENDING, NULL)
    REFUSED(PAIRS(more_out, more_in, N, 2), "value_bytes is 2");
    REFUSED(PAIRS(more_out, more_in, N, 0), "value_bytes is 0");
    REFUSED(PAIRS(NULL, NULL, N, 4), "the values_out pointer is null");
    REFUSED(PAIRS(out, more_in, N, 4), "overlap");
    REFUSED(PAIRS(in, NULL, N, 4), "overlap");
    REFUSED(PAIRS(more_out, out, N, 4), "overlap");
    REFUSED(PAIRS(more_out, NULL, 1LL << 33, 4), "cannot hold the positions");

#define SEGMENTED(...) coop_device_segmented_sort(out, in, N, __VA_ARGS__, COOP_I32, COOP_ASCENDING, NULL)
    REFUSED(SEGMENTED(NULL, COOP_I32, 2), "the offsets pointer is null");
    REFUSED(SEGMENTED(more_in, COOP_F16, 2), "the offset type is a float");
    REFUSED(SEGMENTED(more_in, COOP_I32, -1), "segments is -1");
    REFUSED(SEGMENTED(out, COOP_I32, 2), "overlap");
    CHECK_OK(SEGMENTED(NULL, COOP_I32, 0));
    CHECK_OK(coop_device_sort_pairs(NULL, NULL, NULL, NULL, 0, COOP_F64, 8, COOP_DESCENDING, NULL));
}

static void test_rows(void)
{
    coop_index *indices = (coop_index *)more_out;
    const coop_draw *draws = (const coop_draw *)more_in;
    REFUSED(coop_device_softmax(out, in, 2, 4, 3, COOP_F32, NULL), "the stride is 3, but must be at least cols, 4");
    REFUSED(coop_device_softmax(out, in, -2, 4, 4, COOP_F32, NULL), "rows is -2");
    REFUSED(coop_device_softmax(out, in, 2, -4, 4, COOP_F32, NULL), "cols is -4");
    REFUSED(coop_device_softmax(out, in, 5, 4, 1LL << 62, COOP_F32, NULL), "span more than");
    REFUSED(coop_device_softmax(out, in, 2, 4, 4, COOP_F64, NULL), "the type is COOP_F64, but must be");
    REFUSED(coop_device_softmax(out + 32, out, 2, 1, 8, COOP_F32, NULL), "overlap");
    REFUSED(coop_device_rms_norm(out, in, out + 4, 2, 4, 4, 0, COOP_F32, NULL), "the weights at");
    REFUSED(coop_device_rms_norm(out, in, NULL, 2, 4, 4, -1, COOP_F32, NULL), "epsilon is -1");
    REFUSED(coop_device_layer_norm(out, in, NULL, more_in + 1, 2, 4, 4, 0, COOP_F16, NULL), "the biases pointer");
    REFUSED(coop_device_layer_norm(out, NULL, NULL, NULL, 2, 4, 4, 0, COOP_F16, NULL), "the input pointer is null");
    CHECK_OK(coop_device_layer_norm(NULL, NULL, NULL, NULL, 5, 0, 0, 0, COOP_F16, NULL));

    REFUSED(coop_device_top_k(out, indices, in, 2, 4, 4, 5, COOP_I32, NULL), "k is 5, but must be from 0 to cols, 4");
    REFUSED(coop_device_top_k(out, indices, in, 2, 4, 4, -1, COOP_I32, NULL), "k is -1");
    REFUSED(coop_device_top_k(out, NULL, in, 2, 4, 4, 1, COOP_I32, NULL), "the top indices pointer is null");
    REFUSED(coop_device_top_k(out, indices, out, 2, 4, 4, 1, COOP_I32, NULL), "overlap");
    REFUSED(coop_device_sample(indices, in, NULL, 2, 4, 4, COOP_F32, NULL), "the draws pointer is null");
    REFUSED(coop_device_sample(indices, in, draws, 2, 4, 4, COOP_I32, NULL), "the type is COOP_I32");
    REFUSED(coop_device_sample(indices, in, &(coop_draw){0}, 1, 4, 4, COOP_F32, NULL), "not device memory");
    CHECK_OK(coop_device_sample(NULL, NULL, NULL, 0, 4, 4, COOP_F32, NULL));
}

int main(void)
{
    array arrays[4];
    char **names[] = {&out, &more_out, &in, &more_in};
    for (int i = 0; i < COUNT_OF(arrays); i++) *names[i] = (arrays[i] = new_array(COOP_I64, N, 0)).device;
    test_sorts();
    test_rows();
    for (int i = 0; i < COUNT_OF(arrays); i++) check_array(arrays[i]);
    return test_end();
}
