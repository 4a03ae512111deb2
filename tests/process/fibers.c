/* Threads that keep many numbers in registers across switches, and one that spins. valgrind and qemu run this too. */
#include <coop/coop.h>

#include "test.h"

enum { THREADS = 96, BLOCKS = 3, KEPT = 12, ROUNDS = 5 };

typedef COOP_SHAPE(block(THREADS), grid(BLOCKS)) blocks;

#define EACH_KEPT(X) X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(11)
#define DECLARE(i)                \
    double real##i = in[t + (i)]; \
    coop_index whole##i = (coop_index)real##i;
#define STEP(i)                  \
    real##i = 2 * real##i + (i); \
    whole##i = 3 * whole##i + (i);
#define STORE(i) out[t * KEPT + (i)] = real##i + (double)whole##i;

/* There are more of each kind than a call must preserve, so every such register holds one. */
COOP_KERNEL(keep, blocks, (double *, out), (const double *, in), (int, rounds))
{
    coop_index t = coop_thread_grid_id(self);
    EACH_KEPT(DECLARE)
    for (int round = 0; round < rounds; round++) {
        coop_sync(coop_this_block(self));
        EACH_KEPT(STEP)
    }
    EACH_KEPT(STORE)
}

/* The wait is long enough for the back end to look at every stack, for a sign of a hang. */
COOP_KERNEL(wait_for_last, blocks, (int *, words))
{
    if (coop_thread_id(self) != 0) return;
    if (coop_block_id(self) == BLOCKS - 1) {
        for (int i = 0; i < 20000; i++) (void)coop_atomic_load(words + 1);
        coop_atomic_store(words, 1);
    }
    while (!coop_atomic_load(words)) continue;
}

#if COOP_HOST
int main(void)
{
    enum { ALL = THREADS * BLOCKS };
    double *in = TEST_HOST(double, ALL + KEPT), *out = TEST_DEVICE(double, ALL *KEPT);
    for (int i = 0; i < ALL + KEPT; i++) in[i] = i;
    REQUIRE_OK(coop_launch(keep, (coop_config){0}, out, TEST_UPLOAD(double, in, ALL + KEPT), ROUNDS));
    const double *got = TEST_DOWNLOAD(double, out, ALL *KEPT);
    for (int i = 0; i < ALL * KEPT; i++) {
        int kept = i % KEPT, real = i / KEPT + kept, whole = real;
        for (int round = 0; round < ROUNDS; round++) {
            real = 2 * real + kept;
            whole = 3 * whole + kept;
        }
        CHECK_NEAR(got[i], real + whole, 0);
    }
    CHECK_OK(coop_launch(wait_for_last, (coop_config){0}, TEST_DEVICE(int, 2)));
    return test_end();
}
#endif
