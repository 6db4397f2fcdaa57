/* Reads the input as options and then operations, on two columns and two localizers. One of each is left in peace. The
 * other has its allocations failed, its calls interrupted, and is saved and loaded. They must always agree, and exact
 * search must equal a plain scan. The stream is also cut into cases, and judged under the same troubles. */
#include "kinds.h"

enum {
    MAX_STEPS = 1200, /* past the first seam of an index */
    MAX_OPERATIONS = 16,
    MAX_WINDOW = 100,
    VIEWS = 3,
    LIMIT = 20,
};

typedef struct {
    const uint8_t *input;
    size_t left;
    host host;
    pb_hooks hooks;
    pb_column *columns[2]; /* the calm one, then the troubled one */
    pb_localizer *localizers[2];
    uint32_t stream[MAX_STEPS];
    size_t steps;
} trial;

static uint32_t take(trial *t, size_t bound) {
    size_t number = 0;
    for (size_t range = 1; range < bound && t->left > 0; range *= 256, t->left--) number = number * 256 + *t->input++;
    return (uint32_t)(number % bound);
}

/* Mostly short, since a fuzzer lives on many quick runs. */
static size_t take_length(trial *t, size_t usual, size_t bound) {
    return take(t, take(t, 32) < 31 ? usual : bound);
}

static uint32_t take_token(trial *t) {
    uint32_t token = take(t, 256);
    return token < 250 ? token : UINT32_MAX - (token - 250);
}

static void begin(trial *t) {
    static const uint32_t sides[] = {1, 2, 7, 30, 129, PB_MAX_SIDE}, reaches[] = {1, 3, 200, PB_MAX_STEP};
    pb_localizer_options options = {0};
    options.path.seed = take_token(t);
    options.path.context_length = take(t, 8) < 7 ? 1 + take(t, 4) : PB_MAX_CONTEXT;
    options.path.max_step = reaches[take(t, 4)];
    options.path.width = sides[take(t, 6)];
    options.path.height = sides[take(t, 6)];
    options.k = 1 + (uint32_t)take_length(t, 4, 20);
    options.column_count = 1 + take(t, 4);
    for (uint32_t c = 0, context = 0; c < options.column_count; c++) options.contexts[c] = context += 1 + take(t, 16);
    options.max_candidates = 1 + take(t, 256);
    options.min_evidence = take(t, 5);
    options.grid_check = take(t, 4) == 3;
    pb_column_options bare = {options.path, options.k, 1 + take(t, 30)};
    t->hooks = hooks_of(&t->host);
    for (int i = 0; i < 2; i++) {
        OK(pb_column_create(&bare, i ? &t->hooks : NULL, &t->columns[i]));
        OK(pb_localizer_create(&options, i ? &t->hooks : NULL, &t->localizers[i]));
    }
}

static void append_up_to(trial *t, size_t steps) {
    for (int i = 0; i < 2; i++) {
        RETRY(extend_column_to(t->columns[i], t->stream, steps));
        RETRY(extend_localizer_to(t->localizers[i], t->stream, steps));
    }
    t->steps = steps;
}

static void append_tokens(trial *t) {
    size_t steps = t->steps;
    for (size_t count = take(t, 32); count > 0 && steps < MAX_STEPS; count--) t->stream[steps++] = take_token(t);
    append_up_to(t, steps);
}

/* A few bytes of input make a long stretch: a repeat of the past, or noise. */
static void append_stretch(trial *t) {
    size_t steps = t->steps, back = take(t, steps + 1), vocabulary = 1 + take(t, 256);
    for (size_t count = take_length(t, 40, MAX_STEPS); count > 0 && steps < MAX_STEPS; count--) {
        t->stream[steps] = back ? t->stream[steps - back] : (uint32_t)(pb_hash_u32((uint32_t)steps, 0) % vocabulary);
        steps++;
    }
    append_up_to(t, steps);
}

/* A piece of the stream with some tokens replaced and some dropped. */
static pb_window take_window(trial *t, uint32_t tokens[MAX_WINDOW]) {
    size_t from = take(t, t->steps + 1), length = 1 + take_length(t, 16, MAX_WINDOW);
    for (size_t i = 0; i < length; i++) tokens[i] = from + i < t->steps ? t->stream[from + i] : 0;
    for (size_t edits = take(t, 4); edits > 0; edits--) {
        size_t at = take(t, length);
        if (length > 1 && take(t, 2))
            memmove(tokens + at, tokens + at + 1, (--length - at) * sizeof *tokens);
        else
            tokens[at] = take_token(t);
    }
    return (pb_window){tokens, length};
}

static bool ends_at(const trial *t, pb_window window, size_t end) {
    return end >= window.length && !memcmp(t->stream + end - window.length, window.tokens, window.length * 4);
}

static void find_exactly(trial *t) {
    static uint32_t ends[MAX_STEPS];
    uint32_t tokens[MAX_WINDOW];
    pb_window window = take_window(t, tokens);
    size_t latest = t->steps - take(t, t->steps + 1), count, seen = 0;
    RETRY(pb_localizer_occurrences(t->localizers[1], window, latest, ends, MAX_STEPS, &count));
    for (size_t end = latest; end > 0; end--)
        if (ends_at(t, window, end)) CHECK(seen < count && ends[seen++] == end);
    CHECK(seen == count);
}

static void localize(trial *t) {
    uint32_t tokens[VIEWS][MAX_WINDOW];
    pb_window views[VIEWS];
    size_t view_count = 1 + take(t, VIEWS), limit = take(t, LIMIT + 1), counts[2];
    for (size_t v = 0; v < view_count; v++) views[v] = take_window(t, tokens[v]);
    pb_match matches[2][LIMIT];
    for (int i = 0; i < 2; i++)
        RETRY(pb_localizer_consensus(t->localizers[i], views, view_count, matches[i], limit, &counts[i]));
    CHECK(counts[0] == counts[1] && counts[0] <= limit);
    for (size_t i = 0; i < counts[0]; i++) {
        pb_match a = matches[0][i], b = matches[1][i];
        CHECK(a.start == b.start && a.end == b.end && a.score == b.score && a.location == b.location);
        CHECK(a.start >= 1 && a.start <= a.end && a.end <= t->steps && a.score >= 0 && a.score <= 1);
        CHECK(i == 0 || a.score <= matches[0][i - 1].score);
        for (size_t v = 0; v < view_count; v++) CHECK(a.score < 1 || ends_at(t, views[v], a.end));
    }
    size_t exact = 0;
    for (size_t end = t->steps; view_count == 1 && end > 0 && exact < limit; end--)
        if (ends_at(t, *views, end)) CHECK(exact < counts[0] && matches[0][exact++].end == end);
}

static void localize_without_the_log(trial *t) {
    uint32_t tokens[MAX_WINDOW];
    pb_window window = take_window(t, tokens);
    size_t limit = take(t, LIMIT + 1), counts[2];
    pb_place places[2][LIMIT];
    for (int i = 0; i < 2; i++)
        RETRY(pb_column_localize(t->columns[i], window.tokens, window.length, places[i], limit, &counts[i]));
    CHECK(counts[0] == counts[1] && counts[0] <= limit);
    for (size_t i = 0; i < counts[0]; i++) {
        pb_place a = places[0][i], b = places[1][i];
        CHECK(a.location == b.location && a.last_seen == b.last_seen && a.score == b.score);
        CHECK(a.score > 0.5 && a.score <= 1 && a.last_seen >= 1 && a.last_seen <= t->steps);
    }
}

/* Every step that backs a prediction must hold its token, after the end of the window. */
static void check_forecast(const pb_forecast *forecast, const uint32_t *log, pb_window window) {
    double total = 0;
    for (const pb_prediction *p = forecast->predictions; p < forecast->predictions + forecast->count; p++) {
        size_t shared = p->context < window.length ? p->context : window.length;
        for (const uint32_t *step = forecast->steps + p->first; step < forecast->steps + p->first + p->count; step++)
            CHECK(log[*step - 1] == p->token &&
                  !memcmp(log + *step - 1 - shared, window.tokens + window.length - shared, shared * 4));
        CHECK(p->count > 0 && (p == forecast->predictions || p->probability <= p[-1].probability));
        total += p->probability;
    }
    CHECK(forecast->count == 0 || (total > 0.999 && total < 1.001));
}

static void predict(trial *t) {
    static pb_forecast forecast;
    uint32_t tokens[MAX_WINDOW];
    pb_window window = take_window(t, tokens);
    RETRY(pb_localizer_predict(t->localizers[1], window, &forecast));
    check_forecast(&forecast, t->stream, window);
}

/* Cuts the stream into cases at one of its tokens, and judges them and a window. */
static void judge_cases(trial *t) {
    static uint32_t log[MAX_STEPS + 2], running[MAX_STEPS], supports[MAX_STEPS], common[MAX_STEPS];
    static pb_forecast forecast;
    uint32_t cut = t->stream[take(t, t->steps + !t->steps)], every = 1 + take(t, 8), tokens[MAX_WINDOW], cases = 0;
    size_t length = 0, running_count = 0;
    log[length++] = PB_BOUNDARY;
    for (size_t i = 0; i <= t->steps; i++) {
        uint32_t token = i == t->steps || t->stream[i] == cut ? PB_BOUNDARY : t->stream[i];
        if (token == PB_BOUNDARY && log[length - 1] == PB_BOUNDARY) continue;
        if ((log[length++] = token) == PB_BOUNDARY && ++cases % every == 0) running[running_count++] = cases - 1;
    }
    pb_case_map *map;
    pb_verdict verdict;
    RETRY(pb_case_map_create((pb_runs){log, length}, running, running_count, &t->hooks, &map));
    RETRY(pb_case_map_supports(map, supports));
    for (size_t number = 0, start = 1, end = 1; number < cases; number++, start = ++end) {
        while (log[end] != PB_BOUNDARY) end++;
        if (number % (1 + cases / 8)) continue;
        pb_window run = {log + start, end - start};
        bool ended = (number + 1) % every != 0;
        RETRY(pb_case_map_judge_case(map, number, ended, &verdict));
        CHECK(verdict.support == supports[number] && verdict.support < cases && verdict.position <= run.length);
        RETRY(pb_case_map_judge(map, run, ended, &verdict));
        CHECK(verdict.support > supports[number] && verdict.followed >= run.length - !ended);
        RETRY(pb_case_map_compare(map, run, common));
        CHECK(common[number] == run.length);
    }
    pb_window window = take_window(t, tokens);
    for (size_t i = 0; i < window.length; i++) tokens[i] -= tokens[i] == PB_BOUNDARY;
    RETRY(pb_case_map_judge(map, window, every % 2, &verdict));
    CHECK(verdict.support <= cases && verdict.sharing <= cases && verdict.followed <= window.length);
    RETRY(pb_runs_predict(pb_case_map_runs(map), window, &t->hooks, &forecast));
    check_forecast(&forecast, log, window);
    pb_case_map_destroy(map);
}

static void save_and_load(trial *t) {
    saved column = save(&kinds[0], t->columns[1]), localizer = save(&kinds[1], t->localizers[1]);
    pb_column_destroy(t->columns[1]);
    pb_localizer_destroy(t->localizers[1]);
    CHECK(t->host.bytes == 0);
    RETRY(pb_column_load(column.bytes, column.size, &t->hooks, &t->columns[1], NULL));
    RETRY(pb_localizer_load(localizer.bytes, localizer.size, &t->hooks, &t->localizers[1], NULL));
    CHECK(are_equal(column, save(&kinds[0], t->columns[0])));
    CHECK(are_equal(localizer, save(&kinds[1], t->localizers[0])));
}

static void doom_one_call(trial *t) {
    bool by_memory = take(t, 2);
    size_t after = 1 + take(t, by_memory ? 40 : 3);
    t->host.doomed_allocation = by_memory ? t->host.allocations + after : 0;
    t->host.doomed_poll = by_memory ? 0 : t->host.polls + after;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static void (*const operations[])(trial *) = {
        append_tokens, append_stretch, find_exactly,  localize,      localize_without_the_log,
        predict,       judge_cases,    save_and_load, doom_one_call,
    };
    trial t = {.input = data, .left = size};
    begin(&t);
    for (int done = 0; t.left > 0 && done < MAX_OPERATIONS; done++)
        operations[take(&t, sizeof operations / sizeof *operations)](&t);
    CHECK(are_equal(save(&kinds[0], t.columns[0]), save(&kinds[0], t.columns[1])));
    for (int i = 0; i < 2; i++) {
        pb_column_destroy(t.columns[i]);
        pb_localizer_destroy(t.localizers[i]);
    }
    CHECK(t.host.bytes == 0);
    return 0;
}
