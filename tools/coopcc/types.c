#include "types.h"
#include "tools.h"

#include <string.h>

/* Whether the last of the two flags that was given is `on`. */
static bool is_on(const options *o, const char *on, const char *off)
{
    const char *const both[] = {on, off, NULL}, *const first[] = {on, NULL};
    for (size_t i = o->common.count; i-- > 0;) {
        if (is_one_of(o->common.items[i], both)) return is_one_of(o->common.items[i], first);
    }
    return false;
}

static void refuse_flag(const options *o, const char *on, const char *off, const char *compiler)
{
    if (!is_on(o, on, off)) return;
    fail("%.*s changes the host's types, and %s cannot follow it for the GPU; leave it out for files with kernels",
         (int)strcspn(on, "*"), on, compiler);
}

static void refuse_other_layouts(const options *o, const char *compiler)
{
    if (host_number(o, "__SIZEOF_POINTER__") != 8 || host_number(o, "__SIZEOF_LONG__") != 8)
        fail("a GPU's pointers and longs have 64 bits, and this host's do not; build for a 64-bit host");
    if (host_macro(o, "__AARCH64EB__") || host_macro(o, "__BIG_ENDIAN__"))
        fail("a GPU is little-endian, and this host is not; build for a little-endian host");
    refuse_flag(o, "-fpack-struct*", "-fno-pack-struct", compiler);
    refuse_flag(o, "-mms-bitfields", "-mno-ms-bitfields", compiler);
    refuse_flag(o, "-funsigned-bitfields", "-fsigned-bitfields", compiler);
    refuse_flag(o, "-fno-signed-bitfields", "-fsigned-bitfields", compiler);
    refuse_flag(o, "-fsso-struct=big-endian", "-fsso-struct=*", compiler);
    refuse_flag(o, "-fplan9-extensions", "-fno-plan9-extensions", compiler);
    refuse_flag(o, "-fsingle-precision-constant", "-fno-single-precision-constant", compiler);
}

static bool char_is_unsigned(const options *o) { return host_macro(o, "__CHAR_UNSIGNED__") != NULL; }
static bool wchar_is_unsigned(const options *o) { return strstr(host_macro(o, "__WCHAR_TYPE__"), "unsigned") != NULL; }
static bool wchar_is_short(const options *o) { return host_number(o, "__SIZEOF_WCHAR_T__") == 2; }
static bool long_double_is_wide(const options *o) { return host_number(o, "__SIZEOF_LONG_DOUBLE__") == 16; }

void give_clang_host_types(const options *o, list *command)
{
    refuse_other_layouts(o, "clang");
    ADD(command, char_is_unsigned(o) ? "-funsigned-char" : "-fsigned-char");
    ADD(command, "-Xclang", wchar_is_short(o) ? "-fwchar-type=short" : "-fwchar-type=int");
    ADD(command, "-Xclang", wchar_is_unsigned(o) ? "-fno-signed-wchar" : "-fsigned-wchar");
    /* A struct with a long double then has the host's layout, and arithmetic on one fails to compile. */
    if (long_double_is_wide(o)) ADD(command, "-Xclang", "-mlong-double-128");
    if (!host_macro(o, "__GLIBC__")) ADD(command, "-DCOOP__FAST_INTEGERS_ARE_INT");
    if (host_number(o, "__STDC_VERSION__") > 201710) ADD(command, "-std=gnu23"); /* the default since gcc 15 */
}

/* nvcc reads the C library's own headers, and its front end, cicc, does not look at the host compiler's flags. */
void give_nvcc_host_types(const options *o, list *command, list *preprocessor)
{
    refuse_other_layouts(o, "nvcc");
    refuse_flag(o, "-fshort-wchar", "-fno-short-wchar", "nvcc");
    refuse_flag(o, "-fms-extensions", "-fno-ms-extensions", "nvcc");
    refuse_flag(o, "-mlong-double-64", "-mlong-double-*", "nvcc");
    ADD(command, "-Xcicc", char_is_unsigned(o) ? "--unsigned_chars" : "--signed_chars");
    ADD(preprocessor, char_is_unsigned(o) ? "-funsigned-char" : "-fsigned-char");
    if (wchar_is_unsigned(o)) {
        ADD(command, "-Xcicc", "--unsigned_wchar_t");
        ADD(preprocessor, "-U__WCHAR_MIN__", "-D__WCHAR_MIN__=0U", "-U__WCHAR_MAX__", "-D__WCHAR_MAX__=0xffffffffU");
    }
    if (is_on(o, "-fshort-enums", "-fno-short-enums")) ADD(command, "-Xcicc", "--short_enums");
    ADD(command, "--diag-error", "20208"); /* a long double in device code */
}
