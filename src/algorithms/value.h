/*
 * The arithmetic of one instance of the kernels. Its file of instances/ includes coop.h, and then defines:
 *
 *     INSTANCE   the end of its kernels' names
 *     element    the type in memory, and VIEW, the field of a coop_vector that has it
 *     value      the type that is folded
 *     TAKES_HALVES  1 if the elements may be stored in 16 bits
 *     BY_KEY     0 to add values. 1 to take the least of unsigned keys, which serves min and max of every type
 */
#ifndef COOP__ALGORITHMS_VALUE_H
#define COOP__ALGORITHMS_VALUE_H

#include "element.h"
#include "job.h"

enum { PER_VECTOR = VECTOR_BYTES / sizeof(element) };

#if BY_KEY
#include "key.h"

#define FOLD COOP_MIN
#define NEUTRAL (~(value)0)
#define NAN_KEY (NEUTRAL - 1) /* loses to every number */

COOP_FN value combine(value a, value b) { return a < b ? a : b; }

COOP_FN value to_value(coop__key_map keys, element x)
{
    return (x & (element)keys.magnitude) > INFINITY_BITS ? NAN_KEY : key_of(keys, x);
}

COOP_FN element to_element(coop__key_map keys, value key)
{
    element x = element_of(keys, key);
    return keys.magnitude && key == NEUTRAL ? x & (SIGN_BIT | INFINITY_BITS) : x;
}
#else
#define FOLD COOP_SUM
#define NEUTRAL ((value)0)
#define to_value(keys, x) (x)
#define to_element(keys, x) (x)

COOP_FN value combine(value a, value b) { return a + b; }
#endif

#endif
