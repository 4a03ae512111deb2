/* Defining kernels, and entering coop from a kernel of the user's own. */
#ifndef COOP__KERNEL_H
#define COOP__KERNEL_H

#include "detail/exchange/enter.h"
#include "shape.h"

#if !COOP__PTX
#include "launch.h"
#endif

/* COOP_KERNEL(name, shape, (type, name)...) { ... }, with 0 to 24 parameters. Inside, `self` is the calling thread. */
#define COOP_KERNEL(name, ...) COOP__KERNEL(name, 0, __VA_ARGS__)
/* The same, with all blocks resident at once. Its GPU entry point takes the workspace as a last parameter. */
#define COOP_COOPERATIVE_KERNEL(name, ...) COOP__KERNEL(name, 1, __VA_ARGS__)
/* COOP_DECLARE_KERNEL(name, (type, name)...); lets another file launch it. */
#define COOP_DECLARE_KERNEL(...) COOP__APPLY(COOP__DECLARE_KERNEL, COOP__FIRST(__VA_ARGS__), __VA_ARGS__)

/* Declare `self` in the user's own __global__ function. With clusters, every thread of the cluster must come by. */
#define COOP_ENTER(self, shape) COOP__ENTER(self, shape, 0, 0)
#define COOP_ENTER_COOPERATIVE(self, shape, workspace) COOP__ENTER(self, shape, 1, workspace)

#define COOP__TYPE_OF(type, name) type
#define COOP__NAME_OF(type, name) name
#define COOP__PARAMETER(ignored, from_end, pair) , COOP__NAMED(COOP__TYPE_OF pair) COOP__NAME_OF pair
#define COOP__BODY_HEAD(name, ...) \
    COOP__BODY void coop__body__##name(COOP__UNUSED coop_group self COOP__EACH(COOP__PARAMETER, __VA_ARGS__))

#define COOP__KERNEL(name, cooperative, ...)                                                          \
    typedef COOP__FIRST(__VA_ARGS__) coop__shape__##name;                                             \
    COOP__STATIC_ASSERT(COOP__COUNT_REST(__VA_ARGS__) <= 24, "a kernel takes at most 24 parameters"); \
    COOP__BODY_HEAD(name, __VA_ARGS__);                                                               \
    COOP__DEFINE_ENTRY(name, coop__shape__##name, cooperative, __VA_ARGS__)                           \
    COOP__BODY_HEAD(name, __VA_ARGS__)

#endif
