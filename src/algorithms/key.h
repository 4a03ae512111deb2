/* Between the bits of an element, of an unsigned type, and its key. See coop__key_map. */
#ifndef COOP__ALGORITHMS_KEY_H
#define COOP__ALGORITHMS_KEY_H

#include "element.h"

#define SIGN_BIT ((element)1 << (8 * sizeof(element) - 1))
#define INFINITY_BITS ((element)(sizeof(element) == 4 ? 0x7f800000ULL : 0x7ff0000000000000ULL))

COOP_FN element mirror_negative(coop__key_map keys, element x)
{
    return x & SIGN_BIT ? x ^ (element)keys.magnitude : x;
}
COOP_FN element key_of(coop__key_map keys, element x) { return mirror_negative(keys, x) ^ (element)keys.flip; }
COOP_FN element element_of(coop__key_map keys, element key) { return mirror_negative(keys, key ^ (element)keys.flip); }

/* Every element has an ordinal of its own, and those of the NaNs are the greatest. */
COOP_FN element ordinal_of(coop__key_map keys, element x) { return key_of(keys, x) - (element)keys.rotation; }
COOP_FN element element_with(coop__key_map keys, element ordinal)
{
    return element_of(keys, ordinal + (element)keys.rotation);
}

/* An ordinal under which all NaNs tie. */
COOP_FN element tying_ordinal_of(coop__key_map keys, element x)
{
    element ordinal = ordinal_of(keys, x);
    return ordinal < (element)keys.first_nan ? ordinal : (element)keys.first_nan;
}

#endif
