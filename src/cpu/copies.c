/* Asynchronous copies into shared memory. Each lands as late as it may, so that a missing wait shows. */
#include "checker.h"

#include <coop/target/cpu/pipeline.h>

#include <stdlib.h>
#include <string.h>

static async_copy *start(cpu_thread *self, copy_list *list, void *to, const void *from, uint32_t bytes)
{
    uint32_t alignment = bytes < 16 ? bytes : 16;
    if ((bytes != 4 && bytes != 8 && bytes % 16) || ((uintptr_t)to | (uintptr_t)from) & (alignment - 1))
        coop__raise(self, "misaligned",
                    "an asynchronous copy moves 4, 8 or a multiple of 16 aligned bytes, not %u from %p to %p", bytes,
                    from, to);
    coop__shared_offset(self, to, bytes, "the destination of an asynchronous copy");
    if (list->count == list->capacity) {
        uint32_t capacity = 2 * list->capacity + 4;
        async_copy *copies = realloc(list->copies, capacity * sizeof *copies);
        if (!copies) coop__raise_out_of_memory(self);
        list->copies = copies;
        list->capacity = capacity;
    }
    async_copy *copy = &list->copies[list->count++];
    *copy = (async_copy){.to = to, .from = from, .bytes = bytes, .site = self->site};
    TRACE(self, copy(self, copy, false));
    return copy;
}

/* The issuer need not be the running thread. */
static void land(cpu_thread *issuer, const async_copy *copy)
{
    TRACE(issuer, copy(issuer, copy, true));
    if (copy->from)
        memcpy(copy->to, copy->from, copy->bytes);
    else
        memset(copy->to, 0, copy->bytes);
}

void coop__copy_async(void *to, const void *from, coop__u32 bytes)
{
    start(coop__current, &coop__current->own_copies, to, from, bytes);
}

void coop__copy_async_wait(void)
{
    copy_list *list = &coop__current->own_copies;
    for (const async_copy *copy = list->copies; list->count; copy++, list->count--) land(coop__current, copy);
}

void coop__copy_chunk(void *to, const void *from, coop__u32 bytes, bool reads)
{
    start(coop__current, &coop__current->stage_copies, to, reads ? from : NULL, bytes);
}

static void track(cpu_thread *self, async_copy *copy, const coop__u64 *barrier)
{
    copy->barrier = barrier;
    copy->epoch = self->trace ? coop__cpu_checker->epoch(self) : 0;
}

void coop__track_chunks(coop__u64 *barrier)
{
    cpu_thread *self = coop__current;
    coop__expect_copies(self, barrier);
    for (uint32_t i = 0; i < self->stage_copies.count; i++)
        if (!self->stage_copies.copies[i].barrier) track(self, &self->stage_copies.copies[i], barrier);
}

void coop__copy_bulk(void *to, const void *from, coop__u32 bytes, coop__u64 *barrier)
{
    cpu_thread *self = coop__current;
    coop__expect_copies(self, barrier);
    track(self, start(self, &self->stage_copies, to, from, bytes), barrier);
}

void coop__land_copies(cpu_thread *self, const void *barrier)
{
    cpu_thread *threads = self->block->threads;
    for (cpu_thread *issuer = threads; issuer < threads + launch_of(self)->block_threads; issuer++) {
        copy_list *list = &issuer->stage_copies;
        uint32_t kept = 0;
        for (uint32_t i = 0; i < list->count; i++) {
            if (list->copies[i].barrier == barrier)
                land(issuer, &list->copies[i]);
            else
                list->copies[kept++] = list->copies[i];
        }
        list->count = kept;
    }
}
