/* Drives a fuzz target with seeded noise, where there is no libFuzzer. */
#include "check.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int main(void) {
    for (int trial = 0; trial < 200; trial++) {
        uint8_t input[200];
        for (size_t i = 0; i < sizeof input; i++) input[i] = (uint8_t)random_below(256);
        LLVMFuzzerTestOneInput(input, random_below(sizeof input));
    }
    return 0;
}
