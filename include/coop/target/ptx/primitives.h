/* The hardware's primitives. cpu/primitives.h states their contracts. */
#ifndef COOP__TARGET_PTX_PRIMITIVES_H
#define COOP__TARGET_PTX_PRIMITIVES_H

#include "primitives/atomic.h"
#include "primitives/barrier.h"
#include "primitives/cluster.h"
#include "primitives/early.h"
#include "primitives/fault.h"
#include "primitives/memory.h"
#include "primitives/warp.h"

#endif
