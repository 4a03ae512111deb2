/* Where libc.h sends a failed assert. */
#undef NDEBUG
#include "machine.h"

#include <assert.h>

COOP__EXPORT _Noreturn void coop__assert_fail(const char *condition, const char *file, unsigned line,
                                              const char *function);

void coop__assert_fail(const char *condition, const char *file, unsigned line, const char *function)
{
    cpu_thread *self = coop__current;
    if (!self) __assert_fail(condition, file, line, function);
    self->worker->fault_site = (coop__source){.file = file, .line = (int)line, .call = "assert"};
    self->site = &self->worker->fault_site;
    coop__raise(self, "assertion", "`%s` is false", condition);
}
