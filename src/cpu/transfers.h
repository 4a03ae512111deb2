/* Copies and fills, and the pinned memory that serves them. */
#ifndef COOP__CPU_TRANSFERS_H
#define COOP__CPU_TRANSFERS_H

#include "streams.h"

/* COOP_INVALID unless each side lies in the memory that it must. */
coop_status coop__check_transfer(const coop__transfer *transfer);
/* With a null stream, the host waits for it. After the checker's COOP_FAULT the bytes still move. */
coop_status coop__run_transfer(const coop__transfer *transfer, cpu_stream *stream);

/* As backend.h describes them. */
coop_status coop__cpu_upload(void *device, const void *host, size_t bytes);
coop_status coop__cpu_download(void *host, const void *device, size_t bytes);
coop_status coop__cpu_fill(void *device, int byte, size_t bytes);
coop_status coop__cpu_allocate_pinned(void **host, size_t bytes);
coop_status coop__cpu_release_pinned(void *host);

#endif
