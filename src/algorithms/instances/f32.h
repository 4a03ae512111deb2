/* Rows of float. */
#include <coop/coop.h>

#define INSTANCE f32
#define STORAGE STORED_WHOLE
