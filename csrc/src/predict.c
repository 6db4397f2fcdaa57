#include "pybrain/predict.h"

#include <stdlib.h>

#include "exact.h"
#include "localizer_internal.h"

enum {
    OCCURRENCES = 256, /* of a context, the newest that are consulted. It bounds the cost, and lets old habits fade */
    DOUBT = 3,         /* each distinct follower counts as this many occurrences in favour of the shorter contexts */
};

static const size_t CONTEXTS[PB_MAX_FOLLOWERS / OCCURRENCES] = {1, 2, 3, 4, 6, PB_PREDICTION_CONTEXT};

typedef struct {
    const pb_localizer *localizer; /* NULL if the log is runs */
    pb_runs log;
    const pb_hooks *hooks;
} history;

static pb_status find_followed(history past, pb_window context, uint32_t *ends, size_t *count) {
    if (!past.localizer) return pb_runs_find_followed(past.log, context, past.hooks, ends, OCCURRENCES, count);
    return pb_localizer_occurrences(past.localizer, context, pb_max(past.log.length, 1) - 1, ends, OCCURRENCES, count);
}

static int ascending(const void *left, const void *right) {
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

static pb_prediction *prediction_of(pb_forecast *forecast, uint32_t token) {
    pb_prediction *found = forecast->predictions, *last = found + forecast->count;
    while (found < last && found->token != token) found++;
    if (found == last) forecast->predictions[forecast->count++] = (pb_prediction){.token = token};
    return found;
}

/* Blends in one context, and puts its followers' steps in the forecast from `first` on. */
static void blend(pb_forecast *forecast, const uint32_t *log, const uint32_t *ends, size_t count, size_t context,
                  size_t first) {
    uint64_t followers[OCCURRENCES]; /* a token and its step */
    for (size_t i = 0; i < count; i++) followers[i] = pb_pair(log[ends[i]], ends[i] + 1);
    qsort(followers, count, sizeof *followers, ascending);
    size_t distinct = 1;
    for (size_t i = 1; i < count; i++) distinct += followers[i] >> 32 != followers[i - 1] >> 32;
    double doubt = forecast->count ? DOUBT * (double)distinct : 0;

    for (size_t p = 0; p < forecast->count; p++) forecast->predictions[p].probability *= doubt;
    for (size_t i = 0, next = 0; i < count; i = next) {
        for (; next < count && followers[next] >> 32 == followers[i] >> 32; next++)
            forecast->steps[first + next] = (uint32_t)followers[next];
        pb_prediction *p = prediction_of(forecast, (uint32_t)(followers[i] >> 32));
        *p = (pb_prediction){p->token, (uint32_t)context, (uint32_t)(first + i), (uint32_t)(next - i),
                             p->probability + (double)(next - i)};
    }
    for (size_t p = 0; p < forecast->count; p++) forecast->predictions[p].probability /= (double)count + doubt;
}

static bool outranks(const pb_forecast *forecast, pb_prediction a, pb_prediction b) {
    if (a.probability != b.probability) return a.probability > b.probability;
    return forecast->steps[a.first + a.count - 1] > forecast->steps[b.first + b.count - 1];
}

static void rank(pb_forecast *forecast) {
    pb_prediction *all = forecast->predictions;
    for (size_t i = 1; i < forecast->count; i++) {
        pb_prediction moved = all[i];
        size_t place = i;
        for (; place > 0 && outranks(forecast, moved, all[place - 1]); place--) all[place] = all[place - 1];
        all[place] = moved;
    }
}

static pb_status predict(history past, pb_window window, pb_forecast *forecast) {
    forecast->count = 0;
    for (size_t c = 0, length = 0; c < sizeof CONTEXTS / sizeof *CONTEXTS && length < window.length; c++) {
        /* A context that reaches back to the start of a case says much, whatever its length. */
        if (past.localizer && CONTEXTS[c] > window.length) break;
        length = pb_min(CONTEXTS[c], window.length);
        uint32_t ends[OCCURRENCES];
        size_t count;
        PB_TRY(find_followed(past, (pb_window){window.tokens + window.length - length, length}, ends, &count));
        if (count == 0) break;
        blend(forecast, past.log.tokens, ends, count, length, c * OCCURRENCES);
    }
    rank(forecast);
    return PB_OK;
}

pb_status pb_localizer_predict(const pb_localizer *localizer, pb_window window, pb_forecast *forecast) {
    if (window.length == 0) return PB_INVALID_ARGUMENT;
    return predict((history){localizer, {localizer->log, localizer->length}, NULL}, window, forecast);
}

pb_status pb_runs_predict(pb_runs runs, pb_window run, const pb_hooks *hooks, pb_forecast *forecast) {
    uint32_t window[1 + PB_PREDICTION_CONTEXT] = {PB_BOUNDARY};
    size_t kept = pb_min(run.length, PB_PREDICTION_CONTEXT);
    for (size_t i = 0; i < kept; i++)
        if ((window[1 + i] = run.tokens[run.length - kept + i]) == PB_BOUNDARY) return PB_INVALID_ARGUMENT;
    return predict((history){NULL, runs, hooks}, (pb_window){window, 1 + kept}, forecast);
}
