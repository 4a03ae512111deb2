/* Type dispatch, in C and in C++. None of these macros evaluates an argument twice. */
#ifndef COOP__BASE_LANGUAGE_H
#define COOP__BASE_LANGUAGE_H

#include "bits.h"

/* A number's type as one constant: what it is computed in, and its size. */
typedef coop__u32 coop__scalar;
#define COOP__SCALAR(type, bytes) ((coop__scalar)(type) | (coop__scalar)(bytes) << 3)
#define COOP__INTEGER(T)                                                                                               \
    COOP__SCALAR(sizeof(T) == 8 ? ((T)(-1) < (T)1 ? COOP__I64 : COOP__U64) : ((T)(-1) < (T)1 ? COOP__I32 : COOP__U32), \
                 sizeof(T))
#define COOP__TYPE_IN(scalar) ((coop__type)((scalar) & 7))
#define COOP__BYTES_IN(scalar) ((scalar) >> 3)

/* The numbers that atomics take, and the further ones that collectives take. */
#define COOP__WIDE_NUMBERS(m)                                                                             \
    m(float, COOP__SCALAR(COOP__F32, 4)) m(double, COOP__SCALAR(COOP__F64, 8)) m(int, COOP__INTEGER(int)) \
        m(unsigned, COOP__INTEGER(unsigned)) m(long, COOP__INTEGER(long))                                 \
            m(unsigned long, COOP__INTEGER(unsigned long)) m(long long, COOP__INTEGER(long long))         \
                m(unsigned long long, COOP__INTEGER(unsigned long long))
#define COOP__NARROW_NUMBERS(m)                                                       \
    m(char, COOP__INTEGER(char)) m(signed char, COOP__INTEGER(signed char))           \
        m(unsigned char, COOP__INTEGER(unsigned char)) m(short, COOP__INTEGER(short)) \
            m(unsigned short, COOP__INTEGER(unsigned short))

/*
 * COOP__TYPEOF(x)         the type of the value of x, without qualifiers
 * COOP__NUMBER_TYPEOF(x)  the same, but an integer type for a truth value or an enumerator, in both languages
 * COOP__SIZE_AT(p)        the size of what p points to, even if that is an array
 * COOP__NAMED(T)          T, in a form that a declarator may follow even if it is an array
 * COOP__TEMPORARY(T, x)   a pointer to a copy of x as a T, which lasts to the end of the statement
 * COOP__READ(T, p)        the T at a void pointer, as a value
 * COOP__POINTER_TO(T, p)  p, which compiles only if it points to a T
 * COOP__SCALAR_OF(T)      its coop__scalar; anything but a number does not compile
 * COOP__WIDE_SCALAR_OF(T) the same, for 32 and 64 bits only
 * COOP__CONSTANT(n)       n, which compiles only if it is an integer constant expression
 * COOP__REQUIRE(c, text)  an expression that compiles only if the constant c holds
 */
#ifdef __cplusplus

template <class T> using coop__named = T;
template <class T> COOP__INLINE T coop__value_of(T x) { return x; }
template <class T> COOP__INLINE T *coop__address_of(T &&x) { return &x; }
template <class T> COOP__INLINE T coop__read(const void *p) { return *static_cast<const T *>(p); }

template <class T, bool is_enum = __is_enum(T)> struct coop__promoted {
    using type = T;
};
template <class T> struct coop__promoted<T, true> {
    using type = decltype(+T());
};
template <> struct coop__promoted<bool> {
    using type = int;
};

template <class T> struct coop__wide_number;
template <class T> struct coop__number : coop__wide_number<T> {
};
#define COOP__WIDE_CASE(T, code)                 \
    template <> struct coop__wide_number<T> {    \
        enum : coop__scalar { scalar = (code) }; \
    };
#define COOP__NARROW_CASE(T, code)               \
    template <> struct coop__number<T> {         \
        enum : coop__scalar { scalar = (code) }; \
    };
COOP__WIDE_NUMBERS(COOP__WIDE_CASE)
COOP__NARROW_NUMBERS(COOP__NARROW_CASE)

template <bool holds> struct coop__requirement {
    static_assert(holds, "coop: this call's type is too large; the manual states the limit");
};

template <coop_index n> struct coop__constant {
    enum : coop_index { value = n };
};

#define COOP__CONSTANT(n) ((coop_index)coop__constant<(coop_index)(n)>::value)
#define COOP__TYPEOF(x) decltype(coop__value_of(x))
#define COOP__NAMED(T) coop__named<T>
#define COOP__TEMPORARY(T, x) coop__address_of(static_cast<T>(x))
#define COOP__READ(T, p) coop__read<T>(p)
#define COOP__NUMBER_TYPEOF(x) typename coop__promoted<COOP__TYPEOF(x)>::type
#define COOP__SIZE_AT(p) sizeof(*(p))
#define COOP__POINTER_TO(T, p) ((void *)coop__value_of<T volatile *>(p))
#define COOP__SCALAR_OF(T) coop__number<T>::scalar
#define COOP__WIDE_SCALAR_OF(T) coop__wide_number<T>::scalar
#define COOP__ALIGNOF(T) alignof(T)
#define COOP__REQUIRE(condition, text) (void)sizeof(coop__requirement<(condition)>)

#else

#define COOP__CASE(T, code) , T * : (code)
#define COOP__TYPEOF(x) __typeof__((void)0, (x))
#define COOP__NAMED(T) __typeof__(T)
#define COOP__TEMPORARY(T, x) ((T[1]){(x)})
#define COOP__READ(T, p) (__extension__({ *(T *)(p); }))
#define COOP__NUMBER_TYPEOF(x) __typeof__(_Generic((COOP__TYPEOF(x))0, _Bool: 0, default: (COOP__TYPEOF(x))0))
#define COOP__SIZE_AT(p) sizeof(__typeof__(*(p)))
#define COOP__POINTER_TO(T, p) _Generic((COOP__TYPEOF(p))0, T *: (void *)(p), T volatile *: (void *)(p))
#define COOP__SCALAR_OF(T) _Generic((T *)0 COOP__WIDE_NUMBERS(COOP__CASE) COOP__NARROW_NUMBERS(COOP__CASE))
#define COOP__WIDE_SCALAR_OF(T) _Generic((T *)0 COOP__WIDE_NUMBERS(COOP__CASE))
#define COOP__CONSTANT(n)                                                            \
    ((coop_index)(n) + 0 * (coop_index)sizeof(struct {                               \
                           _Static_assert((n) == (n), "use the lower-case mapping"); \
                           char unused;                                              \
                       }))
#define COOP__ALIGNOF(T) _Alignof(T)
#define COOP__REQUIRE(condition, text)   \
    (void)sizeof(struct {                \
        _Static_assert(condition, text); \
        char unused;                     \
    })

#endif

/* memcpy, for addresses that are multiples of `alignment`. A GPU would otherwise move single bytes. */
#define COOP__COPY_ALIGNED(to, from, bytes, alignment) \
    COOP__COPY_MEMORY(__builtin_assume_aligned(to, alignment), __builtin_assume_aligned(from, alignment), bytes)

/* The same where the alignment is no constant expression. */
COOP__LAZY_INLINE void coop__copy_aligned(void *to, const void *from, coop__u64 bytes, coop__u64 alignment)
{
    if (alignment >= 16)
        COOP__COPY_ALIGNED(to, from, bytes, 16);
    else if (alignment == 8)
        COOP__COPY_ALIGNED(to, from, bytes, 8);
    else if (alignment == 4)
        COOP__COPY_ALIGNED(to, from, bytes, 4);
    else if (alignment == 2)
        COOP__COPY_ALIGNED(to, from, bytes, 2);
    else
        COOP__COPY_MEMORY(to, from, bytes);
}

#endif
