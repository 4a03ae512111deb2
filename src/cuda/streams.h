/* Streams on a GPU, as backend.h describes these functions. */
#ifndef COOP__CUDA_STREAMS_H
#define COOP__CUDA_STREAMS_H

#include "runtime/backend.h"

/* How many destroyed streams of one context coop can still tell from live ones. docs/host.md states the number. */
enum { COOP__HELD_BACK_STREAMS = 16 };

coop_status coop__cuda_stream_create(coop_stream *stream);
bool coop__cuda_stream_is_destroyed(coop_stream stream);
coop_status coop__cuda_stream_synchronize(coop_stream stream);
coop_status coop__cuda_stream_wait(coop_stream stream, coop_stream other);
coop_status coop__cuda_stream_destroy(coop_stream stream);

#endif
