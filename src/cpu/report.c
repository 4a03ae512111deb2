#include "report.h"

#include "checker.h"
#include "scheduler.h"

#include "runtime/locks.h"

#include <search.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void record_fault(cpu_thread *self, const void *pc, const char *kind, const char *format, va_list arguments)
{
    cpu_launch *launch = launch_of(self);
    if (!coop__stop_launch(launch, FAULTED)) return;
    launch->fault =
        (cpu_fault){COOP_FAULT, kind, {pc, self->site}, &self->worker->crash, self->block->id, self->id, ""};
    vsnprintf(launch->fault.message, sizeof launch->fault.message, format, arguments);
}

void coop__raise(cpu_thread *self, const char *kind, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    record_fault(self, NULL, kind, format, arguments);
    va_end(arguments);
    coop__abandon(self);
}

void coop__raise_at(cpu_thread *self, const void *pc, const char *kind, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    record_fault(self, pc, kind, format, arguments);
    va_end(arguments);
    coop__abandon(self);
}

void coop__raise_overflow(cpu_thread *self, const void *pc)
{
    coop__raise_at(self, pc, "stack-overflow",
                   "the thread needs more than its %zu KiB of stack; shrink its arrays or its recursion, or raise "
                   "COOP_STACK_KB",
                   launch_of(self)->settings.stack_bytes / 1024);
}

void coop__out_of_memory(cpu_launch *launch)
{
    if (coop__stop_launch(launch, FAULTED)) launch->fault.status = COOP_NO_MEMORY;
}

void coop__raise_out_of_memory(cpu_thread *self)
{
    coop__out_of_memory(launch_of(self));
    coop__abandon(self);
}

void coop__fault(coop__site site, coop__fault_kind kind, const char *format, coop_index a, coop_index b, coop_index c)
{
    static const char *const names[] = {
        [COOP__BAD_MAPPING] = "bad-mapping",
        [COOP__NOT_A_MEMBER] = "not-a-member",
        [COOP__BAD_RANK] = "bad-rank",
        [COOP__BAD_GROUP] = "bad-group",
        [COOP__NOT_COOPERATIVE] = "not-cooperative",
        [COOP__ASSERTION] = "assertion",
        [COOP__BAD_ARGUMENT] = "bad-argument",
        [COOP__MISMATCH] = "mismatch",
    };
    cpu_thread *self = coop__current;
    if (site) self->site = site;
    coop__raise(self, names[kind], format, a, b, c);
}

void coop__warn(coop__site site, const char *kind, const char *format, coop_index a, coop_index b, coop_index c)
{
    cpu_thread *self = coop__current;
    if (!self->trace) return;
    if (site) self->site = site;
    coop__cpu_checker->warn(self, kind, format, a, b, c);
}

typedef struct {
    phrase key;
    int times;
} printed_report;

static int compare_printed(const void *a, const void *b)
{
    return strcmp(((const printed_report *)a)->key.text, ((const printed_report *)b)->key.text);
}

static void *tree; /* of the reports printed; the lock of stderr guards it */

COOP__AT_UNLOAD static void forget_reports(void)
{
    if (ftrylockfile(stderr)) return;
    tdestroy(tree, free);
    tree = NULL;
    funlockfile(stderr);
}

/* How often this process has come to a report, this time included. */
static int count_report(phrase key, int most)
{
    printed_report *wanted = malloc(sizeof *wanted);
    if (!wanted) return 1;
    *wanted = (printed_report){key, 0};
    flockfile(stderr);
    printed_report **found = (printed_report **)tsearch(wanted, &tree, compare_printed);
    if (found && (*found)->times <= most) (*found)->times++;
    int times = found ? (*found)->times : 1;
    if (!found || *found != wanted) free(wanted);
    funlockfile(stderr);
    return times;
}

const cuda_listener *coop__cuda_listener;

const char *coop__other_place(const char *message)
{
    const char *race = strstr(message, " races with "), *at = race ? strstr(race, " at ") : NULL;
    return at ? at + strlen(" at ") : NULL;
}

/* The last report was not printed, so its further lines are not either. The lock of stderr guards this. */
static bool is_muted;

/* A program goes on after a warning, and a CUDA program after most errors, perhaps through thousands of launches. */
static bool print(bool is_error, const char *place, const char *kind, const char *message)
{
    enum { MOST_PRINTS = 10 };
    const char *level = is_error ? "error" : "warning", *other = coop__other_place(message);
    int times = is_error && !is_cuda_program()
                    ? 1
                    : count_report(coop__phrase("%s %s@%s %s", level, kind, place, other ? other : ""), MOST_PRINTS);
    if (is_error || times <= MOST_PRINTS) is_muted = times > MOST_PRINTS;
    if (times > MOST_PRINTS) return false;
    fprintf(stderr, "%s: %s: [%s] %s\n", place, level, kind, message);
    if (coop__cuda_listener) coop__cuda_listener->report(is_error, place, kind, message);
    if (times == MOST_PRINTS) coop__note("this %s has come %d times, and is not printed again", level, times);
    return true;
}

static bool report(reporter *reports, bool is_error, const char *place, const char *kind, const char *format,
                   va_list arguments)
{
    char message[sizeof(cpu_fault){0}.message];
    vsnprintf(message, sizeof message, format, arguments);
    if (is_error && !reports->status)
        reports->status = coop__fail(COOP_FAULT, "%s%s faulted at %s: [%s] %s", reports->kernel ? "kernel " : "",
                                     reports->kernel ? reports->kernel : reports->call, place, kind, message);
    return print(is_error, place, kind, message);
}

void coop__report_error(reporter *reports, const char *place, const char *kind, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report(reports, true, place, kind, format, arguments);
    va_end(arguments);
}

bool coop__report_warning(reporter *reports, const char *place, const char *kind, const char *format, ...)
{
    if (coop__ignores(&reports->filter, kind, place)) return false;
    va_list arguments;
    va_start(arguments, format);
    bool is_printed = report(reports, reports->filter.strict, place, kind, format, arguments);
    va_end(arguments);
    return is_printed;
}

void coop__note(const char *format, ...)
{
    if (is_muted) return;
    char text[2 * sizeof(cpu_fault){0}.message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    fprintf(stderr, "  %s\n", text);
    if (coop__cuda_listener) coop__cuda_listener->note(text);
}

void coop__note_thread(const cpu_launch *launch, coop_index block, uint32_t thread)
{
    coop__note("in kernel %s, %s, %s", launch->config->kernel->name, coop__block_name(launch, block).text,
               coop__thread_name(launch, thread).text);
}

static source_place locate_fault(const coop__kernel *kernel, const cpu_fault *fault)
{
    source_place place = coop__locate(kernel, fault->origin);
    for (int i = 0; i < fault->callers->count && !place.is_exact; i++) {
        source_place caller = coop__locate(kernel, (code_origin){(char *)fault->callers->frames[i] - 1, NULL});
        if (caller.is_exact) place = caller;
    }
    return place;
}

void coop__report_fault(cpu_launch *launch)
{
    const cpu_fault *fault = &launch->fault;
    const coop__kernel *kernel = launch->config->kernel;
    if (fault->status == COOP_NO_MEMORY) {
        launch->reports.status =
            coop__fail(COOP_NO_MEMORY, "the CPU back end ran out of memory in kernel %s", kernel->name);
        return;
    }
    source_place place = locate_fault(kernel, fault);
    coop__report(launch, place.name.text, fault->kind, "%s", fault->message);
    coop__note_thread(launch, fault->block, fault->thread);
    if (place.caveat) coop__note("%s", place.caveat);
}

void coop__note_schedule(const cpu_launch *launch)
{
    if (launch->settings.seeded)
        coop__note("COOP_SEED=%llu reproduces this run", (unsigned long long)launch->settings.seed);
    else if (launch->worker_count == 1)
        coop__note("this is the default schedule, which every run with COOP_SEED unset repeats");
    else
        coop__note("blocks ran on %d host threads; any COOP_SEED makes a run repeatable", launch->worker_count);
}

phrase coop__phrase(const char *format, ...)
{
    phrase result;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(result.text, sizeof result.text, format, arguments);
    va_end(arguments);
    return result;
}

static phrase position_name(const cpu_launch *launch, const char *noun, coop_index id, const coop__u32 dims[3])
{
    bool is_line = dims[1] == 1 && dims[2] == 1;
    const char *suffix = !is_translated(launch) ? "" : is_line ? "Idx.x" : "Idx";
    if (is_line) return coop__phrase("%s%s %lld", noun, suffix, id);
    return coop__phrase("%s%s (%lld, %lld, %lld)", noun, suffix, id % dims[0], id / dims[0] % dims[1],
                        id / dims[0] / dims[1]);
}

phrase coop__block_name(const cpu_launch *launch, coop_index block)
{
    return position_name(launch, "block", block, launch->config->grid);
}

phrase coop__thread_name(const cpu_launch *launch, uint32_t thread)
{
    return position_name(launch, "thread", thread, launch->config->block);
}

phrase coop__bit_ranges(const uint32_t *words, uint32_t count)
{
    enum { MAX_RANGES = 6 };
    phrase list = {""};
    int ranges = 0;
    for (uint32_t bit = 0; bit < count * 32; bit++) {
        if (!bit_is_set(words, bit)) continue;
        if (ranges == MAX_RANGES) return coop__phrase("%s, ...", list.text);
        uint32_t start = bit;
        while (bit + 1 < count * 32 && bit_is_set(words, bit + 1)) bit++;
        list = coop__phrase("%s%s%u", list.text, ranges++ ? ", " : "", start);
        if (bit > start) list = coop__phrase("%s-%u", list.text, bit);
    }
    return list;
}

phrase coop__call_name(coop__site site)
{
    if (!site) return coop__phrase("the kernel's entry");
    return coop__phrase("%s at %s:%d", site->call, site->file, site->line);
}
