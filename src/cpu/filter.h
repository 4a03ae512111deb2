/* Which reports the user wants: COOP_IGNORE and COOP_STRICT. */
#ifndef COOP__CPU_FILTER_H
#define COOP__CPU_FILTER_H

#include <coop/host.h>

typedef struct {
    const char *ignored; /* the value of COOP_IGNORE, which has been checked; never null */
    bool names_lines;    /* some entry has a FILE:LINE */
    bool strict;         /* warnings are errors */
} report_filter;

/* Sets all but `strict`. */
coop_status coop__read_ignored(report_filter *filter);

/* Whether a report at "file:line" is silenced. With a null `place`, whether the kind is silenced everywhere. */
bool coop__ignores(const report_filter *filter, const char *kind, const char *place);

#endif
