/* Votes and elections on every kind of group, and ballots and matches, indexed by rank, on those within a warp. */
#include "support/layouts.h"

COOP_FN void perform_main(coop_group g, call c)
{
    call_vote(g, c);
    if (c.s->action == BALLOT) c.x->bits = coop_ballot(g, c.x->bits != 0);
    if (c.s->action == MATCH) FOR_TYPE(I64, MATCH_AS, i64);
}

COOP_FN void perform_other(coop_group g, call c)
{
    if (c.s->action != MATCH) return;
    FOR_TYPE(I8, MATCH_AS, i8);
    FOR_TYPE(U32, MATCH_AS, u32);
}

#if COOP_HOST
static void add_votes(repertoire which)
{
    static const step_action votes[] = {ANY, ALL, COUNT_IF, ELECT, BALLOT, MATCH};
    for (int round = 0; round < 6; round++)
        for (int i = 0; i < COUNT_OF(votes); i++) add_to_last_group((step){.action = votes[i], .type = I64});
    if (which == MAIN_TYPE) return;

    add_to_last_group((step){.action = MATCH, .type = I8});
    add_to_last_group((step){.action = MATCH, .type = U32});
}

int main(void)
{
    test_begin();
    run_layouts(add_votes);
    return test_end();
}
#endif
