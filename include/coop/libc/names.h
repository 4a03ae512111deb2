/* Where each compiler finds the standard names. */
#ifndef COOP__LIBC_NAMES_H
#define COOP__LIBC_NAMES_H

#include "../detail/base/compiler.h"

#ifdef __CUDACC_RTC__
/* NVRTC has the functions built in, and no headers. */
#include "nvrtc_names.h"
#else
#include <float.h>
#include <limits.h>
#include <stddef.h>
#include <stdint.h>

#if COOP__PTX && !COOP__CUDA
#include "assert.h"
#include "math.h"
#include "stdio.h"
#include "stdlib.h"
#include "string.h"
#else
#include <assert.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#endif
#endif

/* The host's libm has these, and declares them only on request. */
#if !COOP__PTX && !defined(__cplusplus) && !defined(__USE_GNU)
void sincos(double x, double *sine, double *cosine);
void sincosf(float x, float *sine, float *cosine);
double exp10(double x);
float exp10f(float x);
#endif

#if !COOP__PTX
#include "../target/cpu/libc.h"
#endif

#endif
