/* Faults: how a thread raises one, and how it is printed once the workers have stopped. */
#ifndef COOP__CPU_REPORT_H
#define COOP__CPU_REPORT_H

#include "filter.h"

#include <coop/launch.h>
#include <coop/target/cpu/primitives.h>

#include <stdint.h>

struct cpu_launch;
struct cpu_thread;

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

/* A short text, returned by value so that it can be an argument of printf. */
typedef struct {
    char text[512];
} phrase;

/* Where something happened: at an instruction, during a library call, or both. Either may be null. */
typedef struct {
    const void *pc;
    coop__site site;
} code_origin;

/* The calls that led somewhere, innermost first. A crash, for one, may be in the C library, or in coop. */
typedef struct {
    void *frames[32];
    int count;
} call_chain;

typedef struct {
    coop_status status; /* COOP_FAULT, or why the system could not go on */
    const char *kind;
    code_origin origin;
    const call_chain *callers;
    coop_index block;
    uint32_t thread;
    char message[1024];
} cpu_fault;

/* Each stops the launch, from one of its threads. */
PRINTF_LIKE(3) _Noreturn void coop__raise(struct cpu_thread *self, const char *kind, const char *format, ...);
PRINTF_LIKE(4)
_Noreturn void coop__raise_at(struct cpu_thread *self, const void *pc, const char *kind, const char *format, ...);
_Noreturn void coop__raise_overflow(struct cpu_thread *self, const void *pc);
_Noreturn void coop__raise_out_of_memory(struct cpu_thread *self);

/* Stops the launch, from a worker. */
void coop__out_of_memory(struct cpu_launch *launch);

/* Collects the verdict of one launch, or of one call of the host's. */
typedef struct {
    report_filter filter;
    const char *kernel, *call; /* one names what is reported on, and the other is null */
    coop_status status;        /* of the first error */
} reporter;

/* The stand-in for CUDA's runtime follows the reports. Its functions are called under the lock of stderr. */
typedef struct {
    void (*report)(bool is_error, const char *place, const char *kind, const char *message);
    void (*note)(const char *text);
    void (*stop)(const char *kind); /* a launch did not run to its end; `kind` may be null */
} cuda_listener;

/* Set before main in a CUDA program, and else null. */
extern const cuda_listener *coop__cuda_listener;
static inline bool is_cuda_program(void) { return coop__cuda_listener; }
#define IN_WORDS(of_coop, of_cuda) (is_cuda_program() ? (of_cuda) : (of_coop))

/* The "file:line" of the other access, with which the message of a race ends. Null for other messages. */
const char *coop__other_place(const char *message);

/* Prints an error's first line. The first error also sets the status and coop_error(). */
PRINTF_LIKE(4) void coop__report_error(reporter *reports, const char *place, const char *kind, const char *format, ...);
/*
 * Prints a warning's first line or, under COOP_STRICT, an error's. False if nothing was printed, because the warning
 * is silenced or has been printed often enough.
 */
PRINTF_LIKE(4)
bool coop__report_warning(reporter *reports, const char *place, const char *kind, const char *format, ...);
#define coop__report(launch, ...) coop__report_error(&(launch)->reports, __VA_ARGS__)
/* Prints a further line. */
PRINTF_LIKE(1) void coop__note(const char *format, ...);
/* The line that says which thread a report is about. */
void coop__note_thread(const struct cpu_launch *launch, coop_index block, uint32_t thread);
/* Reports launch->fault. */
void coop__report_fault(struct cpu_launch *launch);
/* The last line of a launch's reports: how to get the same run again. */
void coop__note_schedule(const struct cpu_launch *launch);

PRINTF_LIKE(1) phrase coop__phrase(const char *format, ...);
/* "block 3", or "block (1, 2, 0)" where there are more axes. The same for a thread. */
phrase coop__block_name(const struct cpu_launch *launch, coop_index block);
phrase coop__thread_name(const struct cpu_launch *launch, uint32_t thread);
/* "0-3, 8": the set bits of `count` words. */
phrase coop__bit_ranges(const uint32_t *words, uint32_t count);
/* "coop_sync at file:line". */
phrase coop__call_name(coop__site site);

/* symbols.c: the user's "file:line" for an origin. Where that is only the nearest known line, `caveat` says why. */
typedef struct {
    phrase name;
    bool is_exact; /* it is the instruction's own */
    const char *caveat;
} source_place;
source_place coop__locate(const coop__kernel *kernel, code_origin origin);
/* Whether a source file is coop's, the CUDA toolkit's or the system's, and so not the user's. */
bool coop__is_library_file(const char *path);
/* For host code: the calls that led here, and the innermost of them in the user's source. */
call_chain coop__callers(void);
source_place coop__locate_caller(const call_chain *callers);

#endif
