/* Hints that shorten a compile for a GPU, and change no result. compile_nvrtc chose where they stand. */
#ifndef COOP__BASE_HINTS_H
#define COOP__BASE_HINTS_H

#include "compiler.h"

#if COOP__CUDA

/*
 * A struct's last member, which has it passed and returned by address. The fields of a struct that goes by value stay
 * unknown until late, so every path that they rule out is optimized before it is dropped. A move constructor is the
 * least that has this effect: such a struct still copies, and may still stand in a union.
 */
struct coop__by_address {
    coop__by_address() = default;
    coop__by_address(const coop__by_address &) = default;
    __host__ __device__ __forceinline__ coop__by_address(coop__by_address &&) {}
    coop__by_address &operator=(const coop__by_address &) = default;
};
#define COOP__BY_ADDRESS coop__by_address by_address;

/* The type of a large function's parameter that it only reads. One of its own would make that slower to inline. */
#define COOP__IN(T) const T &

#else

#define COOP__BY_ADDRESS
#define COOP__IN(T) T

#endif

/*
 * The function f, hidden from the inliner until it can tell that `known` is below 2^31. Inlining starts at the leaves,
 * so it would otherwise copy all of f's cases into each caller in turn, before a constant from the kernel picks one.
 */
#if COOP__CUDA && !defined(__CUDACC_DEBUG__)
#define COOP__ONCE_KNOWN(known, f) ((int)(known) < 0 ? (decltype(&f))1 : f)
#elif COOP__PTX && !COOP__CUDA
#define COOP__ONCE_KNOWN(known, f) ((int)(known) < 0 ? (__typeof__(&f))1 : f)
#else
#define COOP__ONCE_KNOWN(known, f) f
#endif

/*
 * The function f, hidden until its caller is inlined in a kernel, where most such calls are dead. `c` is a context, or
 * has a copy of its max_threads. A hidden function is also optimized once by itself, which costs clang more than it
 * saves.
 */
#if COOP__CUDA
#define COOP__IN_KERNEL(c, f) COOP__ONCE_KNOWN((c)->max_threads, f)
#else
#define COOP__IN_KERNEL(c, f) f
#endif

/* An if on a constant. Where it fails, no COOP__LAZY function in its statement is parsed. */
#ifdef __cpp_if_constexpr
#define COOP__IF_CONSTANT if constexpr
#else
#define COOP__IF_CONSTANT if
#endif

#endif
