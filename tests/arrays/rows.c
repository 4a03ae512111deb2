/* Softmax and the norms against double precision, and a row's bits in any batch. */
#include "algorithms/rows/job.h"
#include "keys.h"

typedef enum { SOFTMAX, RMS_NORM, LAYER_NORM, OPERATIONS } operation;

static const coop_type row_types[] = {COOP_F32, COOP_F16, COOP_BF16};
static const float epsilon = 1e-5F;

/* The weights and the biases may have no device side. */
typedef struct {
    operation what;
    array row, weights, biases;
} problem;

static array draw_row(coop_type type, coop_index cols, double level, double range, int skew)
{
    static uint64_t state;
    array row = new_array(type, cols, skew);
    for (coop_index i = 0; i < cols; i++) set(row, i, real_value(type, level + (2 * test_uniform(&state) - 1) * range));
    send(row);
    return row;
}

static double at(array a, coop_index i) { return (double)number_in(a.type, get(a, i)); }

static double *reference(problem p)
{
    coop_index n = p.row.count;
    double *y = TEST_HOST(double, n), largest = -INFINITY, sum = 0, mean = 0, squares = 0;
    for (coop_index i = 0; i < n; i++) largest = fmax(largest, at(p.row, i));
    for (coop_index i = 0; i < n && p.what == SOFTMAX; i++) sum += exp(at(p.row, i) - largest);
    for (coop_index i = 0; i < n && p.what == LAYER_NORM; i++) mean += at(p.row, i);
    mean /= (double)n;
    for (coop_index i = 0; i < n; i++) squares += (at(p.row, i) - mean) * (at(p.row, i) - mean) / (double)n;
    for (coop_index i = 0; i < n; i++) {
        y[i] = p.what == SOFTMAX ? exp(at(p.row, i) - largest) / sum : (at(p.row, i) - mean) / sqrt(squares + epsilon);
        if (p.what != SOFTMAX && p.weights.device) y[i] *= at(p.weights, i);
        if (p.what == LAYER_NORM && p.biases.device) y[i] += at(p.biases, i);
    }
    return y;
}

static void run(problem p, void *output, const void *input, coop_index rows, coop_index stride)
{
    coop_index cols = p.row.count;
    coop_type type = p.row.type;
    if (p.what == SOFTMAX) CHECK_OK(coop_device_softmax(output, input, rows, cols, stride, type, NULL));
    if (p.what == RMS_NORM)
        CHECK_OK(coop_device_rms_norm(output, input, p.weights.device, rows, cols, stride, epsilon, type, NULL));
    if (p.what == LAYER_NORM)
        CHECK_OK(coop_device_layer_norm(output, input, p.weights.device, p.biases.device, rows, cols, stride, epsilon,
                                        type, NULL));
}

/* A result may be off by its own rounding, and by float arithmetic on numbers as large as the row's largest. */
static array check_alone(problem p)
{
    coop_type type = p.row.type;
    array output = new_array(type, p.row.count, 0);
    run(p, output.device, p.row.device, 1, p.row.count);
    output = fetched(output);

    const double *want = reference(p);
    double largest = 0, rounding = type == COOP_F32 ? 0x1p-24 : type == COOP_F16 ? 0x1p-11 : 0x1p-8;
    for (coop_index i = 0; i < output.count; i++) largest = fmax(largest, fabs(want[i]));
    for (coop_index i = 0; i < output.count; i++) {
        double got = at(output, i), room = rounding * fabs(want[i]) + 3e-6 * largest + (type == COOP_F16 ? 0x1p-25 : 0);
        bool is_right = isnan(want[i]) ? isnan(got) : want[i] == 0 ? got == 0 : fabs(got - want[i]) <= room;
        if (is_right && i + 1 < output.count) continue;
        CHECK_THAT(is_right, "column %lld is %.9g, not %.9g", i, got, want[i]);
        break;
    }
    return output;
}

/* Copies of the row, each after one of NaNs, must all give the bits that it gave alone. The gaps must stay. */
static void check_in_batch(problem p, array alone, coop_index rows, int gap, int skew, bool in_place)
{
    coop_type type = p.row.type;
    coop_index cols = p.row.count, stride = cols + gap, out_stride = in_place ? stride : cols;
    array input = new_array(type, (rows - 1) * stride + cols, skew);
    for (coop_index row = 0; row < rows; row++)
        for (coop_index i = 0; i < cols; i++)
            set(input, row * stride + i, row % 2 ? real_value(type, NAN) : get(p.row, i));
    send(input);
    array output = in_place ? input : new_array(type, rows * cols + 1, skew / 2);
    for (coop_index row = 0; row < rows; row++)
        for (coop_index i = 0; i < cols; i++)
            set(output, row * out_stride + i, row % 2 ? real_value(type, NAN) : get(alone, i));
    run(p, output.device, input.device, rows, stride);
    check_array(output);
}

static void test_width(operation what, coop_type type, coop_index cols)
{
    static int turn;
    turn++;
    test_context("operation %d, type %d, %lld columns, turn %d", what, type, cols, turn);
    problem p = {what, draw_row(type, cols, 1, turn % 4 ? 4 : 200, 0), {0}, {0}};
    if (turn % 5) p.weights = draw_row(type, cols, 0, 1, turn % 4 == 1);
    if (turn % 7) p.biases = draw_row(type, cols, 0, 1, turn % 4 == 2);
    array alone = check_alone(p);
    coop_index rows = cols < 40 && !is_traced() ? 70 : cols < 5000 || test_on_gpu() ? 3 : 1;
    check_in_batch(p, alone, rows, turn % 3, turn % 8, turn % 2);
    if (test_on_gpu()) check_in_batch(p, alone, cols < 5000 ? 301 : 2, (int)(-cols & 7), 0, turn % 2 == 0);
    test_release();
}

static void test_masks(coop_type type, coop_index cols)
{
    double lowest = type == COOP_F16 ? -65504 : -3.38e38;
    const double fills[] = {-INFINITY, lowest, -INFINITY, 1, 1, lowest},
                 lasts[] = {3, 3, -INFINITY, NAN, INFINITY, lowest};
    for (int i = 0; i < COUNT_OF(fills); i++) {
        test_context("mask %d, type %d, %lld columns", i, type, cols);
        array row = draw_row(type, cols, fills[i], 0, 0);
        set(row, cols - 1, real_value(type, lasts[i]));
        send(row);
        check_alone((problem){SOFTMAX, row, {0}, {0}});
    }
    test_release();
}

/* A constant row gives exactly the biases, and one that hardly varies loses nothing to its level. */
static void test_levels(coop_type type, coop_index cols)
{
    const double levels[] = {3.3, -33333.3, type == COOP_F16 ? 65504 : 3e38};
    problem p = {LAYER_NORM, {0}, draw_row(type, cols, 0, 1, 0), draw_row(type, cols, 0, 1, 0)};
    for (int i = 0; i < COUNT_OF(levels); i++) {
        test_context("level %g, type %d, %lld columns", levels[i], type, cols);
        p.row = draw_row(type, cols, levels[i], 0, 0);
        run(p, p.row.device, p.row.device, 1, cols);
        p.row.host = p.biases.host;
        check_array(p.row);
    }
    p.row = draw_row(type, cols, 10000.1, type == COOP_F32 ? 0.01 : 100, 0);
    check_alone(p);
    test_release();
}

int main(void)
{
    enum { BLOCK = NARROW_PIECES * NARROW_THREADS, CLUSTER = 8 * WIDE_PIECES * WIDE_THREADS };
    /* In vectors. The last is taken in rounds on any device. */
    const int widths[] = {0, 1, 4, 17, 64, 128, 129, 300, BLOCK, BLOCK + 1, 4096, 4097, 6282, CLUSTER, CLUSTER + 1};
    int turn = 0;
    for (int t = 0; t < COUNT_OF(row_types); t++) {
        coop_type type = row_types[t];
        int per_vector = VECTOR_BYTES / (int)bytes_of(type);
        for (operation what = SOFTMAX; what < OPERATIONS; what++) {
            for (int i = 0; i < COUNT_OF(widths); i++) {
                bool is_own = (int)what == (t + i) % OPERATIONS; /* the CPU shares out the long rows */
                bool is_cheap = widths[i] <= BLOCK || (is_own && widths[i] < CLUSTER);
                if (widths[i] > CLUSTER) is_cheap = is_own && type == COOP_F32 && !is_traced();
                if (widths[i] && (test_on_gpu() || (is_cheap && turn++ % 2)))
                    test_width(what, type, widths[i] * per_vector);
                if (test_on_gpu() || is_cheap)
                    test_width(what, type, widths[i] * per_vector + 1 + turn % (per_vector - 1));
            }
        }
        /* Short rows end after 8 vectors of halves, or 32 of floats. */
        for (int vectors = 1; vectors <= 33; vectors += vectors < 9 || vectors > 31 ? 1 : 23)
            for (operation what = SOFTMAX; what < OPERATIONS; what++)
                if (test_on_gpu() || (int)what == (t + vectors) % OPERATIONS)
                    test_width(what, type, vectors * per_vector);
        test_levels(type, 3 * per_vector);
        for (coop_index cols = 2; cols < (test_on_gpu() ? 1000000 : 1000); cols = cols * 19 + 1) {
            test_masks(type, cols);
            test_levels(type, cols);
        }
    }
    return test_end();
}
