#include "check.h"
#include "localizer_internal.h"

enum {
    LIMIT = 20
};

static pb_localizer *remember(pb_localizer_options options, const uint32_t *stream, size_t steps) {
    pb_localizer *localizer;
    OK(pb_localizer_create(&options, NULL, &localizer));
    for (size_t done = 0, page; done < steps; done += page) {
        page = 1 + random_below(steps - done);
        OK(pb_localizer_extend(localizer, stream + done, page));
    }
    CHECK(pb_localizer_length(localizer) == steps);
    return localizer;
}

static pb_localizer_options random_options(void) {
    pb_localizer_options options = pb_localizer_defaults();
    options.column_count = 1 + random_below(4);
    for (uint32_t c = 0, context = 0; c < options.column_count; c++)
        options.contexts[c] = context += 1 + random_below(4);
    options.path = (pb_path_options){random_below(UINT32_MAX), 1 + random_below(4), 1 + random_below(9),
                                     1 + random_below(200), 1 + random_below(200)};
    options.max_candidates = 1 + random_below(300);
    options.min_evidence = random_below(5);
    options.grid_check = random_below(2);
    return options;
}

static void check_occurrences(const pb_localizer *localizer, pb_window window, size_t latest) {
    const uint32_t *log = pb_localizer_tokens(localizer);
    uint32_t *ends = random_tokens(latest, 1);
    size_t count, seen = 0;
    OK(pb_localizer_occurrences(localizer, window, latest, ends, latest, &count));
    for (size_t end = latest; end >= window.length; end--)
        if (!memcmp(log + end - window.length, window.tokens, window.length * sizeof *log))
            CHECK(seen < count && ends[seen++] == end);
    CHECK(seen == count);
    free(ends);
}

static void check_matches(const pb_localizer *localizer, const pb_match *matches, size_t count) {
    for (const pb_match *m = matches; m < matches + count; m++) {
        CHECK(m->start >= 1 && m->start <= m->end && m->end <= pb_localizer_length(localizer));
        CHECK(m->score > 0 && m->score <= 1 && m->agreement >= 0 && m->agreement <= 1);
        CHECK(m->location == pb_localizer_locations(localizer)[m->end - 1]);
        if (m > matches) CHECK(m[-1].score > m->score || (m[-1].score == m->score && m[-1].end >= m->end));
    }
}

/* A piece of the stream that may overhang its end, with some tokens replaced or dropped. The caller frees it. */
static pb_window random_window(const uint32_t *stream, size_t steps, size_t from, size_t vocabulary) {
    size_t length = 1 + random_below(random_below(8) ? 20 : 200), odds = random_below(2) ? 8 : 1000;
    uint32_t *tokens = random_tokens(length, vocabulary + 1);
    for (size_t i = 0; i < length; i++, from += random_below(odds) ? 1 : 1 + random_below(30))
        if (from < steps && random_below(odds)) tokens[i] = stream[from];
    return (pb_window){tokens, length};
}

static void any_log_with_any_options_gives_complete_and_ordered_results(void) {
    for (int trial = 0; trial < 150; trial++) {
        size_t steps = 1 + random_below(trial % 3 ? 40 : 7000), vocabulary = 1 + random_below(trial % 2 ? 3 : 200);
        uint32_t *stream = random_tokens(steps, vocabulary);
        for (size_t period = 1 + random_below(5), i = period; trial % 5 == 0 && i < steps; i++)
            if (random_below(200)) stream[i] = stream[i - period];
        pb_localizer *localizer = remember(random_options(), stream, steps);
        for (int query = 0; query < 12; query++) {
            size_t from = random_below(steps), count;
            pb_window views[3];
            pb_match matches[LIMIT];
            for (int v = 0; v < 3; v++) views[v] = random_window(stream, steps, from, vocabulary);
            check_occurrences(localizer, views[0], query % 2 ? steps : from);
            OK(pb_localizer_localize(localizer, views[0], matches, random_below(LIMIT + 1), &count));
            check_matches(localizer, matches, count);
            OK(pb_localizer_consensus(localizer, views, 3, matches, random_below(LIMIT + 1), &count));
            check_matches(localizer, matches, count);
            for (int v = 0; v < 3; v++) free((void *)views[v].tokens);
        }
        pb_localizer_destroy(localizer);
        free(stream);
    }
}

static void windows_are_found_across_the_seams_of_the_index(void) {
    enum {
        STEPS = 2500000,
        LENGTH = 14
    };
    uint32_t *stream = random_tokens(STEPS, 50);
    pb_localizer *localizer = remember(pb_localizer_defaults(), stream, STEPS);
    for (size_t seam = 1024, size = 1024; seam < STEPS; size *= size < 1 << 20 ? 4 : 1, seam += size) {
        for (size_t end = seam - 1; end <= seam + LENGTH; end++) {
            uint32_t window[LENGTH];
            pb_match match;
            size_t count;
            memcpy(window, stream + end - LENGTH, sizeof window);
            OK(pb_localizer_localize(localizer, (pb_window){window, LENGTH}, &match, 1, &count));
            CHECK(count == 1 && match.end == end && match.score == 1);
            window[5] = 99;
            OK(pb_localizer_localize(localizer, (pb_window){window, LENGTH}, &match, 1, &count));
            CHECK(count == 1 && match.start == end - LENGTH + 1 && match.end == end && match.score < 1);
        }
    }
    pb_localizer_destroy(localizer);
    free(stream);
}

static void check_same_index(const pb_contexts *a, const pb_contexts *fresh, size_t steps) {
    CHECK(a->variety == fresh->variety);
    for (size_t s = 0; s < fresh->segment_count; s++) {
        pb_segment own = a->segments[s], other = fresh->segments[s];
        CHECK(own.variety == other.variety && !memcmp(own.heads, other.heads, own.size / 2 * sizeof *own.heads));
        for (size_t i = pb_max(own.first, a->length - 1); i < pb_min(steps, own.first + own.size); i++)
            CHECK(own.links[i - own.first] == other.links[i - own.first]);
    }
}

static void check_as_if_fresh(const pb_localizer *localizer, const uint32_t *stream, size_t steps) {
    pb_localizer *fresh = remember(localizer->options, stream, steps);
    CHECK(localizer->length == steps && localizer->frequencies.count == fresh->frequencies.count);
    for (size_t i = 0; i < steps; i++) {
        CHECK(localizer->log[i] == stream[i]);
        CHECK(pb_table_get(&localizer->frequencies, stream[i]) == pb_table_get(&fresh->frequencies, stream[i]));
    }
    for (size_t c = 0; c < fresh->options.column_count; c++) {
        const pb_log_column *own = &localizer->columns[c], *other = &fresh->columns[c];
        check_same_index(&own->contexts, &other->contexts, steps);
        if (own->grid) CHECK(pb_grid_measure(own->grid).used_cells == pb_grid_measure(other->grid).used_cells);
        for (size_t i = 0; i < steps && own->locations; i++) {
            CHECK(own->locations[i] == other->locations[i]);
            if (!own->grid) continue;
            static pb_hitter top[PB_MAX_K], expected[PB_MAX_K];
            size_t count = pb_grid_top(own->grid, own->locations[i], top);
            CHECK(count == pb_grid_top(other->grid, own->locations[i], expected));
            while (count--)
                CHECK(top[count].token == expected[count].token && top[count].count == expected[count].count);
        }
    }
    pb_localizer_destroy(fresh);
}

static void removing_and_truncating_leave_what_the_remaining_tokens_would_build(void) {
    static const size_t seams[] = {0, 1024, 5120};
    for (int trial = 0; trial < 90; trial++) {
        size_t steps = seams[trial % 3] + 1 + random_below(trial % 2 ? 20 : 2000);
        uint32_t *stream = random_tokens(steps, 1 + random_below(trial % 4 ? 300 : 3));
        pb_localizer *localizer = remember(random_options(), stream, steps);
        for (int change = 0; change < 8 && steps > 0; change++) {
            size_t near_a_seam = pb_min(pb_max(seams[random_below(3)] + random_below(24), 18) - 18, steps - 1);
            size_t position = random_below(3) ? near_a_seam : random_below(steps);
            if (random_below(4)) {
                OK(pb_localizer_remove(localizer, position + 1));
                memmove(stream + position, stream + position + 1, (--steps - position) * sizeof *stream);
            } else {
                pb_localizer_truncate(localizer, position);
                check_as_if_fresh(localizer, stream, position);
                OK(pb_localizer_extend(localizer, stream + position, steps - position));
            }
            check_as_if_fresh(localizer, stream, steps);
        }
        pb_localizer_destroy(localizer);
        free(stream);
    }
}

static void bad_arguments_are_refused(void) {
    pb_localizer_options options = pb_localizer_defaults();
    pb_localizer *localizer = remember(options, NULL, 0), *refused;
    uint32_t token = 1;
    pb_match match;
    size_t count;
    CHECK(pb_localizer_localize(localizer, (pb_window){&token, 0}, &match, 1, &count) == PB_INVALID_ARGUMENT);
    CHECK(pb_localizer_localize(localizer, (pb_window){&token, PB_MAX_WINDOW + 1}, &match, 1, &count) == PB_TOO_LARGE);
    CHECK(pb_localizer_consensus(localizer, NULL, 0, &match, 1, &count) == PB_INVALID_ARGUMENT);
    CHECK(pb_localizer_extend(localizer, &token, (size_t)PB_MAX_LOG + 1) == PB_TOO_LARGE);
    OK(pb_localizer_localize(localizer, (pb_window){&token, 1}, &match, 1, &count));
    CHECK(count == 0 && pb_localizer_measure(localizer).distinct_tokens == 0);
    CHECK(pb_localizer_remove(localizer, 0) == PB_INVALID_ARGUMENT);
    CHECK(pb_localizer_remove(localizer, 1) == PB_INVALID_ARGUMENT);
    options.contexts[1] = options.contexts[0];
    CHECK(pb_localizer_create(&options, NULL, &refused) == PB_INVALID_ARGUMENT);
    pb_localizer_destroy(localizer);
}

int main(void) {
    any_log_with_any_options_gives_complete_and_ordered_results();
    windows_are_found_across_the_seams_of_the_index();
    removing_and_truncating_leave_what_the_remaining_tokens_would_build();
    bad_arguments_are_refused();
    return 0;
}
