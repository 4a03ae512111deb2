/*
 * Races between streams. Each allocation remembers the accesses of work that later work might not follow, and each
 * launch or copy is compared with those when it has run. The caller holds LOCK_CHECKER for all but the report.
 */
#ifndef COOP__CHECK_PENDING_H
#define COOP__CHECK_PENDING_H

#include "queues.h"
#include "written.h"

#include "cpu/report.h"

#include <string.h>

enum { PENDING_PAGE_BYTES = 256, MOST_STREAM_RACES = 16 };

typedef struct {
    uint64_t words[PENDING_PAGE_BYTES / 64];
} page_mask; /* a bit for each byte */

/* One launch or copy. */
typedef struct {
    work_queue *queue;
    work_id id;
    unsigned long stream; /* its number, for reports */
    const coop__kernel *kernel;
    const char *call; /* where there is no kernel */
    call_chain callers;
    bool releases;
    bool is_awaited; /* the host waits for it at once, so nothing later can race with it */

    int race_count;
    struct stream_race {
        struct access_source *later, *earlier;
        bool later_writes, earlier_writes;
        phrase where;
    } races[MOST_STREAM_RACES];
} queued_work;

/* A copy, which has no kernel or no function, or a whole-array call, is best named by the line that queued it. */
static inline bool is_named_by_caller(const coop__kernel *kernel)
{
    return !kernel || !kernel->thread || strncmp(kernel->name, "coop__", strlen("coop__")) == 0;
}

/* An instruction of a launch, or a copy. It is counted, and keeps what a report needs after the launch has ended. */
typedef struct access_source access_source;
access_source *coop__new_source(const queued_work *work, code_origin origin); /* null when out of memory */
void coop__drop_source(access_source *source);

/* The like accesses of one source to one page. */
typedef struct {
    access_source *source;
    bool writes, atomic;
    page_mask bytes;
} page_access;

/* An allocation, as reports name it. */
typedef struct {
    traced_allocation *trace;
    const char *name;
} named_allocation;

/* Notes in `work` what the access races with, and then remembers it. */
void coop__add_pending(queued_work *work, named_allocation memory, size_t page, const page_access *access);
void coop__add_pending_range(queued_work *work, named_allocation memory, byte_range range, bool writes);
/* For an atomic read in work that acquires: the work then follows what released to those bytes. */
void coop__acquire_pending(const queued_work *work, const traced_allocation *memory, size_t page,
                           const page_mask *bytes);
void coop__free_pending(traced_allocation *memory);

/*
 * For an access by an early kernel that has not awaited: notes in `work` what it races with, among its queue's work
 * after `start`. True if it is an atomic that meets a release by that work, and so stands for an await.
 */
typedef struct {
    code_origin origin;
    byte_range range;
    bool writes, atomic;
} early_access;
bool coop__check_overlap(queued_work *work, work_id start, named_allocation memory, early_access access);

/* What an access by the host meets. `source` is null unless it races, and is then held for the caller. */
typedef struct {
    access_source *source;
    bool source_writes;
    size_t offset;
    bool is_quiet; /* no work that the host has not waited for touches any of its pages */
} host_conflict;
host_conflict coop__find_host_conflict(const traced_allocation *memory, byte_range range, bool writes, bool is_atomic);
/* For reports: the line of a source, and "kernel f, on stream 2". */
source_place coop__source_place(const access_source *source);
phrase coop__source_author(const access_source *source);

/* Prints the work's races, and forgets them. */
void coop__report_stream_races(queued_work *work, reporter *reports);

#endif
