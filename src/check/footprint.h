/* What a launch touched, read from its shadow memory when it has ended, for the races between streams. */
#ifndef COOP__CHECK_FOOTPRINT_H
#define COOP__CHECK_FOOTPRINT_H

#include "pending.h"
#include "trace.h"

void coop__add_launch_pending(queued_work *work, traced_launch *trace);

#endif
