/* Which compiler and which back end this pass is for, and how each spells an attribute. */
#ifndef COOP__BASE_COMPILER_H
#define COOP__BASE_COMPILER_H

/* COOP__CUDA: CUDA C++ (nvcc, NVRTC). COOP__PTX: kernels are for a GPU. COOP__ARCH: 90 for sm_90. */
#if defined(__CUDACC__)
#define COOP__CUDA 1
#define COOP__PTX 1
#elif defined(__NVPTX__)
#define COOP__CUDA 0
#define COOP__PTX 1
#else
#define COOP__CUDA 0
#define COOP__PTX 0
#endif

#if COOP__PTX && defined(__CUDA_ARCH__)
#define COOP_HOST 0
#define COOP__ARCH (__CUDA_ARCH__ / 10)
#elif COOP__PTX && !COOP__CUDA
#error "coop needs a GPU architecture: pass -march=sm_75 or later"
#else
#define COOP_HOST 1
#ifndef COOP__ARCH /* tests lower it, to run the older GPUs' paths on the CPU */
#define COOP__ARCH 90
#endif
#endif

#if COOP__ARCH < 75
#error "coop needs a GPU of compute capability 7.5 or later: compile for sm_75 or above"
#endif

#define COOP__HAS_REDUX (COOP__ARCH >= 80)
#define COOP__HAS_MBARRIER (COOP__ARCH >= 80)
#define COOP__HAS_ASYNC_COPY (COOP__ARCH >= 80)
#define COOP__HAS_CLUSTERS (COOP__ARCH >= 90)

/* What a multiprocessor holds, on the tightest GPU that runs this code. Code for sm_80 also runs on sm_86. */
#define COOP__HAS_ALL_BARRIERS (COOP__ARCH >= 90 && COOP__ARCH < 110)
#define COOP__RESIDENT_WARPS (COOP__HAS_ALL_BARRIERS ? 64U : COOP__ARCH < 80 ? 32U : 48U)
#define COOP__RESIDENT_BARRIERS (COOP__HAS_ALL_BARRIERS ? 64U : COOP__ARCH < 80 ? 32U : COOP__ARCH < 89 ? 16U : 24U)

/* nvcc parses a file's host code in its device passes too. */
#if COOP_HOST || (COOP__CUDA && !defined(__CUDACC_RTC__))
#define COOP__HAS_HOST_INTERFACE 1
#else
#define COOP__HAS_HOST_INTERFACE 0
#endif

/* Whether the rules of groups are checked: always on the CPU, on request on a GPU. */
#if !COOP__PTX || defined(COOP_DEBUG)
#define COOP__CHECKS 1
#else
#define COOP__CHECKS 0
#endif

/*
 * COOP_FN is inlined on a GPU, where constants must fold, and left to the compiler on the CPU.
 * COOP__INLINE is inlined everywhere, so that the checker finds the caller's line in the debug information.
 * COOP__OUTLINE is a rare path that a kernel should hold one copy of.
 * COOP__LAZY and COOP__LAZY_INLINE are the first two, for what many kernels do without. As a template, such a function
 * is parsed only if one that is not calls it, but then at twice the cost: compile_nvrtc.
 */
#if COOP__CUDA
#define COOP_FN [[maybe_unused]] static __device__ __forceinline__
#define COOP__INLINE COOP_FN
#define COOP__OUTLINE template <int = 0> static __device__ __noinline__
#define COOP__LAZY template <int = 0> static __device__ __forceinline__
#define COOP__LAZY_INLINE COOP__LAZY
#elif COOP__PTX
#define COOP_FN static inline __attribute__((always_inline, unused))
#define COOP__INLINE COOP_FN
#define COOP__OUTLINE static __attribute__((noinline, unused))
#define COOP__LAZY COOP_FN
#define COOP__LAZY_INLINE COOP__INLINE
#else
#define COOP_FN static inline __attribute__((unused))
#define COOP__INLINE static inline __attribute__((always_inline, unused))
#define COOP__OUTLINE static __attribute__((noinline, unused))
#define COOP__LAZY COOP_FN
#define COOP__LAZY_INLINE COOP__INLINE
#endif

/*
 * Before a definition at file scope: a read-only table that kernels may read. On a GPU it lies in global memory, since
 * the constant bank serves a warp's different addresses one after another.
 */
#if COOP__CUDA
#define COOP_CONSTANT [[maybe_unused]] static __device__ const
#else
#define COOP_CONSTANT static const __attribute__((unused))
#endif

#if COOP__CUDA
#define COOP_RESTRICT __restrict__
#define COOP__ON_DEVICE __device__
#define COOP__INSTANCE(lazy) lazy<0>
#define COOP__ASM asm
#define COOP__ALIGNED(bytes) __align__(bytes)
#define COOP__UNUSED [[maybe_unused]]
#define COOP__MAY_ALIAS
#else
#define COOP_RESTRICT __restrict
#define COOP__ON_DEVICE
#define COOP__INSTANCE(lazy) lazy
#define COOP__ASM __asm__
#define COOP__ALIGNED(bytes) __attribute__((aligned(bytes)))
#define COOP__UNUSED __attribute__((unused))
#define COOP__MAY_ALIAS __attribute__((may_alias))
#endif

/* Has clang lay out the other path so that this one takes fewer jumps. */
#define COOP__LIKELY(condition) __builtin_expect(condition, 1)

/* Before a loop: unroll it, or keep it rolled. */
#if COOP__PTX && !COOP_HOST
#define COOP_UNROLL _Pragma("unroll")
#define COOP__ROLLED _Pragma("unroll 1")
#else
#define COOP_UNROLL
#define COOP__ROLLED
#endif

#ifdef __cplusplus
#define COOP__STATIC_ASSERT(condition, message) static_assert(condition, message)
#define COOP__LITERAL(type) type
#define COOP__EXTERN_C extern "C"
#define COOP__BEGIN_C extern "C" {
#define COOP__END_C }
#else
#include <stdbool.h>
#define COOP__STATIC_ASSERT(condition, message) _Static_assert(condition, message)
#define COOP__LITERAL(type) (type)
#define COOP__EXTERN_C extern
#define COOP__BEGIN_C
#define COOP__END_C
#endif

/* Marks what the shared library exports. */
#if COOP__PTX
#define COOP__EXPORT
#else
#define COOP__EXPORT __attribute__((visibility("default")))
#endif

#endif
