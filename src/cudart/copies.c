/* Copies and fills. Each is some rows of bytes, in a stream, and the host may wait for it. */
#include "modules.h"

#include <string.h>

typedef struct {
    const char *start;
    size_t pitch;
} side;

typedef struct {
    side to, from;
    size_t bytes, rows; /* `bytes` is in each row */
    copy_direction direction;
    bool is_fill;
    int byte;
} request;

typedef enum { BLOCKING, ASYNCHRONOUS } call_manner;

/* Leaves `range->allocation` null for pageable memory, of which CUDA knows nothing. */
static cuda_error locate(const request *r, bool is_target, device_allocation *found, device_range *range)
{
    const char *role = is_target ? "destination" : "source";
    side s = is_target ? r->to : r->from;
    bool needs_device =
        r->direction == DEVICE_TO_DEVICE || r->direction == (is_target ? HOST_TO_DEVICE : DEVICE_TO_HOST);
    if (!s.start) return coop__refuse_call(cudaErrorInvalidValue, "the %s is null", role);
    if (r->rows > 1 && s.pitch < r->bytes)
        return coop__refuse_call(cudaErrorInvalidPitchValue, "the %s's pitch is %zu, but a row has %zu bytes", role,
                                 s.pitch, r->bytes);
    if (!coop__find_allocation(s.start, found)) {
        if (!needs_device) return cudaSuccess;
        return coop__refuse_call(cudaErrorInvalidValue, "the %s is not device memory%s", role,
                                 r->is_fill ? "" : "; check the direction, and that the destination comes first");
    }
    size_t offset = (uintptr_t)s.start - (uintptr_t)found->start, span = 0;
    if (found->freed)
        return coop__refuse_call(cudaErrorInvalidValue, "the %s is in %s, which was freed", role,
                                 coop__allocation_name(found, "").text);
    if (__builtin_mul_overflow(r->rows - 1, s.pitch, &span) || __builtin_add_overflow(span, r->bytes, &span))
        span = SIZE_MAX;
    if (offset > found->bytes || span > found->bytes - offset)
        return coop__refuse_call(cudaErrorInvalidValue, "the %s, %zu bytes from byte %td, does not fit in %s", role,
                                 span, (ptrdiff_t)offset, coop__allocation_name(found, "").text);
    *range = (device_range){found, offset, s.pitch};
    return cudaSuccess;
}

static bool is_device_only(device_range range) { return range.allocation && range.allocation->kind == DEVICE_ONLY; }

/*
 * A blocking call waits unless all its memory is the device's. An asynchronous one waits if it writes pageable memory.
 * One that reads pageable memory has taken its own copy of that when it returns.
 */
static bool host_waits(const request *r, const cpu_transfer *t, call_manner manner)
{
    if (manner == ASYNCHRONOUS) return !t->to.allocation;
    return !is_device_only(t->to) || (!r->is_fill && !is_device_only(t->from));
}

static cuda_error transfer(request r, coop_stream stream, call_manner manner)
{
    device_allocation target, source;
    cpu_transfer t = {.call = coop__current_call(), .bytes = r.bytes, .rows = r.rows};
    if ((unsigned)r.direction > INFERRED_DIRECTION)
        return coop__refuse_call(cudaErrorInvalidMemcpyDirection, "%d is not a cudaMemcpyKind", (int)r.direction);
    cuda_error error = coop__find_stream(&stream, &t.stream);
    if (error || !r.bytes || !r.rows) return error;
    error = locate(&r, true, &target, &t.to);
    if (!error && !r.is_fill) error = locate(&r, false, &source, &t.from);
    if (error) return error;
    t.is_awaited = host_waits(&r, &t, manner);
    if (coop__has_fault()) return t.is_awaited ? coop__learn_of_fault() : cudaSuccess;

    coop__cpu_checker->transfer(&t);
    for (size_t row = 0; row < r.rows; row++) {
        char *to = (char *)r.to.start + row * r.to.pitch;
        if (r.is_fill)
            memset(to, r.byte, r.bytes);
        else
            memmove(to, r.from.start + row * r.from.pitch, r.bytes);
    }
    return cudaSuccess;
}

static request copy_2d(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t bytes, size_t rows,
                       copy_direction direction)
{
    return (request){
        .to = {to, to_pitch}, .from = {from, from_pitch}, .bytes = bytes, .rows = rows, .direction = direction};
}

static request copy(void *to, const void *from, size_t bytes, copy_direction direction)
{
    return copy_2d(to, 0, from, 0, bytes, 1, direction);
}

static request fill(void *to, size_t pitch, int byte, size_t bytes, size_t rows)
{
    return (request){
        .to = {to, pitch}, .bytes = bytes, .rows = rows, .direction = HOST_TO_DEVICE, .is_fill = true, .byte = byte};
}

static cuda_error copy_symbol(const void *symbol, size_t offset, request r, bool is_target, coop_stream stream,
                              call_manner manner)
{
    void *memory = NULL;
    size_t bytes = 0;
    cuda_error error = coop__find_variable(symbol, &memory, &bytes);
    if (error) return error;
    if (r.direction == HOST_TO_HOST || r.direction == (is_target ? DEVICE_TO_HOST : HOST_TO_DEVICE))
        return coop__refuse_call(cudaErrorInvalidMemcpyDirection, "the direction puts the symbol on the host");
    if (offset > bytes || r.bytes > bytes - offset)
        return coop__refuse_call(cudaErrorInvalidValue, "%zu bytes from byte %zu do not fit in a variable of %zu",
                                 r.bytes, offset, bytes);
    (is_target ? &r.to : &r.from)->start = (char *)memory + offset;
    return transfer(r, stream, manner);
}

static char *row_at(cuda_pitched memory, cuda_extent position, size_t slice)
{
    return (char *)memory.start + ((position.z + slice) * memory.height + position.y) * memory.pitch + position.x;
}

static cuda_error copy_3d(const cuda_3d_copy *c, coop_stream stream, call_manner manner)
{
    if (!c) return cudaErrorInvalidValue;
    if (c->from.array || c->to.array)
        return coop__cannot_run("coop cannot run %s on a cudaArray", coop__current_call());
    cuda_error error = cudaSuccess;
    for (size_t z = 0; z < c->extent.z && !error; z++) {
        request slice = copy_2d(row_at(c->to.memory, c->to.position, z), c->to.memory.pitch,
                                row_at(c->from.memory, c->from.position, z), c->from.memory.pitch, c->extent.x,
                                c->extent.y, c->direction);
        error = transfer(slice, stream, manner);
    }
    return error;
}

static cuda_error fill_3d(cuda_pitched to, int byte, cuda_extent extent, coop_stream stream, call_manner manner)
{
    cuda_error error = cudaSuccess;
    for (size_t z = 0; z < extent.z && !error; z++)
        error = transfer(fill(row_at(to, (cuda_extent){0}, z), to.pitch, byte, extent.x, extent.y), stream, manner);
    return error;
}

/* Defines a blocking call, which uses the default stream, and its asynchronous twin. `work` sees `stream` and `manner`.
 */
#define TRANSFER_CALLS(name, arguments, work, ...)                                                          \
    static cuda_error do_##name(__VA_ARGS__, coop_stream stream, call_manner manner) { return work; }       \
    STREAM_CALL(name, _ptds, QUEUES, do_##name(SPREAD arguments, NULL, BLOCKING), __VA_ARGS__)              \
    STREAM_CALL(name##Async, _ptsz, QUEUES, do_##name(SPREAD arguments, stream, ASYNCHRONOUS), __VA_ARGS__, \
                coop_stream stream)
#define SPREAD(...) __VA_ARGS__

TRANSFER_CALLS(cudaMemcpy, (to, from, bytes, direction), transfer(copy(to, from, bytes, direction), stream, manner),
               void *to, const void *from, size_t bytes, copy_direction direction)
TRANSFER_CALLS(cudaMemcpyPeer, (to, to_device, from, from_device, bytes),
               to_device || from_device ? cudaErrorInvalidDevice
                                        : transfer(copy(to, from, bytes, DEVICE_TO_DEVICE), stream, manner),
               void *to, int to_device, const void *from, int from_device, size_t bytes)
TRANSFER_CALLS(cudaMemcpy2D, (to, to_pitch, from, from_pitch, bytes, rows, direction),
               transfer(copy_2d(to, to_pitch, from, from_pitch, bytes, rows, direction), stream, manner), void *to,
               size_t to_pitch, const void *from, size_t from_pitch, size_t bytes, size_t rows,
               copy_direction direction)
TRANSFER_CALLS(cudaMemcpy3D, (parameters), copy_3d(parameters, stream, manner), const cuda_3d_copy *parameters)
TRANSFER_CALLS(cudaMemcpyToSymbol, (symbol, from, bytes, offset, direction),
               copy_symbol(symbol, offset, copy(NULL, from, bytes, direction), true, stream, manner),
               const void *symbol, const void *from, size_t bytes, size_t offset, copy_direction direction)
TRANSFER_CALLS(cudaMemcpyFromSymbol, (to, symbol, bytes, offset, direction),
               copy_symbol(symbol, offset, copy(to, NULL, bytes, direction), false, stream, manner), void *to,
               const void *symbol, size_t bytes, size_t offset, copy_direction direction)
TRANSFER_CALLS(cudaMemset, (to, byte, bytes), transfer(fill(to, 0, byte, bytes, 1), stream, manner), void *to, int byte,
               size_t bytes)
TRANSFER_CALLS(cudaMemset2D, (to, pitch, byte, bytes, rows),
               transfer(fill(to, pitch, byte, bytes, rows), stream, manner), void *to, size_t pitch, int byte,
               size_t bytes, size_t rows)
TRANSFER_CALLS(cudaMemset3D, (to, byte, extent), fill_3d(to, byte, extent, stream, manner), cuda_pitched to, int byte,
               cuda_extent extent)
