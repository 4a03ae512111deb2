/* What is known of a block's pipelines, for the rules that no single thread can check. */
#ifndef COOP__CPU_PIPELINES_H
#define COOP__CPU_PIPELINES_H

#include "machine.h"

/* For a block's last thread, as it ends. Faults if a stage or a copy was never waited for. */
void coop__end_pipelines(cpu_thread *last);
void coop__free_pipelines(cpu_block *block);
/* What a thread that is stuck at this site waits for, if it is a pipeline's call, and else null. */
const char *coop__explain_pipeline_hang(coop__site site);

#endif
