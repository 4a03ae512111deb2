/*
 * Read before a module's source. It leaves a description of each kernel in the compiled code, for _signature.py.
 *
 * A parameter's code has the kind of number in bits 0 to 7, as a letter, and that number's size in bits 8 to 15. Bit 16
 * says that the parameter points to such numbers, and bit 17 that they are const. The parameter's size starts at
 * bit 32.
 */
#ifndef COOP__PYTHON_DESCRIBE_H
#define COOP__PYTHON_DESCRIBE_H

#define COOP__POINTER_BIT (1 << 16)
#define COOP__CONST_BIT (1 << 17)
#define COOP__NUMBER(kind, type) ((kind) | (int)sizeof(type) << 8)

#define COOP__PLAIN_NUMBERS(X) \
    X('b', bool)               \
    X('c', char)               \
    X('i', signed char)        \
    X('u', unsigned char)      \
    X('i', short)              \
    X('u', unsigned short)     \
    X('i', int)                \
    X('u', unsigned)           \
    X('i', long)               \
    X('u', unsigned long)      \
    X('i', long long)          \
    X('u', unsigned long long) \
    X('f', float)              \
    X('f', double)

#ifdef __cplusplus
struct __half;
struct __nv_bfloat16;

/* coop's half types do not exist yet, so they come as the parameters F16 and BF16. */
template <int Code> struct coop__known {
    static const int code = Code;
};
template <class T, class F16, class BF16> struct coop__number_of : coop__known<0> {
};
template <class F16, class BF16> struct coop__number_of<F16, F16, BF16> : coop__known<COOP__NUMBER('f', short)> {
};
template <class F16, class BF16> struct coop__number_of<BF16, F16, BF16> : coop__known<COOP__NUMBER('B', short)> {
};
template <class F16, class BF16> struct coop__number_of<__half, F16, BF16> : coop__number_of<F16, F16, BF16> {
};
template <class F16, class BF16> struct coop__number_of<__nv_bfloat16, F16, BF16> : coop__number_of<BF16, F16, BF16> {
};
template <class T, class F16, class BF16>
struct coop__number_of<volatile T, F16, BF16> : coop__number_of<T, F16, BF16> {
};
#define COOP__SPECIALIZE(kind, type)                                                                                   \
    template <class F16, class BF16> struct coop__number_of<type, F16, BF16> : coop__known<COOP__NUMBER(kind, type)> { \
    };
COOP__PLAIN_NUMBERS(COOP__SPECIALIZE)

template <class T, class... Halves> struct coop__type_code {
    static const int code = __is_enum(T) ? COOP__NUMBER('i', T) : coop__number_of<T, Halves...>::code;
};
template <class T, class... Halves> struct coop__type_code<T *, Halves...> {
    static const int code = coop__number_of<T, Halves...>::code | COOP__POINTER_BIT;
};
template <class T, class... Halves> struct coop__type_code<const T *, Halves...> {
    static const int code = coop__number_of<T, Halves...>::code | COOP__POINTER_BIT | COOP__CONST_BIT;
};

/* A function's type has no qualifiers on its parameters themselves. */
template <class Function, class... Halves> struct coop__codes;
template <class... Parameters, class... Halves> struct coop__codes<void(Parameters...), Halves...> {
    long long codes[sizeof...(Parameters) + 1] = {
        (coop__type_code<Parameters, Halves...>::code | (long long)sizeof(Parameters) << 32)..., -1};
};

#define COOP__CODE(type) coop__codes<void(type), coop_f16, coop_bf16>().codes[0]
#define COOP__DESCRIPTION extern "C" __device__ const

/* For a __global__ function. Two structs that nothing uses stand in for the half types where coop is not included. */
#define COOP__DESCRIBE_CUDA(name, f16, bf16) \
    COOP__DESCRIPTION coop__codes<decltype(name), f16, bf16> coop__codes__##name = {};
struct coop__no_f16;
struct coop__no_bf16;

#else
/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define COOP__ASSOCIATE(kind, type)                                         \
    type:                                                                   \
    COOP__NUMBER(kind, type),                                               \
        type * : COOP__NUMBER(kind, type),                                  \
                 const type * : COOP__NUMBER(kind, type),                   \
                                volatile type * : COOP__NUMBER(kind, type), \
                                                  const volatile type * : COOP__NUMBER(kind, type),
/* NOLINTEND(bugprone-macro-parentheses) */
#define COOP__NUMBER_IN(x)                                                  \
    _Generic(x,                                                             \
        COOP__PLAIN_NUMBERS(COOP__ASSOCIATE) COOP__ASSOCIATE('f', coop_f16) \
            COOP__ASSOCIATE('B', coop_bf16) default: 0)

/* Beside a void *, any pointer becomes one too, and keeps its const. */
#define COOP__IS_POINTER(x) (__builtin_classify_type(x) == __builtin_classify_type((void *)0))
#define COOP__CONST_IN(x)                                                              \
    _Generic(1 ? __builtin_choose_expr(COOP__IS_POINTER(x), x, (void *)1) : (void *)1, \
        const void *: COOP__CONST_BIT,                                                 \
        const volatile void *: COOP__CONST_BIT,                                        \
        default: 0)

#define COOP__CODE_OF(x) \
    (COOP__NUMBER_IN(x) | COOP__IS_POINTER(x) * COOP__POINTER_BIT | COOP__CONST_IN(x) | (long long)sizeof(x) << 32)
#define COOP__CODE(type) COOP__CODE_OF((*(__typeof__(type) *)0))
#define COOP__DESCRIPTION __attribute__((used)) static const
#endif

#define COOP__CODE_IN_PAIR(ignored, from_end, pair) COOP__CODE(COOP__TYPE_OF pair),
#define COOP__TEXT_OF_PAIR(ignored, from_end, pair) "\0" #pair
#define COOP__THREE_AXES(dim, shape) dim(shape, 0), dim(shape, 1), dim(shape, 2)
#define COOP__TEXT(name, ...) #name "\0" __FILE__ COOP__EACH(COOP__TEXT_OF_PAIR, __VA_ARGS__)

/* COOP_KERNEL calls this. The numbers start as a python_shape does. */
#define COOP__DESCRIBE(name, shape, cooperative, ...)                                                          \
    struct coop__description__##name {                                                                         \
        char mark[24];                                                                                         \
        long long numbers[14 + COOP__COUNT_REST(__VA_ARGS__)];                                                 \
        char text[sizeof(COOP__TEXT(name, __VA_ARGS__))];                                                      \
    };                                                                                                         \
    COOP__DESCRIPTION struct coop__description__##name coop__about__##name = {                                 \
        "a coop kernel follows",                                                                               \
        {COOP__THREE_AXES(COOP_BLOCK_DIM, shape), COOP__THREE_AXES(COOP_GRID_DIM, shape),                      \
         COOP__THREE_AXES(COOP_CLUSTER_DIM, shape), COOP__MAX_THREADS(shape), COOP__FIELD(shape, whole_warps), \
         cooperative, __LINE__, COOP__COUNT_REST(__VA_ARGS__), COOP__EACH(COOP__CODE_IN_PAIR, __VA_ARGS__)},   \
        COOP__TEXT(name, __VA_ARGS__)};

#endif
