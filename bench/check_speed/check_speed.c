/*
 * check_speed: a shared-memory tree sum of 2^20 floats under the checker, against oclgrind with --data-races. Each side
 * is a process with one thread, timed whole in processor time, and prints its sums for this program to check.
 * check_cuda: the same, with tree_sum.cu as coop's side.
 * It runs in the kit's folder, where oclgrind finds tree_sum.sim and tree_sum.cl.
 */
#include <coop/coop.h>

#include "../harness/bench.h"

#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { BLOCK = 256, BLOCKS = 4096, VALUES = BLOCK * BLOCKS, COOP_RUNS = 5 };

typedef COOP_SHAPE(block(BLOCK), grid(BLOCKS)) tiles;

COOP_KERNEL(tree_sum, tiles, (float *, sums), (const float *, values))
{
    COOP_SHARED(float, tile, BLOCK);
    int t = (int)coop_thread_id(self);
    tile[t] = values[coop_thread_grid_id(self)];
    for (int half_width = BLOCK / 2; half_width > 0; half_width /= 2) {
        coop_sync(coop_this_block(self)); /* the wider level is summed before this one reads it */
        if (t < half_width) tile[t] += tile[t + half_width];
    }
    if (t == 0) sums[coop_block_id(self)] = tile[0];
}

/* Prints as oclgrind does. */
static int run_coop_side(void)
{
    float *host = bench_host_alloc(VALUES * sizeof *host);
    float *values = coop_malloc(VALUES * sizeof *values), *sums = coop_malloc(BLOCKS * sizeof *sums);
    if (!values || !sums) bench_fail("%s", coop_error());
    for (int i = 0; i < VALUES; i++) host[i] = (float)i;
    bench_must(coop_upload(values, host, VALUES * sizeof *host));
    bench_must(coop_launch(tree_sum, (coop_config){0}, sums, values));
    bench_must(coop_download(host, sums, BLOCKS * sizeof *host));
    for (int b = 0; b < BLOCKS; b++) printf("  sums[%d] = %g\n", b, (double)host[b]);
    free(host);
    return EXIT_SUCCESS;
}

static int count_right_sums(FILE *output)
{
    int right = 0;
    char line[256];
    while (fgets(line, sizeof line, output)) {
        const char *equals = strchr(line, '=');
        double expected = (double)BLOCK * ((double)right * (double)BLOCK + (BLOCK - 1) / 2.0);
        right += equals && fabs(strtod(equals + 1, NULL) - expected) <= 1e-5 * expected;
    }
    return right;
}

/* Nanoseconds, or a negative number if there is no such program. */
static double time_side(char *const *command)
{
    int ends[2], status = 0;
    pid_t child = 0;
    posix_spawn_file_actions_t actions;
    if (pipe(ends)) bench_fail("cannot make a pipe");
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    bool started = posix_spawnp(&child, command[0], &actions, NULL, command, environ) == 0;
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    FILE *output = fdopen(ends[0], "r");
    if (!output) bench_fail("cannot read from a pipe");
    int right = count_right_sums(output);
    fclose(output);
    if (!started) return -1;

    struct rusage usage;
    if (wait4(child, &status, 0, &usage) < 0 || status || right != BLOCKS)
        bench_fail("%s gave %d right sums of %d, and the wait status %d", command[0], right, BLOCKS, status);
    return 1e9 * (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec)
           + 1e3 * (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec);
}

static double median_time(char *const *command)
{
    double times[COOP_RUNS];
    int runs = bench_is_smoke() ? 1 : COOP_RUNS;
    for (int i = 0; i < runs; i++) {
        times[i] = time_side(command);
        if (times[i] < 0) bench_fail("cannot start %s", command[0]);
    }
    return bench_median(times, runs);
}

int main(int argc, char **argv)
{
    static const char name[] = "tree sum of 2^20";
    char *const cuda_side[] = {"./tree_sum_cuda", NULL};
    if (argc == 2 && strcmp(argv[1], "--coop-side") == 0) return run_coop_side();
    bench_begin(argc, argv);
    if (setenv("COOP_BACKEND", "cpu", 1) || unsetenv("COOP_SEED") || unsetenv("COOP_IGNORE") || unsetenv("COOP_KERNELS")
        || unsetenv("COOP_LAUNCHES"))
        bench_fail("cannot set the environment");

    /* The CUDA program's first run compiles its kernel, and is not counted. */
    bool plain = bench_wanted("check_speed"), cuda = bench_wanted("check_cuda") && time_side(cuda_side) >= 0;
    if (plain)
        bench_record("check_speed", name, BENCH_ANY_COMPILER, "coop",
                     median_time((char *[]){"/proc/self/exe", "--coop-side", NULL}));
    if (cuda) bench_record("check_cuda", name, BENCH_ANY_COMPILER, "coop", median_time(cuda_side));
    if (bench_is_smoke() || (!plain && !cuda)) return bench_end();

    double peer = time_side((char *[]){"oclgrind-kernel", "--data-races", "--num-threads", "1", "tree_sum.sim", NULL});
    if (peer < 0) bench_skip("the checker has no peer: oclgrind is not installed");
    if (plain) bench_record("check_speed", name, BENCH_ANY_COMPILER, "oclgrind", peer);
    if (cuda) bench_record("check_cuda", name, BENCH_ANY_COMPILER, "oclgrind", peer);
    return bench_end();
}
