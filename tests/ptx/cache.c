/* The cache of compiled kernels saves time, and can never cost more than that. */
#include "support.h"

#include <ftw.h>
#include <glob.h>
#include <sys/stat.h>
#include <sys/wait.h>

/* The compiler is a script that counts its runs. */
static char folder[] = "cache test-XXXXXX";

static long compilations(void)
{
    struct stat status;
    return stat("runs", &status) ? 0 : status.st_size;
}

static void write_file(const char *path, const char *mode, long offset, const char *text)
{
    FILE *file = fopen(path, mode);
    test_require(CHECK(file && !fseek(file, offset, SEEK_SET) && fputs(text, file) >= 0 && !fclose(file)));
}

/* A process that runs a kernel which stores `number`. Its status is the launch's, or 100 for a wrong result. */
static pid_t start(int number)
{
    fflush(stdout);
    pid_t child = fork();
    if (child) return child;
    char text[256];
    snprintf(text, sizeof text,
             PTX_HEADER ".entry k(.param .u64 p) { .reg .u64 a; ld.param.u64 a, [p]; st.u32 [a], %d; }", number);
    int result = 0, *to = &result;
    ptx_module *module = NULL;
    REQUIRE_OK(coop__ptx_parse(&module, "x", text, strlen(text)));
    coop_status status = coop__ptx_launch(coop__ptx_find(module, "k")->function,
                                          linear_launch(1, 1, (const void *[]){(void *)&to}), false);
    if (status) fputs(coop_error(), stderr);
    _exit(status ? (int)status : result == number ? 0 : 100);
}

static int finish(pid_t child)
{
    int status = -1;
    waitpid(child, &status, 0);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

/* Gives how often a right run called the compiler. */
static long cost_of(int number)
{
    long before = compilations();
    return finish(start(number)) ? -1 : compilations() - before;
}

static void check_damage(void)
{
    glob_t files;
    test_require(CHECK(!glob("cache/coop/*", 0, NULL, &files) && files.gl_pathc == 1));
    const char *object = files.gl_pathv[0];
    write_file(object, "r+", 1000, "damage");
    CHECK(cost_of(1) == 1);
    CHECK(cost_of(1) == 0);
    CHECK(!truncate(object, 5000) && cost_of(1) == 1);
    CHECK(!truncate(object, 0) && cost_of(1) == 1);
    CHECK(!unlink(object) && !mkdir(object, S_IRWXU) && cost_of(1) == 1 && !rmdir(object));

    /* Another kernel's file, as if two had one hash. */
    glob_t other = {0};
    CHECK(cost_of(2) == 1);
    if (glob("cache/coop/*", 0, NULL, &other) || other.gl_pathc != 1) abort();
    CHECK(!rename(other.gl_pathv[0], object) && cost_of(1) == 1);
    globfree(&other);
    globfree(&files);
}

static void check_sharing(void)
{
    pid_t children[4];
    for (int i = 0; i < COUNT_OF(children); i++) children[i] = start(3);
    for (int i = 0; i < COUNT_OF(children); i++) CHECK_EQUAL(finish(children[i]), 0);
    glob_t files;
    CHECK(cost_of(3) == 0 && !glob("cache/coop/*", 0, NULL, &files) && files.gl_pathc == 2);
    globfree(&files);
}

static int remove_one(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    return remove(path);
}

int main(void)
{
    test_require(CHECK(mkdtemp(folder) && !chdir(folder)));
    write_file("counting", "w", 0, "#!/bin/sh\necho >>runs\nexec cc \"$@\"\n");
    test_require(CHECK(!chmod("counting", S_IRWXU) && !symlink("counting", "another")));
    setenv("COOP_CC", "./counting", true);
    setenv("XDG_CACHE_HOME", "cache", true);
    CHECK(cost_of(1) == 1);
    CHECK(cost_of(1) == 0);
    check_damage();
    check_sharing();

    setenv("COOP_CC", "./another", true);
    CHECK_EQUAL(cost_of(1), 1);
    setenv("XDG_CACHE_HOME", "runs/below a file", true);
    CHECK(cost_of(1) == 1 && cost_of(1) == 1);
    setenv("COOP_CC", "./missing", true);
    CHECK(CAPTURED((coop_status)finish(start(1))) == COOP_FAILED && strstr(reported.text, "`./missing`")
          && strstr(reported.text, "COOP_CC"));
    CHECK(!chdir("..") && !nftw(folder, remove_one, 8, FTW_DEPTH | FTW_PHYS));
    return test_end();
}
