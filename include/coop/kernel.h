/* Defining kernels, and entering coop from a kernel of the user's own. */
#ifndef COOP__KERNEL_H
#define COOP__KERNEL_H

#include "detail/exchange/enter.h"
#include "shape.h"

#if !COOP__PTX
#include "launch.h"

COOP__STATIC_ASSERT(
    COOP__ALIGNOF(coop_config) == COOP__ALIGNOF(void *),
    "coop's library was not built with packed structs; leave out -fpack-struct, and include coop before #pragma pack");
#endif

/* COOP_KERNEL(name, shape, (type, name)...) { ... }, with 0 to 24 parameters. Inside, `self` is the calling thread. */
#define COOP_KERNEL(name, ...) COOP__KERNEL_OR_ERROR(__VA_ARGS__)(name, 0, __VA_ARGS__)
/* The same, with all blocks resident at once. Its GPU entry point takes the workspace as a last parameter. */
#define COOP_COOPERATIVE_KERNEL(name, ...) COOP__KERNEL_OR_ERROR(__VA_ARGS__)(name, 1, __VA_ARGS__)
/* COOP_DECLARE_KERNEL(name, (type, name)...); lets another file launch it. */
#define COOP_DECLARE_KERNEL(...)                                                                                 \
    COOP__APPLY(COOP__PASTE(COOP__DECLARE_KERNEL, COOP__PARAMETER_ERROR(__VA_ARGS__)), COOP__FIRST(__VA_ARGS__), \
                __VA_ARGS__)

/* Declare `self` in the user's own __global__ function. With clusters, every thread of the cluster must come by. */
#define COOP_ENTER(self, shape) COOP__ENTER(self, shape, 0, 0)
#define COOP_ENTER_COOPERATIVE(self, shape, workspace) COOP__ENTER(self, shape, 1, workspace)

#define COOP__TYPE_OF(type, name) type
#define COOP__NAME_OF(type, name) name
#define COOP__PARAMETER(ignored, from_end, pair) , COOP__NAMED(COOP__TYPE_OF pair) COOP__NAME_OF pair
#define COOP__BODY_HEAD(name, ...) \
    COOP__BODY void coop__body__##name(COOP__UNUSED coop_group self COOP__EACH(COOP__PARAMETER, __VA_ARGS__))

#define COOP__KERNEL(name, cooperative, ...)                                                               \
    COOP__MARK(name) typedef COOP__FIRST(__VA_ARGS__) coop__shape__##name;                                 \
    COOP__STATIC_ASSERT(sizeof(((coop__shape__##name *)0)->coop__made_by_COOP_SHAPE), "");                 \
    COOP__STATIC_ASSERT(COOP__COUNT_REST(__VA_ARGS__) <= 24, "a kernel takes at most 24 parameters");      \
    struct coop__names__##name {                                                                           \
        char self COOP__EACH(COOP__NAME_ALONE, __VA_ARGS__);                                               \
    };                                                                                                     \
    COOP__STATIC_ASSERT(sizeof(struct coop__names__##name) == 1 + COOP__COUNT_REST(__VA_ARGS__),           \
                        "in the (type, name) of a parameter of " #name ", a * or [] belongs to the type"); \
    COOP__DESCRIBE(name, coop__shape__##name, cooperative, __VA_ARGS__)                                    \
    COOP__BODY_HEAD(name, __VA_ARGS__);                                                                    \
    COOP__DEFINE_ENTRY(name, coop__shape__##name, cooperative, __VA_ARGS__)                                \
    COOP__BODY_HEAD(name, __VA_ARGS__)
#define COOP__NAME_ALONE(ignored, from_end, pair) , COOP__NAME_OF pair

/* The Python package defines this, to record each kernel's shape and parameters. */
#ifndef COOP__DESCRIBE
#define COOP__DESCRIBE(...)
#endif

/* coopcc looks for this mark in the preprocessor's output, to learn which kernels a file has. */
#ifdef COOP__MARK_KERNELS
#define COOP__MARK(name) coop__a_kernel_is_here(#name)
#else
#define COOP__MARK(name)
#endif

/*
 * A declaration of the wrong form would give an error wherever the macros above use it, so it is given to one of the
 * macros below in their place. Each test yields nothing, or a comma and the ending of that macro's name.
 */
#define COOP__KERNEL_OR_ERROR(...) \
    COOP__PASTE(COOP__KERNEL,      \
                COOP__SECOND(~COOP__TEST_SHAPE(COOP__FIRST(__VA_ARGS__)) COOP__EACH(COOP__TEST_PAIR, __VA_ARGS__), ))
#define COOP__PARAMETER_ERROR(...) COOP__SECOND(~COOP__EACH(COOP__TEST_PAIR, __VA_ARGS__), )
#define COOP__TEST_SHAPE(shape) COOP__CHOOSE(COOP__NO_SHAPE shape(~), ())
#define COOP__NO_SHAPE(...) ~, (, _WITHOUT_SHAPE),
/* Only a list of two, with nothing after it but the (~), gets through to COOP__PAIR_ENDS_0. */
#define COOP__TEST_PAIR(ignored, from_end, pair) COOP__CHOOSE(COOP__PAIR pair(~), (, _WITHOUT_PAIRS))
#define COOP__PAIR(...) COOP__PASTE(COOP__PAIR_WITH_, COOP__COUNT_REST(__VA_ARGS__))
#define COOP__PAIR_WITH_1(...) COOP__PASTE(COOP__PAIR_ENDS_, COOP__COUNT_REST(__VA_ARGS__))
#define COOP__PAIR_ENDS_0 ~, (),

#define COOP__DECLARE_KERNEL_WITHOUT_PAIRS(name, ...) \
    COOP__STATIC_ASSERT(0, "write each parameter of " #name " as (type, name), as in (float *, out), (int, n)")
#define COOP__KERNEL_WITHOUT_PAIRS(name, ...)    \
    COOP__DECLARE_KERNEL_WITHOUT_PAIRS(name, ~); \
    COOP__BODY_HEAD(name, ~)
#define COOP__KERNEL_WITHOUT_SHAPE(name, ...)                                                                      \
    COOP__STATIC_ASSERT(0, "the kernel " #name " needs a shape: write COOP_KERNEL(name, shape, (type, name)...)"); \
    COOP__BODY_HEAD(name, ~)

#endif
