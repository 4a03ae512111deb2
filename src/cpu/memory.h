/* Device memory is host memory that the back end keeps a list of. */
#ifndef COOP__CPU_MEMORY_H
#define COOP__CPU_MEMORY_H

#include "report.h"

/* The host may touch all but the first, where it has waited for the work that conflicts with that. */
typedef enum { DEVICE_ONLY, MANAGED, PINNED, REGISTERED } memory_kind;

typedef struct device_allocation {
    char *start;
    size_t bytes;
    size_t margin;        /* unused bytes on each side, in a checked program */
    unsigned long number; /* 1 for the program's first */
    memory_kind kind;
    const char *name; /* of a CUDA program's variable; else null */
    bool freed;       /* a checked program holds freed memory back for a while */
    bool is_scratch;  /* the library's own */
    struct device_allocation *next_freed;
    struct traced_allocation *trace; /* the checker's */
} device_allocation;

size_t coop__cpu_memory_bytes(void);
coop_status coop__cpu_allocate(void **device, size_t bytes);
coop_status coop__cpu_allocate_scratch(void **device, size_t bytes);
coop_status coop__cpu_release(void *device);
/* For the copy of an array that starts `skew` bytes past an aligned address. */
coop_status coop__cpu_allocate_skewed(void **device, size_t bytes, size_t skew);
/* Memory that the host may touch starts as zeros. */
coop_status coop__cpu_allocate_as(void **memory, size_t bytes, memory_kind kind);
/* Lists some of the host's own memory, until it is released. COOP_INVALID if any of it is listed already. */
coop_status coop__cpu_register(void *host, size_t bytes);
/* Makes an allocation one of a CUDA program's variables. The name is not copied. */
void coop__cpu_label(const void *memory, memory_kind kind, const char *name);
/* Tells the checker of a write that it cannot see, and that no stream orders. The bytes may lie anywhere. */
void coop__cpu_note_written(const void *memory, size_t bytes);
/* Releases, without waiting for the device. False unless `memory` is the start of a live allocation. */
bool coop__cpu_remove(void *memory);
/* The same for all but scratch and variables. */
void coop__cpu_remove_all(void);
size_t coop__cpu_live_bytes(void);

/* Finds the allocation, live or held back, that has `address` in it or in its margins. */
bool coop__find_allocation(const void *address, device_allocation *found);

/* "device allocation 3 (64 bytes)". `remark` follows the size. */
phrase coop__allocation_name(const device_allocation *allocation, const char *remark);

/* Mixes the contents of live allocations into a hash. False, with nothing done, where that would take too long. */
bool coop__hash_device_memory(uint64_t *hash);

#endif
