/* Compares the calls that a group's members must all make, but in which none waits for another. */
#ifndef COOP__CHECK_AGREEMENT_H
#define COOP__CHECK_AGREEMENT_H

#include "trace.h"

/* Once every thread has returned. */
void coop__report_disagreements(cpu_launch *launch);
void coop__free_ledger(struct ledger *book);

#endif
