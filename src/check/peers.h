/*
 * A block's shared memory lasts from its start until its last thread returns. So another block's access must happen
 * after something that the owner did, and before the end of one of the owner's threads, however this run turned out.
 */
#ifndef COOP__CHECK_PEERS_H
#define COOP__CHECK_PEERS_H

#include "trace.h"

/* An access to another block's shared memory, and the end of a block, which must come after each. */
void coop__trace_visit(const probe *p);
void coop__trace_block_end(cpu_thread *last);

#endif
