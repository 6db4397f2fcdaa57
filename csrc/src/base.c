#include "pybrain/base.h"

#include "kernels.h"

const char *pb_version(void) {
    return PB_VERSION;
}

const char *pb_status_message(pb_status status) {
    switch (status) {
    case PB_OK:
        return "no error";
    case PB_NO_MEMORY:
        return "out of memory";
    case PB_INVALID_ARGUMENT:
        return "an argument is out of range";
    case PB_TOO_LARGE:
        return "a size is past the library's limit";
    case PB_INTERRUPTED:
        return "interrupted";
    case PB_BAD_FORMAT:
        return "the bytes cannot be loaded";
    }
    return "unknown status";
}

const char *pb_simd_level(void) {
    return pb_best_kernels()->name;
}
