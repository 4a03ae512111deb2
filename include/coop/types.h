/* The plain types and constants that kernels and the host share. */
#ifndef COOP__TYPES_H
#define COOP__TYPES_H

#include "detail/base/types.h"
#include "version.h"

#endif
