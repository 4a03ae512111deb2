/* The tensor cores. Products are summed in doubles and rounded once, since a GPU leaves their order open. */
#include "scheduler.h"

#include <coop/target/cpu/half.h>
#include <coop/target/cpu/matrix.h>

#include <string.h>

enum { SIDE = 16, TILE_SIDE = 8, TILES = 4 };

/* Where element e of a lane lies, in a sum or a left factor. */
static uint32_t row_of(uint32_t lane, uint32_t e) { return lane / 4 + e / 2 % 2 * TILE_SIDE; }
static uint32_t column_of(uint32_t lane, uint32_t e) { return lane % 4 * 2 + e % 2 + e / 4 * TILE_SIDE; }

typedef struct {
    warp_job job;
    float *sum;
    const uint32_t *left, *right;
    coop__type type;
} product;

static double widen(coop__type type, uint32_t word, uint32_t half)
{
    uint32_t bits = word >> 16 * half & 0xffff;
    return type == COOP__F16 ? coop__widen_f16((unsigned short)bits) : coop__word_float(bits << 16);
}

static void multiply(warp_job *const *lanes)
{
    double left[SIDE][SIDE], right[SIDE][SIDE];
    for (uint32_t lane = 0; lane < COOP_WARP_SIZE; lane++) {
        const product *p = (const product *)lanes[lane];
        for (uint32_t e = 0; e < 2 * TILES; e++) {
            left[row_of(lane, e)][column_of(lane, e)] = widen(p->type, p->left[e / 2], e % 2);
            right[row_of(lane, e)][column_of(lane, e)] = widen(p->type, p->right[e / 2 % 2 * 2 + e / 4], e % 2);
        }
    }
    for (uint32_t lane = 0; lane < COOP_WARP_SIZE; lane++) {
        float *sum = ((const product *)lanes[lane])->sum;
        for (uint32_t e = 0; e < 2 * TILES; e++) {
            double total = sum[e];
            for (uint32_t k = 0; k < SIDE; k++) total += left[row_of(lane, e)][k] * right[column_of(lane, e)][k];
            sum[e] = (float)total;
        }
    }
}

void coop__multiply_tiles(float *sum, const coop__u32 *left, const coop__u32 *right, coop__type type)
{
    coop__run_warp_job(&(product){{multiply}, sum, left, right, type}.job);
}

typedef struct {
    warp_job job;
    uint32_t *words;
    bool transposes;
} deal;

static void deal_tiles(warp_job *const *lanes)
{
    uint16_t rows[COOP_WARP_SIZE][TILE_SIDE];
    for (uint32_t lane = 0; lane < COOP_WARP_SIZE; lane++)
        memcpy(rows[lane], ((const deal *)lanes[lane])->words, sizeof *rows);
    for (uint32_t lane = 0; lane < COOP_WARP_SIZE; lane++) {
        const deal *d = (const deal *)lanes[lane];
        uint16_t own[2 * TILES];
        for (uint32_t e = 0; e < 2 * TILES; e++) {
            uint32_t first = e / 2 * TILE_SIDE, row = row_of(lane, 0), column = column_of(lane, e % 2);
            own[e] = d->transposes ? rows[first + column][row] : rows[first + row][column];
        }
        memcpy(d->words, own, sizeof own);
    }
}

void coop__deal_tiles(coop__u32 *words, bool transposes)
{
    coop__run_warp_job(&(deal){{deal_tiles}, words, transposes}.job);
}
