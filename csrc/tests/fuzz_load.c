/* Gives a loader the input as it is, and again with its frame repaired, so that the checksum is no obstacle. */
#include "kinds.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const kind *k = &kinds[size > 12 ? (data[12] + KINDS - 1) % KINDS : 0];
    saved s = {malloc(size + !size), size};
    CHECK(s.bytes);
    if (size) memcpy(s.bytes, data, size);
    const char *reason;
    load_untrusted(k, s, &reason);
    repair_frame(k, s);
    load_untrusted(k, s, &reason);
    free(s.bytes);
    return 0;
}
