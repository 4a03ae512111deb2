#include "arguments.h"

#include <coop/detail/runtime.h>

#include <stdint.h>

/* More than any device holds, and few enough that tiles and shares are counted in 32 bits. */
static const coop_index most_elements = (coop_index)1 << 39;

coop_status coop__check_type(const char *call, const char *role, coop_type type)
{
    if (facts_of(type).name) return COOP_OK;
    return coop__fail(COOP_INVALID, "%s: the %s is %d, which is no coop_type", call, role, (int)type);
}

coop_status coop__check_offset_type(const char *call, coop_type type)
{
    if (!is_float(type)) return coop__check_type(call, "offset type", type);
    return coop__fail(COOP_INVALID, "%s: the offset type is a float, %s, but must be an integer", call,
                      facts_of(type).name);
}

coop_status coop__check_row_type(const char *call, coop_type type)
{
    if (type == COOP_F32 || is_half(type)) return COOP_OK;
    if (coop__check_type(call, "type", type)) return COOP_INVALID;
    return coop__fail(COOP_INVALID, "%s: the type is %s, but must be COOP_F32, COOP_F16 or COOP_BF16", call,
                      facts_of(type).name);
}

coop_status coop__check_rows(const char *call, coop_index rows, coop_index cols, coop_index stride, coop_index *span)
{
    if (rows < 0 || rows > most_elements)
        return coop__fail(COOP_INVALID, "%s: rows is %lld, but must be from 0 to %lld", call, rows, most_elements);
    if (cols < 0 || cols > most_elements)
        return coop__fail(COOP_INVALID, "%s: cols is %lld, but must be from 0 to %lld", call, cols, most_elements);
    if (stride < cols)
        return coop__fail(COOP_INVALID, "%s: the stride is %lld, but must be at least cols, %lld", call, stride, cols);
    if (rows > 1 && stride > (most_elements - cols) / (rows - 1)) {
        return coop__fail(COOP_INVALID, "%s: %lld rows at a stride of %lld span more than %lld elements", call, rows,
                          stride, most_elements);
    }
    *span = rows && cols ? (rows - 1) * stride + cols : 0;
    return COOP_OK;
}

coop_status coop__check_fold(const char *call, coop_type type, coop_op op)
{
    if (op == COOP_SUM || op == COOP_MIN || op == COOP_MAX) return coop__check_type(call, "type", type);
    return coop__fail(COOP_INVALID, "%s: the operator is %d, but must be COOP_SUM, COOP_MIN or COOP_MAX", call,
                      (int)op);
}

coop_status coop__check_array(const char *call, coop__array array)
{
    if (array.count < 0 || array.count > most_elements) {
        return coop__fail(COOP_INVALID, "%s: the length of the %s is %lld, but must be from 0 to %lld", call,
                          array.role, array.count, most_elements);
    }
    if (!array.count) return COOP_OK;
    if (!array.start) return coop__fail(COOP_INVALID, "%s: the %s pointer is null", call, array.role);
    if ((uintptr_t)array.start % array.element_bytes == 0) return COOP_OK;
    return coop__fail(COOP_INVALID, "%s: the %s pointer %p is not aligned to its %zu-byte elements", call, array.role,
                      array.start, array.element_bytes);
}

static bool starts_within(coop__array array, coop__array other)
{
    return array.count && (uintptr_t)array.start - (uintptr_t)other.start < (size_t)other.count * other.element_bytes;
}

coop_status coop__check_apart(const char *call, coop__array written, coop__array read)
{
    coop_status status = coop__check_array(call, read);
    if (!status) status = coop__check_array(call, written);
    if (status || !(starts_within(written, read) || starts_within(read, written))) return status;
    return coop__fail(COOP_INVALID, "%s: the %s at %p and the %s at %p overlap", call, written.role, written.start,
                      read.role, read.start);
}

coop_status coop__check_apart_or_same(const char *call, coop__array written, coop__array read)
{
    return written.start == read.start ? coop__check_array(call, read) : coop__check_apart(call, written, read);
}

coop_status coop__check_places(const char *call, coop_stream stream, const coop__array *arrays, size_t count)
{
    coop_status status = coop__check_stream(call, stream);
    for (const coop__array *array = arrays; !status && array < arrays + count; array++) {
        if (array->count) status = coop__check_on_device(call, array->role, array->start, stream);
    }
    return status;
}

coop_status coop__check_reduce(const char *call, const void *result, const void *input, coop_index count,
                               coop_type type, coop_op op, coop_stream stream)
{
    coop__array from = {"input", input, count, size_of(type)}, to = {"result", result, 1, size_of(type)};
    coop_status status = coop__check_fold(call, type, op);
    if (!status) status = coop__check_apart(call, to, from);
    return status ? status : coop__check_places(call, stream, (coop__array[]){to, from}, 2);
}

coop_status coop__check_scan(const char *call, const void *output, const void *input, coop_index count, coop_type type,
                             coop_op op, coop_stream stream)
{
    coop__array from = {"input", input, count, size_of(type)}, to = {"output", output, count, size_of(type)};
    coop_status status = coop__check_fold(call, type, op);
    if (!status) status = coop__check_apart_or_same(call, to, from);
    return status ? status : coop__check_places(call, stream, (coop__array[]){to, from}, 2);
}
