/* Named barriers, which limit how many blocks are resident. Before sm_90, the driver's occupancy ignores them. */
#ifndef COOP__CUDA_BARRIERS_H
#define COOP__CUDA_BARRIERS_H

/* How many the blocks on one multiprocessor share. */
int coop__barriers_per_multiprocessor(int architecture);

/* How many each block of the kernel reserves, or -1 where the cubin's format is unknown or it lacks the kernel. */
int coop__barriers_in_cubin(const void *cubin, const char *kernel);

/* The same from PTX. It counts a barrier in code that never runs too, which the assembler may drop. */
int coop__barriers_in_ptx(const char *ptx, const char *kernel);

#endif
