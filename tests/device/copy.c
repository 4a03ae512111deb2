/* Group copies and fills: every alignment, lengths around the vector sizes, and nothing written past either end. */
#include "support/expect.h"

enum { ROOM = 1280, UNTOUCHED = 0xee };

typedef COOP_SHAPE(block(70), grid(1)) one_block;
typedef COOP_SHAPE(block(40), grid(3)) three_blocks;

typedef struct {
    int to, from, bytes;
} copy_case;

COOP_FN unsigned char source_byte(coop_index i) { return (unsigned char)(i % 229); }

/* Each member checks, and then clears, bytes that others wrote. */
COOP_FN void expect_copy(coop_group self, test_report *report, coop_group g, unsigned char *room, copy_case c)
{
    coop_index wrong = 0;
    COOP_FOR (k, g, c.to + c.bytes + 32) {
        coop_index i = c.to + c.bytes + 31 - k;
        wrong +=
            room[i] != (i >= c.to && i < c.to + c.bytes ? source_byte(i - c.to + c.from) : (unsigned char)UNTOUCHED);
        room[i] = UNTOUCHED;
    }
    EXPECT_EQUAL(wrong, 0);
    coop_sync(g); /* the room is clear before the next copy */
}

COOP_FN void copy_both_ways(coop_group self, test_report *report, coop_group g, unsigned char *room,
                            const unsigned char *source, const copy_case *cases, int count)
{
    coop_fill(g, room, (unsigned char)UNTOUCHED, ROOM);
    coop_sync(g);
    for (int i = 0; i < count; i++) {
        copy_case c = cases[i];
        coop_copy_bytes(g, room + c.to, source + c.from, (size_t)c.bytes);
        coop_sync(g);
        expect_copy(self, report, g, room, c);

        coop_copy_async(g, room + c.to, source + c.from, (size_t)c.bytes);
        coop_copy_wait(g);
        expect_copy(self, report, g, room, c);
    }
}

COOP_KERNEL(into_shared, one_block, (test_report *, report), (const unsigned char *, source),
            (const copy_case *, cases), (int, count))
{
    COOP_SHARED(unsigned char, rooms, 4 * ROOM);
    coop_group block = coop_this_block(self), part = coop_split(COOP_THREAD, block, coop_group_as(1, 19, 50));
    copy_both_ways(self, report, block, rooms, source, cases, count);
    copy_both_ways(self, report, part, rooms + (1 + coop_group_rank(part)) * ROOM, source, cases, count);
}

/* One wait covers all the copies before it. */
COOP_KERNEL(several_in_flight, one_block, (test_report *, report), (const unsigned char *, source))
{
    COOP_SHARED(unsigned char, room, ROOM);
    coop_group block = coop_this_block(self);
    for (int start = 0; start < ROOM; start += 160) coop_copy_async(block, room + start, source + start, 160);
    coop_copy_wait(block);
    COOP_FOR (i, block, ROOM) EXPECT_EQUAL(room[ROOM - 1 - i], source_byte(ROOM - 1 - i));
}

COOP_COOPERATIVE_KERNEL(across_the_grid, three_blocks, (test_report *, report), (unsigned char *, room),
                        (const unsigned char *, source), (const copy_case *, cases), (int, count))
{
    coop_group grid = coop_this_grid(self);
    coop_fill(grid, room, (unsigned char)UNTOUCHED, ROOM);
    coop_sync(grid);
    for (int i = 0; i < count; i += 3) {
        coop_copy_bytes(grid, room + cases[i].to, source + cases[i].from, (size_t)cases[i].bytes);
        coop_sync(grid);
        expect_copy(self, report, grid, room, cases[i]);
    }
}

COOP_KERNEL(fills, three_blocks, (short *, shorts), (double *, doubles), (int, count))
{
    coop_fill(coop_this_grid(self), shorts + 1, (short)-2, count);
    coop_fill(coop_this_grid(self), doubles + 1, 0.1, count);
}

#if COOP_HOST
static void check_fills(int count)
{
    short *shorts = TEST_DEVICE(short, count + 2);
    double *doubles = TEST_DEVICE(double, count + 2);
    CHECK_OK(coop_launch(fills, (coop_config){0}, shorts, doubles, count));
    shorts = TEST_DOWNLOAD(short, shorts, count + 2);
    doubles = TEST_DOWNLOAD(double, doubles, count + 2);

    int wrong = 0;
    for (int i = 0; i < count + 2; i++) {
        bool inside = i > 0 && i <= count;
        wrong += shorts[i] != (inside ? -2 : 0) || doubles[i] != (inside ? 0.1 : 0);
    }
    CHECK_THAT(wrong == 0, "a fill of %d elements has %d wrong", count, wrong);
}

int main(void)
{
    static const int offsets[] = {0, 1, 4, 8, 15}, lengths[] = {0, 1, 3, 4, 15, 16, 17, 40, 1120, 1203};
    test_begin();

    unsigned char bytes[ROOM];
    for (int i = 0; i < ROOM; i++) bytes[i] = source_byte(i);
    const unsigned char *source = TEST_UPLOAD(unsigned char, bytes, ROOM);

    copy_case all[COUNT_OF(offsets) * COUNT_OF(offsets) * COUNT_OF(lengths)];
    int count = 0;
    for (int length = 0; length < COUNT_OF(lengths); length++)
        for (int pair = 0; pair < COUNT_OF(offsets) * COUNT_OF(offsets); pair++)
            all[count++] =
                (copy_case){offsets[pair % COUNT_OF(offsets)], offsets[pair / COUNT_OF(offsets)], lengths[length]};
    const copy_case *cases = TEST_UPLOAD(copy_case, all, count);

    CHECK_KERNEL(coop_launch(into_shared, (coop_config){0}, device_report, source, cases, count));
    CHECK_KERNEL(coop_launch(several_in_flight, (coop_config){0}, device_report, source));
    CHECK_KERNEL(coop_launch(across_the_grid, (coop_config){0}, device_report, TEST_DEVICE(unsigned char, ROOM), source,
                             cases, count));
    for (int i = 0; i < COUNT_OF(lengths); i++) check_fills(lengths[i]);
    return test_end();
}
#endif
