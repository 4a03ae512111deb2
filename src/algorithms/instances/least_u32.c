/* Min and max of every 32-bit type. */
#include <coop/coop.h>

#define INSTANCE least_u32
#define VIEW u32
#define BY_KEY 1
typedef unsigned element;
typedef element value;

#include "algorithms/folds.h"
