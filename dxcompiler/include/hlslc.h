/* The plain C API of hlslc. Link against dxcompiler.dll or libdxcompiler.so.
 *
 * All strings are UTF-8. Any number of threads may call these functions at once.
 */
#ifndef HLSLC_H
#define HLSLC_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* What a compilation gave. Everything that is got from it lasts until hlslc_free. */
typedef struct hlslc_result hlslc_result;

/* Gives the contents of an included file and returns 1, or returns 0 if there is no file at `path`, which sends
 * the search on. It runs on the thread that called hlslc_compile. The contents are copied before the next call. */
typedef int (*hlslc_include)(void *context, const char *path, const void **contents, size_t *size);

/* Compiles `size` bytes of source with the command's flags, such as {"-T", "ps_6_0", "-spirv"}. An argument that is
 * no flag names the source, for diagnostics and includes; it is never opened. No file is written. If `include` is
 * NULL, includes are read from the file system. The result is never NULL. */
hlslc_result *hlslc_compile(const char *const *arguments, size_t argument_count, const void *source, size_t size,
                            hlslc_include include, void *context);

/* 1 if there were no errors, and else 0. */
int hlslc_succeeded(const hlslc_result *result);

/* The DXIL container or SPIR-V module, or the text of -P and its like. After errors its size is 0. */
const void *hlslc_output(const hlslc_result *result, size_t *size);

/* The errors and warnings as the command prints them. The string is empty if there are none. */
const char *hlslc_diagnostics(const hlslc_result *result);

/* The JSON that --reflect writes, or NULL if no shader was made. */
const char *hlslc_reflection(const hlslc_result *result);

/* Frees a result. NULL is allowed. */
void hlslc_free(hlslc_result *result);

/* The version of hlslc, such as "0.1.0". */
const char *hlslc_version(void);

#ifdef __cplusplus
}
#endif

#endif
