/* For each call, whether it orders the members' memory, as docs/checker.md lists, on each kind of group that has it. */
#include "support/cases.h"

typedef COOP_SHAPE(block(192), grid(2), cluster(2)) shape;

COOP_FN void add(void *left, const void *right) { *(int *)left += *(const int *)right; }

/* X(orders, the widest unit that the group may span, the call) */
#define CALLS(X)                                                                                     \
    X(true, COOP_GRID, coop_sync(g))                                                                 \
    X(true, COOP_GRID, coop_sync_aligned(g))                                                         \
    X(true, COOP_GRID, coop_wait(g, coop_arrive(g)))                                                 \
    X(true, COOP_GRID, coop_share_per_warp(g, x, room))                                              \
    X(true, COOP_GRID, coop_share_per_warp_from(g, x, room, 0))                                      \
    X(true, COOP_BLOCK, coop_copy_wait(g))                                                           \
    X(true, COOP_BLOCK, coop_sort(g, room, 4))                                                       \
    X(true, COOP_BLOCK, coop_sort_pairs(g, room, room + 4, 4))                                       \
    X(true, COOP_BLOCK, coop_top_k(g, room, 4, 1, room + 4, (coop_index *)(room + 6)))               \
    X(true, COOP_BLOCK, coop_sort_descending(g, room, 4))                                            \
    X(true, COOP_BLOCK, coop_sort_pairs_descending(g, room, room + 4, 4))                            \
    X(true, COOP_BLOCK, coop_rank_items(g, xs, xs, 2, starts, 2, scratch))                           \
    X(false, COOP_BLOCK, coop_load_items(g, xs, 2, room, 4, 0))                                      \
    X(false, COOP_BLOCK, coop_store_items(g, room, xs, 2, 4))                                        \
    X(false, COOP_BLOCK, coop_select_items(g, room, xs, keep, 2))                                    \
    X(false, COOP_GRID, coop_reduce_items(g, xs, 2, COOP_SUM))                                       \
    X(false, COOP_GRID, coop_inclusive_scan_items(g, xs, 2, COOP_SUM, NULL))                         \
    X(false, COOP_GRID, coop_exclusive_scan_items(g, xs, 2, COOP_SUM, &x))                           \
    X(false, COOP_BLOCK, coop_split(COOP_THREAD, g, coop_group_at(false)))                           \
    X(false, COOP_BLOCK, coop_virtual_group(COOP_THREAD, g, coop_group_at(false)))                   \
    X(false, COOP_GRID, coop_reduce(g, x, COOP_SUM))                                                 \
    X(false, COOP_GRID, coop_reduce(g, 1.0F, COOP_SUM))                                              \
    X(false, COOP_GRID, coop_reduce_n(g, &x, 1, COOP_SUM))                                           \
    X(false, COOP_GRID, coop_reduce_with(g, &x, add))                                                \
    X(false, COOP_GRID, coop_arg_max(g, &x, &index))                                                 \
    X(false, COOP_GRID, coop_arg_min(g, &x, &index))                                                 \
    X(false, COOP_GRID, coop_inclusive_scan(g, x, COOP_SUM))                                         \
    X(false, COOP_GRID, coop_exclusive_scan(g, x, COOP_SUM))                                         \
    X(false, COOP_GRID, coop_exclusive_scan_total(g, 1, COOP_SUM, &x))                               \
    X(false, COOP_GRID, coop_scan_with(g, &x, add))                                                  \
    X(false, COOP_GRID, coop_broadcast(g, x, 1))                                                     \
    X(false, COOP_GRID, coop_broadcast_first(g, x))                                                  \
    X(false, COOP_GRID, coop_broadcast_bytes(g, &x, sizeof x, 0))                                    \
    X(false, COOP_GRID, coop_broadcast_from(coop_this_block(g), x, coop_make_dim3(0, 0, 0)))         \
    X(false, COOP_GRID, coop_any(g, x))                                                              \
    X(false, COOP_GRID, coop_all(g, x))                                                              \
    X(false, COOP_GRID, coop_count_if(g, x))                                                         \
    X(false, COOP_GRID, coop_elect(g))                                                               \
    X(false, COOP_GRID, coop_split(COOP_THREAD, g, coop_group_as(1, (int)coop_thread_count(g) - 1))) \
    X(false, COOP_GRID, coop_virtual_group(COOP_THREAD, g, coop_group_by(1)))                        \
    X(false, COOP_GRID, coop_put_per_warp_from(g, x, room, 0))                                       \
    X(false, COOP_GRID, coop_fill(g, room, 1, 4))                                                    \
    X(false, COOP_GRID, coop_copy_bytes(g, room, room + 4, 16))                                      \
    X(false, COOP_BLOCK, coop_shuffle(g, x, 0))                                                      \
    X(false, COOP_BLOCK, coop_shuffle_up(g, x, 1))                                                   \
    X(false, COOP_BLOCK, coop_shuffle_down(g, x, 1))                                                 \
    X(false, COOP_BLOCK, coop_shuffle_xor(g, x, 1))                                                  \
    X(false, COOP_WARP, coop_ballot(g, x))                                                           \
    X(false, COOP_WARP, coop_match(g, x))

#define MAKE_CALL(orders, widest, call) \
    if (which-- == 0) (void)(call);

static __attribute__((noinline)) void make_call(coop_group g, int which, int *room)
{
    COOP_SHARED(int, starts, 3);
    COOP_SHARED(char, scratch, COOP_RANK_BYTES(192, 2, 2));
    int x = 1, xs[2] = {0, 1};
    bool keep[2] = {coop_thread_rank(g) == 1, false};
    coop_index index = 0;
    CALLS(MAKE_CALL)
}

typedef enum { WARP, NAMED_RUN, WARP_RUN, THREAD_RUN, BLOCK, CLUSTER, GRID, GROUPS } group_kind;

/* In the group that holds thread 0, the first member writes before the call, and the last reads after it. */
COOP_COOPERATIVE_KERNEL(across_call, shape, (int *, words), (int, which), (group_kind, kind))
{
    coop_group g = coop_this_group(kind == WARP      ? COOP_WARP
                                   : kind == CLUSTER ? COOP_CLUSTER
                                   : kind == GRID    ? COOP_GRID
                                                     : COOP_BLOCK,
                                   self);
    if (kind == NAMED_RUN) g = coop_split(COOP_WARP, g, COOP_GROUP_BY(2));
    if (kind == WARP_RUN) g = coop_split(COOP_WARP, g, COOP_GROUP_BY(3));
    if (kind == THREAD_RUN) g = coop_split(COOP_THREAD, g, COOP_GROUP_BY(48));
    if (coop_thread_rank(g) != coop_thread_grid_id(self)) return;

    if (coop_thread_rank(g) == 0) words[0] = 1;
    make_call(g, which, words + 16);
    if (coop_thread_rank(g) == coop_thread_count(g) - 1) words[1] = words[0];
}

#define LIST_CALL(orders, widest, call) {orders, widest, #call},

int main(void)
{
    static const struct {
        bool orders;
        coop_level widest;
        const char *text;
    } calls[] = {CALLS(LIST_CALL)};
    static char report[16384];
    int *words = TEST_DEVICE(int, 64);
    for (int which = 0; which < COUNT_OF(calls); which++) {
        group_kind last = calls[which].widest == COOP_WARP ? WARP : calls[which].widest == COOP_BLOCK ? BLOCK : GRID;
        for (group_kind kind = WARP; kind <= last; kind++) {
            if (strstr(calls[which].text, "coop_this_block") && kind < BLOCK) continue;
            if (strstr(calls[which].text, "coop_rank_items") && kind == THREAD_RUN) continue;
            test_context("%s on group %d", calls[which].text, (int)kind);
            capture streams = begin_capture();
            coop_status status = coop_launch(across_call, (coop_config){0}, words, which, kind);
            end_capture(streams, report, sizeof report);
            if (calls[which].orders)
                CHECK_THAT(status == COOP_OK && !report[0], "%s", report);
            else
                CHECK_THAT(status == COOP_FAULT && strstr(report, "[data-race]") && strstr(report, "of byte 0 "), "%s",
                           report);
        }
    }
    return test_end();
}
