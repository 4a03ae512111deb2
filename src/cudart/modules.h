/* What the program's objects register before main: their PTX, and the host's address for each kernel and variable. */
#ifndef COOP__CUDART_MODULES_H
#define COOP__CUDART_MODULES_H

#include "runtime.h"

#include "ptx/kernel.h"

/* A kernel or a variable. */
typedef struct cuda_entity {
    const void *address;
    struct cuda_entity *next;
    struct cuda_module *module;
    const char *name;
    bool is_kernel;
    void **managed; /* the pointer through which the host reaches a managed variable; else null */

    /* Of a kernel. `function` is null until it is first used. */
    ptx_function *function;
    cuda_function_attributes attributes;
    unsigned long long launches;
} cuda_entity;

/* `function` is the host's function of that name, or the cudaKernel_t for it. The kernel is then translated. */
cuda_error coop__find_kernel(const void *function, cuda_entity **kernel);
/* `symbol` is the host's variable of that name. */
cuda_error coop__find_variable(const void *symbol, void **memory, size_t *bytes);

/* The newest that the program's PTX is for, or 90. */
int coop__program_architecture(void);
/* Gives variables their first values again. */
void coop__reset_modules(void);

/* functions.c */
void coop__describe_kernel(cuda_entity *kernel);
/* The launch's shape, checked against the device and the kernel. Its grid must be whole clusters. */
cuda_error coop__resolve_launch(const cuda_entity *kernel, const cuda_launch_config *config,
                                coop__resolved_launch *launch);
coop_index coop__clusters_that_fit(const coop__resolved_launch *launch);

#endif
