/* Dependent launch. Code for older GPUs is never launched early, so it needs neither instruction. */
#ifndef COOP__TARGET_PTX_EARLY_H
#define COOP__TARGET_PTX_EARLY_H

#include "memory.h"

COOP__INLINE void coop__await_dependency(void) { COOP__ASM_SM90("griddepcontrol.wait;" :: : "memory"); }
COOP__INLINE void coop__launch_dependents(void) { COOP__ASM_SM90("griddepcontrol.launch_dependents;" :: : "memory"); }

#endif
