/* Compile errors for arguments that a call cannot take, where a C compiler would only warn. */
#ifndef COOP__BASE_REQUIRE_H
#define COOP__BASE_REQUIRE_H

#include "types.h"

/*
 * COOP__REQUIRE(c, text)     an expression that compiles only if the constant c holds
 * COOP__REQUIRE_TO(T, U, p)  the same, if p points to T, to U or to void. U is T's unsigned twin, or char
 * COOP__INDICES(p)           p, which compiles only if it is null or points to 8-byte integers
 * COOP__FORMER(a, b)         a, where the two may hold commas that the preprocessor would split at
 */
#ifdef __cplusplus

template <bool holds> struct coop__requirement {
    static_assert(holds, "coop: the manual does not allow this type or size for an argument of this call");
};

#define COOP__REQUIRE(condition, text) (void)sizeof(coop__requirement<(condition)>)
#define COOP__REQUIRE_TO(T, U, ...) (void)0
#define COOP__INDICES(p) (p)

#else

#define COOP__REQUIRE(condition, text)   \
    (void)sizeof(struct {                \
        _Static_assert(condition, text); \
        char unused;                     \
    })
#define COOP__REQUIRE_TO(T, U, ...)       \
    COOP__REQUIRE(_Generic((__VA_ARGS__), \
                      T *: 1,             \
                      const T *: 1,       \
                      U *: 1,             \
                      const U *: 1,       \
                      void *: 1,          \
                      const void *: 1,    \
                      int: 1,             \
                      default: 0),        \
                  "this call takes a pointer to " #T ", and its argument points to another type")
#define COOP__INDICES(p)                                                                                   \
    (COOP__REQUIRE(_Generic((p),                                                                           \
                       long long *: 1,                                                                     \
                       unsigned long long *: 1,                                                            \
                       long *: 1,                                                                          \
                       unsigned long *: 1,                                                                 \
                       void *: 1,                                                                          \
                       int: 1,                                                                             \
                       default: 0),                                                                        \
                   "this call writes coop_index values, of 8 bytes each, so it needs a pointer to those"), \
     (coop_index *)(p))
#define COOP__FORMER(...) __builtin_choose_expr(1, __VA_ARGS__)

#endif

#endif
