#include "clock.h"

static clock_node *retain(clock_node *node)
{
    if (node) node->references++;
    return node;
}

void coop__drop_node(clock_store *store, clock_node *node, uint32_t level)
{
    if (!node || --node->references) return;
    for (int i = 0; level && i < FANOUT; i++) coop__drop_node(store, node->children[i], level - 1);
    coop__pool_give(store->pool, node, sizeof *node);
}

static clock_node *copy_node(clock_store *store, const clock_node *from, uint32_t level)
{
    clock_node *node = coop__pool_take(store->pool, sizeof *node);
    *node = from ? *from : (clock_node){0};
    node->references = 1;
    node->serial = ++store->serials;
    for (int i = 0; from && level && i < FANOUT; i++) retain(node->children[i]);
    return node;
}

/* A warp's epochs, for writing: it first copies whatever another clock shares. */
static uint32_t *own_epochs(clock_store *store, clock_node **root, uint32_t warp)
{
    clock_node **link = root;
    for (uint32_t level = store->height;; level--) {
        clock_node *node = *link;
        if (!node || node->references > 1) {
            *link = copy_node(store, node, level);
            coop__drop_node(store, node, level);
        }
        (*link)->serial = ++store->serials;
        if (!level) return (*link)->epochs;
        link = &(*link)->children[warp >> (level - 1) * FANOUT_BITS & (FANOUT - 1)];
    }
}

static clock_node *merge_leaves(clock_store *store, clock_node *a, clock_node *b)
{
    uint32_t a_leads = 0, b_leads = 0;
    for (int i = 0; i < COOP_WARP_SIZE; i++) {
        a_leads |= a->epochs[i] > b->epochs[i];
        b_leads |= b->epochs[i] > a->epochs[i];
    }
    if (!a_leads || !b_leads) return retain(a_leads ? a : b);
    clock_node *merged = copy_node(store, a, 0);
    for (int i = 0; i < COOP_WARP_SIZE; i++)
        if (b->epochs[i] > merged->epochs[i]) merged->epochs[i] = b->epochs[i];
    return merged;
}

/* Returns a reference. Where one side covers the other, the result is that very node, which keeps clocks shared. */
static clock_node *merge(clock_store *store, clock_node *a, clock_node *b, uint32_t level)
{
    if (a == b || !a || !b) return retain(b ? b : a);
    if (!level) return merge_leaves(store, a, b);

    clock_node *merged = copy_node(store, NULL, level);
    bool same_as_a = true, same_as_b = true;
    for (int i = 0; i < FANOUT; i++) {
        clock_node *left = a->children[i], *right = b->children[i];
        merged->children[i] = left == right ? retain(left) : merge(store, left, right, level - 1);
        same_as_a &= merged->children[i] == left;
        same_as_b &= merged->children[i] == right;
    }
    if (!same_as_a && !same_as_b) return merged;
    coop__drop_node(store, merged, level);
    return retain(same_as_b ? b : a);
}

static void merge_into(clock_store *store, clock_node **into, clock_node *from)
{
    if (!from || from == *into) return;
    clock_node *old = *into;
    *into = merge(store, old, from, store->height);
    coop__drop_node(store, old, store->height);
}

void coop__learn(clock_store *store, knowledge *into, knowledge from, bool promised)
{
    bool alike = into->real == into->promised && from.real == from.promised;
    merge_into(store, &into->real, from.real);
    if (promised && alike)
        assign_node(store, &into->promised, into->real);
    else if (promised)
        merge_into(store, &into->promised, from.promised);
}

static void raise_epochs(clock_store *store, clock_node **root, uint32_t warp, const uint32_t *epochs)
{
    const uint32_t *known = known_epochs(store, *root, warp);
    uint32_t news = !known;
    for (int i = 0; known && i < COOP_WARP_SIZE; i++) news |= epochs[i] > known[i];
    if (!news) return;
    uint32_t *own = own_epochs(store, root, warp);
    for (int i = 0; i < COOP_WARP_SIZE; i++) own[i] = epochs[i] > own[i] ? epochs[i] : own[i];
}

void coop__learn_epochs(clock_store *store, knowledge *into, uint32_t warp, const uint32_t *epochs, bool promised)
{
    bool alike = promised && into->real == into->promised;
    if (alike) assign_node(store, &into->promised, NULL); /* so that it can change in place */
    raise_epochs(store, &into->real, warp, epochs);
    if (alike)
        assign_node(store, &into->promised, into->real);
    else if (promised)
        raise_epochs(store, &into->promised, warp, epochs);
}

void coop__learn_clock(clock_store *store, knowledge *into, const vector_clock *from, bool promised)
{
    uint32_t epochs[COOP_WARP_SIZE] = {0};
    epochs[from->thread % COOP_WARP_SIZE] = from->epoch;
    coop__learn(store, into, from->known, promised);
    if (from->epoch) coop__learn_epochs(store, into, from->thread / COOP_WARP_SIZE, epochs, promised);
}

void coop__join(clock_store *store, vector_clock *into, const vector_clock *from, bool promised)
{
    if (into->epoch && into->thread != from->thread) {
        coop__learn_clock(store, &into->known, from, promised);
        return;
    }
    coop__learn(store, &into->known, from->known, promised);
    into->thread = from->thread;
    if (from->epoch > into->epoch) into->epoch = from->epoch;
}
