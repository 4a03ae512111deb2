/* Device memory is host memory that the back end keeps a list of. */
#ifndef COOP__CPU_MEMORY_H
#define COOP__CPU_MEMORY_H

#include <coop/host.h>

#include <stdint.h>

typedef struct device_allocation {
    char *start;
    size_t bytes;
    size_t margin;        /* unused bytes on each side, in a checked program */
    unsigned long number; /* 1 for the program's first */
    bool freed;           /* a checked program holds freed memory back for a while */
    bool is_scratch;      /* the library's own */
    struct device_allocation *next_freed;
    struct traced_allocation *trace; /* the checker's */
} device_allocation;

size_t coop__cpu_memory_bytes(void);
coop_status coop__cpu_allocate(void **device, size_t bytes);
coop_status coop__cpu_release(void *device);
coop_status coop__cpu_upload(void *device, const void *host, size_t bytes);
coop_status coop__cpu_download(void *host, const void *device, size_t bytes);
coop_status coop__cpu_fill(void *device, int byte, size_t bytes);
coop_status coop__cpu_copy(void *to, const void *from, size_t bytes, coop_stream stream);

/* Scratch goes from stream to stream, and clearing it waits for none. So the checker leaves it out of their order. */
extern const struct coop__scratch_source coop__cpu_scratch;

/* Finds the allocation, live or held back, that has `address` in it or in its margins. */
bool coop__find_allocation(const void *address, device_allocation *found);

/* Mixes the contents of live allocations into a hash. False, with nothing done, where that would take too long. */
bool coop__hash_device_memory(uint64_t *hash);

#endif
