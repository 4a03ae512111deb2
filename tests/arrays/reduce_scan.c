/* Reduce and both scans against a serial loop, around every size at which their kernels change course. */
#include "model.h"

static void check_reduce(array input, coop_op op)
{
    array result = new_array(input.type, 2, 1); /* the second element must stay as it is */
    fold serial = new_fold(input.type, op);
    for (coop_index i = 0; i < input.count; i++) fold_in(&serial, get(input, i));
    set(result, 0, serial.total);
    CHECK_OK(coop_device_reduce(result.device, input.device, input.count, input.type, op, NULL));
    check_array(result);
}

/* The output may be the input. */
static void check_scan(array output, array input, coop_op op, bool exclusive)
{
    fold serial = new_fold(input.type, op);
    for (coop_index i = 0; i < input.count; i++) {
        value before = serial.total;
        fold_in(&serial, get(input, i));
        set(output, i, exclusive ? before : serial.total);
    }
    CHECK_OK((exclusive ? coop_device_exclusive_scan : coop_device_inclusive_scan)(output.device, input.device,
                                                                                   input.count, input.type, op, NULL));
    check_array(output);
}

static void test_reduce(coop_type type, coop_op op, coop_index count, int skew)
{
    test_context("reduce, type %d, op %d, %lld elements, skew %d", type, op, count, skew);
    check_reduce(random_array(type, op, count, skew), op);
    test_release();
}

static void test_scans(coop_type type, coop_op op, coop_index count, int skew)
{
    test_context("scan, type %d, op %d, %lld elements, skew %d", type, op, count, skew);
    array input = random_array(type, op, count, skew);
    bool exclusive = count % 2;
    check_scan(new_array(type, count + 1, skew / 2), input, op, exclusive);
    check_scan(input, input, op, !exclusive);
    test_release();
}

typedef void length_test(coop_type type, coop_op op, coop_index count, int skew);

static void around(length_test *test, coop_type type, coop_op op, coop_index boundary)
{
    static unsigned turn;
    for (int off = -1; off <= 1; off++) test(type, op, boundary + off, turn++ % 2 ? 0 : (int)(turn / 2 % 3) + 1);
}

/* The CPU tries every boundary on one type and operator for each kernel, and little on the others. */
static bool stands_for_kernel(coop_type type, coop_op op)
{
    if (op == COOP_SUM) return type != COOP_U32 && type != COOP_I64 && type != COOP_F16;
    return type == (op == COOP_MIN ? COOP_F32 : COOP_I64);
}

static void test_small_boundaries(coop_type type, coop_op op)
{
    if (!test_on_gpu() && !stands_for_kernel(type, op)) {
        test_reduce(type, op, 0, 0);
        test_reduce(type, op, tile_of(type) + 1, 0);
        test_scans(type, op, tile_of(type) + 1, 0);
        return;
    }
    coop_index vector = VECTOR_BYTES / (coop_index)bytes_of(type), run = RUN_VECTORS * vector;
    coop_index row = REDUCE_THREADS * vector, step = REDUCE_VECTORS * row;
    const coop_index of_reduce[] = {1, vector, row, step, 2 * step};
    const coop_index of_scan[] = {1, run, COOP_WARP_SIZE * run, tile_of(type), 2 * tile_of(type)};
    for (int i = 0; i < COUNT_OF(of_reduce); i++) around(test_reduce, type, op, of_reduce[i]);
    for (int i = 0; i < COUNT_OF(of_scan); i++) around(test_scans, type, op, of_scan[i]);
}

/* A row and a page of the look-back, and the length from which a reducing block takes a second step. */
static void test_large_boundaries(coop_type type, coop_op op)
{
    coop_index row = 32 * tile_of(type), page = 32 * row;
    coop_index grid = (coop_index)REDUCE_THREADS * REDUCE_STEP_BYTES / (coop_index)bytes_of(type);
    if (test_on_gpu() || (op == COOP_SUM && type == COOP_F32)) {
        around(test_scans, type, op, tile_of(type) / RUN_VECTORS);
        around(test_scans, type, op, row / RUN_VECTORS); /* a short scan has runs of one vector */
        test_scans(type, op, 9 * row + 1, 1);            /* past the rows that are read tile by tile */
    }
    for (int vectors = 1; vectors < RUN_VECTORS; vectors += 2) { /* the first lengths with longer runs */
        bool is_tried = op == COOP_SUM && type == (vectors == 1 ? COOP_BF16 : COOP_F64) && vectors < 5;
        if (test_on_gpu() || is_tried)
            test_scans(type, op, FEW_SCAN_TILES * vectors * tile_of(type) / RUN_VECTORS + 1, 1);
    }
    if (test_on_gpu() && op != COOP_MIN) {
        around(test_reduce, type, op, grid);
        if (op == COOP_SUM && type == COOP_F32) around(test_scans, type, op, page);
    }
    if (op != COOP_SUM || type != COOP_U64) return;
    test_reduce(type, op, grid + 1, 0);
    test_scans(type, op, (is_traced() ? 1 : 2) * page + row + 1, 0);
}

static void test_special_floats(coop_type type, coop_op op)
{
    static const double cases[][3] = {
        {NAN, NAN, NAN}, {NAN, INFINITY, NAN}, {-INFINITY, NAN, -INFINITY}, {0.0, -0.0, 0.0}, {-0.0, 0.0, -0.0}};
    for (int c = 0; c < COUNT_OF(cases); c++) {
        test_context("special floats %d, type %d, op %d", c, type, op);
        array input = new_array(type, 3, 0);
        for (int i = 0; i < 3; i++) set(input, i, real_value(type, cases[c][i]));
        send(input);
        check_reduce(input, op);
        check_scan(input, input, op, c % 2);
    }
}

int main(void)
{
    for (coop_type type = COOP_I32; type <= COOP_BF16; type++) {
        for (int i = 0; i < COUNT_OF(all_ops); i++) {
            test_small_boundaries(type, all_ops[i]);
            test_large_boundaries(type, all_ops[i]);
            if (is_real(type)) test_special_floats(type, all_ops[i]);
        }
    }
    return test_end();
}
