/*
 * The <math.h> that clang gets on a GPU. It is portable code over the operations that hardware has (fma, sqrt, rint and
 * the like, which must be declared first), so tests/math.c can hold it against libm on any machine.
 *
 * Each polynomial is a weighted minimax fit; its comment gives the function, the range and the error of the fit.
 */
#ifndef COOP__LIBC_MATH_FUNCTIONS_H
#define COOP__LIBC_MATH_FUNCTIONS_H

#include "exponential.h"
#include "logarithm.h"
#include "single.h"
#include "trigonometric.h"

#endif
