/* What the host's calls do to the order among streams, and to what counts as written. See cpu_checker. */
#ifndef COOP__CHECK_HOST_CALLS_H
#define COOP__CHECK_HOST_CALLS_H

#include "queues.h"

#include "cpu/checker.h"

bool coop__track_allocation(device_allocation *allocation);
void coop__track_write(const device_allocation *allocation, size_t offset, size_t bytes);
void coop__untrack_allocation(device_allocation *allocation);
coop_status coop__track_transfer(const cpu_transfer *transfer);
coop_status coop__track_pinned_free(const device_allocation *allocation);
void coop__track_launch(cpu_launch *launch);
coop_status coop__track_stream(cpu_stream *stream, stream_action action, cpu_event *event);

/* See coop__start_of_overlap. */
work_id coop__overlap_on(coop_stream stream);

#endif
