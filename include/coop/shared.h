/* Shared memory: static, dynamic, and that of the cluster's other blocks. */
#ifndef COOP__SHARED_H
#define COOP__SHARED_H

#include "group.h"
#include "shape.h"

/* A bound on the shared memory that coop itself takes. Each of its arrays is aligned to 16 bytes. */
#define COOP_SCRATCH_BYTES(shape) \
    (0 COOP__EACH_SCRATCH(COOP__PLUS_SCRATCH, COOP__WARPS(COOP__MAX_THREADS(shape)), COOP__MAX_CLUSTER(shape)))
#define COOP__PLUS_SCRATCH(name, bytes) +((bytes) + 15) / 16 * 16

/* A statement: `name` points to `count` elements that belong to this block, 16-byte aligned and uninitialized. */
#define COOP_SHARED(type, name, count)                                                                   \
    COOP__STATIC_ASSERT(COOP__ALIGNOF(type) <= 16, "shared memory is aligned to 16 bytes, and no more"); \
    COOP__STATIC_ASSERT((count) > 0, "a count of shared elements is a positive constant");               \
    COOP__DECLARE_SHARED(coop__storage_##name, #name, sizeof(type) * (coop__u64)(count));                \
    COOP__NAMED(type) *const name = (COOP__NAMED(type) *)COOP__SHARED_ADDRESS(coop__storage_##name)

/* The launch's shared_bytes, 16-byte aligned. */
COOP__INLINE void *coop_dynamic_shared(coop_group g)
{
    (void)g;
    return coop__dynamic_shared();
}

COOP__INLINE coop_index coop_dynamic_shared_bytes(coop_group g)
{
    (void)g;
    return coop__dynamic_shared_bytes();
}

/* Opaque: how far the carving of dynamic shared memory has come. */
typedef struct {
    char *next;
} coop_arena;

COOP__INLINE coop_arena coop_shared_arena(coop_group g)
{
    coop_arena arena = {(char *)coop_dynamic_shared(g)};
    return arena;
}

/* The next `count` elements of the arena, aligned to 16 bytes, or to the type's alignment if that is more. */
#define COOP_CARVE(type, arena, count)                                                                         \
    ((COOP__NAMED(type) *)coop__carve(arena, sizeof(type) * (coop__u64)(count), COOP__ALIGNOF(type), __FILE__, \
                                      __LINE__))

COOP__INLINE void *coop__carve(coop_arena *arena, coop__u64 bytes, coop__u64 alignment, COOP__UNUSED const char *file,
                               COOP__UNUSED int line)
{
    char *start = arena->next + (alignment > 16 ? (0 - (coop__u64)arena->next) & (alignment - 1) : 0);
    arena->next = start + (bytes + 15) / 16 * 16;
#ifdef COOP__CHECKED
    return coop__checked_carve(start, bytes, file, line);
#else
    return start;
#endif
}

/* The same shared address in the block of that rank in the cluster. That block must have started, and must not exit. */
#define coop_cluster_map(g, pointer, block_rank)                                                          \
    ((COOP__TYPEOF(pointer))coop__map_block(g, (const volatile void *)(pointer), COOP__WHOLE(block_rank), \
                                            COOP__SITE("coop_cluster_map")))

COOP__LAZY void *coop__map_block(coop_group g, const volatile void *shared, coop_index block, coop__site site)
{
    void *pointer = coop__unqualified(shared);
    COOP__RULE(block >= 0 && block < g.context->cluster.blocks, site, COOP__BAD_RANK,
               "block %lld does not exist in a cluster of %lld", block, g.context->cluster.blocks, 0);
    coop__visit(site);
    coop__expect_shared_memory(pointer, "the pointer to map to another block");
    return g.context->clustered ? coop__cluster_map(pointer, (coop__u32)block) : pointer;
}

#endif
