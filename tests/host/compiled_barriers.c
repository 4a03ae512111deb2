/* The barriers of real kernels: the count in each cubin, and in the PTX that it came from, is what the source asks for.
 */
#include <coop/coop.h>

#include "test.h"

typedef COOP_SHAPE(block(256), grid(COOP_DYNAMIC)) blocks;

#if COOP_HOST
#define BARRIER(id) (void)(id)
#else
#define BARRIER(id) COOP__ASM volatile("bar.sync %0, 64;" ::"r"(id) : "memory")
#endif

COOP__OUTLINE void sync_out_of_line(void) { BARRIER(9); }

COOP_KERNEL(none, blocks, (int *, out)) { *out = 1; }
COOP_KERNEL(constant, blocks) { BARRIER(6); }
COOP_KERNEL(constant_in_callee, blocks) { sync_out_of_line(); }
COOP_KERNEL(variable, blocks) { BARRIER((int)coop_thread_id(self) / 64); }

COOP_KERNEL(teams, blocks, (int *, out))
{
    coop_group team = coop_split(COOP_WARP, coop_this_block(self), COOP_GROUP_BY(2));
    out[coop_thread_id(self)] = coop_reduce(team, out[coop_thread_id(self)], COOP_SUM);
}

#if COOP_HOST
#include "cuda/barriers.h"
#include "host/mock/mock_cuda.h"

static void check_image(const coop__image *image)
{
    const struct {
        const char *name;
        int barriers;
    } kernels[] = {{"none", 0},
                   {"constant", 7},
                   {"constant_in_callee", 10},
                   {"variable", 16},
                   {"teams", coop__barriers_in_ptx(image->ptx, "teams")}};
    for (int i = 0; i < COUNT_OF(kernels); i++) {
        test_context("%s for sm_%d", kernels[i].name, image->architecture);
        CHECK_EQUAL(coop__barriers_in_ptx(image->ptx, kernels[i].name), kernels[i].barriers);
        if (image->cubin) CHECK_EQUAL(coop__barriers_in_cubin(image->cubin, kernels[i].name), kernels[i].barriers);
    }
    if (image->cubin) CHECK_EQUAL(coop__barriers_in_cubin(image->cubin, "absent"), -1);
}

int main(void)
{
    const coop__module *module = COOP__MODULE;
    if (!module) test_skip("this program was built without GPU code");
    for (int i = 0; module && i < module->count; i++) check_image(&module->images[i]);

    coop_index resident = 0;
    mock_cuda.architecture[0] = 86;
    CHECK_OK(coop_resident_blocks(constant, &resident, (coop_config){0}));
    CHECK_EQUAL(resident, 2 * MOCK_MULTIPROCESSORS);
    return test_end();
}
#endif
