/*
 * coopcc includes this ahead of each file of a checked CUDA program. nvcc reads a .cu file several times, and only the
 * last, which compiles the host's code, lacks __CUDACC__.
 */
#if !defined(__CUDACC__) && !defined(__ASSEMBLER__)
/* coopcc knows by the first line what to link an object with. The rest are explained in checked.h. */
__asm__(".ident \"coop: checked CUDA\"\n"
        ".set memcpy, coop__checked_memcpy\n"
        ".set memmove, coop__checked_memmove\n"
        ".set memset, coop__checked_memset\n"
        ".set memcmp, coop__checked_memcmp\n"
        ".set fread, coop__checked_fread\n"
        ".set fwrite, coop__checked_fwrite\n");
#endif
