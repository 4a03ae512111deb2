/*
 * The <math.h> that clang gets on a GPU. It is portable code over the operations that hardware has (fma, sqrt, rint and
 * the like, which must be declared first), so tests/device/math.c can hold it against libm on any machine.
 *
 * generated.h has the polynomials, and says what function each one fits.
 */
#ifndef COOP__LIBC_MATH_FUNCTIONS_H
#define COOP__LIBC_MATH_FUNCTIONS_H

#include "exponential.h"
#include "gamma.h"
#include "logarithm.h"
#include "single.h"
#include "trigonometric.h"

#endif
