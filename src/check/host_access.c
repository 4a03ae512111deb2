#include "host_access.h"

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

static void report_access(const void *address, size_t bytes, bool writes, const device_allocation *allocation)
{
    static const char kind[] = "out-of-bounds";
    call_chain callers = coop__callers();
    source_place place = coop__locate_caller(&callers);
    int first = 0;
    accesses.seen[accesses.count].place = place.name;
    while (strcmp(accesses.seen[first].place.text, place.name.text) != 0) first++;
    reporter reports = coop__host_reporter("host code");
    if (first < accesses.count || coop__ignores(&reports.filter, kind, place.name.text)) return;

    coop__report_error(&reports, place.name.text, kind,
                       "this %s of %zu byte%s by the host is at byte %td of device allocation %lu (%zu bytes)%s",
                       writes ? "write" : "read", bytes, bytes == 1 ? "" : "s",
                       (const char *)address - allocation->start, allocation->number, allocation->bytes,
                       allocation->freed ? ", after coop_free" : "");
    coop__note("fix: the host cannot reach a GPU's memory; %s",
               writes ? "use coop_upload or coop_memset" : "use coop_download");
    if (place.caveat) coop__note("%s", place.caveat);
    if (!*accesses.fault.text) accesses.fault = coop__phrase("%s", coop_error());
}

void coop__trace_host_access(const void *address, size_t bytes, bool writes, const void *pc)
{
    device_allocation allocation;
    if (!coop__find_allocation(address, &allocation)) return;
    flockfile(stderr);
    int known = 0;
    while (known < accesses.count && accesses.seen[known].pc != pc) known++;
    if (known == accesses.count && known < MOST_INSTRUCTIONS) {
        report_access(address, bytes, writes, &allocation);
        accesses.seen[accesses.count++].pc = pc;
        has_accesses = true;
    }
    funlockfile(stderr);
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
