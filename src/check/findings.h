/* The faults that let a launch go on, so that one run shows all of them. They are reported when it ends. */
#ifndef COOP__CHECK_FINDINGS_H
#define COOP__CHECK_FINDINGS_H

#include "trace.h"

/* `lanes` of the earlier access are not ordered before the probe's. */
void coop__found_race(const probe *p, const word_access *earlier, uint32_t lanes);
void coop__found_uninitialized(const probe *p);
void coop__found_dead_block(const probe *p, bool too_late);
/* Takes back the races between plain reads at a site and atomics. */
void coop__withdraw_races_with_atomics(traced_launch *trace, coop__site site);

void coop__report_findings(cpu_launch *launch);

#endif
