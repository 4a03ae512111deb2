#include "host_access.h"

#include "pending.h"

#include "runtime/locks.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

_Atomic uint8_t *_Atomic coop__device_pages[PAGE_TABLES];

/* Host code reads the tables without a lock until the very end, so none is ever freed. The first few are static. */
static _Atomic uint8_t *new_table(void)
{
    enum { TABLE_BYTES = (1 << PAGE_TABLE_BITS) / 8, STATIC_TABLES = 16 };
    static _Atomic uint8_t tables[STATIC_TABLES][TABLE_BYTES];
    static int taken;
    return taken < STATIC_TABLES ? tables[taken++] : calloc(TABLE_BYTES, 1);
}

bool coop__mark_device_pages(const device_allocation *allocation, bool is_device)
{
    if (!is_device && allocation->kind == REGISTERED) return true; /* another range may share its pages */
    uintptr_t start = (uintptr_t)allocation->start;
    for (uintptr_t page = start >> HOST_PAGE_BITS; page << HOST_PAGE_BITS < start + allocation->bytes; page++) {
        _Atomic uint8_t *_Atomic *table = &coop__device_pages[(page >> PAGE_TABLE_BITS) % PAGE_TABLES];
        if (!*table) *table = new_table();
        if (!*table) return false;
        _Atomic uint8_t *bits = *table + page % (1 << PAGE_TABLE_BITS) / 8;
        *bits = (uint8_t)(is_device ? *bits | 1U << page % 8 : *bits & ~(1U << page % 8));
    }
    return true;
}

enum { MOST_INSTRUCTIONS = 64 };

/* Since the last fault was taken. The lock of stderr guards it. */
static struct {
    int count;
    struct {
        const void *pc;
        phrase place;
    } seen[MOST_INSTRUCTIONS];
    phrase fault;
} accesses;
static atomic_bool has_accesses;

reporter coop__host_reporter(const char *call)
{
    reporter reports = {.call = call};
    if (coop__read_filter(&reports.filter)) reports.filter = (report_filter){.ignored = ""};
    return reports;
}

typedef struct {
    const char *address;
    size_t bytes;
    bool writes;
    const device_allocation *allocation;
    host_conflict conflict;
} host_access;

static void print_stray(const host_access *access, reporter *reports, const char *place)
{
    const device_allocation *allocation = access->allocation;
    coop__report_error(reports, place, "out-of-bounds", "this %s of %zu byte%s by the host is at byte %td of %s%s",
                       access->writes ? "write" : "read", access->bytes, access->bytes == 1 ? "" : "s",
                       access->address - allocation->start, coop__allocation_name(allocation, "").text,
                       allocation->freed
                           ? IN_WORDS(allocation->kind == PINNED ? ", after coop_host_free" : ", after coop_free",
                                      ", after it was freed")
                           : "");
    if (allocation->kind != DEVICE_ONLY) return;
    coop__note(
        "fix: the host cannot reach a GPU's memory; use %s",
        IN_WORDS(access->writes ? "coop_upload or coop_memset" : "coop_download", "cudaMemcpy, or managed memory"));
}

static void print_race(const host_access *access, reporter *reports, const char *place, const char *other)
{
    const host_conflict *conflict = &access->conflict;
    coop__report_error(reports, place, "data-race", "this %s by the host of byte %zu of %s races with the %s at %s",
                       access->writes ? "write" : "read", conflict->offset,
                       coop__allocation_name(access->allocation, "").text, conflict->source_writes ? "write" : "read",
                       other);
    coop__note("the other access is in %s, and the host has not waited for it",
               coop__source_author(conflict->source).text);
    coop__note("fix: first call %s", IN_WORDS("coop_stream_synchronize for that stream",
                                              "cudaStreamSynchronize, cudaEventSynchronize or cudaDeviceSynchronize"));
}

static void report_access(const host_access *access)
{
    const access_source *source = access->conflict.source;
    const char *kind = source ? "data-race" : "out-of-bounds";
    call_chain callers = coop__callers();
    source_place place = coop__locate_caller(&callers), other = source ? coop__source_place(source) : place;
    int first = 0;
    accesses.seen[accesses.count].place = place.name;
    while (strcmp(accesses.seen[first].place.text, place.name.text) != 0) first++;
    reporter reports = coop__host_reporter("host code");
    if (first < accesses.count || coop__ignores(&reports.filter, kind, place.name.text)
        || coop__ignores(&reports.filter, kind, other.name.text))
        return;

    if (source)
        print_race(access, &reports, place.name.text, other.name.text);
    else
        print_stray(access, &reports, place.name.text);
    if (place.caveat) coop__note("%s", place.caveat);
    if (!*accesses.fault.text) accesses.fault = coop__phrase("%s", coop_error());
}

static void report_once(const host_access *access, const void *pc)
{
    flockfile(stderr);
    int known = 0;
    while (known < accesses.count && accesses.seen[known].pc != pc) known++;
    if (known == accesses.count && known < MOST_INSTRUCTIONS) {
        report_access(access);
        accesses.seen[accesses.count++].pc = pc;
        has_accesses = true;
    }
    funlockfile(stderr);
}

/* A loop over pinned or managed memory would take two locks at each access. So a thread keeps where it found no work.
 */
enum { QUIET_RANGES = 4 };
static _Atomic uint64_t era = 1;
static _Thread_local struct {
    uint64_t era;
    unsigned count;
    struct {
        const char *start;
        size_t bytes;
    } ranges[QUIET_RANGES];
} quiet;

void coop__forget_quiet_ranges(void) { era++; }

static bool is_quiet(const char *address, size_t bytes)
{
    uint64_t now = era;
    if (quiet.era != now) quiet.count = 0;
    quiet.era = now;
    for (unsigned i = 0; i < quiet.count && i < QUIET_RANGES; i++) {
        size_t offset = (uintptr_t)address - (uintptr_t)quiet.ranges[i].start;
        if (offset < quiet.ranges[i].bytes && bytes <= quiet.ranges[i].bytes - offset) return true;
    }
    return false;
}

static host_conflict find_conflict(const host_access *access, bool is_atomic)
{
    const device_allocation *allocation = access->allocation;
    size_t offset = (size_t)(access->address - allocation->start);
    coop__lock(LOCK_CHECKER);
    host_conflict conflict =
        coop__find_host_conflict(allocation->trace, (byte_range){offset, access->bytes}, access->writes, is_atomic);
    bool is_all_quiet = coop__is_all_settled();
    coop__unlock(LOCK_CHECKER);
    if (!conflict.is_quiet) return conflict;
    size_t start = is_all_quiet ? 0 : offset / PENDING_PAGE_BYTES * PENDING_PAGE_BYTES,
           rest = allocation->bytes - start;
    unsigned i = quiet.count++ % QUIET_RANGES;
    quiet.ranges[i].start = allocation->start + start;
    quiet.ranges[i].bytes = is_all_quiet || rest < PENDING_PAGE_BYTES ? rest : PENDING_PAGE_BYTES;
    return conflict;
}

void coop__trace_host_access(const void *address, size_t bytes, bool writes, bool is_atomic, const void *pc)
{
    device_allocation allocation;
    if (is_quiet(address, bytes) || !coop__find_allocation(address, &allocation)) return;
    host_access access = {address, bytes, writes, &allocation, {0}};
    size_t offset = (uintptr_t)address - (uintptr_t)allocation.start;
    if (allocation.kind == REGISTERED && bytes > allocation.bytes - offset) access.bytes = allocation.bytes - offset;
    if (allocation.kind == DEVICE_ONLY || allocation.freed || offset > allocation.bytes
        || access.bytes > allocation.bytes - offset) {
        report_once(&access, pc);
        return;
    }
    access.conflict = find_conflict(&access, is_atomic);
    if (!access.conflict.source) return;
    report_once(&access, pc);
    coop__lock(LOCK_CHECKER);
    coop__drop_source(access.conflict.source);
    coop__unlock(LOCK_CHECKER);
}

void coop__take_host_fault(reporter *reports)
{
    if (!has_accesses) return;
    flockfile(stderr);
    if (*accesses.fault.text && !reports->status) reports->status = coop__fail(COOP_FAULT, "%s", accesses.fault.text);
    *accesses.fault.text = '\0';
    accesses.count = 0;
    has_accesses = false;
    funlockfile(stderr);
}
