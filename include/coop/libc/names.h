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

#if !COOP__PTX
#include "../target/cpu/libc.h"
#endif

#endif
