#include "stubs.h"

#include <ctype.h>
#include <fnmatch.h>
#include <string.h>

static const char linked_prefix[] = "__cudaRegisterLinkedBinary";

static bool is_cudas(const char *name)
{
    return fnmatch(
               "@(__cuda|cu|cuda|cublas|cudnn|cufft|curand|cusolver|cusparse|cutensor|nccl|npp|nppi|npps|nvml|nvrtc|nvJitLink)[A-Z]*",
               name, FNM_EXTMATCH)
           == 0;
}

/* Every linker ends such a line with the name, quoted or not. A C++ name has more than letters, and is left out. */
static const char *name_at_end(const char *line, const char *end)
{
    if (end > line && end[-1] == '\'') end--;
    const char *start = end;
    while (start > line && (isalnum((unsigned char)start[-1]) || start[-1] == '_')) start--;
    return start > line && strchr(" `'", start[-1]) ? format("%.*s", (int)(end - start), start) : "";
}

bool find_missing_functions(const char *messages, list *names)
{
    size_t known = names->count;
    for (const char *at = messages; (at = strstr(at, "undefined "));) {
        const char *end = strchrnul(at, '\n'), *name = name_at_end(at, end);
        if (is_cudas(name) && !(names->count && is_one_of(name, names->items))) ADD(names, name);
        at = end;
    }
    return names->count > known;
}

/* A file built with -rdc calls a function that the device linker would make. All of one link may call each other. */
void write_stubs(const char *path, list names)
{
    FILE *file = create_file(path);
    fputs("#ifdef __cplusplus\nextern \"C\" {\n#endif\n"
          "long coop__missing_call(const char *, void *);\n"
          "void coop__register_linked(void *, void *, const void *);\n"
          "static char group;\n",
          file);
    for (size_t i = 0; i < names.count; i++) {
        const char *name = names.items[i];
        if (after(name, linked_prefix))
            fprintf(file, "void %s(void *entities, void *code) { coop__register_linked(entities, code, &group); }\n",
                    name);
        else
            fprintf(file, "long %s(void *first) { return coop__missing_call(\"%s\", first); }\n", name, name);
    }
    fputs("#ifdef __cplusplus\n}\n#endif\n", file);
    close_file(file, path);
}
