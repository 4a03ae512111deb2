/* coop: cooperative thread groups for GPU kernels, in plain C. This is the one header that users include. */
#ifndef COOP__COOP_H
#define COOP__COOP_H

#include "libc.h"

#include "atomic.h"
#include "bits.h"
#include "broadcast.h"
#include "copy.h"
#include "count.h"
#include "early.h"
#include "half.h"
#include "items.h"
#include "kernel.h"
#include "loop.h"
#include "matrix.h"
#include "per_warp.h"
#include "pipeline.h"
#include "reduce.h"
#include "scan.h"
#include "shape.h"
#include "shared.h"
#include "shuffle.h"
#include "sort.h"
#include "split.h"
#include "sync.h"
#include "top_k.h"
#include "vector.h"
#include "vote.h"

#if COOP__HAS_HOST_INTERFACE
#include "device.h"
#include "host.h"
#endif

#endif
