/* The choice of back end. It is made once, so each case runs in a process of its own. */
#include "fixtures.h"
#include "support/cases.h"

#include <sys/wait.h>
#include <unistd.h>

enum { STUB = 34, NO_DEVICE = 100, MISMATCH = 803 };

typedef struct {
    const char *setting; /* of COOP_BACKEND */
    int architecture;
    CUresult init_result;
    bool has_cpu_only_code;
    const char *backend;
    const char *error; /* from every call where there is no back end, and else in one line on standard error */
} selection;

static const selection cases[] = {
    {NULL, 90, 0, false, "cuda", NULL},
    {"", 75, 0, false, "cuda", NULL},
    {NULL, 90, 0, true, "cpu", NULL},
    {NULL, 70, 0, false, "cpu", "the GPU is sm_70"},
    {NULL, 90, MISMATCH, false, "cpu",
     "running on the CPU, since the GPU cannot be used: the mock's error (CUDA error 803)"},
    {NULL, 90, MISMATCH, true, "cpu", NULL},
    {"cpu", 90, MISMATCH, false, "cpu", NULL},
    {"cuda", 90, MISMATCH, false, "none", "CUDA error 803"},
    {NULL, 90, STUB, false, "cpu", NULL},
    {NULL, 90, NO_DEVICE, false, "cpu", NULL},
    {"cpu", 90, 0, false, "cpu", NULL},
    {"cuda", 90, 0, true, "cuda", NULL},
    {"cuda", 90, NO_DEVICE, false, "none", "there is no GPU to use: the mock's error (CUDA error 100)"},
    {"cuda", 70, 0, false, "none", "the GPU is sm_70, and coop needs sm_75"},
    {"gpu", 90, 0, false, "none", "COOP_BACKEND is 'gpu', but must be 'cpu' or 'cuda'"},
};

static int run_case(const selection *wanted)
{
    unsetenv("COOP_BACKEND");
    if (wanted->setting) setenv("COOP_BACKEND", wanted->setting, 1);
    mock_cuda.architecture[0] = wanted->architecture;
    mock_cuda.init_result = wanted->init_result;
    if (wanted->has_cpu_only_code) coop__note_cpu_only(false);

    char said[1024];
    capture streams = begin_capture();
    coop_synchronize();
    const char *name = coop_backend_name();
    end_capture(streams, said, sizeof said);

    bool warns = wanted->error && strcmp(wanted->backend, "cpu") == 0;
    CHECK_THAT(strcmp(name, wanted->backend) == 0, "the back end is %s", name);
    CHECK_THAT(warns ? strstr(said, wanted->error) && count_text(said, "\n") == 1 : !said[0], "it said \"%s\"", said);
    if (wanted->error && !warns) {
        CHECK(!coop_malloc(1) && strstr(coop_error(), wanted->error));
        CHECK_ERROR(launch_on(new_kernel(), NULL), COOP_NO_DEVICE, wanted->error);
        CHECK_ERROR(coop_synchronize(), COOP_NO_DEVICE, wanted->error);
    }
    return test_end();
}

static void check_child(pid_t child)
{
    int status = -1;
    CHECK(child > 0 && waitpid(child, &status, 0) == child && status == 0);
}

static void test_fork_after_using_the_gpu(void)
{
    REQUIRE_OK(launch_on(new_kernel(), NULL));
    const selection cases_in_child[] = {{NULL, 90, 0, false, "none", "CUDA does not survive a fork"},
                                        {"cuda", 90, 0, false, "none", "CUDA does not survive a fork"},
                                        {"cpu", 90, 0, false, "cpu", NULL}};
    for (int i = 0; i < COUNT_OF(cases_in_child); i++) {
        pid_t child = fork();
        if (child == 0) exit(run_case(&cases_in_child[i]));
        check_child(child);
    }
    CHECK_OK(launch_on(new_kernel(), NULL));
}

int main(void)
{
    for (int i = 0; i < COUNT_OF(cases); i++) {
        test_context("case %d", i);
        pid_t child = fork();
        if (child == 0) return run_case(&cases[i]);
        check_child(child);
    }
    test_fork_after_using_the_gpu();
    return test_end();
}
