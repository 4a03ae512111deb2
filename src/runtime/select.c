/* The choice of back end. */
#include "cuda/cuda_backend.h"
#include "runtime.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static atomic_bool has_cpu_only_code, has_checked_code;

static pthread_once_t chosen = PTHREAD_ONCE_INIT;
static const coop__backend *active;
static bool gpu_is_the_parents;
static char why_none[512];

void coop__note_cpu_only(bool checked)
{
    has_cpu_only_code = true;
    if (checked) has_checked_code = true;
}

bool coop__program_is_checked(void) { return has_checked_code; }

/* CUDA does not survive a fork, and may even hang in the child. So the child chooses again, without the GPU. */
static void leave_gpu_behind(void)
{
    if (active != &coop__cuda_backend) return;
    gpu_is_the_parents = true;
    active = NULL;
    chosen = (pthread_once_t)PTHREAD_ONCE_INIT;
}

static void choose(void)
{
    const char *wanted = getenv("COOP_BACKEND");
    char reason[400];
    if (wanted && strcmp(wanted, "cpu") == 0) {
        active = &coop__cpu_backend;
    } else if (gpu_is_the_parents) {
        snprintf(why_none, sizeof why_none,
                 "this process was forked from one that uses the GPU, and CUDA does not survive a fork; fork before "
                 "the first call to coop, or set COOP_BACKEND=cpu in the child before its own first call");
    } else if (!wanted || !*wanted) {
        coop__gpu_state gpu = has_cpu_only_code ? GPU_ABSENT : coop__cuda_open(reason, sizeof reason);
        if (gpu == GPU_UNUSABLE)
            fprintf(stderr, "coop: warning: running on the CPU, since the GPU cannot be used: %s\n", reason);
        active = gpu == GPU_READY ? &coop__cuda_backend : &coop__cpu_backend;
    } else if (strcmp(wanted, "cuda") != 0) {
        snprintf(why_none, sizeof why_none, "COOP_BACKEND is '%.100s', but must be 'cpu' or 'cuda'", wanted);
    } else if (coop__cuda_open(reason, sizeof reason) == GPU_READY) {
        active = &coop__cuda_backend;
    } else {
        snprintf(why_none, sizeof why_none, "COOP_BACKEND is 'cuda', but there is no GPU to use: %s", reason);
    }
    if (active == &coop__cuda_backend) pthread_atfork(NULL, NULL, leave_gpu_behind);
}

const coop__backend *coop__active_backend(void)
{
    pthread_once(&chosen, choose);
    if (!active) coop__fail(COOP_NO_DEVICE, "%s", why_none);
    return active;
}

const char *coop_backend_name(void)
{
    const coop__backend *backend = coop__active_backend();
    return backend ? backend->name : "none";
}
