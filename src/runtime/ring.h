/*
 * The build puts this ahead of each file of the runtime and the back ends, and of the checker. Each then refers to the
 * next, in a ring, so a linker that takes one from the library takes them all. Where several shared objects hold a
 * copy, the first then answers every call. Otherwise one copy's launch could meet another's barrier, with other state
 * behind it.
 */
__attribute__((visibility("hidden"))) extern const void *const COOP__THIS_IN_RING, *const COOP__NEXT_IN_RING;
__attribute__((used)) const void *const COOP__THIS_IN_RING = (const void *)&COOP__NEXT_IN_RING;
