/* The target layer: what the hardware offers, under one set of names. cpu/primitives.h states the contracts. */
#ifndef COOP__TARGET_H
#define COOP__TARGET_H

#include "../detail/base/bits.h"
#include "../detail/base/hints.h"
#include "../detail/base/language.h"

#if COOP__PTX
#include "ptx/arithmetic.h"
#include "ptx/atomic.h"
#include "ptx/barrier.h"
#include "ptx/cluster.h"
#include "ptx/early.h"
#include "ptx/entry.h"
#include "ptx/fault.h"
#include "ptx/memory.h"
#include "ptx/warp.h"
#else
#include "cpu/arithmetic.h"
#include "cpu/derived.h"
#include "cpu/entry.h"
#include "cpu/primitives.h"
#endif

#endif
