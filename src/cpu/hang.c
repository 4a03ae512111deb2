/* Why a launch cannot go on: who waits for whom, and a picture of the block. */
#include "meeting.h"
#include "pipelines.h"

#include <string.h>

/* What is known of the members that a meeting still waits for. */
typedef enum { NOT_MET, ELSEWHERE, IN_OTHER_MEETING, RETURNED } absence;

typedef struct {
    absence cause;
    const cpu_meeting *meeting;
    coop_index block; /* of the absent */
    thread_set absent;
} explanation;

typedef struct {
    cpu_launch *launch;
    const cpu_block *blocks[MAX_RESIDENT_BLOCKS];
    thread_set met[MAX_RESIDENT_BLOCKS]; /* the threads of each block that are in an open meeting */
    int count;
    explanation best;
} snapshot;

static int find_block(const snapshot *s, coop_index id)
{
    for (int i = 0; i < s->count; i++)
        if (s->blocks[i]->id == id) return i;
    return -1;
}

static bool has_local_meeting(const cpu_launch *launch, const cpu_block *block, const member_set *members)
{
    for (uint32_t w = 0; w < launch->block_warps; w++)
        for (const cpu_meeting *m = block->warps[w].meetings; m; m = m->next)
            if (memcmp(&m->members, members, sizeof *members) == 0) return true;
    return false;
}

static void mark_local(snapshot *s, const cpu_meeting *meeting)
{
    thread_set *met = &s->met[find_block(s, meeting->block)];
    for (uint32_t w = 0; w < MAX_WARPS; w++) met->lanes[w] |= meeting->arrived[w];
}

static void mark_wide(snapshot *s, const cpu_meeting *meeting)
{
    for (coop_index i = 0; i < coop__member_blocks(s->launch, &meeting->members); i++) {
        int b = find_block(s, coop__member_block(s->launch, &meeting->members, i));
        if (b < 0 || !has_arrived(meeting, (uint32_t)i)
            || has_local_meeting(s->launch, s->blocks[b], &meeting->members))
            continue;
        thread_set members = coop__members_in(s->launch, &meeting->members, s->blocks[b]->id);
        for (uint32_t w = 0; w < MAX_WARPS; w++) s->met[b].lanes[w] |= members.lanes[w];
    }
}

/* A block that is no longer resident has returned. Of another cluster's, a hang within one cluster knows nothing. */
static uint32_t lanes_absent_for(const snapshot *s, absence cause, coop_index block_id, uint32_t warp)
{
    const cpu_launch *launch = s->launch;
    int b = find_block(s, block_id);
    if (cause == ELSEWHERE) return COOP__ALL_LANES;
    if (b >= 0) return cause == RETURNED ? s->blocks[b]->warps[warp].returned : s->met[b].lanes[warp];
    bool started = coop__block_position(launch, block_id) / launch->cluster_blocks < launch->next_cluster;
    return cause == RETURNED && started && !launch->hung_cluster ? COOP__ALL_LANES : 0;
}

/* Keeps the most telling explanation. `arrived` is null where none of the block's members has come. */
static void explain_absent(snapshot *s, const cpu_meeting *meeting, coop_index block_id, const uint32_t *arrived)
{
    thread_set members = coop__members_in(s->launch, &meeting->members, block_id);
    for (absence cause = RETURNED; cause > s->best.cause; cause--) {
        thread_set absent = {0};
        FOR_EACH_BIT (w, members.warps) {
            absent.lanes[w] = members.lanes[w] & ~(arrived ? arrived[w] : 0) & lanes_absent_for(s, cause, block_id, w);
            if (absent.lanes[w]) absent.warps |= 1U << w;
        }
        if (absent.warps) s->best = (explanation){cause, meeting, block_id, absent};
    }
}

static void explain_local(snapshot *s, const cpu_meeting *meeting)
{
    explain_absent(s, meeting, meeting->block, meeting->arrived);
}

static void explain_wide(snapshot *s, const cpu_meeting *meeting)
{
    for (coop_index i = 0; i < coop__member_blocks(s->launch, &meeting->members); i++)
        if (!has_arrived(meeting, (uint32_t)i))
            explain_absent(s, meeting, coop__member_block(s->launch, &meeting->members, i), NULL);
}

typedef void meeting_visitor(snapshot *s, const cpu_meeting *meeting);

static void visit_list(snapshot *s, const cpu_meeting *list, meeting_visitor *visit)
{
    for (; list; list = list->next) visit(s, list);
}

static void visit_meetings(snapshot *s, meeting_visitor *local, meeting_visitor *wide)
{
    for (int b = 0; b < s->count; b++) {
        const cpu_block *block = s->blocks[b];
        for (uint32_t w = 0; w < s->launch->block_warps; w++) visit_list(s, block->warps[w].meetings, local);
        if (block->rank == 0) visit_list(s, block->cluster->meetings, wide);
    }
    visit_list(s, s->launch->meetings, wide);
}

static void take_snapshot(snapshot *s, cpu_launch *launch)
{
    s->launch = launch;
    for (int i = 0; i < launch->worker_count; i++)
        for (const cpu_cluster *cluster = launch->workers[i].clusters; cluster; cluster = cluster->next)
            for (uint32_t b = 0; b < launch->cluster_blocks; b++)
                if (!launch->hung_cluster || launch->hung_cluster == cluster)
                    s->blocks[s->count++] = &cluster->blocks[b];
    visit_meetings(s, mark_local, mark_wide);
    visit_meetings(s, explain_local, explain_wide);
}

static bool has_returned(const cpu_thread *thread) { return thread->warp->returned & thread->lane_bit; }
static bool spins(const cpu_thread *thread)
{
    return thread->block->polling.lanes[thread->warp->id] & thread->lane_bit;
}

/* A thread that is stuck outside any meeting, and so of its own accord: best of all, one that spins. */
static const cpu_thread *find_loner(const snapshot *s)
{
    const cpu_thread *best = NULL;
    for (int b = 0; b < s->count; b++) {
        for (uint32_t t = 0; t < s->launch->block_threads; t++) {
            const cpu_thread *thread = &s->blocks[b]->threads[t];
            if (has_returned(thread) || s->met[b].lanes[thread->warp->id] & thread->lane_bit) continue;
            if (!best || spins(thread) > spins(best)
                || (spins(thread) == spins(best) && thread->block->id < best->block->id))
                best = thread;
        }
    }
    return best;
}

/* One symbol for each state of the block's threads, in order of appearance. */
typedef struct {
    const cpu_thread *example;
    char symbol;
    uint32_t lanes[MAX_WARPS];
} legend_entry;

enum { MAX_LEGEND = 26 };

static char symbol_for(legend_entry *legend, int *count, const cpu_thread *thread)
{
    if (has_returned(thread)) return '.';
    int i = 0;
    while (i < *count && (legend[i].example->site != thread->site || spins(legend[i].example) != spins(thread))) i++;
    if (i == MAX_LEGEND) return '?';
    if (i == *count) legend[(*count)++] = (legend_entry){thread, (char)('A' + i), {0}};
    legend[i].lanes[thread->warp->id] |= thread->lane_bit;
    return legend[i].symbol;
}

static void draw_block(const snapshot *s, coop_index block_id)
{
    const cpu_launch *launch = s->launch;
    int b = find_block(s, block_id);
    if (b < 0) return;
    legend_entry legend[MAX_LEGEND];
    int count = 0;
    uint32_t returned[MAX_WARPS] = {0}, any_returned = 0;
    coop__note("%s, lanes 0 to 31 from left to right:", coop__block_name(launch, block_id).text);
    for (uint32_t w = 0; w < launch->block_warps; w++) {
        const cpu_warp *warp = &s->blocks[b]->warps[w];
        char row[COOP_WARP_SIZE + 1] = "";
        FOR_EACH_BIT (lane, warp->existing) row[lane] = symbol_for(legend, &count, &warp->threads[lane]);
        any_returned |= returned[w] = warp->returned;
        coop__note("  warp %2u  %s", w, row);
    }
    for (int i = 0; i < count; i++)
        coop__note("  %c  %s in %s: threads %s", legend[i].symbol, spins(legend[i].example) ? "spins" : "waits",
                   coop__call_name(legend[i].example->site).text, coop__bit_ranges(legend[i].lanes, MAX_WARPS).text);
    if (any_returned) coop__note("  .  has returned: threads %s", coop__bit_ranges(returned, MAX_WARPS).text);
}

static phrase place_of(const cpu_launch *launch, coop__site site)
{
    return coop__locate(launch->config->kernel, (code_origin){NULL, site}).name;
}

static void report_meeting(const snapshot *s)
{
    cpu_launch *launch = s->launch;
    const explanation *why = &s->best;
    const cpu_meeting *meeting = why->meeting;
    const char *call = meeting->site ? meeting->site->call : "a group";
    uint32_t warp = lowest_bit(why->absent.warps);
    bool one = bit_count(why->absent.warps) == 1 && bit_count(why->absent.lanes[warp]) == 1;
    phrase absent =
        coop__phrase("thread%s %s of %s", one ? "" : "s", coop__bit_ranges(why->absent.lanes, MAX_WARPS).text,
                     coop__block_name(launch, why->block).text);
    phrase place = place_of(launch, meeting->site);

    if (why->cause == RETURNED) {
        coop__report(launch, place.text, "exited",
                     "%s waits for %s, which returned; keep every member until the group's last call, or split off a "
                     "group of those that stay",
                     call, absent.text);
    } else if (why->cause == IN_OTHER_MEETING) {
        const cpu_warp *other = &s->blocks[find_block(s, why->block)]->warps[warp];
        coop__report(launch, place.text, "mismatch",
                     "%s waits for %s, which went to another group's %s; threads that share groups must make their "
                     "calls in the same order",
                     call, absent.text, coop__call_name(other->threads[lowest_bit(why->absent.lanes[warp])].site).text);
    } else {
        coop__report(launch, place.text, "deadlock", "%s waits for %s, which cannot get there", call, absent.text);
    }
    coop__note_thread(launch, meeting->block, meeting->thread);
    draw_block(s, meeting->block);
    if (why->block != meeting->block) draw_block(s, why->block);
}

static void report_loner(const snapshot *s, const cpu_thread *loner)
{
    cpu_launch *launch = s->launch;
    const char *why = coop__explain_pipeline_hang(loner->site);
    if (!why)
        why = spins(loner) ? "spins on memory that no running thread changes" : "waits for others that never come";
    coop__report(launch, place_of(launch, loner->site).text, "deadlock", "no thread can go on: this one %s", why);
    coop__note_thread(launch, loner->block->id, loner->id);
    draw_block(s, loner->block->id);

    coop_index unstarted = (launch->clusters - launch->next_cluster) * launch->cluster_blocks;
    if (unstarted > 0 && !launch->hung_cluster)
        coop__note("%lld of the %lld blocks cannot start until another ends, since %lld are resident at once; to wait "
                   "for the whole grid, %s",
                   unstarted, launch->blocks, launch->resident_clusters * launch->cluster_blocks,
                   IN_WORDS("launch a COOP_COOPERATIVE_KERNEL with COOP_FIT",
                            "size it by its occupancy, and use cudaLaunchCooperativeKernel"));
    else if (is_cuda_program() && spins(loner))
        coop__note(
            "coop runs each launch to its end before the host goes on, so a kernel cannot wait for the host or for a later launch");
    if (launch->timed_out)
        coop__note("for %g seconds no thread ended and no atomic changed memory; if the loop does end, raise "
                   "COOP_HANG_SECONDS",
                   launch->settings.hang_seconds);
    else if (spins(loner))
        coop__note("the threads keep coming back to the same state, so they would go round for ever");
}

void coop__report_hang(cpu_launch *launch)
{
    static snapshot s; /* too large for a small host stack; reports hold the lock of stderr */
    memset(&s, 0, sizeof s);
    take_snapshot(&s, launch);
    const cpu_thread *loner = find_loner(&s);
    if (loner && s.best.cause != RETURNED)
        report_loner(&s, loner);
    else if (s.best.meeting) /* as there is, since an open meeting lacks someone */
        report_meeting(&s);
}
