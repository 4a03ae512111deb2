#include "releases.h"

static void free_mbarrier(traced_launch *trace, mbarrier_clocks *clocks)
{
    for (int remote = 0; remote < 2; remote++) {
        clear_clock(&trace->clocks, &clocks->arriving[remote]);
        forget(&trace->clocks, &clocks->arrived[remote]);
    }
    coop__pool_give(&trace->pool, clocks, sizeof *clocks);
}

void coop__drop_local(traced_launch *trace, local_release **link)
{
    local_release *local = *link;
    *link = local->next;
    clear_clock(&trace->clocks, &local->clock);
    coop__pool_give(&trace->pool, local, sizeof *local);
}

void coop__drop_releases(traced_launch *trace, location *at)
{
    clear_clock(&trace->clocks, &at->grid);
    while (at->locals) coop__drop_local(trace, &at->locals);
}

void coop__forget_signals(traced_launch *trace, shadow_slot *slot)
{
    if (slot->mbarrier) free_mbarrier(trace, slot->mbarrier);
    if (slot->location) {
        coop__drop_releases(trace, slot->location);
        coop__pool_give(&trace->pool, slot->location, sizeof(location));
    }
    slot->location = NULL;
    slot->mbarrier = NULL;
}

bool coop__owner_looked_since(const region *memory, size_t offset, uint64_t moment)
{
    const shadow_slot *slot = existing_slot(memory, offset, SIGNALS);
    return slot && slot->location && slot->location->owner_looked > moment;
}
