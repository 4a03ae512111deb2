/* Where each compiler finds the standard names. */
#ifndef COOP__TARGET_LIBC_H
#define COOP__TARGET_LIBC_H

#include "compiler.h"

#ifdef __CUDACC_RTC__
/* NVRTC has the functions built in, and no headers. */
#include "ptx/nvrtc_names.h"
#else
#include <float.h>
#include <limits.h>
#include <stddef.h>
#include <stdint.h>

#if COOP__PTX && !COOP__CUDA
#include "libc/assert.h"
#include "libc/math.h"
#include "libc/stdio.h"
#include "libc/stdlib.h"
#include "libc/string.h"
#else
#include <assert.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#endif
#endif

#if !COOP__PTX
#include "cpu/libc.h"
#endif

#endif
