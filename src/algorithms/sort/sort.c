/* The four public sorts, and their checks. */
#include "plan.h"

#include <coop/detail/runtime.h>

typedef enum { KEYS, PAIRS } sorted_things;
typedef enum { WHOLE, SEGMENTED } sorted_extent;

static coop_status check_settings(const char *name, const coop__sort_call *call, sorted_things things)
{
    if ((unsigned)call->direction > COOP_DESCENDING) {
        return coop__fail(COOP_INVALID, "%s: the direction is %d, but must be COOP_ASCENDING or COOP_DESCENDING", name,
                          (int)call->direction);
    }
    if (things == PAIRS && call->value_bytes != 4 && call->value_bytes != 8)
        return coop__fail(COOP_INVALID, "%s: value_bytes is %zu, but must be 4 or 8", name, call->value_bytes);
    if (call->value_bytes == 4 && !call->values && call->count > 1LL << 32) {
        return coop__fail(COOP_INVALID, "%s: value_bytes is 4, which cannot hold the positions of %lld keys; give 8",
                          name, call->count);
    }
    if (call->segments < 0 || call->segments > 1LL << 37)
        return coop__fail(COOP_INVALID, "%s: segments is %lld, but must be from 0 to %lld", name, call->segments,
                          1LL << 37);
    coop_status status = coop__check_type(name, "type", call->type);
    return status ? status : coop__check_offset_type(name, call->offset_type);
}

static coop_status check_arrays(const char *name, const coop__sort_call *call, sorted_extent extent)
{
    enum { OUTPUT, VALUES_OUT, INPUT, VALUES, OFFSETS, ARRAYS };
    const coop__array arrays[ARRAYS] = {
        {"output", call->output, call->count, size_of(call->type)},
        {"values_out", call->values_out, call->value_bytes ? call->count : 0, call->value_bytes},
        {"input", call->input, call->count, size_of(call->type)},
        {"values", call->values, call->values ? call->count : 0, call->value_bytes},
        {"offsets", call->offsets, extent == SEGMENTED && call->segments ? call->segments + 1 : 0,
         size_of(call->offset_type)},
    };
    coop_status status = coop__check_apart_or_same(name, arrays[OUTPUT], arrays[INPUT]);
    if (!status) status = coop__check_array(name, arrays[VALUES_OUT]);
    if (!status) status = coop__check_apart_or_same(name, arrays[VALUES_OUT], arrays[VALUES]);
    const int apart[][2] = {
        {OUTPUT, VALUES_OUT}, {OUTPUT, VALUES}, {OUTPUT, OFFSETS}, {VALUES_OUT, INPUT}, {VALUES_OUT, OFFSETS}};
    for (size_t i = 0; !status && i < sizeof apart / sizeof *apart; i++)
        status = coop__check_apart(name, arrays[apart[i][0]], arrays[apart[i][1]]);
    return status ? status : coop__check_places(name, call->stream, arrays, ARRAYS);
}

static coop_status sort(const char *name, coop__sort_call call, sorted_things things, sorted_extent extent)
{
    coop_status status = check_settings(name, &call, things);
    if (!status) status = check_arrays(name, &call, extent);
    if (status || !call.count || !call.segments) return status;
    return coop__run_in_scratch(coop__sort_in, &call, call.stream);
}

coop_status coop_device_sort(void *output, const void *input, coop_index count, coop_type type,
                             coop_direction direction, coop_stream stream)
{
    coop__sort_call call = {output, NULL, input, NULL, count, 1, NULL, type, COOP_I64, 0, direction, stream};
    return sort(__func__, call, KEYS, WHOLE);
}

coop_status coop_device_sort_pairs(void *output, void *values_out, const void *input, const void *values,
                                   coop_index count, coop_type type, size_t value_bytes, coop_direction direction,
                                   coop_stream stream)
{
    coop__sort_call call = {output, values_out, input,    values,      count,     1,
                            NULL,   type,       COOP_I64, value_bytes, direction, stream};
    return sort(__func__, call, PAIRS, WHOLE);
}

coop_status coop_device_segmented_sort(void *output, const void *input, coop_index count, const void *offsets,
                                       coop_type offset_type, coop_index segments, coop_type type,
                                       coop_direction direction, coop_stream stream)
{
    coop__sort_call call = {output,  NULL, input,       NULL, count,     segments,
                            offsets, type, offset_type, 0,    direction, stream};
    return sort(__func__, call, KEYS, SEGMENTED);
}

coop_status coop_device_segmented_sort_pairs(void *output, void *values_out, const void *input, const void *values,
                                             coop_index count, const void *offsets, coop_type offset_type,
                                             coop_index segments, coop_type type, size_t value_bytes,
                                             coop_direction direction, coop_stream stream)
{
    coop__sort_call call = {output,  values_out, input,       values,      count,     segments,
                            offsets, type,       offset_type, value_bytes, direction, stream};
    return sort(__func__, call, PAIRS, SEGMENTED);
}
