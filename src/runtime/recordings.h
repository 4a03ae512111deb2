/*
 * Which streams are recording a graph. Waiting for one, or using the default stream, which is ordered with it, would
 * spoil the recording in the driver. So coop refuses those first, and alike on both back ends.
 */
#ifndef COOP__RUNTIME_RECORDINGS_H
#define COOP__RUNTIME_RECORDINGS_H

#include "backend.h"

/* Null, or CUDA's cudaStreamLegacy. */
static inline bool coop__is_default_stream(coop_stream stream) { return (coop__u64)stream <= 1; }

coop_status coop__add_recording(coop_stream stream);
/* False if the stream was not recording. */
bool coop__remove_recording(coop_stream stream);

/* As coop__check_stream, and it also refuses a stream that is recording. */
coop_status coop__check_running_stream(const char *call, coop_stream stream);

#endif
