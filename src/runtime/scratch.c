/* A pool of scratch buffers. One that was used on a stream is lent again only on that stream, which orders its uses. */
#include "scratch.h"
#include "locks.h"
#include "runtime.h"

#include <stdint.h>
#include <stdlib.h>

enum {
    SMALLEST_BYTES = 4096,
    /* From this size on, a buffer is worth the wait that freeing it takes. */
    LARGE_BYTES = 4 << 20,
    /* Nothing tells when another library destroys its stream, so the buffers unused for longest are freed past this. */
    MOST_IDLE = 128,
};

struct coop__loan {
    coop__loan *next;
    const void *purpose;
    coop__stream_identity stream;
    void *memory;
    size_t bytes;
    int holders; /* the borrower, and a graph */
    bool needs_clearing;
};

static coop__loan *idle; /* last returned first */

static coop__loan *unlink_at(coop__loan **link)
{
    coop__loan *scratch = *link;
    if (scratch) *link = scratch->next;
    return scratch;
}

static bool serves(const coop__loan *scratch, const void *purpose, size_t bytes, coop__stream_identity stream)
{
    return scratch->purpose == purpose && scratch->bytes >= bytes && scratch->stream.context == stream.context
           && scratch->stream.capturing == stream.capturing && (stream.capturing || scratch->stream.id == stream.id);
}

static coop__loan *take_idle(const void *purpose, size_t bytes, coop__stream_identity stream)
{
    coop__lock(LOCK_SCRATCH);
    coop__loan **link = &idle;
    while (*link && !serves(*link, purpose, bytes, stream)) link = &(*link)->next;
    coop__loan *scratch = unlink_at(link);
    coop__unlock(LOCK_SCRATCH);
    return scratch;
}

/* One of the context's idle buffers beyond the `most` that are kept, or null. */
static coop__loan *take_surplus(coop__u64 context, int most)
{
    coop__lock(LOCK_SCRATCH);
    coop__loan **link = &idle;
    for (int kept = 0; *link; link = &(*link)->next) {
        if ((*link)->stream.context == context && ++kept > most) break;
    }
    coop__loan *scratch = unlink_at(link);
    coop__unlock(LOCK_SCRATCH);
    return scratch;
}

static coop_status trim(const coop__scratch_source *source, coop__u64 context)
{
    coop_status status = COOP_OK;
    for (coop__loan *surplus; !status && (surplus = take_surplus(context, MOST_IDLE));) {
        status = source->release(surplus->memory);
        free(surplus);
    }
    return status;
}

/* A large idle buffer of the context: one that `wanted` has outgrown, or `any`. */
static coop__loan *take_large(const coop__loan *wanted, bool any)
{
    coop__lock(LOCK_SCRATCH);
    coop__loan **link = &idle;
    for (; *link; link = &(*link)->next) {
        if ((*link)->bytes < LARGE_BYTES || (*link)->stream.context != wanted->stream.context) continue;
        if (any || serves(*link, wanted->purpose, 0, wanted->stream)) break;
    }
    coop__loan *scratch = unlink_at(link);
    coop__unlock(LOCK_SCRATCH);
    return scratch;
}

static coop_status free_large(const coop__scratch_source *source, const coop__loan *wanted, bool any)
{
    coop_status status = COOP_OK;
    for (coop__loan *large; !status && (large = take_large(wanted, any));) {
        status = source->release(large->memory);
        free(large);
    }
    return status;
}

/* Small sizes double. Large ones grow by an eighth at most. */
static size_t rounded_up(size_t bytes)
{
    size_t power = SMALLEST_BYTES;
    while (power < bytes && power <= SIZE_MAX / 2) power *= 2;
    if (power <= LARGE_BYTES || power < bytes) return power < bytes ? bytes : power;
    size_t step = power / 16;
    return (bytes + step - 1) / step * step;
}

/*
 * A small buffer that is outgrown stays in the pool, since freeing it would wait for the GPU. A large one is freed, and
 * so are all large ones before memory runs out. Nothing is freed during a capture.
 */
static coop_status create(const coop__scratch_source *source, coop__loan *scratch, size_t bytes)
{
    scratch->bytes = rounded_up(bytes);
    scratch->needs_clearing = true;
    if (scratch->stream.capturing) return source->allocate(&scratch->memory, scratch->bytes);

    coop_status status = trim(source, scratch->stream.context);
    if (!status) status = free_large(source, scratch, false);
    if (!status) status = source->allocate(&scratch->memory, scratch->bytes);
    if (status != COOP_NO_MEMORY) return status;
    scratch->bytes = bytes;
    status = free_large(source, scratch, true);
    return status ? status : source->allocate(&scratch->memory, scratch->bytes);
}

static void let_go(void *argument)
{
    coop__loan *scratch = argument;
    coop__lock(LOCK_SCRATCH);
    if (--scratch->holders == 0) {
        scratch->next = idle;
        idle = scratch;
    }
    coop__unlock(LOCK_SCRATCH);
}

static coop_status lend(const coop__scratch_source *source, coop__loan *scratch, coop_stream stream)
{
    bool capturing = scratch->stream.capturing;
    scratch->holders = 1;
    coop_status status = COOP_OK;
    if (scratch->needs_clearing) status = source->clear(scratch->memory, scratch->bytes, stream, capturing);
    scratch->needs_clearing = capturing; /* nobody reports how a graph's launches went */
    if (!status && capturing && source->give_to_graph) {
        scratch->holders++;
        status = source->give_to_graph(stream, let_go, scratch);
    }
    if (status) coop__scratch_return(scratch, status);
    return status;
}

coop_status coop__scratch_borrow(coop__loan **scratch, const void *purpose, size_t bytes, coop_stream stream)
{
    const coop__backend *backend = coop__active_backend();
    if (!backend) return COOP_NO_DEVICE;
    const coop__scratch_source *source = backend->scratch;
    coop__stream_identity identity;
    coop_status status = source->identify(stream, &identity);
    if (status) return status;

    coop__loan *found = take_idle(purpose, bytes, identity);
    if (!found) {
        found = malloc(sizeof *found);
        if (!found) return coop__fail(COOP_NO_MEMORY, "there is no host memory left to keep track of scratch");
        *found = (coop__loan){.purpose = purpose, .stream = identity};
        status = create(source, found, bytes);
        if (status) {
            free(found);
            return status;
        }
    }
    status = lend(source, found, stream);
    *scratch = status ? NULL : found;
    return status;
}

/* A GPU's buffers stay: freeing one would wait for the GPU, at the exit too. This precedes COOP__AT_UNLOAD. */
__attribute__((destructor(102))) static void free_idle(void)
{
    for (coop__loan *scratch; (scratch = take_surplus(CPU_CONTEXT, 0)); free(scratch)) {
        coop__cpu_backend.release(scratch->memory);
    }
}

void *coop__scratch_memory(const coop__loan *scratch) { return scratch->memory; }

void coop__scratch_return(coop__loan *scratch, coop_status outcome)
{
    if (outcome) scratch->needs_clearing = true;
    let_go(scratch);
}
