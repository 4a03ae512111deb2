/* A kernel's entry point on a GPU, and its index registers. */
#ifndef COOP__TARGET_PTX_ENTRY_H
#define COOP__TARGET_PTX_ENTRY_H

#include "../../detail/base/macros.h"
#include "../../detail/base/types.h"

#define COOP__ASSUME(condition) __builtin_assume(condition)

/* Builtins, not assembly: the optimizer must see through these for ranks to fold. */
#if COOP__CUDA
#define COOP__AXIS_OF(cuda, ptx) (axis == 0 ? (cuda).x : axis == 1 ? (cuda).y : (cuda).z)
#else
#define COOP__AXIS_OF(cuda, ptx)                               \
    (coop__u32)(axis == 0   ? __nvvm_read_ptx_sreg_##ptx##_x() \
                : axis == 1 ? __nvvm_read_ptx_sreg_##ptx##_y() \
                            : __nvvm_read_ptx_sreg_##ptx##_z())
#endif

COOP__INLINE coop__u32 coop__read_register(coop__register which, int axis)
{
    if (which == COOP__THREAD_IDX) return COOP__AXIS_OF(threadIdx, tid);
    if (which == COOP__BLOCK_DIMS) return COOP__AXIS_OF(blockDim, ntid);
    if (which == COOP__BLOCK_IDX) return COOP__AXIS_OF(blockIdx, ctaid);
    if (which == COOP__GRID_DIMS) return COOP__AXIS_OF(gridDim, nctaid);
    coop__u32 blocks = 1;
#if COOP__HAS_CLUSTERS
    if (axis == 0) COOP__ASM("mov.u32 %0, %%cluster_nctaid.x;" : "=r"(blocks));
    if (axis == 1) COOP__ASM("mov.u32 %0, %%cluster_nctaid.y;" : "=r"(blocks));
    if (axis == 2) COOP__ASM("mov.u32 %0, %%cluster_nctaid.z;" : "=r"(blocks));
#endif
    return blocks;
}

#if COOP__CUDA
#define COOP__ENTRY(threads, blocks) extern "C" __global__ void __launch_bounds__(threads, blocks)
#define COOP__BOUNDS(threads, blocks)
#else
/* clang ignores launch_bounds in C. coopcc turns this comment into .maxntid and .minnctapersm. */
#define COOP__ENTRY(threads, blocks) __attribute__((nvptx_kernel)) void
#define COOP__BOUNDS(threads, blocks) __asm__ volatile("// coop.bounds %0 %1" ::"n"(threads), "n"(blocks));
#endif

/* A parameter list is built with a leading comma, which these drop. An empty one is (void). */
#define COOP__WITHOUT_FIRST(first, ...) __VA_ARGS__
#define COOP__NO_PARAMETERS_00 ~, (, void)
#define COOP__WORKSPACE_PARAMETER_0
#define COOP__WORKSPACE_PARAMETER_1 , void *coop__workspace
#define COOP__WORKSPACE_0 0
#define COOP__WORKSPACE_1 coop__workspace
#define COOP__ENTRY_PARAMETERS(cooperative, ...)                                                             \
    COOP__SECOND(COOP__PASTE(COOP__PASTE(COOP__NO_PARAMETERS_, cooperative), COOP__COUNT_REST(__VA_ARGS__)), \
                 (COOP__EACH(COOP__PARAMETER, __VA_ARGS__) COOP__WORKSPACE_PARAMETER_##cooperative))
#define COOP__DROP_COMMA(list) COOP__WITHOUT_FIRST list
#define COOP__ARGUMENT(ignored, from_end, pair) , COOP__NAME_OF pair

/* CUDA has functions named norm, select and so on. coopcc asks for a prefix, and takes it out of the PTX again. */
#ifdef COOP__PREFIX_ENTRIES
#define COOP__ENTRY_NAME(name) coop__entry__##name
#else
#define COOP__ENTRY_NAME(name) name
#endif

/* In these, `...` is one ignored argument and then the (type, name) pairs. */
#define COOP__DECLARE_KERNEL(name, ...) struct coop__declared_##name

#define COOP__DEFINE_ENTRY(name, shape, cooperative, ...)                                      \
    COOP__ENTRY((int)COOP__MAX_THREADS(shape), (int)COOP__FIELD(shape, min_blocks))            \
    COOP__ENTRY_NAME(name)(COOP__DROP_COMMA(COOP__ENTRY_PARAMETERS(cooperative, __VA_ARGS__))) \
    {                                                                                          \
        COOP__BOUNDS(COOP__MAX_THREADS(shape), COOP__FIELD(shape, min_blocks))                 \
        COOP__RUN_BODY(name, shape, cooperative, COOP__WORKSPACE_##cooperative,                \
                       COOP__EACH(COOP__ARGUMENT, __VA_ARGS__));                               \
    }

#define COOP__BODY COOP_FN

#endif
