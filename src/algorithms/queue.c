#include "queue.h"

#include <coop/detail/runtime.h>

#include <string.h>

#pragma weak coop__checked_array_kernels

static const coop_kernel *copy_to_launch(const coop_kernel *plain)
{
    const coop_kernel *const *checked = coop__checked_array_kernels;
    if (!checked || !coop__program_is_checked()) return plain;
    while (*checked && strcmp((*checked)->name + strlen("coop__checked_"), plain->name + strlen("coop__")) != 0)
        checked++;
    return *checked ? *checked : plain;
}

coop_status coop__queue_as_is(const coop_kernel *kernel, coop_config config, const void *job)
{
    return coop__launch(copy_to_launch(kernel), &config, &job);
}

coop_status coop__queue(const coop_kernel *kernel, coop_config config, const void *job)
{
    config.early = true;
    return coop__queue_as_is(kernel, config, job);
}

coop_status coop__run_in_scratch(coop__scratch_user *user, const void *context, coop_stream stream)
{
    static const char purpose = 0;
    coop__layout scratch = {0};
    coop__loan *loan = NULL;
    coop_status status = user(context, &scratch, false);
    if (!status && scratch.bytes) status = coop__scratch_borrow(&loan, &purpose, scratch.bytes, stream);
    if (status) return status;

    scratch = (coop__layout){loan ? coop__scratch_memory(loan) : NULL, 0};
    status = user(context, &scratch, true);
    if (loan) coop__scratch_return(loan, COOP_OK);
    return status;
}

/* Code for an older GPU runs on a newer one, but without clusters. */
static bool has_code_for_clusters(const coop_kernel *kernel, int architecture)
{
    if (!architecture || !kernel->module) return true;
    for (int i = 0; i < kernel->module->count; i++) {
        int built_for = kernel->module->images[i].architecture;
        if (built_for >= 90 && built_for <= architecture) return true;
    }
    return false;
}

coop_status coop__find_room(coop__room *room, const coop_kernel *kernel)
{
    enum { PORTABLE_CLUSTER_BLOCKS = 8 };
    /* Asking the driver takes longer than a launch. */
    static _Thread_local struct {
        const char *backend;
        int device;
        coop_properties properties;
    } last;

    int device = 0;
    coop_status status = coop_get_device(&device);
    if (!status && (last.backend != coop_backend_name() || last.device != device)) {
        status = coop_get_properties(&last.properties);
        last.backend = status ? NULL : coop_backend_name();
        last.device = device;
    }
    if (status) return status;

    const coop_properties *known = &last.properties;
    bool has_clusters =
        known->max_cluster_blocks >= PORTABLE_CLUSTER_BLOCKS && has_code_for_clusters(kernel, known->architecture);
    *room = (coop__room){known->multiprocessors, (coop_index)known->max_shared_bytes,
                         has_clusters ? PORTABLE_CLUSTER_BLOCKS : 1, known->architecture != 0};
    return COOP_OK;
}
