/* Type dispatch, in C and in C++. None of these macros evaluates an argument twice. */
#ifndef COOP__BASE_LANGUAGE_H
#define COOP__BASE_LANGUAGE_H

#include "bits.h"
#include "require.h"

/*
 * COOP__TYPEOF(x)         the type of the value of x, without qualifiers
 * COOP__NUMBER_TYPEOF(x)  the same, but an integer type for a truth value or an enumerator, in both languages
 * COOP__SIZE_AT(p)        the size of what p points to, even if that is an array
 * COOP__NAMED(T)          T, in a form that a declarator may follow even if it is an array
 * COOP__TEMPORARY(T, x)   a pointer to a copy of x as a T, which lasts to the end of the statement
 * COOP__READ(T, p)        the T at a void pointer, as a value
 * COOP__POINTER_TO(T, p)  p, which compiles only if it points to a T
 * COOP__CONVERTED(T, x)   as COOP__TEMPORARY, but it compiles only if x could be assigned to a T
 * COOP__IS_REAL(x)        whether x has a floating type, as a constant
 * COOP__CONSTANT(n)       n, which compiles only if it is an integer constant expression
 * COOP__NOT_SPELLED(x, names, text)  an expression that compiles only if x is none of a list of enumerators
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

template <class T> struct coop__realness {
    static const bool value = false;
};
template <> struct coop__realness<float> {
    static const bool value = true;
};
template <> struct coop__realness<double> : coop__realness<float> {
};

/* From C++20 on, a cast too would take a number for a struct's first member. */
template <class T, bool is_plain_struct = __is_aggregate(T)> struct coop__accepts {
    template <class U> static COOP__ON_DEVICE char from(const U &);
};
template <class T> struct coop__accepts<T, true> {
    static COOP__ON_DEVICE char from(T);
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
#define COOP__POINTER_TO(T, p) coop__writable(coop__value_of<T volatile *>(p))
#define COOP__CONVERTED(T, x) ((void)sizeof(coop__accepts<T>::from(x)), COOP__TEMPORARY(T, x))
#define COOP__IS_REAL(x) coop__realness<decltype(+(x))>::value
#define COOP__NOT_SPELLED(x, names, text) (void)0
#define COOP__ALIGNOF(T) alignof(T)

#else

#if !defined(__clang__) && __GNUC__ < 11
/* There typeof drops the qualifiers of an atomic type alone. The cast then drops that type's larger alignment. */
#define COOP__TYPEOF(x) __typeof__(__extension__(__typeof__(*(_Atomic __typeof__((void)0, (x)) *)0))(x))
#else
#define COOP__TYPEOF(x) __typeof__((void)0, (x))
#endif
#define COOP__NAMED(T) __typeof__(T)
#define COOP__TEMPORARY(T, x) ((T[1]){(x)})
#define COOP__READ(T, p) (__extension__({ *(T *)(p); }))
#define COOP__NUMBER_TYPEOF(x) COOP__TYPEOF(_Generic((x), _Bool: 0, default: (x)))
#define COOP__SIZE_AT(p) sizeof(__typeof__(*(p)))
#define COOP__POINTER_TO(T, p) coop__writable(_Generic((COOP__TYPEOF(p))0, T *: (p), T volatile *: (p)))
/* Braces alone would take a number for a struct's first member. That is right only for 0. */
#define COOP__CONVERTED(T, x)                                                                             \
    (__extension__ COOP__REQUIRE(                                                                         \
         COOP__IS_COMPOUND(x) || !COOP__IS_COMPOUND(*(T *)0) || !(1 COOP__DIFFERS(#x, 0)),                \
         "the value is a number, but the elements are structs; convert it, as with coop_f16_from_float"), \
     COOP__TEMPORARY(T, x))
#define COOP__IS_COMPOUND(x) (__builtin_classify_type(x) / 2 == 6) /* a struct is of class 12, and a union of 13 */
#define COOP__IS_REAL(x) _Generic((x) + 0, float: 1, double: 1, default: 0)
/* An enumerator is only an int in C, so its spelling is all that shows it to be in the wrong place. */
#define COOP__NOT_SPELLED(x, names, text) __extension__ COOP__REQUIRE(1 names(COOP__DIFFERS, #x), text)
#define COOP__DIFFERS(spelling, name) &&(__builtin_strcmp)(spelling, #name)
#define COOP__CONSTANT(n)                                                            \
    ((coop_index)(n) + 0 * (coop_index)sizeof(struct {                               \
                           _Static_assert((n) == (n), "use the lower-case mapping"); \
                           char unused;                                              \
                       }))
#define COOP__ALIGNOF(T) _Alignof(T)

#endif

#ifdef __cplusplus
#define COOP__ZEROS \
    {               \
    }
#else
#define COOP__ZEROS {0}
#endif

/* n, which compiles only if it is no float. C would convert one that has been swapped with a rank or a count. */
#define COOP__WHOLE(n) \
    (COOP__REQUIRE(!COOP__IS_REAL(n), "a float stands where the call takes an operator or a rank"), (n))

/* Drops a pointer's qualifiers, with no warning from -Wcast-qual. */
COOP__INLINE void *coop__unqualified(const volatile void *pointer)
{
    union {
        const volatile void *given;
        void *plain;
    } view = {pointer};
    return view.plain;
}

/* Accepts a pointer to volatile, but not to const. */
COOP__INLINE void *coop__writable(volatile void *pointer) { return coop__unqualified(pointer); }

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

/* COOP__MOVE is that copy for a user's bytes, some of which may be unwritten. The checker passes that on. */
#ifdef COOP__CHECKED
#define COOP__IF_CHECKED(call) call
#define COOP__MOVE(to, from, bytes, alignment) coop__checked_chunk(to, from, bytes)
#else
#define COOP__IF_CHECKED(call) ((void)0)
#define COOP__MOVE coop__copy_aligned
#endif

#endif
