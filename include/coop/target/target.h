/* The target layer: what the hardware offers, under one set of names. The files of cpu/ state the contracts. */
#ifndef COOP__TARGET_H
#define COOP__TARGET_H

#include "../detail/base/hints.h"
#include "../detail/base/language.h"

#if COOP__PTX
#include "ptx/arithmetic.h"
#include "ptx/entry.h"
#include "ptx/half.h"
#include "ptx/integer.h"
#include "ptx/math.h"
#include "ptx/matrix.h"
#include "ptx/pipeline.h"
#include "ptx/primitives.h"
#include "ptx/vector.h"
#else
#include "cpu/arithmetic.h"
#include "cpu/entry.h"
#include "cpu/half.h"
#include "cpu/integer.h"
#include "cpu/math.h"
#include "cpu/matrix.h"
#include "cpu/pipeline.h"
#include "cpu/primitives.h"
#include "cpu/vector.h"
#endif

#endif
