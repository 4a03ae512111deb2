/* Dependent launch: a kernel whose config has `early` may start while the stream's previous kernel still runs. */
#ifndef COOP__EARLY_H
#define COOP__EARLY_H

#include "group.h"

/* A thread calls each of these for itself, with any group of its own. Neither waits for another thread of its kernel.
 */

/*
 * Waits until the previous kernel has ended, and its writes can be read. Some thread of an early kernel must call it.
 * A load through a COOP_RESTRICT pointer may be moved above it.
 */
#define coop_await_previous(g) coop__await_previous(COOP__AT(g, "coop_await_previous"))
/* An early kernel that comes next may start once each block of this one has called this, in any thread, or ended. */
#define coop_allow_next(g) coop__allow_next(COOP__AT(g, "coop_allow_next"))

COOP__INLINE void coop__await_previous(coop_group g)
{
    coop__visit(g.site);
    coop__await_dependency();
}

COOP__INLINE void coop__allow_next(coop_group g)
{
    coop__visit(g.site);
    coop__launch_dependents();
}

#endif
