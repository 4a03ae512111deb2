/*
 * An asynchronous download into pinned memory lands as late as it may: when the host has waited for it, or another copy
 * uses those bytes. So even code that is not checked gets stale values if it reads too soon. The caller holds
 * LOCK_CHECKER.
 */
#ifndef COOP__CHECK_LANDINGS_H
#define COOP__CHECK_LANDINGS_H

#include "queues.h"

#include <stddef.h>

/* Keeps the bytes as they now are. False, with nothing done, when out of memory. */
bool coop__delay_landing(work_id work, char *to, const char *from, size_t bytes);
/* Lands the downloads that the host has waited for, and those that touch the range, which may be empty. */
void coop__land(const char *start, size_t bytes);

#endif
