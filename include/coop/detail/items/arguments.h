/* Compile errors for the arguments of the calls on tiles. Each macro gives its argument, and evaluates it once. */
#ifndef COOP__ITEMS_ARGUMENTS_H
#define COOP__ITEMS_ARGUMENTS_H

#include "../value/element.h"

/*
 * COOP__HOLDS(xs, n)     whether xs is a pointer, or an array of at least n elements
 * COOP__BLANK(T)         a pointer to a T, which lasts to the end of the statement
 * COOP__OUTPUT(T, xs)    xs, which points to a T that is not const
 * COOP__CARRY(T, carry)  carry, which is null or points to a T
 */
#ifdef __cplusplus
template <class T> struct coop__length {
    enum { value = 0x7fffffff };
};
template <class T, decltype(sizeof 0) n> struct coop__length<T[n]> {
    enum { value = n };
};
#define COOP__HOLDS(xs, n) ((int)coop__length<decltype(xs)>::value >= (int)(n))
#define COOP__BLANK(T) coop__address_of(T())
#define COOP__OUTPUT(T, xs) coop__value_of<T *>(xs)
#define COOP__CARRY(T, carry) coop__value_of<T *>(carry)
#else
#define COOP__HOLDS(xs, n) \
    (__builtin_types_compatible_p(__typeof__(xs), __typeof__(&*(xs))) || sizeof(__typeof__(xs)) >= (n) * sizeof *(xs))
#define COOP__BLANK(T) ((T[1]){0})
#define COOP__OUTPUT(T, xs)                                                               \
    (COOP__REQUIRE(_Generic((xs), T *: 1, default: 0),                                    \
                   "an array that this call writes is const, or not of the items' type"), \
     (xs))
#define COOP__CARRY(T, carry)                                                        \
    (COOP__REQUIRE(_Generic((carry), T *: 1, void *: 1, int: 1, default: 0),         \
                   "the carry is null, or points to a variable of the items' type"), \
     (T *)(carry))
#endif

#define COOP__ITEM_TYPE(xs) COOP__TYPEOF(*(xs))
#define COOP__ITEM_BYTES(xs) COOP__BYTES(COOP__ELEMENT_AT(xs))

#define COOP__ITEMS(xs, n)                                                                              \
    (COOP__REQUIRE((n) >= 1 && (n) <= 32, "the number of a thread's items is a constant from 1 to 32"), \
     COOP__REQUIRE(COOP__HOLDS(xs, n), "the thread's array has fewer elements than the call takes"), (coop__u32)(n))

/* Compiles only for pointers to one type. Neither is evaluated. */
#define COOP__SAME_TYPE(a, b) (void)sizeof(&*(a) - &*(b))

#endif
