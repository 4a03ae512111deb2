/* COOP__KEY_TYPE_OF(T): the coop__scalar of a number, or one of two more codes for the 16-bit floats. */
#ifndef COOP__VALUE_KEY_TYPE_H
#define COOP__VALUE_KEY_TYPE_H

#include "../../half.h"
#include "../base/language.h"

#define COOP__KEY_F16 COOP__SCALAR(COOP__F32, 2)
#define COOP__KEY_BF16 COOP__SCALAR(COOP__F64, 2)

#ifdef __cplusplus
template <class T> struct coop__key : coop__number<T> {
};
template <> struct coop__key<coop_f16> {
    enum : coop__scalar { scalar = COOP__KEY_F16 };
};
template <> struct coop__key<coop_bf16> {
    enum : coop__scalar { scalar = COOP__KEY_BF16 };
};
#define COOP__KEY_TYPE_OF(T) coop__key<T>::scalar
#else
#define COOP__KEY_TYPE_OF(T)       \
    _Generic((T *)0,               \
        coop_f16 *: COOP__KEY_F16, \
        coop_bf16 *: COOP__KEY_BF16 COOP__WIDE_NUMBERS(COOP__CASE) COOP__NARROW_NUMBERS(COOP__CASE))
#endif

#endif
