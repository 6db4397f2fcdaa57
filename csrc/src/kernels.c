#include "kernels.h"

#ifdef PB_X86_KERNELS

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

static const pb_kernels *probe_cpu(void) {
    const char *ceiling = getenv("PYBRAIN_SIMD");
    __builtin_cpu_init();
    if (!__builtin_cpu_supports("avx2") || (ceiling && !strcmp(ceiling, "portable"))) return &pb_portable_kernels;
    if (!__builtin_cpu_supports("avx512bw") || (ceiling && !strcmp(ceiling, "avx2"))) return &pb_avx2_kernels;
    return &pb_avx512_kernels;
}

const pb_kernels *pb_best_kernels(void) {
    /* The library's only mutable global. Threads that race to set it store the same value. */
    static _Atomic(const pb_kernels *) cached;
    const pb_kernels *kernels = atomic_load_explicit(&cached, memory_order_relaxed);
    if (!kernels) {
        kernels = probe_cpu();
        atomic_store_explicit(&cached, kernels, memory_order_relaxed);
    }
    return kernels;
}

#else

const pb_kernels *pb_best_kernels(void) {
    return &pb_portable_kernels;
}

#endif
