/* Between an array and an instance's elements, whether the array holds them whole or in 16 bits. See coop__storage. */
#ifndef COOP__ALGORITHMS_ELEMENT_H
#define COOP__ALGORITHMS_ELEMENT_H

#include "basics.h"

typedef union {
    element whole;
    unsigned word;
} element_word;

COOP_FN bool has_halves(coop__storage storage) { return TAKES_HALVES && storage != STORED_WHOLE; }

COOP_FN element widened(coop__storage storage, unsigned half)
{
    element_word x = {0};
    x.word = widen_half(storage, half);
    return x.whole;
}

COOP_FN unsigned short narrowed(coop__storage storage, element whole)
{
    element_word x = {whole};
    return narrow_word(storage, x.word);
}

COOP_FN void *element_at(coop__storage storage, const void *array, coop_index i)
{
    return (char *)array + i * (has_halves(storage) ? 2 : (coop_index)sizeof(element));
}

COOP_FN element load_element(coop__storage storage, const void *array, coop_index i)
{
    return has_halves(storage) ? widened(storage, ((const unsigned short *)array)[i]) : ((const element *)array)[i];
}

COOP_FN void store_element(coop__storage storage, void *array, coop_index i, element x)
{
    if (has_halves(storage))
        ((unsigned short *)array)[i] = narrowed(storage, x);
    else
        ((element *)array)[i] = x;
}

#endif
