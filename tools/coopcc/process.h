/* Runs other programs, never through a shell, and owns the temporary files. Both are gone when coopcc ends. */
#ifndef COOPCC_PROCESS_H
#define COOPCC_PROCESS_H

#include "support.h"

/* In the environment of every program that coopcc starts. */
#define INSIDE_COOPCC "COOP__INSIDE_COOPCC"

typedef struct {
    list command;
    const char *log;   /* receives both its outputs; null leaves them coopcc's */
    bool keeps_output; /* the log receives only the standard error */
    bool succeeded;
} job;

/* From now on, each command is printed before it runs. */
void show_commands(void);

/* A new path that ends with `name`. Its folder's path has no character that a shell or nvcc treats specially. */
const char *temporary(const char *name);
bool is_temporary(const char *path);

/* Runs them side by side, and waits for all. */
void run_jobs(job *jobs, size_t count);
/* Ends coopcc if the command fails: it has then said why. */
void run_or_exit(list command);
/* What the command printed, or null if it failed. */
const char *output_of(list command);
/* The command takes coopcc's place. For use before any temporary file is made. */
__attribute__((noreturn)) void become(list command);

#endif
