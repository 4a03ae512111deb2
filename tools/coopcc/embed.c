/* String literals compile far faster than arrays of numbers and, unlike .incbin, still work with -flto and -S. */
#include "embed.h"
#include "process.h"

enum { BYTES_PER_LINE = 1000 };

static void write_array(FILE *header, const char *name, const char *path)
{
    size_t bytes = 0;
    const unsigned char *data = (const unsigned char *)read_file(path, &bytes);
    fprintf(header, "static const char %s[] __attribute__((aligned(16))) =\n\"", name);
    for (size_t i = 0; i < bytes; i++) {
        unsigned char c = data[i];
        if (c >= ' ' && c <= '~' && c != '"' && c != '\\' && c != '?') {
            fputc(c, header);
        } else {
            fprintf(header, "\\%03o", c);
        }
        if ((i + 1) % BYTES_PER_LINE == 0) fputs("\"\n\"", header);
    }
    fputs("\";\n", header);
}

const char *embed_gpu_code(const gpu_code *code)
{
    const char *path = temporary("images.h"), *images = "";
    FILE *header = create_file(path);
    /* No warning about long strings, and no temporary path in the debug information. */
    fputs("#pragma GCC system_header\n#line 1 \"<GPU code>\"\n", header);
    for (size_t i = 0; i < code->count; i++) {
        const gpu_image *image = &code->images[i];
        const char *ptx = format("coop__ptx_%s", image->architecture->name);
        const char *cubin = image->cubin ? format("coop__cubin_%s", image->architecture->name) : "0";
        write_array(header, ptx, image->ptx);
        if (image->cubin) write_array(header, cubin, image->cubin);
        images = format("%s {%d, %s, %s},", images, image->architecture->number, ptx, cubin);
    }
    fprintf(header, "#define COOP__IMAGES%s\n", images);
    close_file(header, path);
    return path;
}
