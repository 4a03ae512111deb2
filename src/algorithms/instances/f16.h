/* Rows of coop_f16. */
#include <coop/coop.h>

#define INSTANCE f16
#define STORAGE STORED_F16
