/* wumpd links this into every C and C++ program that it builds. It is valid in both languages. */
#include <stdio.h>
#include <stdlib.h>

#ifndef _WIN32
/* WUMPD_SEED gives other random numbers to a program whose seed is fixed, or is the time. */
static unsigned seed_offset;

#ifdef __GLIBC__
/* In this library rand() is random(), so with no offset the program sees no difference. */
#ifdef __cplusplus
extern "C" __attribute__((weak)) void srand(unsigned seed) throw()
#else
__attribute__((weak)) void srand(unsigned seed)
#endif
{
    srandom(seed + seed_offset);
}
#endif
#endif

#ifdef WUMPD_COUNTS_HEAP
#ifdef __cplusplus
extern "C"
#endif
int __sanitizer_install_malloc_and_free_hooks(void (*)(const volatile void *, size_t),
                                              void (*)(const volatile void *));

static long live_blocks, most_blocks;

static void count_malloc(const volatile void *block, size_t size) {
    if (++live_blocks > most_blocks) {
        most_blocks = live_blocks;
        fprintf(stderr, "wumpd heap %ld\n", most_blocks);
    }
}

static void count_free(const volatile void *block) {
    live_blocks--;
}
#endif

__attribute__((constructor(101))) static void prepare(void) {
    /* Prompts then show before the program reads, and a crash loses no output. */
    setvbuf(stdout, NULL, _IONBF, 0);
#ifndef _WIN32
    if (getenv("WUMPD_SEED")) {
        seed_offset = (unsigned)atol(getenv("WUMPD_SEED"));
        srand(1);
    }
#endif
#ifdef WUMPD_COUNTS_HEAP
    if (getenv("WUMPD_HEAP")) {
        __sanitizer_install_malloc_and_free_hooks(count_malloc, count_free);
    }
#endif
}
