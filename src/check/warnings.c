#include "warnings.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool same_origin(code_origin a, code_origin b) { return a.pc == b.pc && a.site == b.site; }

void coop__keep_warning(traced_launch *trace, const warning *first)
{
    warning **link = &trace->warnings;
    while (*link) link = &(*link)->next;
    *link = malloc(sizeof **link);
    if (!*link) {
        coop__out_of_memory(trace->launch);
        return;
    }
    **link = *first;
    (*link)->count = 1;
}

void coop__free_warnings(traced_launch *trace)
{
    for (warning *w; (w = trace->warnings); free(w)) trace->warnings = w->next;
}

bool coop__count_warning_again(cpu_thread *self, const void *pc, const char *kind)
{
    for (warning *w = trace_of(self)->warnings; w; w = w->next) {
        if (!same_origin(w->origin, (code_origin){pc, self->site}) || strcmp(w->kind, kind) != 0) continue;
        w->count++;
        return true;
    }
    return false;
}

void coop__add_warning(cpu_thread *self, const void *pc, const char *kind, const char *fix, const char *format, ...)
{
    if (coop__count_warning_again(self, pc, kind)) return;
    code_origin origin = {pc, self->site};
    warning first = {.kind = kind, .fix = fix, .origin = origin, .block = self->block->id, .thread = self->id};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(first.message.text, sizeof first.message.text, format, arguments);
    va_end(arguments);
    coop__keep_warning(trace_of(self), &first);
}

void coop__trace_warning(cpu_thread *self, const char *kind, const char *format, coop_index a, coop_index b,
                         coop_index c)
{
    coop__add_warning(self, NULL, kind, NULL, format, a, b, c);
}

/* One line may have several instructions or calls. Their warnings fold into the first, and keep a count of 0. */
static void fold_warnings(const cpu_launch *launch)
{
    for (warning *w = launch->trace->warnings; w; w = w->next) {
        w->place = coop__locate(launch->config->kernel, w->origin);
        warning *first = launch->trace->warnings;
        while (strcmp(first->kind, w->kind) != 0 || strcmp(first->place.name.text, w->place.name.text) != 0)
            first = first->next;
        if (first == w) continue;
        first->count += w->count;
        w->count = 0;
    }
}

void coop__report_warnings(cpu_launch *launch)
{
    fold_warnings(launch);
    for (const warning *w = launch->trace->warnings; w; w = w->next) {
        if (!w->count || !coop__report_warning(&launch->reports, w->place.name.text, w->kind, "%s", w->message.text))
            continue;
        coop__note_thread(launch, w->block, w->thread);
        if (w->fix) coop__note("fix: %s", w->fix);
        if (w->count > 1) coop__note("seen %llu times", (unsigned long long)w->count);
        if (w->place.caveat) coop__note("%s", w->place.caveat);
    }
}
