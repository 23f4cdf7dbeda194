/* What compilers and loaders expect of a C library, which the kernel does without. */
#include <stddef.h>

/* A compiler calls these to clear or copy a large struct. On macOS every library has them. */
#ifndef __APPLE__
void *memset(void *to, int byte, size_t size) {
    for (size_t i = 0; i < size; i++) ((unsigned char *)to)[i] = (unsigned char)byte;
    return to;
}

void *memcpy(void *to, const void *from, size_t size) {
    for (size_t i = 0; i < size; i++) ((unsigned char *)to)[i] = ((const unsigned char *)from)[i];
    return to;
}
#endif

/* Windows calls this as it loads the library. */
#ifdef _WIN32
int DllMainCRTStartup(void) { return 1; }
#endif
