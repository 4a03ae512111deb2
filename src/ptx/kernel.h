/* From a parsed kernel to one that runs on the CPU back end. */
#ifndef COOP__PTX_KERNEL_H
#define COOP__PTX_KERNEL_H

#include "runtime/backend.h"
#include "step.h"

#include <coop/target/cpu/primitives.h>

/* A variable on a thread's stack, which an address may reach while its function runs. */
#define PTX_FRAME_FIELDS          \
    const struct ptx_frame *next; \
    const char *start;            \
    unsigned long long bytes;

/* What the translated code knows of a ptx_thread. `caller` is the innermost call that has a line of the user's. */
#define PTX_THREAD_FIELDS                                \
    const struct ptx_step *steps, *step, *caller;        \
    const uint64_t *addresses;                           \
    uint64_t (*read)(struct ptx_thread * t, uint32_t i); \
    const struct ptx_frame *frames;                      \
    _Bool has_exited;                                    \
    uint64_t v[MAX_VALUES];

typedef struct ptx_kernel {
    coop__kernel descriptor;
    ptx_arena arena;
    ptx_step *steps;
    const ptx_symbol **symbols; /* those whose addresses it uses, in the order of t->addresses */
    coop__shared_site *sites;   /* by symbol; with a name only for static shared memory */
    uint32_t step_count, symbol_count;
    size_t instructions;
    size_t shared_bytes, local_bytes;
    char *source; /* its C, until that is compiled */
    void (*entry)(ptx_thread *t, const void *const *arguments);
} ptx_kernel;

/* None of these may run in two host threads at once. */

/* link.c. Lets two modules use each other's visible names. Neither may be loaded yet. */
void coop__ptx_link(ptx_module *a, ptx_module *b);
/* Gives the variables of a module, and of those linked with it, device memory and their first values. */
coop_status coop__ptx_load(ptx_module *module);
/* Gives them their first values again. */
coop_status coop__ptx_reset(const ptx_module *module);

/* translate.c. Sets function->translated, unless it is set. */
coop_status coop__ptx_translate(ptx_function *function);
void coop__ptx_forget(ptx_function *function);

/* cache.c. Sets kernel->entry, unless it is set. */
coop_status coop__ptx_compile(ptx_kernel *kernel);

/* launch.c. Loads and translates as needed, after which the kernel's sizes are known. */
coop_status coop__ptx_prepare(ptx_function *function);
/*
 * Prepares and compiles as needed, and runs the kernel. Of `launch`, it sets `kernel` and `handle`.
 * `workspace` is where cooperative_groups keeps its grid's barrier.
 */
coop_status coop__ptx_launch(ptx_function *function, coop__resolved_launch launch, bool checked);

/* lines.c. A C++ name without its return type and parameters, or any other name as it is. */
const char *coop__ptx_plain_name(ptx_arena *arena, const char *name);
bool coop__ptx_is_users_line(const ptx_module *module, const ptx_location *location);
/* Sets the step's site and what goes with it. Steps without a `call` share the site of their line, kept in `sites`. */
void coop__ptx_locate(ptx_step *step, ptx_arena *arena, ptx_table *sites);

#endif
