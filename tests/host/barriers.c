/* Named barriers limit the resident blocks on every architecture. The mock's occupancy ignores them, as older GPUs'
 * does. */
#include "cuda/barriers.h"
#include "fixtures.h"

#define ENTRY(body) ".visible .entry kernel(.param .u64 p) .maxntid 256, 1, 1 {" body "}"
#define FUNCTION(name, body) ".func (.param .b32 result) " name "(.param .b32 x) {" body "}"

static void test_ptx(void)
{
    static const struct {
        int barriers;
        const char *ptx;
    } cases[] = {
        {0, ENTRY("bar.warp.sync -1; barrier.cluster.arrive; mbarrier.init.b64 [%r1], 9;")},
        {0, ".file 1 \"a .entry kernel { bar.sync 9; }\"\n" ENTRY("// bar.sync 9; }\n /* bar.sync 9; */")},
        {1, ENTRY("bar.sync 0;")},
        {7, ENTRY("{ @p bar.sync 6, %r1; } { @p barrier.sync.aligned 2, %r1; }")},
        {11, ENTRY("barrier.cta.arrive 0xa, 64;")},
        {4, ENTRY("bar.red.popc.u32 %r9, 3, p;")},
        {3, ENTRY("mov.b32 %r1, 2; add.s32 %r2, %r1, 1; bar.sync %r1, 64;")},
        {16, ENTRY("mov.b32 %r1, 2; L: bar.sync %r1, 64; add.s32 %r1, %r1, 1; bra L;")},
        {16, ENTRY("mov.u32 %r1, %tid.y; bar.sync %r1, 64;")},
        {16, ENTRY("shr.u32 %r1, %r2, 7; bar.sync %r1, 128;")},
        {1, ".entry kernel2() { bar.sync 9; }" ENTRY("bar.sync 0;") ".entry kern() { bar.sync 9; }"},
        {6,
         ".func inner(); " FUNCTION("unused", "bar.sync 9;") FUNCTION("outer", "call inner; call.uni (r), outer, (x);")
             ENTRY("call.uni (r), outer, (x);") ".func inner() { bar.sync 5; }"},
        {10, FUNCTION("any", "bar.sync 9;") ENTRY("p: .callprototype ()_ (); call %rd1, (), p;")},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        test_context("%s", cases[i].ptx);
        CHECK_EQUAL(coop__barriers_in_ptx(cases[i].ptx, "kernel"), cases[i].barriers);
    }
}

static void check_residency(int architecture, const coop__image *image, coop_index per_multiprocessor)
{
    test_context("sm_%d, %s", architecture, image->ptx);
    mock_cuda.architecture[0] = architecture;
    coop__kernel *kernel = new_kernel();
    *kernel->module = (coop__module){image, 1, NULL};
    kernel->cooperative = true;
    coop_index blocks = 0, most = per_multiprocessor * MOCK_MULTIPROCESSORS;
    CHECK_OK(coop__resident_blocks(kernel, &blocks, (coop_config){.block = {256}}));
    CHECK_EQUAL(blocks, most);
    CHECK_OK(launch(kernel, (coop_config){.grid = {COOP_FIT}, .block = {256}}));
    CHECK_EQUAL(mock_last_launch().grid[0], most);
    CHECK_OK(launch(kernel, (coop_config){.grid = {most}, .block = {256}}));
    CHECK_ERROR(launch(kernel, (coop_config){.grid = {most + 1}, .block = {256}}), COOP_REFUSED, "resident at once");
}

/* Threads alone would allow 8 blocks. */
static void test_residency(void)
{
    static const coop__image all = {75, ENTRY("bar.sync %r1, 128;"), NULL}, seven = {75, ENTRY("bar.sync 6;"), NULL},
                             one = {75, ENTRY("bar.sync 0;"), NULL};
    static const struct {
        int architecture, with_all, with_seven;
    } gpus[] = {{75, 2, 4}, {80, 4, 8}, {86, 1, 2}, {87, 1, 2}, {89, 1, 3}, {90, 4, 8}, {100, 4, 8}, {120, 1, 3}};
    for (int i = 0; i < COUNT_OF(gpus); i++) {
        check_residency(gpus[i].architecture, &all, gpus[i].with_all);
        check_residency(gpus[i].architecture, &seven, gpus[i].with_seven);
        check_residency(gpus[i].architecture, &one, 8);
    }
}

int main(void)
{
    test_ptx();
    test_residency();
    return test_end();
}
