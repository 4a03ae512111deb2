/* What a kernel's definition tells the host library, and the typed call that launches it. */
#ifndef COOP__LAUNCH_H
#define COOP__LAUNCH_H

#include "host.h"

COOP__BEGIN_C

/* The GPU code of one source file. */
typedef struct coop__module coop__module;

/* Names this file's module, or is null where the file was built for the CPU alone. */
#ifndef COOP__MODULE
#define COOP__MODULE 0
#endif

/* One kernel. Axes are constants or COOP_DYNAMIC. */
typedef struct {
    const char *name;
    const char *file;
    int line;
    coop_index block[3], grid[3], cluster[3];
    coop_index max_threads; /* 1024 where the shape promises nothing */
    bool whole_warps;
    bool cooperative;
    bool checked; /* compiled for the checker */
    int parameters;
    /* Runs one thread on the CPU. `arguments[i]` points to the value of parameter i. */
    void (*thread)(const void *const *arguments, void *workspace);
    const coop__module *module;
} coop__kernel;

COOP__EXPORT coop_status coop__launch(const coop__kernel *kernel, const coop_config *config,
                                      const void *const *arguments);
COOP__EXPORT coop_status coop__resident_blocks(const coop__kernel *kernel, coop_index *blocks, coop_config config);

COOP__END_C

#ifdef COOP__CHECKED
#define COOP__IS_CHECKED true
#else
#define COOP__IS_CHECKED false
#endif

/* coop_launch(kernel, config, arguments...). COOP_KERNEL defines the function that this calls. */
#define coop_launch(kernel, ...) COOP__LAUNCHER(kernel)(__VA_ARGS__)
#define COOP__LAUNCHER(kernel) coop__launch_##kernel

/* coop_resident_blocks(kernel, &blocks, config): how many blocks COOP_FIT would launch. */
#define coop_resident_blocks(kernel, blocks, ...) coop__resident_blocks(&COOP__DESCRIPTOR(kernel), blocks, __VA_ARGS__)
#define COOP__DESCRIPTOR(kernel) coop__kernel_##kernel

#endif
