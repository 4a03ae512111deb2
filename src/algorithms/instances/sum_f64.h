/* Sums of double. */
#include <coop/coop.h>

#define INSTANCE sum_f64
#define VIEW f64
#define BY_KEY 0
#define TAKES_HALVES 0
typedef double element;
typedef element value;
