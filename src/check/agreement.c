/*
 * A ledger has an entry for each call, group and set of terms. The member of rank r adds mix(r + 1) - mix(r) to its
 * balance, with the last rank followed by the first. So the balance is 0 when all have called equally often, and the
 * entry is then dropped. Members may run any distance apart, and whatever is left at the end is a fault.
 */
#include "agreement.h"

#include "cpu/meeting.h"
#include "cpu/scheduler.h"

#include <stdlib.h>

typedef struct ledger_entry {
    struct ledger_entry *next;
    uint64_t group_key, key; /* of the call and the group; and of those with the terms */
    uint64_t balance;
    coop_index calls, expected;
    coop__agreement who;
    coop__terms terms;
    /* The first caller. */
    coop__site site;
    coop_index block;
    uint32_t thread;
    uint64_t number; /* entries are counted as they are made */
} ledger_entry;

typedef struct ledger {
    ledger_entry **buckets;
    size_t bucket_count, count;
    uint64_t made;
} ledger;

static uint64_t mix(uint64_t hash, uint64_t more)
{
    uint64_t z = (hash ^ more) * 0x9e3779b97f4a7c15 + 1;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    return z ^ z >> 27;
}

static void set_buckets(ledger *book, size_t count)
{
    ledger_entry **buckets = (ledger_entry **)coop__zeroed(count, sizeof *buckets);
    for (size_t i = 0; i < book->bucket_count; i++) {
        for (ledger_entry *entry = book->buckets[i], *next; entry; entry = next) {
            next = entry->next;
            entry->next = buckets[entry->key % count];
            buckets[entry->key % count] = entry;
        }
    }
    free((void *)book->buckets);
    book->buckets = buckets;
    book->bucket_count = count;
}

static ledger *ledger_with_room(traced_launch *trace)
{
    if (!trace->ledger) {
        trace->ledger = coop__pool_take(&trace->pool, sizeof *trace->ledger);
        *trace->ledger = (ledger){0};
    }
    ledger *book = trace->ledger;
    if (book->count == book->bucket_count) set_buckets(book, 4 * book->count + 15);
    return book;
}

static uint64_t key_of_group(const cpu_thread *self, coop__agreement who, uint32_t lanes, coop_index rank,
                             coop_index count, bool by_cluster)
{
    const cpu_launch *launch = launch_of(self);
    coop_index block = by_cluster ? coop__block_position(launch, self->block->id) : self->block->id;
    coop_index first = block * launch->block_threads + self->id - (lanes ? lane_of(self) : rank);
    uint64_t key = mix(mix(mix(mix(who, lanes), (uint64_t)first), (uint64_t)count), by_cluster);
    if (who == COOP__BY_SIBLINGS) return mix(key, (uintptr_t)self->site);
    for (const char *letter = self->site->call; *letter; letter++) key = 31 * key + (unsigned char)*letter;
    return key;
}

void coop__agree(coop__site site, coop__agreement who, const coop__terms *terms, coop__u32 lanes, coop_index rank,
                 coop_index count, bool by_cluster)
{
    cpu_thread *self = coop__current;
    coop_index expected =
        who == COOP__IN_A_LOOP && (coop_index)terms->values[0] < count ? (coop_index)terms->values[0] : count;
    coop__visit(site);
    if (!self->trace || expected <= 1 || rank >= expected) return;

    ledger_entry call = {
        .expected = expected, .who = who, .terms = *terms, .site = site, .block = self->block->id, .thread = self->id};
    call.key = call.group_key = key_of_group(self, who, lanes, rank, count, by_cluster);
    for (uint64_t i = 0; i < COOP__MAX_TERMS; i++) {
        /* On a GPU, a variable of the thread's own has the same address in all. */
        uint64_t offset = terms->values[i] - (uintptr_t)self->fiber->low,
                 size = (uint64_t)(self->fiber->high - self->fiber->low);
        if (offset < size) call.terms.values[i] = 0;
        call.key = mix(call.key, call.terms.values[i]);
    }

    traced_launch *trace = trace_of(self);
    ledger *book = ledger_with_room(trace);
    ledger_entry **link = &book->buckets[call.key % book->bucket_count];
    while (*link && (*link)->key != call.key) link = &(*link)->next;
    if (!*link) {
        *link = coop__pool_take(&trace->pool, sizeof call);
        call.number = book->made++;
        **link = call;
        book->count++;
    }
    ledger_entry *entry = *link;
    entry->calls++;
    entry->balance += mix(0, (uint64_t)((rank + 1) % expected)) - mix(0, (uint64_t)rank);
    if (entry->balance) return;
    *link = entry->next;
    book->count--;
    coop__pool_give(&trace->pool, entry, sizeof *entry);
}

/* The earliest entry of a loop or of any other call. If `first` is given, another of its call and group. */
static const ledger_entry *earliest(const ledger *book, bool of_loop, const ledger_entry *first)
{
    const ledger_entry *found = NULL;
    for (size_t i = 0; i < book->bucket_count; i++) {
        for (const ledger_entry *entry = book->buckets[i]; entry; entry = entry->next) {
            if ((entry->who == COOP__IN_A_LOOP) != of_loop || (found && entry->number > found->number)) continue;
            if (!first || (entry != first && entry->group_key == first->group_key)) found = entry;
        }
    }
    return found;
}

static void report(cpu_launch *launch, const ledger_entry *entry, const ledger_entry *rival)
{
    source_place place = coop__locate(launch->config->kernel, (code_origin){.site = entry->site});
    const char *call = entry->site->call;
    if (rival && (entry->who != COOP__IN_A_LOOP || rival->thread != entry->thread || rival->block != entry->block)) {
        coop__report(launch, place.name.text, "mismatch",
                     "the %s of %s differ between this thread and %s of %s, in %s; all must pass the same",
                     coop__differing_term(&entry->terms, &rival->terms).text, call,
                     coop__thread_name(launch, rival->thread).text, coop__block_name(launch, rival->block).text,
                     coop__call_name(rival->site).text);
    } else if (entry->who == COOP__BY_SIBLINGS) {
        coop__report(
            launch, place.name.text, "mismatch",
            "%s on a virtual group needs the whole parent at this statement, but its %lld threads made %lld calls; a group from coop_split can call alone",
            call, entry->expected, entry->calls);
    } else if (entry->who == COOP__BY_MEMBERS) {
        coop__report(launch, place.name.text, "mismatch",
                     "every thread of the group must call %s, and equally often, but its %lld threads made %lld %s",
                     call, entry->expected, entry->calls, entry->calls == 1 ? "call" : "calls");
    } else if (
        !coop__report_warning(
            &launch->reports, place.name.text, "mismatch",
            "%s shares its indices among %lld threads, but they started it %lld times with this end, so some indices are left out",
            call, entry->expected, entry->calls)) {
        return;
    }
    coop__note_thread(launch, entry->block, entry->thread);
}

/* Later entries mostly follow from the first. A loop's may be only a warning, so it does not stand for the others. */
void coop__report_disagreements(cpu_launch *launch)
{
    const ledger *book = launch->trace->ledger;
    for (int of_loop = 0; book && of_loop < 2; of_loop++) {
        const ledger_entry *entry = earliest(book, of_loop, NULL);
        if (entry) report(launch, entry, earliest(book, of_loop, entry));
    }
}

void coop__free_ledger(ledger *book)
{
    if (book) free((void *)book->buckets);
}
