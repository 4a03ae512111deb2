/* The choice of back end. It is made once, so each case runs in a process of its own. */
#include "fixtures.h"

#include <sys/wait.h>
#include <unistd.h>

enum { NO_DEVICE = 100 };

typedef struct {
    const char *setting; /* of COOP_BACKEND */
    int architecture;
    CUresult init_result;
    bool has_cpu_only_code;
    const char *backend, *error;
} selection;

static const selection cases[] = {
    {NULL, 90, 0, false, "cuda", NULL},
    {"", 75, 0, false, "cuda", NULL},
    {NULL, 90, 0, true, "cpu", NULL},
    {NULL, 70, 0, false, "cpu", NULL},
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

    CHECK_THAT(strcmp(coop_backend_name(), wanted->backend) == 0, "the back end is %s", coop_backend_name());
    if (wanted->error) {
        CHECK(!coop_malloc(1) && strstr(coop_error(), wanted->error));
        CHECK_ERROR(launch_on(new_kernel(), NULL), COOP_NO_DEVICE, wanted->error);
        CHECK_ERROR(coop_synchronize(), COOP_NO_DEVICE, wanted->error);
    }
    return test_end();
}

int main(void)
{
    for (int i = 0; i < COUNT_OF(cases); i++) {
        test_context("case %d", i);
        pid_t child = fork();
        if (child == 0) return run_case(&cases[i]);
        int status = -1;
        CHECK(child > 0 && waitpid(child, &status, 0) == child && status == 0);
    }
    return test_end();
}
