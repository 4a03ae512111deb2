/* What the parts of the mock share. */
#ifndef MOCK_INTERNAL_H
#define MOCK_INTERNAL_H

#include "mock_cuda.h"

#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { INVALID_CONTEXT = 201, NO_BINARY = 209, INVALID_PTX = 218, NOT_FOUND = 500, DESTROYED = 709, CAPTURING = 900 };
enum { MOST_ALLOCATIONS = 1024, MOST_OBJECTS = 512, MOST_STREAMS = 64 };

struct CUctx_st {
    unsigned long long id; /* 0 until it is retained, and after a reset */
    CUdevice device;
};

extern pthread_mutex_t mock_lock;
extern atomic_int mock_next_id, mock_captures, mock_relaxed_captures, mock_ticks;
extern _Thread_local CUcontext mock_current;
extern _Thread_local CUstreamCaptureMode mock_capture_mode;

CUresult mock_answer(CUresult result);
CUresult mock_break_rule(CUresult result);
CUresult mock_context_error(void);
CUresult mock_unsafe_call_error(void);
CUresult mock_stream_error(CUstream stream);
CUresult mock_wait_error(void);
char *mock_find_memory(CUdeviceptr address, size_t bytes);

#endif
