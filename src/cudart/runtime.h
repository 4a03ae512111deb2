/*
 * The stand-in for CUDA's runtime. Each call holds one lock from start to end, and does its work on the CPU back end
 * before it returns. Only the checker's clocks know what could have overlapped on a GPU.
 */
#ifndef COOP__CUDART_RUNTIME_H
#define COOP__CUDART_RUNTIME_H

#include "abi.h"

#include "cpu/checker.h"

/* What a call does once a kernel has faulted. As on a GPU, the host learns of that only when it waits. */
typedef enum {
    ANSWERS, /* it works as before */
    QUEUES,  /* it gives the fault, once that is known */
    WAITS,   /* it gives the fault, and so makes it known */
} call_kind;

/* calls.c. `per_thread` tells what a null stream means. The call does its work only if this gives no error. */
cuda_error coop__begin_call(const char *name, call_kind kind, bool per_thread);
cuda_error coop__end_call(cuda_error error);
/* Whether the process has made any call, or has any CUDA file. */
bool coop__was_called(void);
const char *coop__current_call(void);
bool coop__call_is_per_thread(void);

#define EXPORTED(type, name, ...)        \
    COOP__EXPORT type name(__VA_ARGS__); \
    type name(__VA_ARGS__)

#define DEFINE_CALL(symbol, name, kind, per_thread, work, ...)         \
    EXPORTED(cuda_error, symbol, __VA_ARGS__)                          \
    {                                                                  \
        cuda_error refusal = coop__begin_call(name, kind, per_thread); \
        return coop__end_call(refusal ? refusal : (work));             \
    }

/* Defines a call of the runtime, whose result is the expression `work`. Its parameters come last. */
#define CALL(name, kind, work, ...) DEFINE_CALL(name, #name, kind, false, work, __VA_ARGS__)
/* And a second one, under the name that it has in a file built with --default-stream per-thread. */
#define STREAM_CALL(name, suffix, kind, work, ...)           \
    DEFINE_CALL(name, #name, kind, false, work, __VA_ARGS__) \
    DEFINE_CALL(name##suffix, #name, kind, true, work, __VA_ARGS__)

/* Gives a result through a pointer of the program's. */
#define GIVE(pointer, value) ((pointer) ? (*(pointer) = (value), cudaSuccess) : cudaErrorInvalidValue)

/* Warns that the call fails by the program's mistake, which many programs would not notice. Returns `error`. */
PRINTF_LIKE(2) cuda_error coop__refuse_call(cuda_error error, const char *format, ...);
/* Reports the error `unsupported` at the program's line, and returns cudaErrorNotSupported. */
PRINTF_LIKE(1) cuda_error coop__cannot_run(const char *format, ...);
/* Adds the program's line to the last report. */
void coop__note_launch(void);
/* Until the call ends, those three name this line. */
void coop__blame(const call_chain *callers);

/* A launch has stopped, with a report of this kind. Nothing more runs until cudaDeviceReset. */
void coop__set_fault(const char *kind);
bool coop__has_fault(void);
/* For a call that turns out to wait. */
cuda_error coop__learn_of_fault(void);
void coop__clear_fault(void);

/* streams.c. Finds the back end's stream for one of the program's, and replaces `*stream` with a handle for that. */
cuda_error coop__find_stream(coop_stream *stream, cpu_stream **found);
/* events.c */
cuda_error coop__record_event(const void *handle, coop_stream stream);

/* devices.c */
static inline cuda_error check_device(int device) { return device ? cudaErrorInvalidDevice : cudaSuccess; }

/* memory.c. False unless the address is in an allocation that has not been freed. */
bool coop__find_live_allocation(const void *address, device_allocation *found);

/* process.c. Whether COOP_KERNELS and COOP_LAUNCHES let a kernel's launch be checked, where it had `earlier` ones. */
bool coop__checks_launch(const char *kernel, unsigned long long earlier);
/* How many reports so far could name no line of the user's. */
unsigned long coop__reports_in_libraries(void);

#endif
