/* The host's side of keys: how each type is ordered, and which keys a comparison keeps. */
#ifndef COOP__ALGORITHMS_ORDER_H
#define COOP__ALGORITHMS_ORDER_H

#include "job.h"

#include <coop/device.h>

coop__key_map coop__key_map_of(coop_type type, bool descending);

/* Sets a select job's key map and range. */
void coop__keep_where(coop__job *job, coop_type type, coop_comparison comparison, const void *value);

#endif
