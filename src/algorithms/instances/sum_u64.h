/* Sums of 64-bit integers, signed or not. */
#include <coop/coop.h>

#define INSTANCE sum_u64
#define VIEW u64
#define BY_KEY 0
#define TAKES_HALVES 0
typedef unsigned long long element;
typedef element value;
