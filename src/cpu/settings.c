#include "settings.h"

#include "runtime/backend.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>

typedef struct {
    const char *name;
    unsigned long long least, most;
    unsigned long long value; /* the default, until it is read */
    bool given;
} setting;

/* An empty variable counts as unset. */
static coop_status read_setting(setting *s)
{
    const char *text = getenv(s->name);
    if (!text || !*text) return COOP_OK;
    char *end = NULL;
    errno = 0;
    s->value = strtoull(text, &end, 10);
    s->given = true;
    if (isdigit((unsigned char)*text) && !*end && !errno && s->value >= s->least && s->value <= s->most) return COOP_OK;
    return coop__fail(COOP_INVALID, "%s is \"%s\", but must be a whole number from %llu to %llu", s->name, text,
                      s->least, s->most);
}

coop_status coop__read_multiprocessors(int *count)
{
    setting multiprocessors = {"COOP_MULTIPROCESSORS", 1, MOST_MULTIPROCESSORS, 4, false};
    if (read_setting(&multiprocessors)) return COOP_INVALID;
    *count = (int)multiprocessors.value;
    return COOP_OK;
}

coop_status coop__read_settings(cpu_settings *settings)
{
    setting seed = {"COOP_SEED", 0, UINT64_MAX, 0, false};
    setting workers = {"COOP_THREADS", 1, 1024, 0, false};
    setting stack = {"COOP_STACK_KB", 64, 65536, 256, false};
    setting hang = {"COOP_HANG_SECONDS", 1, 1000000, 10, false};
    if (read_setting(&seed) || read_setting(&workers) || read_setting(&stack) || read_setting(&hang))
        return COOP_INVALID;
    *settings = (cpu_settings){.seeded = seed.given,
                               .seed = seed.value,
                               .workers = (int)workers.value,
                               .stack_bytes = (size_t)stack.value * 1024,
                               .hang_seconds = (double)hang.value};
    return coop__read_multiprocessors(&settings->multiprocessors);
}

coop_status coop__read_launch_limit(unsigned long long *most)
{
    setting launches = {"COOP_LAUNCHES", 0, UINT64_MAX, UINT64_MAX, false};
    if (read_setting(&launches)) return COOP_INVALID;
    *most = launches.value;
    return COOP_OK;
}

coop_status coop__read_filter(report_filter *filter)
{
    setting strict = {"COOP_STRICT", 0, 1, 0, false};
    if (read_setting(&strict)) return COOP_INVALID;
    filter->strict = strict.value;
    return coop__read_ignored(filter);
}
