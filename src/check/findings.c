#include "findings.h"

#include "origins.h"
#include "region.h"
#include "trial.h"

#include <string.h>

enum { MAX_FINDINGS = 64 };

/* How far apart the two threads of a race are: in different lanes of a warp, warps of a block, and so on. */
typedef enum { LANES, WARPS, BLOCKS, CLUSTERS } separation;

/* A fault at one instruction, or pair of them, with one instance as its example. */
typedef struct finding {
    checked_kind kind;
    word_access access, earlier; /* one lane each; `earlier` is for a race */
    bool too_late;               /* for a dead block */
    bool in_shared_memory;
    bool near_pipeline; /* in the shared memory of a block that has one */
    coop_index owner;
    separation apart;
    phrase where;
    uint64_t count;
    source_place place, earlier_place;
} finding;

static bool same_origins(const finding *f, const word_access *access, const word_access *earlier)
{
    return (f->access.origin == access->origin && f->earlier.origin == earlier->origin)
           || (f->access.origin == earlier->origin && f->earlier.origin == access->origin);
}

/* Counts one more instance. Null where the kind is ignored, or there are too many findings. */
static finding *count_finding(const probe *p, checked_kind kind, const word_access *earlier)
{
    traced_launch *trace = p->trace;
    if (coop__is_silenced_at(trace, kind, p->access.origin) || coop__is_silenced_at(trace, kind, earlier->origin))
        return NULL;
    if (trace->trial.is_this_process) coop__end_trial(); /* its values may now differ from the real ones */
    if (!trace->findings) {
        trace->findings = coop__zeroed(MAX_FINDINGS, sizeof(finding));
        trace->first_finding_moment = trace->moment;
    }
    finding *f = trace->findings, *end = f + trace->finding_count;
    while (f < end && (f->kind != kind || !same_origins(f, &p->access, earlier))) f++;
    if (f == trace->findings + MAX_FINDINGS) return NULL;
    trace->finding_count += f == end;
    f->kind = kind;
    f->count++;
    return f;
}

static void take_example(finding *f, const probe *p)
{
    const region *memory = p->region;
    f->access = p->access;
    f->in_shared_memory = memory->owner;
    f->near_pipeline = memory->owner && memory->owner->pipelines;
    f->owner = memory->owner ? memory->owner->id : 0;
    f->where = coop__phrase("byte %zu of %s", p->offset, coop__region_name(p->trace, memory).text);
}

/* The example is the pair of threads farthest apart, since its fix serves the nearer pairs too. */
void coop__found_race(const probe *p, const word_access *earlier, uint32_t lanes)
{
    finding *f = count_finding(p, DATA_RACE, earlier);
    separation apart = earlier->warp == p->access.warp ? LANES : WARPS + (unsigned)common_scope(p->self, earlier->warp);
    if (!f || (f->count > 1 && apart <= f->apart)) return;
    take_example(f, p);
    f->earlier = *earlier;
    f->earlier.lanes = lanes;
    f->apart = apart;
}

void coop__found_uninitialized(const probe *p)
{
    finding *f = count_finding(p, UNINITIALIZED, &(word_access){0});
    if (f && f->count == 1) take_example(f, p);
}

void coop__found_dead_block(const probe *p, bool too_late)
{
    finding *f = count_finding(p, DEAD_BLOCK, &(word_access){0});
    if (!f || f->count > 1) return;
    take_example(f, p);
    f->too_late = too_late;
}

static bool is_read_against_atomic(const traced_launch *trace, const word_access *read, const word_access *other,
                                   coop__site site)
{
    return other->atomic && !read->atomic && !read->writes && trace->origins[read->origin].origin.site == site;
}

void coop__withdraw_races_with_atomics(traced_launch *trace, coop__site site)
{
    for (uint32_t i = trace->finding_count; i--;) {
        finding *f = &trace->findings[i], *last = &trace->findings[trace->finding_count - 1];
        if (f->kind != DATA_RACE
            || (!is_read_against_atomic(trace, &f->access, &f->earlier, site)
                && !is_read_against_atomic(trace, &f->earlier, &f->access, site)))
            continue;
        *f = *last;
        *last = (finding){0};
        trace->finding_count--;
    }
}

static const char *verb(const word_access *access)
{
    if (access->epoch == IN_FLIGHT) return access->writes ? "asynchronous write" : "asynchronous read";
    if (access->atomic) return access->writes ? "atomic write" : "atomic read";
    return access->writes ? "write" : "read";
}

static phrase author(const cpu_launch *launch, const word_access *access)
{
    coop_index block = coop__block_at(launch, access->warp / launch->block_warps);
    uint32_t thread = access->warp % launch->block_warps * COOP_WARP_SIZE + lowest_bit(access->lanes);
    return coop__phrase("%s, %s", coop__block_name(launch, block).text, coop__thread_name(launch, thread).text);
}

static const char *fix_for_race(const finding *f)
{
    if (f->earlier.epoch == IN_FLIGHT) return "wait for the copy before anything else uses its memory";
    if (f->access.atomic && f->earlier.atomic)
        return f->apart == CLUSTERS
                   ? "give both atomics the scope COOP_GRID, since their threads are in different blocks"
                   : "give both atomics the scope COOP_CLUSTER, since their threads are in different blocks";
    if (f->access.atomic || f->earlier.atomic)
        return "make the plain access atomic too, or put a coop_sync of a group that holds both threads between them";
    if (f->apart == LANES)
        return "put a coop_sync between them, even within a warp: votes, shuffles and other collectives order no memory";
    if (f->apart == WARPS)
        return "put a coop_sync of a group that holds both threads between them; a collective is not enough";
    if (f->apart == BLOCKS) return "put a coop_sync of the cluster between them";
    return "between blocks, release after the first access and acquire before the second, both at COOP_GRID; or sync "
           "the grid of a cooperative kernel; or use two launches";
}

/* Among the lanes of a warp, two atomics can race only as volatile accesses to shared memory. */
static bool trusts_lockstep(const finding *f) { return f->access.atomic && f->earlier.atomic && f->apart == LANES; }

static const char *cuda_fix_for_race(const finding *f)
{
    if (f->earlier.epoch == IN_FLIGHT) return "wait for the copy before anything else uses its memory";
    if (trusts_lockstep(f)) return "put __syncwarp() between them; volatile does not keep a warp's lanes in step";
    if (f->access.atomic && f->earlier.atomic)
        return "give both atomics the device's scope, since their threads are in different blocks";
    if ((f->access.atomic || f->earlier.atomic) && f->apart <= WARPS)
        return "make the plain access atomic too, or put __syncthreads() between them";
    if (f->access.atomic || f->earlier.atomic) return "make the plain access atomic too, or use two launches";
    if (f->apart == LANES) return "put __syncwarp() between them; shuffles and votes order no memory";
    if (f->apart == WARPS) return "put __syncthreads() between them";
    if (f->apart == BLOCKS) return "put cluster.sync() between them";
    return "between blocks, signal with an atomic, with __threadfence() before it in the first block and after it in the "
           "second; or use grid.sync() in a cooperative launch; or use two launches";
}

static bool is_stage_copy(const traced_launch *trace, const word_access *access)
{
    code_origin origin = trace->origins[access->origin].origin;
    return !origin.pc && origin.site && strstr(origin.site->call, "coop_pipeline_copy");
}

static void note_fix(const cpu_launch *launch, const finding *f)
{
    static const char rule[] =
        "a consumer may use a stage only from its coop_pipeline_wait to its coop_pipeline_release, "
        "and a producer only from its acquire to its commit";
    if (f->near_pipeline && (is_stage_copy(launch->trace, &f->access) || is_stage_copy(launch->trace, &f->earlier))) {
        coop__note("fix: %s; nothing but that wait completes a copy", rule);
        return;
    }
    coop__note("fix: %s", is_translated(launch) ? cuda_fix_for_race(f) : fix_for_race(f));
    if (f->near_pipeline) coop__note("if this memory belongs to a stage: %s", rule);
}

static void print_race(cpu_launch *launch, const finding *f)
{
    const char *later = verb(&f->access), *earlier = verb(&f->earlier);
    if (trusts_lockstep(f)) {
        later = f->access.writes ? "volatile write" : "volatile read";
        earlier = f->earlier.writes ? "volatile write" : "volatile read";
    }
    coop__report(launch, f->place.name.text, coop__checked_kinds[f->kind], "this %s of %s races with the %s at %s",
                 later, f->where.text, earlier, f->earlier_place.name.text);
    coop__note("in kernel %s, %s", launch->config->kernel->name, author(launch, &f->access).text);
    coop__note("the other access is by %s, and nothing orders the two", author(launch, &f->earlier).text);
    note_fix(launch, f);
}

static void print_lone_access(cpu_launch *launch, const finding *f)
{
    const char *what = verb(&f->access), *fix = NULL;
    phrase problem;
    if (f->kind == UNINITIALIZED) {
        if (f->access.writes) what = "atomic update";
        problem = coop__phrase("finds nothing written there");
        fix = f->in_shared_memory
                  ? "shared memory starts with garbage: write it, and coop_sync, before reading it"
                  : "coop_malloc does not clear memory: call coop_upload or coop_memset, or write it first";
        if (is_translated(launch))
            fix = f->in_shared_memory
                      ? "shared memory starts with garbage: write it, and call __syncthreads(), before reading it"
                      : "cudaMalloc does not clear memory: call cudaMemcpy or cudaMemset, or write it first";
    } else {
        problem = coop__phrase(f->too_late ? "may come after its owner, %s, has exited"
                                           : "may come before its owner, %s, has started",
                               coop__block_name(launch, f->owner).text);
        fix = f->too_late ? "coop_sync the cluster after the last access to another block, before any block returns"
                          : "coop_sync the cluster before the first access to another block";
        if (is_translated(launch))
            fix = f->too_late ? "call cluster.sync() after the last access to another block, before any block returns"
                              : "call cluster.sync() before the first access to another block";
    }
    coop__report(launch, f->place.name.text, coop__checked_kinds[f->kind], "this %s of %s %s", what, f->where.text,
                 problem.text);
    coop__note("in kernel %s, %s", launch->config->kernel->name, author(launch, &f->access).text);
    coop__note("fix: %s", fix);
}

static source_place locate(const traced_launch *trace, uint32_t origin)
{
    return origin ? coop__locate(trace->launch->config->kernel, trace->origins[origin].origin) : (source_place){0};
}

static bool same_line(const source_place *a, const source_place *b) { return strcmp(a->name.text, b->name.text) == 0; }

static bool same_fault(const finding *a, const finding *b)
{
    return a->kind == b->kind
           && ((same_line(&a->place, &b->place) && same_line(&a->earlier_place, &b->earlier_place))
               || (same_line(&a->place, &b->earlier_place) && same_line(&a->earlier_place, &b->place)));
}

/* One line may have several instructions. Their findings fold into one, and the rest are left with a count of 0. */
static void fold_findings(traced_launch *trace)
{
    for (uint32_t i = 0; i < trace->finding_count; i++) {
        finding *f = &trace->findings[i], *first = trace->findings;
        f->place = locate(trace, f->access.origin);
        f->earlier_place = locate(trace, f->earlier.origin);
        while (first < f && (!first->count || !same_fault(first, f))) first++;
        if (first == f) continue;
        uint64_t count = first->count + f->count;
        first->count = f->count = 0;
        (f->apart > first->apart ? f : first)->count = count;
    }
}

static void print_finding(cpu_launch *launch, const finding *f)
{
    if (f->kind == DATA_RACE)
        print_race(launch, f);
    else
        print_lone_access(launch, f);
    if (f->count > 1) coop__note("seen %llu times", (unsigned long long)f->count);
    const char *caveat = f->place.caveat ? f->place.caveat : f->earlier_place.caveat;
    if (caveat) coop__note("%s", caveat);
}

/* Races come first: a read that only lost one also finds nothing written. */
void coop__report_findings(cpu_launch *launch)
{
    static const checked_kind order[] = {DEAD_BLOCK, DATA_RACE, UNINITIALIZED};
    traced_launch *trace = launch->trace;
    fold_findings(trace);
    for (size_t k = 0; k < sizeof order / sizeof *order; k++)
        for (uint32_t i = 0; i < trace->finding_count; i++)
            if (trace->findings[i].kind == order[k] && trace->findings[i].count)
                print_finding(launch, &trace->findings[i]);
    if (trace->finding_count == MAX_FINDINGS) coop__note("there may be more faults than these");
}
