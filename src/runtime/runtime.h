/* Which back end this process uses. */
#ifndef COOP__RUNTIME_RUNTIME_H
#define COOP__RUNTIME_RUNTIME_H

#include "backend.h"

/* Chosen at the first call, for good. Null if there is none: the caller then returns COOP_NO_DEVICE. */
const coop__backend *coop__active_backend(void);

#endif
