/* Dependent launch. The previous kernel has always ended here, so these calls only serve the rules. */
#include "checker.h"

void coop__await_dependency(void)
{
    cpu_thread *self = coop__current;
    if (!launch_of(self)->has_awaited) launch_of(self)->has_awaited = true;
    TRACE(self, await_previous(self));
}

void coop__launch_dependents(void)
{
    cpu_thread *self = coop__current;
    TRACE(self, allow_next(self));
}

void coop__report_missing_await(cpu_launch *launch)
{
    const coop__kernel *kernel = launch->config->kernel;
    coop__report(launch, coop__phrase("%s:%d", kernel->file, kernel->line).text, "no-await",
                 "kernel %s was launched early, and none of its threads called coop_await_previous; so it may end "
                 "before the previous kernel, which later work would then overlap",
                 kernel->name);
    coop__note("fix: call coop_await_previous before using the previous kernel's results, or launch without `early`");
}
