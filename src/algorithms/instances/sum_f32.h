/* Sums of float and of the 16-bit floats. */
#include <coop/coop.h>

#define INSTANCE sum_f32
#define VIEW f32
#define BY_KEY 0
#define TAKES_HALVES 1
typedef float element;
typedef element value;
