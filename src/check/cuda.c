#include "cuda.h"

#include "access.h"

void coop__trace_cuda_read(cpu_thread *self, const void *address, size_t bytes, bool needs_value)
{
    (void)needs_value;
    coop__trace_plain(self, address, bytes, false, NULL);
}

void coop__trace_cuda_write(cpu_thread *self, const void *address, size_t bytes, const void *value)
{
    (void)value;
    coop__trace_plain(self, address, bytes, true, NULL);
}

void coop__trace_cuda_atomic(cpu_thread *self, const void *address, uint32_t bytes, atomic_kind kind, coop_order order,
                             coop_level scope, bool block_has_fenced)
{
    (void)block_has_fenced;
    coop__cpu_checker->atomic(self, address, bytes, kind, order, scope);
}

void coop__trace_seed(cpu_thread *self, cuda_site *site)
{
    (void)self;
    site->seeds_swap = true;
}

void coop__trace_arrival(cpu_thread *thread, vector_clock *clock)
{
    coop__join(&trace_of(thread)->clocks, clock, &thread->trace->now, true);
    tick(thread->trace);
}

void coop__trace_departure(cpu_thread *thread, vector_clock *clock)
{
    clock_store *clocks = &trace_of(thread)->clocks;
    coop__join(clocks, &thread->trace->now, clock, true);
    clear_clock(clocks, clock);
}
