/* Shared memory, and asynchronous copies into it. */
#ifndef COOP__TARGET_PTX_MEMORY_H
#define COOP__TARGET_PTX_MEMORY_H

#include "../../../detail/base/types.h"

/* Instructions that older GPUs lack. Callers test COOP__HAS_*, so the other form is never reached. */
#define COOP__ASM_ABSENT(...)                   \
    do {                                        \
        if (0) COOP__ASM volatile(__VA_ARGS__); \
    } while (0)
#if COOP__ARCH >= 80
#define COOP__ASM_SM80 COOP__ASM volatile
#else
#define COOP__ASM_SM80 COOP__ASM_ABSENT
#endif
#if COOP__ARCH >= 90
#define COOP__ASM_SM90 COOP__ASM volatile
#else
#define COOP__ASM_SM90 COOP__ASM_ABSENT
#endif

#if COOP__CUDA
#define COOP__DECLARE_SHARED(storage, name, bytes) __shared__ COOP__ALIGNED(16) unsigned char storage[bytes]
extern __shared__ COOP__ALIGNED(16) unsigned char coop__dynamic_storage[];
COOP__INLINE coop__u32 coop__shared_offset(const void *shared) { return (coop__u32)__cvta_generic_to_shared(shared); }
#else
#define COOP__IN_SHARED __attribute__((address_space(3)))
#define COOP__DECLARE_SHARED(storage, name, bytes) \
    static COOP__IN_SHARED unsigned char storage[bytes] __attribute__((loader_uninitialized, aligned(16)))
extern COOP__IN_SHARED unsigned char coop__dynamic_storage[] COOP__ALIGNED(16);
COOP__INLINE coop__u32 coop__shared_offset(const void *shared)
{
    return (coop__u32)(coop__u64)(COOP__IN_SHARED const void *)shared;
}
#endif
#define COOP__SHARED_ADDRESS(storage) ((void *)(storage))

typedef void *coop__scratch;
#define COOP__DECLARE_SCRATCH(name, bytes) COOP__DECLARE_SHARED(name, #name, bytes)
#define COOP__SCRATCH(name) COOP__SHARED_ADDRESS(name)
COOP__INLINE void *coop__scratch_address(coop__scratch scratch) { return scratch; }

COOP__INLINE void *coop__dynamic_shared(void) { return COOP__SHARED_ADDRESS(coop__dynamic_storage); }

COOP__INLINE coop__u32 coop__dynamic_shared_bytes(void)
{
    coop__u32 bytes;
    COOP__ASM("mov.u32 %0, %%dynamic_smem_size;" : "=r"(bytes));
    return bytes;
}

COOP__LAZY bool coop__is_shared(const void *address)
{
#if COOP__CUDA
    return __isShared(address);
#else
    return __nvvm_isspacep_shared(address);
#endif
}

COOP__INLINE void coop__copy_async(void *to, const void *from, coop__u32 bytes)
{
#define COOP__COPY(cache, size)                                                               \
    COOP__ASM_SM80("{ .reg .b64 from; cvta.to.global.u64 from, %1; cp.async." cache           \
                   ".shared.global [%0], [from], " size "; }" ::"r"(coop__shared_offset(to)), \
                   "l"(from) : "memory")
    if (bytes == 16)
        COOP__COPY("cg", "16");
    else if (bytes == 8)
        COOP__COPY("ca", "8");
    else
        COOP__COPY("ca", "4");
#undef COOP__COPY
}

COOP__INLINE void coop__copy_async_wait(void) { COOP__ASM_SM80("cp.async.wait_all;" :: : "memory"); }

#endif
