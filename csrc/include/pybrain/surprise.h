/* How well each token of a stream was foreseen by those before it. */
#ifndef PYBRAIN_SURPRISE_H
#define PYBRAIN_SURPRISE_H

#include "pybrain/base.h"

PB_BEGIN_DECLARATIONS

/* Writes the probability of each token given only the earlier ones: a Witten-Bell blend of what followed its contexts
 * of 0 to `order` tokens. Its surprise is -log2 of that.
 * Interruptible. PB_TOO_LARGE if `count` does not fit in 32 bits. */
PB_API pb_status pb_foresee(const uint32_t *tokens, size_t count, uint32_t order, const pb_hooks *hooks,
                            double *probabilities);

PB_END_DECLARATIONS

#endif
