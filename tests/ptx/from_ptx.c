/*
 * Linked into one of coop's own device tests, this makes its kernels run from their PTX, through the translator. So a
 * machine without a GPU tests the PTX target layer, and the layer's tests test the translator.
 */
#include "ptx/kernel.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

coop_status __real_coop__run_launch(const coop__resolved_launch *launch);
coop_status __wrap_coop__run_launch(const coop__resolved_launch *launch);

static int translated_launches;

__attribute__((constructor)) static void tell_the_test(void) { setenv("TEST_FROM_PTX", "1", true); }

__attribute__((destructor)) static void require_a_launch(void)
{
    if (translated_launches) return;
    puts("no kernel ran from its PTX");
    fflush(stdout);
    _Exit(EXIT_FAILURE);
}

/* A cooperative kernel takes its workspace as a last parameter. */
static coop_status launch_translated(coop__resolved_launch launch)
{
    enum { MOST_PARAMETERS = 32 };
    const coop__kernel *kernel = launch.kernel;
    coop__module *code = kernel->module;
    const char *text = code->images[code->count - 1].ptx;
    coop_status status = COOP_OK;
    if (!code->loaded) status = coop__ptx_parse((ptx_module **)&code->loaded, kernel->file, text, strlen(text));
    if (status) return status;

    const void *arguments[MOST_PARAMETERS + 1];
    for (int i = 0; i < kernel->parameters; i++) arguments[i] = launch.arguments[i];
    arguments[kernel->parameters] = (const void *)&launch.workspace;
    launch.arguments = arguments;
    translated_launches++;
    return coop__ptx_launch(coop__ptx_find(code->loaded, kernel->name)->function, launch, false);
}

/* A translated kernel has no GPU code, and so passes. */
coop_status __wrap_coop__run_launch(const coop__resolved_launch *launch)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    if (!launch->kernel->module) return __real_coop__run_launch(launch);
    pthread_mutex_lock(&lock);
    coop_status status = launch_translated(*launch);
    pthread_mutex_unlock(&lock);
    return status;
}
