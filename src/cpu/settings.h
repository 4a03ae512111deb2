/* The environment variables of the CPU back end. They are read at each launch. */
#ifndef COOP__CPU_SETTINGS_H
#define COOP__CPU_SETTINGS_H

#include "filter.h"

#include <stdint.h>

enum { MOST_MULTIPROCESSORS = 256 };

typedef struct {
    int multiprocessors;
    bool seeded;
    uint64_t seed;
    int workers; /* 0 leaves it to the launch */
    size_t stack_bytes;
    double hang_seconds;
} cpu_settings;

coop_status coop__read_settings(cpu_settings *settings);
coop_status coop__read_multiprocessors(int *count);
/* COOP_LAUNCHES, which only a CUDA program has. */
coop_status coop__read_launch_limit(unsigned long long *most);
coop_status coop__read_filter(report_filter *filter);

#endif
