/*
 * Addresses, loads and stores. A generic, global, constant, local or parameter address is a pointer of the host's.
 * Only a shared one differs.
 */
#include "ptx/thread.h"

#include "check/access.h"
#include "check/stray.h"

#include <string.h>

cpu_block *coop__ptx_owner(const ptx_thread *t, const void *pointer)
{
    cpu_block *own = t->self->block;
    if (is_in_arena(own, pointer)) return own;
    for (uint32_t b = 0; b < launch_of(t->self)->cluster_blocks; b++)
        if (is_in_arena(&own->cluster->blocks[b], pointer)) return &own->cluster->blocks[b];
    return NULL;
}

static inline char *shared_pointer(ptx_thread *t, ptx_space space, uint32_t address)
{
    const cpu_block *own = t->self->block;
    uint32_t rank = address >> SHARED_OFFSET_BITS, offset = address & low_bits(SHARED_OFFSET_BITS);
    bool is_reachable = rank == own->rank || (space == CLUSTER && rank < launch_of(t->self)->cluster_blocks);
    if (!is_reachable || offset >= SHARED_ARENA_BYTES)
        coop__raise(t->self, "out-of-bounds", "the address %#x is far outside the %s shared memory; check the index",
                    address, space == CLUSTER ? "cluster's" : "block's");
    return (rank == own->rank ? own : &own->cluster->blocks[rank])->shared + offset;
}

static inline char *resolve(ptx_thread *t, ptx_space space, uint64_t address, size_t alignment)
{
    cpu_thread *self = visit(t);
    char *pointer =
        space == SHARED || space == CLUSTER ? shared_pointer(t, space, (uint32_t)address) : pointer_to(address);
    if (address & (alignment - 1)) {
        if (self->trace)
            coop__check_alignment(self, pointer, alignment, NULL);
        else
            coop__raise(self, "misaligned", "this access must start at a multiple of %zu, but is at %p", alignment,
                        (void *)pointer);
    }
    if (space == LOCAL && !on_own_stack(self, pointer))
        coop__raise(self, "out-of-bounds", "this access is far outside the thread's own arrays; check the index");
    return pointer;
}

char *coop__ptx_pointer(ptx_thread *t, ptx_space space, uint64_t address, size_t alignment)
{
    return resolve(t, space, address, alignment);
}

/* The stack also holds what is not the kernel's, so this check is made in every launch. */
static void check_own(ptx_thread *t, const char *pointer, size_t bytes, const char *verb)
{
    for (const ptx_frame *frame = t->frames; frame; frame = frame->next)
        if (bytes <= frame->bytes && (uintptr_t)pointer - (uintptr_t)frame->start <= frame->bytes - bytes) return;
    coop__raise(t->self, "out-of-bounds", "this %s of %zu bytes is outside the thread's own arrays; check the index",
                verb, bytes);
}

/* cooperative_groups orders its use of the reserved shared memory in ways that happens-before cannot see. */
static bool is_traced(const ptx_thread *t, const void *pointer)
{
    return t->self->trace && !is_reserved(t->block, pointer);
}

/* CUB's merge sort and Thrust's set operations read past a run in shared memory, and drop the value. */
static inline void before_load(ptx_thread *t, const void *from, size_t bytes)
{
    if (on_own_stack(t->self, from)) {
        check_own(t, from, bytes, "read");
    } else if (is_traced(t, from)) {
        t->recent_reads[t->reads % RECENT_READS].address = from;
        t->recent_reads[t->reads++ % RECENT_READS].step = t->step;
        coop__trace_cuda_read(t->self, from, bytes, !t->step->in_cub || !is_in_arena(t->self->block, from));
    }
}

static inline void before_store(ptx_thread *t, void *to, const void *from, size_t bytes)
{
    if (on_own_stack(t->self, to))
        check_own(t, to, bytes, "write");
    else if (is_traced(t, to))
        coop__trace_cuda_write(t->self, to, bytes, from);
    else
        note_unchecked_store(t->self, to, from, bytes);
}

void coop__ptx_load_bytes(ptx_thread *t, void *to, const void *from, size_t bytes)
{
    before_load(t, from, bytes);
    copy_element(to, from, bytes);
}

void coop__ptx_store_bytes(ptx_thread *t, void *to, const void *from, size_t bytes)
{
    before_store(t, to, from, bytes);
    copy_element(to, from, bytes);
}

/* An element of 128 bits has two places, so this moves at most 8 bytes at a time. */
static size_t piece_bytes(const ptx_step *s)
{
    return s->types[0] == TYPE_b128 ? sizeof(uint64_t) : s->bytes / s->vector;
}

void coop__ptx_spread(ptx_thread *t, uint32_t first, const void *packed)
{
    for (size_t at = 0, piece = piece_bytes(t->step); at < t->step->bytes; at += piece)
        copy_element(&t->v[first++], (const char *)packed + at, piece);
}

void coop__ptx_gather(const ptx_thread *t, uint32_t first, void *packed)
{
    for (size_t at = 0, piece = piece_bytes(t->step); at < t->step->bytes; at += piece)
        copy_element((char *)packed + at, &t->v[first++], piece);
}

/* Most loads and stores are plain, and move one word. */
static void load_word(ptx_thread *t)
{
    const char *from = resolve(t, t->step->space, t->v[1], sizeof(uint32_t));
    if (t->step->seeds_swap && !on_own_stack(t->self, from)) {
        coop__ptx_load_strongly(t, t->v, from);
        return;
    }
    before_load(t, from, sizeof(uint32_t));
    memcpy(t->v, from, sizeof(uint32_t));
}

static void store_word(ptx_thread *t)
{
    char *to = resolve(t, t->step->space, t->v[0], sizeof(uint32_t));
    before_store(t, to, &t->v[1], sizeof(uint32_t));
    memcpy(to, &t->v[1], sizeof(uint32_t));
}

static void load(ptx_thread *t)
{
    const ptx_step *s = t->step;
    const char *from = resolve(t, s->space, t->v[s->first[1]], s->bytes);
    uint64_t packed[MAX_ACCESS_WORDS];
    if ((s->is_strong || s->seeds_swap) && !on_own_stack(t->self, from)) {
        coop__ptx_load_strongly(t, packed, from);
        from = (const char *)packed;
    } else {
        before_load(t, from, s->bytes);
    }
    if (s->vector == 1)
        copy_element(t->v, from, s->bytes);
    else
        coop__ptx_spread(t, 0, from);
}

static void store(ptx_thread *t)
{
    const ptx_step *s = t->step;
    char *to = resolve(t, s->space, t->v[0], s->bytes);
    uint64_t packed[MAX_ACCESS_WORDS];
    if (s->vector > 1) coop__ptx_gather(t, 1, packed);
    const void *from = s->vector > 1 ? packed : &t->v[1];
    if (s->is_strong && !on_own_stack(t->self, to)) {
        coop__ptx_store_strongly(t, to, from);
    } else {
        before_store(t, to, from, s->bytes);
        copy_element(to, from, s->bytes);
    }
}

/* An address that is out of range stays so, for the access to report. */
static void to_generic(ptx_thread *t)
{
    const cpu_block *block = t->self->block;
    uint32_t address = (uint32_t)t->v[1], rank = address >> SHARED_OFFSET_BITS;
    if (rank < launch_of(t->self)->cluster_blocks) block = &block->cluster->blocks[rank];
    t->v[0] = (uintptr_t)block->shared + (uint64_t)(int32_t)(address - (block->rank << SHARED_OFFSET_BITS));
}

static uint32_t as_shared(const ptx_thread *t, uint64_t generic)
{
    const cpu_block *owner = coop__ptx_owner(t, pointer_to(generic));
    return owner ? shared_address(owner, pointer_to(generic)) : low_bits(SHARED_OFFSET_BITS - 1) + 1;
}

static void from_generic(ptx_thread *t) { t->v[0] = as_shared(t, t->v[1]); }

static bool is_within(const void *pointer, const void *start, size_t bytes)
{
    return (uintptr_t)pointer - (uintptr_t)start < bytes;
}

static ptx_space space_of(const ptx_thread *t, const void *pointer)
{
    const cpu_block *owner = coop__ptx_owner(t, pointer);
    if (owner) return owner == t->self->block ? SHARED : CLUSTER;
    if (on_own_stack(t->self, pointer)) return LOCAL;
    const ptx_kernel *kernel = run_of(t)->kernel;
    for (int i = 0; i < kernel->descriptor.parameters; i++)
        if (is_within(pointer, launch_of(t->self)->config->arguments[i], kernel->descriptor.parameter_bytes[i]))
            return PARAMETER;
    for (const ptx_symbol *symbol = t->step->module->symbols; t->step->space == CONSTANT && symbol;
         symbol = symbol->next)
        if (symbol->space == CONSTANT && is_within(pointer, symbol->memory, symbol->bytes)) return CONSTANT;
    return GLOBAL;
}

static void is_in_space(ptx_thread *t)
{
    ptx_space space = space_of(t, pointer_to(t->v[1]));
    t->v[0] = space == t->step->space || (space == SHARED && t->step->space == CLUSTER);
}

static uint32_t shared_operand(const ptx_thread *t)
{
    return t->step->space ? (uint32_t)t->v[1] : as_shared(t, t->v[1]);
}

uint32_t coop__ptx_map(ptx_thread *t, uint32_t address, uint32_t rank)
{
    cpu_thread *self = visit(t);
    uint32_t blocks = launch_of(self)->cluster_blocks, offset = address & low_bits(SHARED_OFFSET_BITS);
    if (rank >= blocks) coop__raise(self, "bad-rank", "there is no block %u in a cluster of %u", rank, blocks);
    if (offset < SHARED_ARENA_BYTES) TRACE(self, map(self, self->block->cluster->blocks[rank].shared + offset));
    return rank << SHARED_OFFSET_BITS | offset;
}

static void map_to_block(ptx_thread *t)
{
    t->v[0] = t->v[1] = coop__ptx_map(t, shared_operand(t), (uint32_t)t->v[2]);
    if (!t->step->space) to_generic(t);
}

static void rank_of_owner(ptx_thread *t) { t->v[0] = shared_operand(t) >> SHARED_OFFSET_BITS; }

#define DATA "b8|u8|s8|" BITS "|" INTEGERS "|f32|f64|b128"
#define SPACES "global|" ANY_SHARED "|local|const|param|param::entry|param::func"
#define HINTS                                                                                               \
    "L1::evict_normal|L1::evict_unchanged|L1::evict_first|L1::evict_last|L1::no_allocate? L2::cache_hint? " \
    "L2::64B|L2::128B|L2::256B? v2|v4? " DATA
#define POINTER_SPACES "global|local|const|param|param::entry"

const ptx_form coop__ptx_memory[] = {
    {"ld global|shared? nc? b32|u32|s32|f32", "T=m", .run = load_word},
    {"st global|shared? b32|u32|s32|f32", "mT", .run = store_word},
    {"ld|ldu weak|volatile? " SPACES "? ca|cg|cs|lu|cv? nc? " HINTS, "T*=ml?", .run = load},
    {"ld relaxed|acquire " ANY_SCOPE " mmio? global|" ANY_SHARED "? " HINTS, "T*=ml?", .run = load},
    {"st weak|volatile? " SPACES "? wb|cg|cs|wt? " HINTS, "mT*l?", .run = store},
    {"st relaxed|release " ANY_SCOPE " mmio? global|" ANY_SHARED "? " HINTS, "mT*l?", .run = store},
    {"cvta to? " POINTER_SPACES " u64", "T=T", .code = "$1"},
    {"cvta " ANY_SHARED " u64", "T=w", .run = to_generic},
    {"cvta to " ANY_SHARED " u64", "T=T", .run = from_generic},
    {"isspacep " POINTER_SPACES "|" ANY_SHARED, "p=l", .run = is_in_space},
    {"mapa shared::cluster? u32|u64", "T=Tw", .run = map_to_block},
    {"getctarank shared::cluster? u32|u64", "w=T", .run = rank_of_owner},
    /* These only steer caches, and may name any address. */
    {"prefetch|prefetchu global|local? L1|L2|L2::evict_last|L2::evict_normal", .operands = "m"},
    {"applypriority global? L2::evict_normal", .operands = "mw"},
    {"createpolicy fractional L2::evict_last|L2::evict_normal|L2::evict_first|L2::evict_unchanged "
     "L2::evict_first|L2::evict_unchanged? b64",
     "T=f?", .code = "0"},
    {"createpolicy cvt L2 b64", "T=T", .code = "0"},
    {0},
};
