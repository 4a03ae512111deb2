/* What is legal, but usually a mistake. A launch collects its warnings, and prints them when it ends. */
#ifndef COOP__CHECK_WARNINGS_H
#define COOP__CHECK_WARNINGS_H

#include "trace.h"

typedef struct warning {
    struct warning *next;
    const char *kind, *fix; /* both outlast the launch, and `fix` may be null */
    code_origin origin;
    coop_index block;
    uint32_t thread;
    phrase message;
    uint64_t count;
    source_place place;
} warning;

/* Adds a copy, with a count of 1. */
void coop__keep_warning(traced_launch *trace, const warning *first);

/*
 * Counts one instance of a warning, at an instruction or, where `pc` is null, at the thread's current call. The first
 * instance at a place gives the message.
 */
PRINTF_LIKE(5)
void coop__add_warning(cpu_thread *self, const void *pc, const char *kind, const char *fix, const char *format, ...);

/* Does the same if there has been a first instance, so that the caller need not make a message. */
bool coop__count_warning_again(cpu_thread *self, const void *pc, const char *kind);

/* The back end's coop__warn. */
void coop__trace_warning(cpu_thread *self, const char *kind, const char *format, coop_index a, coop_index b,
                         coop_index c);

void coop__report_warnings(cpu_launch *launch);
void coop__free_warnings(traced_launch *trace);

#endif
