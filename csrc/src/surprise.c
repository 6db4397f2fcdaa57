/* One pass over the stream for each context length. A pass numbers the distinct runs that are one token longer than
 * its contexts, and those are the contexts of the next, so only one table is alive at a time. */
#include "pybrain/surprise.h"

#include "pace.h"
#include "table.h"

/* In place of a context's number: it occurs once, so it and every longer one that holds it foresee nothing. */
#define UNIQUE UINT32_MAX

typedef struct {
    uint32_t seen, followers; /* so far: how often it was followed, and by how many distinct tokens */
} context_tally;

typedef struct {
    const pb_hooks *hooks;
    const uint32_t *tokens;
    size_t count;
    uint32_t *numbers; /* for each token, the number of the context before it */
    size_t context_count;
    uint32_t *run_counts; /* for each numbered run, how often it has occurred */
    double *probabilities;
} model;

/* Blends this length into the probabilities, and replaces each context's number by that of context and token. */
static pb_status blend(model *m, bool is_first, context_tally *tallies, pb_table *runs) {
    pb_pace pace = {.hooks = m->hooks};
    for (size_t i = 0; i < m->count; i++) {
        PB_TRY(pb_spend(&pace, 1));
        if (m->numbers[i] == UNIQUE) continue;
        context_tally *context = &tallies[m->numbers[i]];
        PB_TRY(pb_table_reserve(runs, m->hooks, 1));
        uint32_t *run = pb_table_claim(runs, pb_pair(m->numbers[i], m->tokens[i]));
        if (!*run) {
            *run = (uint32_t)runs->count;
            m->run_counts[*run - 1] = 0;
        }
        uint32_t *times = &m->run_counts[*run - 1];
        double *probability = &m->probabilities[i], followers = context->followers;
        if (is_first) *probability = 1 / (followers + 1); /* any token so far, or a new one */
        if (context->seen) *probability = (*times + followers * *probability) / (context->seen + followers);
        context->seen++;
        context->followers += (*times)++ == 0;
        m->numbers[i] = *run - 1;
    }
    return PB_OK;
}

static pb_status run_pass(model *m, bool is_first) {
    context_tally *tallies = pb_allocate_zeroed(m->hooks, m->context_count, sizeof *tallies);
    if (!tallies) return PB_NO_MEMORY;
    pb_table runs = {0};
    pb_status status = blend(m, is_first, tallies, &runs);
    m->context_count = runs.count;
    pb_table_release(&runs, m->hooks);
    pb_release(m->hooks, tallies);
    PB_TRY(status);

    for (size_t i = m->count - 1; i > 0; i--) {
        uint32_t run = m->numbers[i - 1];
        m->numbers[i] = run != UNIQUE && m->run_counts[run] > 1 ? run : UNIQUE;
    }
    m->numbers[0] = UNIQUE;
    return PB_OK;
}

pb_status pb_foresee(const uint32_t *tokens, size_t count, uint32_t order, const pb_hooks *hooks,
                     double *probabilities) {
    if (count == 0) return PB_OK;
    if (count >= UNIQUE) return PB_TOO_LARGE;
    pb_hooks chosen = pb_hooks_or_default(hooks);
    model m = {&chosen, tokens, count, .context_count = 1, .probabilities = probabilities};
    m.numbers = pb_allocate_zeroed(&chosen, count, sizeof *m.numbers);
    m.run_counts = pb_allocate(&chosen, count, sizeof *m.run_counts);
    pb_status status = m.numbers && m.run_counts ? PB_OK : PB_NO_MEMORY;
    for (size_t length = 0; status == PB_OK && length <= order && m.context_count > 0; length++)
        status = run_pass(&m, length == 0);
    pb_release(&chosen, m.numbers);
    pb_release(&chosen, m.run_counts);
    return status;
}
