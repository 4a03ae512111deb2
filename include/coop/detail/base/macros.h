/* The preprocessor's helpers: small formulas, pasting, counting, and applying a macro to each argument. */
#ifndef COOP__BASE_MACROS_H
#define COOP__BASE_MACROS_H

#define COOP__MIN(a, b) ((a) < (b) ? (a) : (b))
#define COOP__IS_POWER_OF_TWO(n) (((n) & ((n) - 1)) == 0)
#define COOP__WARPS(threads) (((threads) + COOP_WARP_SIZE - 1) / COOP_WARP_SIZE)

/* Arithmetic on numbers that may be COOP_DYNAMIC, as the result then is. */
#define COOP__TIMES(a, b) ((a) < 0 || (b) < 0 ? COOP_DYNAMIC : (a) * (b))
#define COOP__FIXED_PRODUCT(x, y, z) (((x) | (y) | (z)) < 0 ? COOP_DYNAMIC : (coop_index)(x) * (y) * (z))
#define COOP__WARPS_FOR(threads) ((threads) < 0 ? COOP_DYNAMIC : COOP__WARPS(threads))

#define COOP__PASTE(a, b) COOP__PASTE_NOW(a, b)
#define COOP__PASTE_NOW(a, b) a##b
#define COOP__UNWRAP(...) __VA_ARGS__
#define COOP__APPLY(macro, ...) macro(__VA_ARGS__)
#define COOP__FIRST(...) COOP__FIRST_NOW(__VA_ARGS__, ~)
#define COOP__FIRST_NOW(first, ...) first
#define COOP__SECOND(...) COOP__SECOND_NOW(__VA_ARGS__, ~)
#define COOP__SECOND_NOW(first, second, ...) second
/* The items of the list `otherwise`, or those of another list where `probe` expands to: ~, (list), */
#define COOP__CHOOSE(probe, otherwise) COOP__APPLY_TO(COOP__UNWRAP, COOP__SECOND(probe, otherwise))
#define COOP__APPLY_TO(macro, list) macro list

/* How many arguments follow the first: 0 to 32. */
#define COOP__COUNT_REST(...)                                                                                         \
    COOP__COUNT_PICK(__VA_ARGS__, 32, 31, 30, 29, 28, 27, 26, 25, 24, 23, 22, 21, 20, 19, 18, 17, 16, 15, 14, 13, 12, \
                     11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0, ~)
#define COOP__COUNT_PICK(first, a1, a2, a3, a4, a5, a6, a7, a8, a9, a10, a11, a12, a13, a14, a15, a16, a17, a18, a19, \
                         a20, a21, a22, a23, a24, a25, a26, a27, a28, a29, a30, a31, a32, count, ...)                 \
    count

/* COOP__EACH(m, k, a, b, c) is m(k, 3, a) m(k, 2, b) m(k, 1, c), for 0 to 32 arguments after k. */
#define COOP__EACH(m, ...) COOP__PASTE(COOP__EACH_, COOP__COUNT_REST(__VA_ARGS__))(m, __VA_ARGS__)
#define COOP__EACH_0(m, k)
#define COOP__EACH_1(m, k, a) m(k, 1, a)
#define COOP__EACH_2(m, k, a, ...) m(k, 2, a) COOP__EACH_1(m, k, __VA_ARGS__)
#define COOP__EACH_3(m, k, a, ...) m(k, 3, a) COOP__EACH_2(m, k, __VA_ARGS__)
#define COOP__EACH_4(m, k, a, ...) m(k, 4, a) COOP__EACH_3(m, k, __VA_ARGS__)
#define COOP__EACH_5(m, k, a, ...) m(k, 5, a) COOP__EACH_4(m, k, __VA_ARGS__)
#define COOP__EACH_6(m, k, a, ...) m(k, 6, a) COOP__EACH_5(m, k, __VA_ARGS__)
#define COOP__EACH_7(m, k, a, ...) m(k, 7, a) COOP__EACH_6(m, k, __VA_ARGS__)
#define COOP__EACH_8(m, k, a, ...) m(k, 8, a) COOP__EACH_7(m, k, __VA_ARGS__)
#define COOP__EACH_9(m, k, a, ...) m(k, 9, a) COOP__EACH_8(m, k, __VA_ARGS__)
#define COOP__EACH_10(m, k, a, ...) m(k, 10, a) COOP__EACH_9(m, k, __VA_ARGS__)
#define COOP__EACH_11(m, k, a, ...) m(k, 11, a) COOP__EACH_10(m, k, __VA_ARGS__)
#define COOP__EACH_12(m, k, a, ...) m(k, 12, a) COOP__EACH_11(m, k, __VA_ARGS__)
#define COOP__EACH_13(m, k, a, ...) m(k, 13, a) COOP__EACH_12(m, k, __VA_ARGS__)
#define COOP__EACH_14(m, k, a, ...) m(k, 14, a) COOP__EACH_13(m, k, __VA_ARGS__)
#define COOP__EACH_15(m, k, a, ...) m(k, 15, a) COOP__EACH_14(m, k, __VA_ARGS__)
#define COOP__EACH_16(m, k, a, ...) m(k, 16, a) COOP__EACH_15(m, k, __VA_ARGS__)
#define COOP__EACH_17(m, k, a, ...) m(k, 17, a) COOP__EACH_16(m, k, __VA_ARGS__)
#define COOP__EACH_18(m, k, a, ...) m(k, 18, a) COOP__EACH_17(m, k, __VA_ARGS__)
#define COOP__EACH_19(m, k, a, ...) m(k, 19, a) COOP__EACH_18(m, k, __VA_ARGS__)
#define COOP__EACH_20(m, k, a, ...) m(k, 20, a) COOP__EACH_19(m, k, __VA_ARGS__)
#define COOP__EACH_21(m, k, a, ...) m(k, 21, a) COOP__EACH_20(m, k, __VA_ARGS__)
#define COOP__EACH_22(m, k, a, ...) m(k, 22, a) COOP__EACH_21(m, k, __VA_ARGS__)
#define COOP__EACH_23(m, k, a, ...) m(k, 23, a) COOP__EACH_22(m, k, __VA_ARGS__)
#define COOP__EACH_24(m, k, a, ...) m(k, 24, a) COOP__EACH_23(m, k, __VA_ARGS__)
#define COOP__EACH_25(m, k, a, ...) m(k, 25, a) COOP__EACH_24(m, k, __VA_ARGS__)
#define COOP__EACH_26(m, k, a, ...) m(k, 26, a) COOP__EACH_25(m, k, __VA_ARGS__)
#define COOP__EACH_27(m, k, a, ...) m(k, 27, a) COOP__EACH_26(m, k, __VA_ARGS__)
#define COOP__EACH_28(m, k, a, ...) m(k, 28, a) COOP__EACH_27(m, k, __VA_ARGS__)
#define COOP__EACH_29(m, k, a, ...) m(k, 29, a) COOP__EACH_28(m, k, __VA_ARGS__)
#define COOP__EACH_30(m, k, a, ...) m(k, 30, a) COOP__EACH_29(m, k, __VA_ARGS__)
#define COOP__EACH_31(m, k, a, ...) m(k, 31, a) COOP__EACH_30(m, k, __VA_ARGS__)
#define COOP__EACH_32(m, k, a, ...) m(k, 32, a) COOP__EACH_31(m, k, __VA_ARGS__)

#endif
