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
static char why_none[512];

void coop__note_cpu_only(bool checked)
{
    has_cpu_only_code = true;
    if (checked) has_checked_code = true;
}

bool coop__program_is_checked(void) { return has_checked_code; }

static void choose(void)
{
    const char *wanted = getenv("COOP_BACKEND");
    char reason[400];
    if (!wanted || !*wanted) {
        bool use_gpu = !has_cpu_only_code && coop__cuda_open(reason, sizeof reason);
        active = use_gpu ? &coop__cuda_backend : &coop__cpu_backend;
    } else if (strcmp(wanted, "cpu") == 0) {
        active = &coop__cpu_backend;
    } else if (strcmp(wanted, "cuda") != 0) {
        snprintf(why_none, sizeof why_none, "COOP_BACKEND is '%.100s', but must be 'cpu' or 'cuda'", wanted);
    } else if (coop__cuda_open(reason, sizeof reason)) {
        active = &coop__cuda_backend;
    } else {
        snprintf(why_none, sizeof why_none, "COOP_BACKEND is 'cuda', but there is no GPU to use: %s", reason);
    }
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
