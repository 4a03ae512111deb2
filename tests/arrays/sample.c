/* Sampling against the manual's five steps in double precision, and a chi-squared test of many draws. */
#include "keys.h"

typedef enum { PEAKED, FLAT, TIED, MASKED, SHAPES } logit_shape;

static array draw_logits(coop_type type, logit_shape shape, coop_index cols)
{
    static uint64_t state;
    const double masks[] = {-INFINITY, NAN, type == COOP_F16 ? -65504 : -3e38};
    array logits = new_array(type, cols, 0);
    for (coop_index i = 0; i < cols; i++) {
        double u = test_uniform(&state), x = shape == PEAKED ? -3 * log(1 - u) : shape == TIED ? floor(3 * u) : u - 0.5;
        set(logits, i, real_value(type, shape == MASKED && i % 4 != 2 ? masks[i % 4 % 3] : x));
    }
    return logits;
}

/* The weight of each column, which is 0 unless it is kept. `slack` moves top-p's share, as rounding may. */
static double *kept_weights(array logits, const coop_index *order, coop_draw d, double slack)
{
    double *weights = TEST_HOST(double, logits.count), largest = (double)number_in(logits.type, get(logits, order[0]));
    double total = 0, reached = 0;
    if (!(largest > -INFINITY)) return weights;
    weights[order[0]] = 1;
    if (!(d.temperature > 0) || largest == INFINITY) return weights;

    for (coop_index i = 0; i < logits.count && (d.top_k <= 0 || i < d.top_k); i++) {
        double x = (double)number_in(logits.type, get(logits, order[i]));
        if (x > -INFINITY) total += weights[order[i]] = exp((x - largest) / d.temperature);
    }
    for (coop_index i = 0; i < logits.count; i++) {
        double *weight = &weights[order[i]];
        bool is_cut = d.top_p > 0 && d.top_p < 1 && reached >= (d.top_p + slack) * total;
        reached += *weight;
        if (i > 0 && (is_cut || *weight < d.min_p || *weight < 1e-30)) *weight = 0;
    }
    return weights;
}

static bool could_draw(const double *weights, coop_index cols, coop_index token, double uniform)
{
    double before = 0, total = 0;
    for (coop_index i = 0; i < cols; i++) total += weights[i];
    if (total == 0 || token < 0 || token >= cols) return total == 0 && token == -1;
    for (coop_index i = 0; i < token; i++) before += weights[i];
    return weights[token] > 0 && before <= (uniform + 1e-5) * total
           && before + weights[token] >= (uniform - 1e-5) * total;
}

/* Draws from `rows` copies of the row. */
static const coop_index *sample(array logits, const coop_draw *draws, int rows, int gap)
{
    coop_index stride = logits.count + gap, *tokens = TEST_DEVICE(coop_index, rows);
    size_t size = bytes_of(logits.type);
    array batch = new_array(logits.type, (rows - 1) * stride + logits.count, gap);
    for (int row = 0; row < rows; row++)
        memcpy(batch.host + (size_t)(row * stride) * size, logits.host, (size_t)logits.count * size);
    send(batch);
    CHECK_OK(coop_device_sample(tokens, batch.device, TEST_UPLOAD(coop_draw, draws, rows), rows, logits.count, stride,
                                logits.type, NULL));
    return TEST_DOWNLOAD(coop_index, tokens, rows);
}

static const coop_draw settings[] = {
    {0, 1, 0, 0.9F, 0}, {0, 0.7F, 50, 0.9F, 0}, {0, 1, 0, 0, 0},        {0, 2, 7, 1, 0},    {0, 1, -1, 0.3F, 0.6F},
    {0, 0, 0, 0.9F, 0}, {0, 1e-42F, 0, 0, 0},   {0, INFINITY, 3, 0, 0}, {0, 1, 0, 0, 1.5F}, {0, 1, 1 << 30, 1e-9F, 0},
};

static void check_row(array logits, int rows)
{
    static uint64_t state;
    static int turn;
    coop_index cols = logits.count, *order = TEST_HOST(coop_index, cols);
    coop_draw *draws = TEST_HOST(coop_draw, rows);
    for (int row = 0; row < rows; row++, turn++) {
        draws[row] = settings[turn % COUNT_OF(settings)];
        draws[row].uniform = turn % 7 < 2 ? (float)(turn % 7) : (float)test_uniform(&state);
    }
    order_positions(order, logits, 0, cols, COOP_DESCENDING);
    const coop_index *tokens = sample(logits, draws, rows, turn % 3);
    for (int row = 0; row < rows; row++) {
        bool is_right = false;
        for (int step = 0; step <= 40 && !is_right; step++) { /* from no slack outward, to 1e-5 either way */
            double slack = (step % 2 ? -5e-7 : 5e-7) * ((step + 1) >> 1);
            is_right =
                could_draw(kept_weights(logits, order, draws[row], slack), cols, tokens[row], draws[row].uniform);
        }
        coop_draw d = draws[row];
        CHECK_THAT(is_right, "the draw {%g, %g, %d, %g, %g} gave %lld", (double)d.uniform, (double)d.temperature,
                   d.top_k, (double)d.top_p, (double)d.min_p, tokens[row]);
    }
    /* Alone, a long row is spread over more blocks. */
    CHECK_EQUAL(*sample(logits, draws, 1, 0), tokens[0]);
    test_release();
}

static void test_special_rows(coop_type type)
{
    const double rows[][3] = {{-INFINITY, NAN, -INFINITY}, {1, INFINITY, INFINITY}, {NAN, -0.0, 0.0}, {-6e4, 6e4, NAN}};
    for (int i = 0; i < COUNT_OF(rows); i++) {
        test_context("special row %d, type %d", i, type);
        array logits = new_array(type, 3, 0);
        for (int col = 0; col < 3; col++) set(logits, col, real_value(type, rows[i][col]));
        check_row(logits, COUNT_OF(settings));
    }
    CHECK_EQUAL(*sample(new_array(type, 0, 0), settings, 1, 0), -1);
}

/*
 * Rows on which top-p's window fails. In the first, all keys tie, and overflow its list. In the second, the share ends
 * among keys that are too light for any level. A draw of 1 gives the last kept column.
 */
static void test_missed_windows(void)
{
    enum { COLS = 5000 };
    const double rests[] = {0, -22.5}, shares[] = {0.75, 1 - 0x1p-22};
    for (int i = 0; i < COUNT_OF(rests); i++) {
        test_context("missed window %d", i);
        array logits = new_array(COOP_F32, COLS, 0);
        for (int col = 0; col < COLS; col++) set(logits, col, real_value(COOP_F32, col ? rests[i] : 0));
        double each = exp(rests[i]), last = ceil((shares[i] * (1 + (COLS - 1) * each) - 1) / each);
        coop_draw draw = {1, 1, 0, (float)shares[i], 0};
        CHECK_NEAR((double)*sample(logits, &draw, 1, 0), last, i ? 10 : 0); /* a weight of 186 units rounds by 0.3% */
    }
}

static void test_frequencies(int draw_count)
{
    enum { COLS = 24 };
    test_context("frequencies");
    array logits = draw_logits(COOP_BF16, MASKED, COLS);
    coop_draw *draws = TEST_HOST(coop_draw, draw_count);
    coop_index order[COLS], counts[COLS] = {0};
    uint64_t state = 11;
    for (int i = 0; i < draw_count; i++) draws[i] = (coop_draw){(float)test_uniform(&state), 0.5F, 5, 0, 0};
    const coop_index *tokens = sample(logits, draws, draw_count, 0);
    for (int i = 0; i < draw_count; i++) counts[(size_t)tokens[i] % COLS]++;

    order_positions(order, logits, 0, COLS, COOP_DESCENDING);
    double *weights = kept_weights(logits, order, draws[0], 0), total = 0, chi_squared = 0;
    for (int i = 0; i < COLS; i++) total += weights[i];
    for (int i = 0; i < COLS; i++) {
        double expected = draw_count * weights[i] / total, excess = (double)counts[i] - expected;
        if (weights[i] == 0) CHECK_EQUAL(counts[i], 0);
        if (weights[i] > 0) chi_squared += excess * excess / expected;
    }
    CHECK_THAT(chi_squared < 18.47, "chi squared is %g", chi_squared); /* 4 degrees of freedom, and p = 0.001 */
}

int main(void)
{
    const coop_type types[] = {COOP_F32, COOP_F16, COOP_BF16};
    const coop_index widths[] = {1, 100, 513, 8193, 50257, 131072, 300001};
    int turn = 0;
    for (int t = 0; t < COUNT_OF(types); t++) {
        test_special_rows(types[t]);
        for (logit_shape shape = PEAKED; shape < SHAPES; shape++) {
            for (int i = 0; i < COUNT_OF(widths); i++) {
                bool is_short = widths[i] < 1000;
                if (!test_on_gpu() && !is_short && (i > (is_traced() ? 3 : 4) || turn++ % (is_traced() ? 7 : 3)))
                    continue;
                test_context("type %d, shape %d, %lld columns", types[t], shape, widths[i]);
                check_row(draw_logits(types[t], shape, widths[i]), test_on_gpu()              ? 21
                                                                   : is_short && !is_traced() ? 11
                                                                                              : 3);
            }
        }
    }
    test_missed_windows();
    test_frequencies(test_on_gpu() ? 1000000 : is_traced() ? 100 : 1000);
    return test_end();
}
