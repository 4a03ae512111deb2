/* A library that holds kernels and a static libcoop is opened and closed many times, by a program without coop. */
#include "plugin.h"
#include "test.h"

#include <dlfcn.h>
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

enum { ROUNDS = 20 };

static long mapped_pages(void)
{
    char text[64] = "";
    FILE *file = fopen("/proc/self/statm", "r");
    if (!file || !fgets(text, sizeof text, file)) abort();
    fclose(file);
    return strtol(text, NULL, 10);
}

/* The lowest free one is given, so it rises if keys leak. */
static pthread_key_t next_key(void)
{
    pthread_key_t key;
    if (pthread_key_create(&key, NULL)) abort();
    pthread_key_delete(key);
    return key;
}

static void use_once(const char *path, const char *name, int number)
{
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    const plugin *p = library ? dlsym(library, name) : NULL;
    if (!p) abort();
    CHECK_EQUAL(p->from_same_file(), number);
    if (p->sum_on_device) {
        CHECK_EQUAL(p->sum_on_device(NULL, 0), 0);
        CHECK_EQUAL(p->sum_on_device(NULL, 1), -1); /* a failure takes a key, for its message */
    }
    CHECK_EQUAL(dlclose(library), 0);
    CHECK_THAT(!dlopen(path, RTLD_NOW | RTLD_NOLOAD), "%s stays loaded, so a rebuilt one would be ignored", path);
}

static void check_fork(void)
{
    int status = -1;
    pid_t child = fork(); /* no handler of the closed library may be left */
    if (child == 0) _exit(0);
    CHECK(waitpid(child, &status, 0) == child && status == 0);
}

int main(int argc, char **argv)
{
    if (argc != 3) return EXIT_FAILURE;
    long pages = 0;
    pthread_key_t key = 0;
    for (int round = 0; round < ROUNDS; round++) {
        use_once(argv[1], "plugin_2", 2);
        use_once(argv[2], "plugin_3", 3);
        if (round > 0) continue;
        pages = mapped_pages();
        key = next_key();
    }
    long grown = (mapped_pages() - pages) * sysconf(_SC_PAGESIZE) >> 20;
    CHECK_THAT(grown < ROUNDS, "%ld MiB more are mapped", grown); /* one block's shared memory is 1.5 MiB */
    CHECK_EQUAL(next_key(), key);
    check_fork();
    printf("%lld passed, %lld failed\n", test_state.passed, test_state.failed); /* test_end would link coop */
    return test_state.failed != 0;
}
