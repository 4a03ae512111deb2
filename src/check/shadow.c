#include "shadow.h"

#include "findings.h"
#include "origins.h"
#include "releases.h"

#include <stdlib.h>
#include <string.h>

/* Accesses that no later one has yet been ordered after. */
typedef struct access_list {
    uint16_t count, capacity;
    uint8_t narrowest, spread; /* among atomics: the narrowest scope, and the one that holds all their threads */
    uint32_t home;             /* one of their warps */
    uint32_t settled_for;      /* the serial of a clock that follows every conflict of a plain read or an atomic */
    word_access accesses[];
} access_list;

/*
 * A list that cannot grow is thinned out, which may hide a race but never invents one. The largest is enough for every
 * thread of a block, or every warp that can be resident.
 */
enum { SMALLEST_LIST = 4, LARGEST_LIST = 2047, DEVICE_LIST_BYTES = 192 << 20, RECENT_ACCESSES = 8 };

static inline access_list *list_of(const shadow_slot *slot) { return slot->one.epoch ? NULL : slot->many; }

static inline access_span span_of(shadow_slot *slot)
{
    access_list *list = list_of(slot);
    if (list) return (access_span){list->accesses, list->accesses + list->count};
    return (access_span){&slot->one, &slot->one + (slot->one.epoch != 0)};
}

access_span coop__accesses_in(shadow_slot *slot) { return span_of(slot); }

static size_t list_bytes(size_t capacity) { return sizeof(access_list) + capacity * sizeof(word_access); }

static void empty_slot(traced_launch *trace, const region *memory, shadow_slot *slot)
{
    access_list *list = list_of(slot);
    if (list && memory->space == DEVICE_MEMORY) trace->list_bytes -= list_bytes(list->capacity);
    if (list) coop__pool_give(&trace->pool, list, list_bytes(list->capacity));
    memset(slot, 0, sizeof *slot);
}

/* Removes the accesses that have no lane or no byte left. */
static void sweep(const probe *p, shadow_slot *slot)
{
    access_span span = span_of(slot);
    word_access *kept = span.begin;
    for (const word_access *a = span.begin; a < span.end; a++)
        if (a->lanes && a->bytes) *kept++ = *a;
    if (kept == span.begin)
        empty_slot(p->trace, p->region, slot);
    else if (list_of(slot))
        slot->many->count = (uint16_t)(kept - span.begin);
}

static inline const clock_node *clock_of(const probe *p)
{
    const knowledge *known = &p->self->trace->now.known;
    return p->region->is_scratch ? known->real : known->promised;
}

/* The lanes of an earlier access that the caller's clock does not cover. Its own may be among them. */
static inline uint32_t unknown_lanes(const probe *p, const word_access *earlier)
{
    const uint32_t *epochs = known_epochs(&p->trace->clocks, clock_of(p), earlier->warp);
    uint32_t lanes = earlier->lanes;
    if (!epochs) return lanes;
    FOR_EACH_BIT (lane, earlier->lanes) lanes ^= (uint32_t)(epochs[lane] >= earlier->epoch) << lane;
    return lanes;
}

static inline uint32_t own_lane(const probe *p, const word_access *earlier)
{
    return earlier->warp == p->access.warp && earlier->epoch != IN_FLIGHT ? p->access.lanes : 0;
}

static inline uint32_t unordered_lanes(const probe *p, const word_access *earlier)
{
    uint32_t others = earlier->lanes & ~own_lane(p, earlier);
    return others ? others & unknown_lanes(p, earlier) : 0;
}

uint32_t coop__unordered_lanes(const probe *p, const word_access *earlier) { return unordered_lanes(p, earlier); }

/* False if the race is clean after all. */
static bool report_race(const probe *p, const word_access *earlier, uint32_t lanes)
{
    race_verdict verdict = p->trace->judge ? p->trace->judge(p, earlier, lanes) : RACE_IS_ERROR;
    if (verdict == RACE_IS_ERROR) coop__found_race(p, earlier, lanes);
    return verdict != RACE_IS_CLEAN;
}

/* Two atomics conflict only if the scope of one leaves the other's thread out. */
static inline bool conflicts(const probe *p, const word_access *earlier)
{
    const word_access *access = &p->access;
    if (!access->writes && !earlier->writes) return false;
    if (!access->atomic || !earlier->atomic) return true;
    scope_index needed = common_scope(p->self, earlier->warp);
    return access->scope < needed || earlier->scope < needed;
}

static bool all_in_scope(const probe *p, const access_list *atomics)
{
    uint32_t needed = common_scope(p->self, atomics->home);
    if (atomics->spread > needed) needed = atomics->spread;
    return atomics->narrowest >= needed && p->access.scope >= needed;
}

/* Many threads with one clock may meet one long list, as when all read a total. The first settles it for the rest. */
static void check_list(const probe *p, access_list *list, plane which)
{
    const clock_node *clock = clock_of(p);
    bool among_atomics = p->access.atomic && which == ATOMICS;
    bool may_settle = clock && !among_atomics && (p->access.atomic || !p->access.writes);
    if (among_atomics ? all_in_scope(p, list) : may_settle && list->settled_for == clock->serial) return;

    for (const word_access *earlier = list->accesses; earlier < list->accesses + list->count; earlier++) {
        uint32_t lanes = conflicts(p, earlier) ? unknown_lanes(p, earlier) : 0;
        may_settle &= !lanes;
        lanes &= ~own_lane(p, earlier);
        if (!lanes || !(earlier->bytes & p->access.bytes)) continue;
        if (coop__is_silenced_at(p->trace, DATA_RACE, earlier->origin)) continue;
        if (report_race(p, earlier, lanes)) return;
    }
    if (may_settle) list->settled_for = clock->serial;
}

static inline void check_slot(const probe *p, const shadow_slot *slot, plane which)
{
    if (list_of(slot)) {
        check_list(p, slot->many, which);
    } else if (slot->one.bytes & p->access.bytes && conflicts(p, &slot->one)) {
        uint32_t lanes = unordered_lanes(p, &slot->one);
        if (lanes) report_race(p, &slot->one, lanes);
    }
}

/* Whether the caller's access can replace one that is ordered before it: whatever races with that races with it. */
static inline bool stands_for(const probe *p, const word_access *earlier)
{
    const word_access *access = &p->access;
    if (earlier->bytes & ~access->bytes || earlier->writes > access->writes) return false;
    return !access->atomic
           || (access->scope <= earlier->scope && common_scope(p->self, earlier->warp) <= earlier->scope);
}

static inline bool same_but_for_lanes(const word_access *a, const word_access *b)
{
    return a->warp == b->warp && a->epoch == b->epoch && a->origin == b->origin && a->bytes == b->bytes
           && a->writes == b->writes && a->scope == b->scope;
}

static void append(const probe *p, access_list *list, const word_access *access)
{
    list->accesses[list->count++] = *access;
    list->settled_for = 0;
    if (access->scope < list->narrowest) list->narrowest = access->scope;
    scope_index spread = common_scope(p->self, list->home);
    if (spread > list->spread) list->spread = (uint8_t)spread;
}

static void move_to_list(const probe *p, shadow_slot *slot, uint32_t capacity)
{
    access_span span = span_of(slot);
    access_list *list = coop__pool_take(&p->trace->pool, list_bytes(capacity));
    *list =
        list_of(slot) ? *slot->many : (access_list){.count = 1, .narrowest = slot->one.scope, .home = slot->one.warp};
    list->capacity = (uint16_t)capacity;
    memcpy(list->accesses, span.begin, list->count * sizeof(word_access));
    if (p->region->space == DEVICE_MEMORY) p->trace->list_bytes += list_bytes(capacity);
    empty_slot(p->trace, p->region, slot);
    slot->many = list;
}

static void make_room(const probe *p, shadow_slot *slot)
{
    access_list *list = slot->many;
    uint16_t kept = 0;
    for (uint32_t i = 0; i < list->count; i++) {
        word_access earlier = list->accesses[i];
        if (stands_for(p, &earlier)) earlier.lanes = unordered_lanes(p, &earlier);
        if (earlier.lanes) list->accesses[kept++] = earlier;
    }
    list->count = kept;
    if (kept <= list->capacity / 2) return;

    bool affordable = p->region->space == SHARED_MEMORY || p->trace->list_bytes < DEVICE_LIST_BYTES;
    if (affordable && list->capacity < LARGEST_LIST) {
        /* One short of a power of two, so that with its header it fills a size of the pool. */
        move_to_list(p, slot, list->capacity == SMALLEST_LIST ? 15 : 2U * list->capacity + 1);
    } else if (kept == list->capacity) {
        list->count = kept / 2;
        for (size_t i = 0; i < list->count; i++) list->accesses[i] = list->accesses[2 * i];
    }
}

static void remember_among_others(const probe *p, shadow_slot *slot)
{
    if (!list_of(slot)) move_to_list(p, slot, SMALLEST_LIST);
    access_list *list = slot->many;
    for (int i = list->count - 1; i >= 0 && i >= list->count - RECENT_ACCESSES; i--) {
        if (!same_but_for_lanes(&list->accesses[i], &p->access)) continue;
        word_access merged = list->accesses[i];
        merged.lanes |= p->access.lanes;
        list->accesses[i] = list->accesses[list->count - 1];
        list->accesses[list->count - 1] = merged; /* the newest is always last */
        list->settled_for = 0;
        return;
    }
    if (list->count == list->capacity) make_room(p, slot);
    append(p, slot->many, &p->access);
}

static inline void remember(const probe *p, shadow_slot *slot)
{
    word_access *one = &slot->one;
    if (same_but_for_lanes(one, &p->access))
        one->lanes |= p->access.lanes;
    else if (one->epoch ? stands_for(p, one) && !unordered_lanes(p, one) : !slot->many)
        *one = p->access;
    else
        remember_among_others(p, slot);
}

/* A plain write stands for every earlier access to its bytes: each is ordered before it, or has been reported. */
static inline void overwrite(const probe *p, shadow_slot *slot)
{
    if (!list_of(slot) && !(slot->one.bytes & ~p->access.bytes)) {
        memset(slot, 0, sizeof *slot);
        return;
    }
    access_span span = span_of(slot);
    for (word_access *a = span.begin; a < span.end; a++) a->bytes = a->bytes & ~p->access.bytes & 0xf;
    sweep(p, slot);
}

shadow_slot *coop__make_slot(const probe *p, plane which)
{
    region *memory = p->region;
    size_t page = p->offset / WORD_BYTES / PAGE_WORDS;
    shadow_slot **slots = &memory->pages[page].planes[which];
    if (!*slots) {
        *slots = memset(coop__pool_take(&p->trace->pool, PAGE_WORDS * sizeof **slots), 0, PAGE_WORDS * sizeof **slots);
        if (!memory->end_page || page < memory->first_page) memory->first_page = page;
        if (page >= memory->end_page) memory->end_page = page + 1;
    }
    return existing_slot(p->region, p->offset, which);
}

bool coop__repeats_store(const probe *p)
{
    shadow_slot *slot = p->changes_nothing ? existing_slot(p->region, p->offset, WRITES) : NULL;
    access_span span = slot ? span_of(slot) : (access_span){0};
    for (const word_access *earlier = span.begin; earlier < span.end; earlier++)
        if (earlier->bytes & p->access.bytes && earlier->epoch != IN_FLIGHT && unordered_lanes(p, earlier)) return true;
    return false;
}

void coop__check_word(const probe *p)
{
    const word_access *access = &p->access;
    plane home = access->writes ? WRITES : READS;
    if (access->atomic) home = ATOMICS;
    bool replaces = home == WRITES && !(p->changes_nothing && coop__repeats_store(p));

    for (plane which = WRITES; which <= ATOMICS; which++) {
        shadow_slot *slot = existing_slot(p->region, p->offset, which);
        if (!slot || (which == READS && !access->writes)) continue;
        check_slot(p, slot, which);
        if (replaces) overwrite(p, slot);
    }
    shadow_slot *signals = home == WRITES ? existing_slot(p->region, p->offset, SIGNALS) : NULL;
    if (signals) coop__forget_signals(p->trace, signals);

    shadow_slot *slot = existing_slot(p->region, p->offset, home);
    remember(p, slot ? slot : coop__make_slot(p, home));
}

void coop__land_word(const probe *p)
{
    shadow_slot *slot = coop__make_slot(p, p->access.writes ? WRITES : READS);
    access_span span = span_of(slot);
    for (word_access *a = span.begin; a < span.end; a++)
        if (a->epoch == IN_FLIGHT && a->warp == p->access.warp) a->lanes &= ~p->access.lanes;
    sweep(p, slot);
}

static void free_shadow(traced_launch *trace, region *memory)
{
    for (shadow_page *page = memory->pages; page < memory->pages + page_count(memory); page++) {
        for (plane which = WRITES; which < PLANES; which++) {
            shadow_slot *slots = page->planes[which];
            if (!slots) continue;
            for (shadow_slot *slot = slots; slot < slots + PAGE_WORDS; slot++) {
                if (which == SIGNALS)
                    coop__forget_signals(trace, slot);
                else if (list_of(slot))
                    empty_slot(trace, memory, slot);
            }
            coop__pool_give(&trace->pool, slots, PAGE_WORDS * sizeof *slots);
        }
    }
}

void coop__free_regions(traced_launch *trace, region *list)
{
    if (list) memset((void *)trace->recent, 0, sizeof trace->recent);
    while (list) {
        region *next = list->next;
        if (list->space == SHARED_MEMORY && list->pages) free_shadow(trace, list);
        if (list->space == SHARED_MEMORY) free(list->written);
        coop__free_table(list->pages, page_count(list) * sizeof *list->pages);
        free(list);
        list = next;
    }
}
