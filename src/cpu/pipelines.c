#include "pipelines.h"

#include <coop/target/cpu/pipeline.h>

#include <stdlib.h>
#include <string.h>

typedef struct cpu_pipeline {
    struct cpu_pipeline *next;
    const char *state;
    uint32_t bytes;
    uint32_t commits, waits; /* the most of any thread */
    coop__site start, last_commit;
} cpu_pipeline;

void coop__note_pipeline(const void *state, coop__u32 bytes)
{
    cpu_thread *self = coop__current;
    const char *start = state;
    for (const cpu_pipeline *p = self->block->pipelines; p; p = p->next)
        if (start < p->state + p->bytes && p->state < start + bytes)
            coop__raise(self, "bad-argument",
                        "this state already serves the %s, until the block ends; keep using that pipeline, or give "
                        "this one a state of its own",
                        coop__call_name(p->start).text);
    cpu_pipeline *added = malloc(sizeof *added);
    if (!added) coop__raise_out_of_memory(self);
    *added = (cpu_pipeline){.next = self->block->pipelines, .state = start, .bytes = bytes, .start = self->site};
    self->block->pipelines = added;
}

static cpu_pipeline *find(cpu_thread *self, const void *state)
{
    for (cpu_pipeline *p = self->block->pipelines; p; p = p->next)
        if (p->state == state) return p;
    coop__raise(self, "bad-argument", "this pipeline does not come from a coop_pipeline_start in this block");
}

void coop__note_commits(const void *state, coop__u32 count)
{
    cpu_pipeline *p = find(coop__current, state);
    if (count <= p->commits) return;
    p->commits = count;
    p->last_commit = coop__current->site;
}

void coop__note_waits(const void *state, coop__u32 count)
{
    cpu_pipeline *p = find(coop__current, state);
    if (count > p->waits) p->waits = count;
}

void coop__free_pipelines(cpu_block *block)
{
    for (cpu_pipeline *p; (p = block->pipelines); free(p)) block->pipelines = p->next;
}

void coop__end_pipelines(cpu_thread *last)
{
    cpu_block *block = last->block;
    for (const cpu_pipeline *p = block->pipelines; p; p = p->next) {
        if (p->commits <= p->waits) continue;
        last->site = p->last_commit;
        coop__raise(last, "mismatch",
                    "the block ends after %u commits and %u waits, so a copy could land in the next block's memory; "
                    "wait for every stage that is committed",
                    p->commits, p->waits);
    }
    for (const cpu_thread *t = block->threads; t < block->threads + launch_of(last)->block_threads; t++) {
        if (!t->stage_copies.count) continue;
        last->site = t->stage_copies.copies->site;
        coop__raise(last, "mismatch",
                    "the block ends while this copy by thread %u is in flight; commit its stage, and wait for it",
                    t->id);
    }
    coop__free_pipelines(block);
}

const char *coop__explain_pipeline_hang(coop__site site)
{
    if (site && strcmp(site->call, "coop_pipeline_wait") == 0)
        return "waits for a stage that some producer never commits; every producer commits every stage";
    if (site && strcmp(site->call, "coop_pipeline_acquire") == 0)
        return "waits for a stage that some consumer never releases; every consumer releases every stage, and a "
               "producer can be only as many commits ahead as there are stages";
    return NULL;
}
