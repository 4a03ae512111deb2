/*
 * Carved arrays lie end to end, and a program may rely on that. So an address does not tell which array it was reached
 * from, and gaps between them would change what the program computes. Instead the process forks at a launch's first
 * COOP_CARVE. The child runs the rest of the launch as a trial, in which each carved array is a shared variable of its
 * own, with a gap around it. It tells the parent of the first access to a gap, and nothing else that it does is seen.
 */
#include "trial.h"

#include "warnings.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

typedef struct carved_array {
    coop__shared_site site;
    const struct carved_array *next;
    size_t offset; /* in the dynamic shared memory, outside the trial */
} carved_array;

typedef struct {
    code_origin origin;
    coop_index block;
    uint32_t thread;
    phrase message;
} overrun;

static const carved_array *arrays; /* only a child has any */

static time_t processor_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec;
}

void coop__end_trial(void) { _exit(0); }

/* The child waits until the real launch has ended. It might then loop on a wrong value, so its time is limited. */
static void become_trial(cpu_thread *self)
{
    traced_launch *trace = trace_of(self);
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, NULL);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    int nowhere = open("/dev/null", O_WRONLY);
    rlim_t seconds = 0;
    if (nowhere < 0 || dup2(nowhere, STDOUT_FILENO) < 0 || dup2(nowhere, STDERR_FILENO) < 0 || !coop__catch_signals()
        || read(trace->trial.socket, &seconds, sizeof seconds) != sizeof seconds)
        coop__end_trial();
    setrlimit(RLIMIT_CPU, &(struct rlimit){seconds, seconds});
    trace->trial.is_this_process = true;
    trace->ignored[DATA_RACE] = true;
    self->worker->layout.bytes = 0; /* the carved bytes would count twice */
}

static void begin_trial(cpu_thread *self, const void *pc)
{
    traced_launch *trace = trace_of(self);
    int ends[2] = {-1, -1};
    pid_t child = socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) ? -1 : fork();
    int error = errno, own = child == 0;
    trace->trial = (carving_trial){.child = child, .socket = ends[own], .began = processor_seconds()};
    if (ends[!own] >= 0) close(ends[!own]);
    if (child == 0) become_trial(self);
    if (child < 0)
        coop__add_warning(self, pc, "unchecked", NULL, "carved arrays are not checked for overruns: fork failed: %s",
                          strerror(error));
}

void *coop__trace_carve(cpu_thread *self, void *start, size_t bytes, const char *file, int line, const void *pc)
{
    if (!bytes || trace_of(self)->ignored[OUT_OF_BOUNDS]) return start;
    const carving_trial *trial = &trace_of(self)->trial;
    if (!trial->child && !trial->is_this_process) begin_trial(self, pc);
    if (!trial->is_this_process) return start;

    size_t offset = (size_t)((char *)start - (char *)coop__dynamic_shared());
    const carved_array *array = arrays;
    while (array && (array->offset != offset || array->site.bytes != bytes)) array = array->next;
    if (!array) {
        carved_array *added = coop__zeroed(1, sizeof *added);
        *added = (carved_array){{.file = file, .line = line, .name = "", .bytes = bytes}, arrays, offset};
        array = arrays = added;
    }
    return coop__shared(&array->site);
}

void coop__end_trial_at(cpu_thread *self, const region *near, const void *address, bool writes, const void *pc)
{
    const carved_array *array = arrays;
    while (array && &array->site != near->site) array = array->next;
    if (!array) coop__end_trial();
    ptrdiff_t offset = (const char *)address - near->start;
    overrun found = {{pc, self->site},
                     self->block->id,
                     self->id,
                     coop__phrase("this %s at byte %td %s the array of %zu bytes that was carved at %s:%d, into other "
                                  "dynamic shared memory",
                                  writes ? "write" : "read", offset, offset < 0 ? "goes before" : "passes the end of",
                                  near->bytes, array->site.file, array->site.line)};
    send(trace_of(self)->trial.socket, &found, sizeof found, MSG_NOSIGNAL);
    coop__end_trial();
}

void coop__finish_trial(cpu_launch *launch)
{
    const carving_trial *trial = &launch->trace->trial;
    if (!trial->child) return;
    rlim_t seconds = 3 * (rlim_t)(processor_seconds() - trial->began) + 3;
    overrun found;
    ssize_t received = 0;
    if (trial->child > 0 && send(trial->socket, &seconds, sizeof seconds, MSG_NOSIGNAL) > 0)
        while ((received = recv(trial->socket, &found, sizeof found, 0)) < 0 && errno == EINTR) continue;
    if (trial->socket >= 0) close(trial->socket);
    while (trial->child > 0 && waitpid(trial->child, NULL, 0) < 0 && errno == EINTR) continue;

    /* An overrun that also leaves the dynamic shared memory has stopped the launch, and has its own report. */
    bool was_stopped_there = launch->state == FAULTED && received > 0 && launch->fault.origin.pc == found.origin.pc;
    if (received == sizeof found && !was_stopped_there)
        coop__keep_warning(launch->trace, &(warning){.kind = "out-of-bounds",
                                                     .fix = "check the index, and the count that was carved",
                                                     .origin = found.origin,
                                                     .block = found.block,
                                                     .thread = found.thread,
                                                     .message = found.message});
}
