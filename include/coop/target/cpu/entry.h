/* What a kernel's definition becomes on the host: one thread's function, a descriptor, and a typed launcher. */
#ifndef COOP__TARGET_CPU_ENTRY_H
#define COOP__TARGET_CPU_ENTRY_H

#include "../../detail/base/macros.h"

/* In these, `...` is one ignored argument and then the (type, name) pairs. */
#define COOP__LAUNCHER_HEAD(launcher, ...) \
    coop_status launcher(coop_config coop__config COOP__EACH(COOP__PARAMETER, __VA_ARGS__))
#define COOP__DECLARE_KERNEL(name, ...)                                                  \
    COOP__EXTERN_C COOP__OWN const coop__kernel coop__own_kernel__##name;                \
    COOP__EXTERN_C COOP__OWN COOP__LAUNCHER_HEAD(coop__own_launch__##name, __VA_ARGS__); \
    COOP__EXTERN_C char coop__defined__##name[];                                         \
    COOP__EXTERN_C const coop__kernel coop__kernel__##name;                              \
    COOP__EXTERN_C COOP__LAUNCHER_HEAD(coop__launch__##name, __VA_ARGS__)

#define COOP__ARGUMENT_ADDRESS(ignored, from_end, pair) (const void *)&COOP__NAME_OF pair,
#define COOP__ARGUMENT_VALUE(ignored, from_end, pair) , *(COOP__NAMED(COOP__TYPE_OF pair) const *)coop__end[-(from_end)]
#define COOP__ARGUMENT_BYTES(ignored, from_end, pair) sizeof(COOP__TYPE_OF pair),
#define COOP__AXES_OF(dim, shape) {dim(shape, 0), dim(shape, 1), dim(shape, 2)}

#define COOP__DEFINE_ENTRY(name, shape, cooperative, ...)                                                         \
    COOP__THREAD void coop__thread__##name(const void *const *coop__arguments, void *coop__workspace)             \
    {                                                                                                             \
        COOP__UNUSED const void *const *coop__end = coop__arguments + COOP__COUNT_REST(__VA_ARGS__);              \
        COOP__RUN_BODY(name, shape, cooperative, coop__workspace, COOP__EACH(COOP__ARGUMENT_VALUE, __VA_ARGS__)); \
    }                                                                                                             \
    COOP__DECLARE_KERNEL(name, __VA_ARGS__);                                                                      \
    COOP__EXTERN_C char coop__defined__##name[2];                                                                 \
    static const unsigned coop__sizes__##name[] = {COOP__EACH(COOP__ARGUMENT_BYTES, __VA_ARGS__) 0};              \
    COOP__ANNOUNCE(name)                                                                                          \
    const coop__kernel coop__own_kernel__##name = {#name,                                                         \
                                                   __FILE__,                                                      \
                                                   __LINE__,                                                      \
                                                   COOP__AXES_OF(COOP_BLOCK_DIM, shape),                          \
                                                   COOP__AXES_OF(COOP_GRID_DIM, shape),                           \
                                                   COOP__AXES_OF(COOP_CLUSTER_DIM, shape),                        \
                                                   COOP__MAX_THREADS(shape),                                      \
                                                   COOP__FIELD(shape, whole_warps),                               \
                                                   cooperative,                                                   \
                                                   COOP__IS_CHECKED,                                              \
                                                   COOP__COUNT_REST(__VA_ARGS__),                                 \
                                                   coop__sizes__##name,                                           \
                                                   coop__thread__##name,                                          \
                                                   COOP__MODULE};                                                 \
    COOP__EXTERN_C const coop__kernel coop__kernel__##name __attribute__((alias("coop__own_kernel__" #name)));    \
    COOP__LAUNCHER_HEAD(coop__launch__##name, __VA_ARGS__)                                                        \
    {                                                                                                             \
        const void *const coop__arguments[] = {COOP__EACH(COOP__ARGUMENT_ADDRESS, __VA_ARGS__) 0};                \
        return coop__launch(&coop__own_kernel__##name, &coop__config, coop__arguments);                           \
    }                                                                                                             \
    COOP__EXTERN_C COOP__LAUNCHER_HEAD(coop__own_launch__##name, __VA_ARGS__)                                     \
        __attribute__((alias("coop__launch__" #name)));

/* coopcc asks for this where the checker would otherwise miss a struct that is passed by value. */
#ifdef COOP__FLATTEN
#define COOP__THREAD static __attribute__((flatten))
#else
#define COOP__THREAD static
#endif

/* Optimized, the body joins its thread's function, so that the shape folds as it does on a GPU. */
#ifdef __OPTIMIZE__
#define COOP__BODY COOP__INLINE
#else
#define COOP__BODY static
#endif

#endif
