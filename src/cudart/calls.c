/* What all calls share: the lock, each thread's last error, and the fault that sticks. */
#include "runtime.h"

#include "check/host_access.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static _Thread_local cuda_error last_error;

/* The lock guards these. */
static struct {
    const char *name;
    bool per_thread;
    const call_chain *callers;
} call;
static cuda_error fault;
static bool fault_is_known;

static void take_lock(void) { pthread_mutex_lock(&lock); }
static void release_lock(void) { pthread_mutex_unlock(&lock); }

/* A child must not inherit the lock from a thread that it does not have. */
__attribute__((constructor)) static void guard_forks(void) { pthread_atfork(take_lock, release_lock, release_lock); }

cuda_error coop__begin_call(const char *name, call_kind kind, bool per_thread)
{
    take_lock();
    call.name = name;
    call.per_thread = per_thread;
    call.callers = NULL;
    if (kind == WAITS) return coop__learn_of_fault();
    return kind == QUEUES && fault_is_known ? fault : cudaSuccess;
}

cuda_error coop__end_call(cuda_error error)
{
    if (error) last_error = error;
    release_lock();
    return error;
}

bool coop__was_called(void) { return call.name; }
const char *coop__current_call(void) { return call.name; }
bool coop__call_is_per_thread(void) { return call.per_thread; }
void coop__blame(const call_chain *callers) { call.callers = callers; }

void coop__set_fault(const char *kind)
{
    static const struct {
        const char *kind;
        cuda_error error;
    } errors[] = {
        {"out-of-bounds", cudaErrorIllegalAddress},
        {"crash", cudaErrorIllegalAddress},
        {"stack-overflow", cudaErrorIllegalAddress},
        {"misaligned", cudaErrorMisalignedAddress},
        {"assertion", cudaErrorAssert},
        {"deadlock", cudaErrorLaunchTimeout},
        {"unsupported", cudaErrorNotSupported},
    };
    fault = cudaErrorLaunchFailure;
    for (size_t i = 0; kind && i < sizeof errors / sizeof *errors; i++)
        if (strcmp(errors[i].kind, kind) == 0) fault = errors[i].error;
}

bool coop__has_fault(void) { return fault; }

cuda_error coop__learn_of_fault(void)
{
    fault_is_known = fault;
    return fault;
}

void coop__clear_fault(void)
{
    fault = last_error = cudaSuccess;
    fault_is_known = false;
}

static cuda_error look_at_last_error(bool clears)
{
    take_lock();
    cuda_error error = fault_is_known ? fault : last_error;
    if (clears) last_error = cudaSuccess;
    release_lock();
    return error;
}

EXPORTED(cuda_error, cudaGetLastError, void) { return look_at_last_error(true); }
EXPORTED(cuda_error, cudaPeekAtLastError, void) { return look_at_last_error(false); }

#define NAME_CASE(name, number, text) \
    case name: return #name;
#define TEXT_CASE(name, number, text) \
    case name: return text;

static const char *name_of(cuda_error error)
{
    switch (error) {
        CUDA_ERRORS(NAME_CASE)
    default: return "unrecognized error code";
    }
}

EXPORTED(const char *, cudaGetErrorName, cuda_error error) { return name_of(error); }

EXPORTED(const char *, cudaGetErrorString, cuda_error error)
{
    switch (error) {
        CUDA_ERRORS(TEXT_CASE)
    default: return name_of(error);
    }
}

static source_place locate_call(void)
{
    call_chain callers = call.callers ? *call.callers : coop__callers();
    return coop__locate_caller(&callers);
}

void coop__note_launch(void)
{
    flockfile(stderr);
    source_place place = locate_call();
    if (place.is_exact) coop__note("the library launched this kernel for the call at %s", place.name.text);
    funlockfile(stderr);
}

static void report(cuda_error error, const char *format, va_list arguments)
{
    char message[1024];
    vsnprintf(message, sizeof message, format, arguments);
    reporter reports = coop__host_reporter(call.name);
    fflush(stdout);
    flockfile(stderr);
    source_place place = locate_call();
    bool is_printed = true;
    if (error == cudaErrorNotSupported)
        coop__report_error(&reports, place.name.text, "unsupported", "%s", message);
    else
        is_printed = coop__report_warning(&reports, place.name.text, "failed-call", "%s fails with %s: %s", call.name,
                                          name_of(error), message);
    if (is_printed && place.caveat) coop__note("%s", place.caveat);
    funlockfile(stderr);
}

cuda_error coop__refuse_call(cuda_error error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report(error, format, arguments);
    va_end(arguments);
    return error;
}

cuda_error coop__cannot_run(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report(cudaErrorNotSupported, format, arguments);
    va_end(arguments);
    return cudaErrorNotSupported;
}
