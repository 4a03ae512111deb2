/* How a GPU reports a broken rule under COOP_DEBUG. Without it, sites are empty and nothing is checked. */
#ifndef COOP__TARGET_PTX_FAULT_H
#define COOP__TARGET_PTX_FAULT_H

#include "../entry.h"
#include "../libc.h"
#include "atomic.h"

COOP__INLINE void coop__trap(void) { COOP__ASM volatile("trap;"); }

#if COOP__CHECKS

typedef struct {
    const char *file;
    int line;
} coop__site;

#define COOP__NO_SITE (COOP__LITERAL(coop__site){"", 0})
#define COOP__SITE(call) (COOP__LITERAL(coop__site){__FILE__, __LINE__})
#define COOP__LINE_OF(site) ((site).line)

COOP__INLINE const char *coop__fault_name(coop__fault_kind kind)
{
    switch (kind) {
    case COOP__BAD_MAPPING: return "bad-mapping";
    case COOP__NOT_A_MEMBER: return "not-a-member";
    case COOP__BAD_RANK: return "bad-rank";
    case COOP__BAD_GROUP: return "bad-group";
    case COOP__NOT_COOPERATIVE: return "not-cooperative";
    case COOP__BAD_ARGUMENT: return "bad-argument";
    case COOP__MISMATCH: return "mismatch";
    default: return "assertion";
    }
}

/* The first thread to fault speaks for all. The others wait for its trap, so that they cannot cut its message short. */
COOP__OUTLINE void coop__fault(coop__site site, coop__fault_kind kind, const char *format, coop_index a, coop_index b,
                               coop_index c)
{
    static coop__u32 claimed;
    while (coop__update(&claimed, COOP__ATOMIC_EXCHANGE, COOP__U32, 1, 0, COOP_RELAXED, COOP_GRID)) continue;
    printf("%s:%d: error: [%s] ", site.file, site.line, coop__fault_name(kind));
    printf(format, a, b, c);
    printf("\n  in block (%u, %u, %u), thread (%u, %u, %u)\n", coop__read_register(COOP__BLOCK_IDX, 0),
           coop__read_register(COOP__BLOCK_IDX, 1), coop__read_register(COOP__BLOCK_IDX, 2),
           coop__read_register(COOP__THREAD_IDX, 0), coop__read_register(COOP__THREAD_IDX, 1),
           coop__read_register(COOP__THREAD_IDX, 2));
    coop__trap();
}

#else

typedef int coop__site;
#define COOP__NO_SITE 0
#define COOP__SITE(call) 0

#endif

/* Only the CPU follows what each thread is doing. */
#define coop__visit(site) ((void)(site))
#define COOP__ORDERING_SITE COOP__SITE
#define coop__expect_device_memory(address, what) ((void)0)
#define coop__expect_shared_memory(address, what) ((void)0)
#define coop__warn(site, kind, format, a, b, c) ((void)(site))
#define coop__mark_arrival() ((void)0)
#define coop__rewind_to_arrival(on) ((void)0)

#endif
