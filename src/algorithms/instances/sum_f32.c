/* Sums of float. */
#include <coop/coop.h>

#define INSTANCE sum_f32
#define VIEW f32
#define BY_KEY 0
typedef float element;
typedef element value;

#include "algorithms/folds.h"
