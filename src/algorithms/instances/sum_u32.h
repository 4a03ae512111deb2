/* Sums of 32-bit integers, signed or not. */
#include <coop/coop.h>

#define INSTANCE sum_u32
#define VIEW u32
#define BY_KEY 0
#define TAKES_HALVES 0
typedef unsigned element;
typedef element value;
