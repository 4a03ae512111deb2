#include "pending.h"

#include "runtime/locks.h"

#include <stdlib.h>
#include <string.h>

struct access_source {
    size_t holders;
    work_id work;
    unsigned long stream;
    bool releases;
    call_chain callers;
    const void *pc;
    /* Copies, with their texts after them, since the kernel's library may be unloaded. A copy has only a name. */
    coop__kernel kernel;
    coop__source site;
    char texts[];
};

typedef struct pending_access {
    struct pending_access *next;
    page_access access;
} pending_access;

static const char *keep_text(char **next, const char *text)
{
    const char *kept = *next;
    *next = stpcpy(*next, text) + 1;
    return kept;
}

access_source *coop__new_source(const queued_work *work, code_origin origin)
{
    coop__kernel kernel = work->kernel ? *work->kernel : (coop__kernel){.name = work->call, .file = ""};
    coop__source site = {.file = origin.site ? origin.site->file : kernel.file,
                         .line = origin.site ? origin.site->line : kernel.line};
    access_source *source = malloc(sizeof *source + strlen(kernel.name) + strlen(kernel.file) + strlen(site.file) + 3);
    if (!source) return NULL;
    *source = (access_source){1, work->id, work->stream, work->releases, work->callers, origin.pc, kernel, site};
    char *next = source->texts;
    source->kernel.name = keep_text(&next, kernel.name);
    source->kernel.file = keep_text(&next, kernel.file);
    source->site.file = keep_text(&next, site.file);
    return source;
}

static access_source *hold(access_source *source)
{
    source->holders++;
    return source;
}

void coop__drop_source(access_source *source)
{
    if (source && !--source->holders) free(source);
}

/* The first byte in both, or PENDING_PAGE_BYTES. */
static size_t first_common(const page_mask *a, const page_mask *b)
{
    for (size_t w = 0; w < PENDING_PAGE_BYTES / 64; w++)
        if (a->words[w] & b->words[w]) return w * 64 + (size_t)__builtin_ctzll(a->words[w] & b->words[w]);
    return PENDING_PAGE_BYTES;
}

static bool same_place(const access_source *a, const access_source *b)
{
    return a->pc == b->pc && a->site.line == b->site.line
           && (a->kernel.thread
               || memcmp((const void *)a->callers.frames, (const void *)b->callers.frames, sizeof a->callers.frames)
                      == 0);
}

static void note_race(queued_work *work, const page_access *later, const page_access *earlier, const char *memory,
                      size_t offset)
{
    struct stream_race *race = work->races, *end = race + work->race_count;
    while (race < end && !(same_place(race->later, later->source) && same_place(race->earlier, earlier->source)))
        race++;
    if (race < end || work->race_count == MOST_STREAM_RACES) return;
    work->races[work->race_count++] =
        (struct stream_race){hold(later->source), hold(earlier->source), later->writes, earlier->writes,
                             coop__phrase("byte %zu of %s", offset, memory)};
}

static void unlink_access(pending_access **link)
{
    pending_access *removed = *link;
    *link = removed->next;
    coop__drop_source(removed->access.source);
    free(removed);
}

/* Whether whatever races with an earlier access, which this one follows, would race with this one too. */
static bool stands_for(const page_access *access, const page_access *earlier)
{
    return (access->writes && !access->atomic)
           || (access->writes == earlier->writes && access->atomic == earlier->atomic);
}

static size_t page_count(const traced_allocation *memory) { return memory->written->bytes / PENDING_PAGE_BYTES + 1; }

void coop__add_pending(queued_work *work, named_allocation memory, size_t page, const page_access *access)
{
    enum { LONGEST_LIST = 256 }; /* beyond it the oldest are forgotten, which may hide a race but invents none */
    traced_allocation *trace = memory.trace;
    if (!trace->pages && !work->is_awaited)
        trace->pages = (pending_access **)calloc(page_count(trace), sizeof *trace->pages);
    if (!trace->pages || !access->source) return;

    int kept = 0;
    for (pending_access **link = &trace->pages[page]; *link;) {
        page_access *earlier = &(*link)->access;
        size_t common = first_common(&access->bytes, &earlier->bytes);
        bool follows = coop__queue_follows(work->queue, earlier->source->work);
        bool conflicts = (access->writes || earlier->writes) && !(access->atomic && earlier->atomic);
        if (common < PENDING_PAGE_BYTES && conflicts && !follows)
            note_race(work, access, earlier, memory.name, page * PENDING_PAGE_BYTES + common);
        for (size_t w = 0; follows && stands_for(access, earlier) && w < PENDING_PAGE_BYTES / 64; w++)
            earlier->bytes.words[w] &= ~access->bytes.words[w];

        bool is_empty = first_common(&earlier->bytes, &earlier->bytes) == PENDING_PAGE_BYTES;
        if (is_empty || coop__is_settled(earlier->source->work) || ++kept > LONGEST_LIST)
            unlink_access(link);
        else
            link = &(*link)->next;
    }
    pending_access *added = work->is_awaited ? NULL : malloc(sizeof *added);
    if (!added) return;
    *added = (pending_access){trace->pages[page], *access};
    hold(access->source);
    trace->pages[page] = added;
}

/* The bits of one word of a mask, whose first byte is at `start`, for the bytes before `limit`. */
static uint64_t bytes_below(size_t limit, size_t start)
{
    if (limit <= start) return 0;
    return limit - start >= 64 ? UINT64_MAX : ((uint64_t)1 << (limit - start)) - 1;
}

static page_mask bytes_in_page(byte_range range, size_t page)
{
    page_mask mask;
    for (size_t w = 0, start = page * PENDING_PAGE_BYTES; w < PENDING_PAGE_BYTES / 64; w++, start += 64)
        mask.words[w] = bytes_below(range.offset + range.bytes, start) & ~bytes_below(range.offset, start);
    return mask;
}

/* A flag that the host reads from a kernel may stand for any amount of work, so that read settles all of it. */
host_conflict coop__find_host_conflict(const traced_allocation *memory, byte_range range, bool writes, bool is_atomic)
{
    host_conflict found = {.is_quiet = true};
    size_t end = memory->pages ? range.offset + range.bytes : 0;
    for (size_t page = range.offset / PENDING_PAGE_BYTES; page * PENDING_PAGE_BYTES < end; page++) {
        page_mask bytes = bytes_in_page(range, page);
        for (const pending_access *p = memory->pages[page]; p; p = p->next) {
            const page_access *earlier = &p->access;
            if (coop__is_settled(earlier->source->work)) continue;
            found.is_quiet = false;
            size_t common = first_common(&bytes, &earlier->bytes);
            if (common == PENDING_PAGE_BYTES || !(writes || earlier->writes)) continue;
            if (!is_atomic || !earlier->atomic)
                return (host_conflict){hold(earlier->source), earlier->writes, page * PENDING_PAGE_BYTES + common,
                                       false};
            if (earlier->writes) coop__wait_for_all_queues();
        }
    }
    return found;
}

bool coop__check_overlap(queued_work *work, work_id start, named_allocation memory, early_access access)
{
    size_t end = memory.trace->pages ? access.range.offset + access.range.bytes : 0;
    bool acquires = false;
    for (size_t page = access.range.offset / PENDING_PAGE_BYTES; page * PENDING_PAGE_BYTES < end; page++) {
        page_access later = {.writes = access.writes, .bytes = bytes_in_page(access.range, page)};
        for (const pending_access *p = memory.trace->pages[page]; p; p = p->next) {
            const page_access *earlier = &p->access;
            work_id id = earlier->source->work;
            size_t common = first_common(&later.bytes, &earlier->bytes);
            if (id.slot != start.slot || id.time <= start.time || coop__is_settled(id) || common == PENDING_PAGE_BYTES)
                continue;
            if (access.atomic && earlier->atomic) {
                acquires |= earlier->writes && earlier->source->releases;
            } else if (access.writes || earlier->writes) {
                later.source = coop__new_source(work, access.origin);
                if (later.source) note_race(work, &later, earlier, memory.name, page * PENDING_PAGE_BYTES + common);
                coop__drop_source(later.source);
            }
        }
    }
    return acquires;
}

void coop__add_pending_range(queued_work *work, named_allocation memory, byte_range range, bool writes)
{
    page_access access = {.source = coop__new_source(work, (code_origin){0}), .writes = writes};
    size_t end = range.offset + range.bytes;
    for (size_t page = range.offset / PENDING_PAGE_BYTES; page * PENDING_PAGE_BYTES < end; page++) {
        access.bytes = bytes_in_page(range, page);
        coop__add_pending(work, memory, page, &access);
    }
    coop__drop_source(access.source);
}

void coop__acquire_pending(const queued_work *work, const traced_allocation *memory, size_t page,
                           const page_mask *bytes)
{
    for (const pending_access *p = memory->pages ? memory->pages[page] : NULL; p; p = p->next) {
        const page_access *earlier = &p->access;
        if (earlier->atomic && earlier->writes && earlier->source->releases
            && first_common(bytes, &earlier->bytes) < PENDING_PAGE_BYTES)
            coop__make_queue_follow(work->queue, earlier->source->work);
    }
}

void coop__free_pending(traced_allocation *memory)
{
    for (size_t page = 0; memory->pages && page < page_count(memory); page++)
        while (memory->pages[page]) unlink_access(&memory->pages[page]);
    free((void *)memory->pages);
}

source_place coop__source_place(const access_source *source)
{
    return is_named_by_caller(&source->kernel)
               ? coop__locate_caller(&source->callers)
               : coop__locate(&source->kernel, (code_origin){source->pc, &source->site});
}

phrase coop__source_author(const access_source *source)
{
    phrase stream = source->stream ? coop__phrase("stream %lu", source->stream) : coop__phrase("the default stream");
    if (source->kernel.thread && is_named_by_caller(&source->kernel))
        return coop__phrase("a whole-array call, on %s", stream.text);
    return coop__phrase("%s%s, on %s", source->kernel.thread ? "kernel " : "", source->kernel.name, stream.text);
}

static void explain_race(const struct stream_race *race)
{
    if (race->later->stream == race->earlier->stream) {
        coop__note("the other access is in %s, which an early kernel may overlap until it awaits",
                   coop__source_author(race->earlier).text);
        coop__note("fix: call coop_await_previous in this thread before the access, or launch without `early`");
        return;
    }
    coop__note("the other access is in %s, and nothing orders the two streams",
               coop__source_author(race->earlier).text);
    coop__note("fix: queue both on one stream, or %s",
               IN_WORDS("call coop_stream_wait(second, first) between them",
                        "record an event after the first, and call cudaStreamWaitEvent before the second"));
}

void coop__report_stream_races(queued_work *work, reporter *reports)
{
    static const char kind[] = "data-race";
    phrase printed[MOST_STREAM_RACES];
    for (int i = 0; i < work->race_count; i++) {
        const struct stream_race *race = &work->races[i];
        source_place place = coop__source_place(race->later), other = coop__source_place(race->earlier);
        printed[i] = coop__phrase("%s %s", place.name.text, other.name.text);
        int first = 0;
        while (strcmp(printed[first].text, printed[i].text) != 0) first++;
        if (first < i || coop__ignores(&reports->filter, kind, place.name.text)
            || coop__ignores(&reports->filter, kind, other.name.text))
            continue;
        coop__report_error(reports, place.name.text, kind, "this %s of %s races with the %s at %s",
                           race->later_writes ? "write" : "read", race->where.text,
                           race->earlier_writes ? "write" : "read", other.name.text);
        coop__note("in %s", coop__source_author(race->later).text);
        explain_race(race);
        if (place.caveat || other.caveat) coop__note("%s", place.caveat ? place.caveat : other.caveat);
    }
    if (work->race_count == MOST_STREAM_RACES) coop__note("there may be more races between streams than these");

    coop__lock(LOCK_CHECKER);
    while (work->race_count) {
        const struct stream_race *race = &work->races[--work->race_count];
        coop__drop_source(race->later);
        coop__drop_source(race->earlier);
    }
    coop__unlock(LOCK_CHECKER);
}
