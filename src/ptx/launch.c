/* Runs a translated kernel as a launch of the CPU back end. */
#include "thread.h"

#include "cpu/memory.h"

#include <stdlib.h>
#include <string.h>

static uint64_t address_of(cpu_thread *self, const ptx_kernel *kernel, uint32_t i)
{
    const ptx_symbol *symbol = kernel->symbols[i];
    if (symbol->kind == FUNCTION) return (uintptr_t)symbol;
    if (symbol->space != SHARED) return (uintptr_t)symbol->memory;
    if (symbol->is_extern) return shared_address(self->block, coop__dynamic_shared());
    return shared_address(self->block, coop__aligned_shared(&kernel->sites[i], symbol->alignment));
}

/* It stays with the back end's block, which serves one block of the grid after another. */
static ptx_block *make_block(cpu_thread *self, ptx_launch *run)
{
    const ptx_kernel *kernel = run->kernel;
    ptx_block *block = calloc(1, sizeof *block + kernel->symbol_count * sizeof *block->addresses);
    if (!block) coop__raise_out_of_memory(self);
    block->next = run->blocks;
    while (!atomic_compare_exchange_weak(&run->blocks, &block->next, block)) continue;
    for (uint32_t i = 0; i < kernel->symbol_count; i++) block->addresses[i] = address_of(self, kernel, i);
    return block;
}

static void start_block(ptx_block *block, const cpu_launch *launch)
{
    block->live = launch->block_threads;
    block->live_warps = low_bits(launch->block_warps);
    block->has_fenced = false;
    for (uint32_t w = 0; w < launch->block_warps; w++) block->warps[w].exited = 0;
}

static void run_thread(const void *const *arguments, void *workspace)
{
    (void)workspace;
    cpu_thread *self = coop__current;
    ptx_launch *run = launch_of(self)->config->handle;
    if (!self->block->translated) self->block->translated = make_block(self, run);
    ptx_block *block = self->block->translated;
    if (!block->live) start_block(block, launch_of(self));

    ptx_thread t = {.steps = run->kernel->steps,
                    .addresses = block->addresses,
                    .read = coop__ptx_read,
                    .self = self,
                    .block = block,
                    .warp = &block->warps[self->warp->id]};
    t.warp->lanes[lane_of(self)] = &t;
    run->kernel->entry(&t, arguments);
    coop__ptx_leave(&t);
}

static void end_run(ptx_launch *run)
{
    for (ptx_block *block = run->blocks, *next; block; block = next) {
        next = block->next;
        for (ptx_copy *copy = block->made_copies, *made; copy; copy = made) {
            made = copy->next_made;
            free(copy);
        }
        free(block);
    }
    for (ptx_freed *freed = run->freed, *next; freed; freed = next) {
        next = freed->next;
        coop__cpu_remove(freed->memory);
        free(freed);
    }
}

coop_status coop__ptx_prepare(ptx_function *function)
{
    coop_status status = coop__ptx_load(function->module);
    return status ? status : coop__ptx_translate(function);
}

coop_status coop__ptx_launch(ptx_function *function, coop__resolved_launch launch, bool checked)
{
    static uint64_t launches;
    coop_properties device = {0};
    coop_status status = coop__ptx_prepare(function);
    if (!status) status = coop__ptx_compile(function->translated);
    if (!status) status = coop__cpu_backend.get_properties(&device);
    if (status) return status;

    ptx_kernel *kernel = function->translated;
    ptx_launch run = {.kernel = kernel, .serial = ++launches, .multiprocessors = (uint32_t)device.multiprocessors};
    kernel->descriptor.thread = run_thread;
    kernel->descriptor.checked = checked;
    launch.kernel = &kernel->descriptor;
    launch.handle = &run;
    status = coop__cpu_backend.launch(&launch);
    end_run(&run);
    return status;
}
