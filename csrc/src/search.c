/* Localization: takes proposals, keeps those whose alignment beats chance, and reports the best of each place. */
#include <stdlib.h>

#include "propose.h"
#include "views.h"

enum {
    RARE = 16, /* the first round looks up contexts that chance would give at most this often */
    RARE_FOLLOWED = 128,
    MIN_ALIGNED = 64, /* the proposals aligned in a round: four for each match asked for, within these bounds */
    MAX_ALIGNED = 4096,
    ALWAYS_ALIGNED = 16, /* even along a kept alignment, which a chance anchor may have bent */
    PIECE = 48,
    EXACT_ON_STACK = 16,
};

typedef struct {
    size_t from, to; /* positions, half-open */
    double score;
    const pb_query *view; /* the one that fits best */
} finding;

typedef struct {
    const pb_localizer *localizer;
    pb_query *views; /* then, in a consensus, their fusion, which proposes but is not scored */
    size_t view_count, query_count;
    size_t wanted;     /* how many proposals a round aligns */
    int32_t threshold; /* the significance that beats chance */
    int32_t least;     /* the evidence that a proposal must have. In a consensus the other views may make up for it */
    finding *findings;
    size_t count, capacity;
    double best_score;
    pb_pace pace;
} search;

static pb_status keep(search *s, finding found) {
    finding *findings = pb_grow(&s->localizer->hooks, s->findings, &s->capacity, s->count + 1, sizeof found);
    if (!findings) return PB_NO_MEMORY;
    s->findings = findings;
    findings[s->count++] = found;
    if (found.score > s->best_score) s->best_score = found.score;
    return PB_OK;
}

/* Keeps an end if most views are exact there, or if one view or all of them pooled beat chance. */
static pb_status judge_together(search *s, size_t end) {
    if (end == 0 || end > s->localizer->length) return PB_OK;
    finding found = {.to = end};
    int32_t strongest = INT32_MIN;
    size_t exact = 0;
    for (const pb_query *view = s->views; view < s->views + s->view_count; view++) {
        PB_TRY(pb_spend(&s->pace, view->length));
        pb_alignment aligned;
        pb_align(s->localizer, view, (pb_anchor){view->length, end}, PB_ANY_EVIDENCE, &aligned);
        found.score += pb_query_score(view, aligned.evidence);
        exact += aligned.evidence == view->perfect;
        int32_t significance = pb_significance(view, aligned.evidence);
        if (significance > strongest) {
            strongest = significance;
            found.from = pb_min(aligned.from, end - 1);
            found.view = view;
        }
    }
    found.score /= (double)s->view_count;
    bool holds = 2 * exact > s->view_count || strongest > s->threshold + pb_bits(s->view_count) ||
                 pb_views_pool(s->localizer, s->views, s->view_count, end) > s->threshold;
    return holds ? keep(s, found) : PB_OK;
}

/* Most proposals are chance. A piece around the anchor shows that, without the cost of aligning a long window. */
static bool is_promising(const search *s, pb_proposal proposal) {
    const pb_query *view = proposal.view;
    if (view->length <= 2 * PIECE) return true;
    size_t first = pb_min(pb_max(proposal.anchor.offset, PIECE / 2) - PIECE / 2, view->length - PIECE);
    pb_query piece = {.tokens = view->tokens + first, .length = PIECE, .rewards = view->rewards + first};
    for (size_t i = 0; i < PIECE; i++) piece.perfect += piece.rewards[i];
    pb_anchor anchor = {proposal.anchor.offset - first, proposal.anchor.position};
    return pb_align(s->localizer, &piece, anchor, 1 - PIECE * PB_BIT, &(pb_alignment){0});
}

static pb_status judge(search *s, pb_proposal proposal) {
    if (!is_promising(s, proposal)) return PB_OK;
    PB_TRY(pb_spend(&s->pace, proposal.view->length));
    pb_alignment aligned;
    if (!pb_align(s->localizer, proposal.view, proposal.anchor, s->least, &aligned)) return PB_OK;
    if (s->view_count > 1) {
        if (aligned.to != proposal.end) PB_TRY(judge_together(s, proposal.end));
        return judge_together(s, aligned.to);
    }
    return keep(s, (finding){aligned.from, aligned.to, pb_query_score(proposal.view, aligned.evidence), proposal.view});
}

/* Whether the proposal lies along an alignment that is already kept, as each piece of a window with gaps does. */
static bool is_explained(const search *s, pb_proposal proposal) {
    for (const finding *f = s->findings; s->view_count == 1 && f && f < s->findings + s->count; f++) {
        size_t gapless_end = f->from + f->view->length;
        if (proposal.end >= pb_min(gapless_end, f->to) && proposal.end <= pb_max(gapless_end, f->to)) return true;
    }
    return false;
}

/* A place that this round missed has none of its contexts intact, so with contexts of n tokens it has lost about one
 * token in n. The search is `settled` when it has something better than that. */
static pb_status run_round(search *s, pb_round round, bool *settled) {
    pb_proposals proposals;
    pb_status status = pb_propose(s->localizer, s->views, s->query_count, round, &proposals);
    for (size_t judged = 0; status == PB_OK && judged < round.wanted && proposals.ends.count > 0;) {
        pb_proposal proposal = pb_proposals_take(&proposals, s->views);
        status = pb_spend(&s->pace, 1 + s->count);
        if (status != PB_OK || (judged >= ALWAYS_ALIGNED && is_explained(s, proposal))) continue;
        status = judge(s, proposal);
        judged++;
    }
    *settled = proposals.longest_context > 0 && s->best_score > 1 - 1 / (double)proposals.longest_context;
    pb_voter_release(&proposals.ends);
    return status;
}

static pb_status run_rounds(search *s) {
    size_t most = s->localizer->options.max_candidates;
    bool settled;
    PB_TRY(run_round(s, (pb_round){RARE, pb_min(pb_max(RARE_FOLLOWED, s->wanted), most), s->wanted, false}, &settled));
    return settled ? PB_OK : run_round(s, (pb_round){most, most, s->wanted, true}, &settled);
}

static int by_score_then_newest(const void *left, const void *right) {
    const finding *a = left, *b = right;
    if (a->score != b->score) return a->score > b->score ? -1 : 1;
    if (a->to != b->to) return a->to > b->to ? -1 : 1;
    return (a->from < b->from) - (a->from > b->from);
}

/* Exact occurrences may overlap. An inexact one that mostly lies on a better match is that match, aligned worse. */
static bool repeats(const finding *f, const pb_match *better, size_t count) {
    if (f->score == 1) return count > 0 && better[count - 1].end == f->to;
    for (size_t i = 0; i < count; i++) {
        size_t from = pb_max(f->from, better[i].start - 1), to = pb_min(f->to, better[i].end);
        if (to > from && 2 * (to - from) > f->to - f->from) return true;
    }
    return false;
}

static double agreement(const pb_localizer *localizer, const finding *f) {
    size_t length = f->view->length, columns = pb_columns_within(localizer, length);
    if (f->score == 1 || columns == 0) return f->score == 1;
    /* The longest intact run, at any of the shifts that the alignment's gaps can give. */
    ptrdiff_t span = (ptrdiff_t)(f->to - f->from), drift = span - (ptrdiff_t)length;
    size_t longest = 0, enough = localizer->options.contexts[columns - 1];
    for (ptrdiff_t shift = (drift < 0 ? drift : 0) - 2; shift <= (drift > 0 ? drift : 0) + 2; shift++) {
        for (size_t i = 0, run = 0; i < length && longest < enough; i++) {
            ptrdiff_t j = (ptrdiff_t)i + shift;
            run = j >= 0 && j < span && localizer->log[f->from + (size_t)j] == f->view->tokens[i] ? run + 1 : 0;
            longest = pb_max(longest, run);
        }
    }
    return (double)pb_columns_within(localizer, longest) / (double)columns;
}

static pb_match match_at(const pb_localizer *localizer, size_t from, size_t to, double score, double agreed) {
    return (pb_match){(uint32_t)from + 1, (uint32_t)to, localizer->columns[0].locations[to - 1], score, agreed};
}

static pb_status report(search *s, pb_match *matches, size_t limit, size_t *count) {
    *count = 0;
    if (s->count == 0) return PB_OK;
    qsort(s->findings, s->count, sizeof *s->findings, by_score_then_newest);
    for (const finding *f = s->findings; f < s->findings + s->count && *count < limit; f++) {
        PB_TRY(pb_spend(&s->pace, f->score == 1 ? 1 : *count + f->view->length));
        if (!repeats(f, matches, *count))
            matches[(*count)++] = match_at(s->localizer, f->from, f->to, f->score, agreement(s->localizer, f));
    }
    return PB_OK;
}

static size_t longest_of(const pb_window *views, size_t view_count) {
    size_t longest = 0;
    for (size_t v = 0; v < view_count; v++) longest = pb_max(longest, views[v].length);
    return longest;
}

static pb_status add_query(search *s, pb_window window) {
    PB_TRY(pb_query_weigh(s->localizer, window, &s->views[s->query_count]));
    s->query_count++;
    return pb_spend(&s->pace, window.length);
}

/* The caller closes the search, after a failure too. */
static pb_status open_search(search *s, const pb_localizer *localizer, const pb_window *views, size_t view_count,
                             size_t limit) {
    *s = (search){localizer, .wanted = pb_max(4 * pb_min(limit, MAX_ALIGNED / 4), MIN_ALIGNED)};
    s->pace.hooks = &localizer->hooks;
    s->threshold =
        pb_chance(localizer, longest_of(views, view_count)) + (int32_t)localizer->options.min_evidence * PB_BIT;
    s->views = pb_allocate(&localizer->hooks, view_count + 1, sizeof *s->views);
    if (!s->views) return PB_NO_MEMORY;
    for (; s->view_count < view_count; s->view_count++) PB_TRY(add_query(s, views[s->view_count]));
    s->least = view_count == 1 ? pb_least_significant(s->views, s->threshold) : PB_ANY_EVIDENCE;
    return PB_OK;
}

static void close_search(search *s) {
    for (size_t v = 0; v < s->query_count; v++) pb_release(&s->localizer->hooks, s->views[v].rewards);
    pb_release(&s->localizer->hooks, s->views);
    pb_release(&s->localizer->hooks, s->findings);
}

static pb_status check_window(pb_window window) {
    return window.length == 0 ? PB_INVALID_ARGUMENT : window.length > PB_MAX_WINDOW ? PB_TOO_LARGE : PB_OK;
}

static pb_status match_exactly(const pb_localizer *localizer, pb_window window, pb_match *matches, size_t limit,
                               size_t *count) {
    uint32_t few[EXACT_ON_STACK];
    limit = pb_min(limit, localizer->length);
    uint32_t *ends = limit <= EXACT_ON_STACK ? few : pb_allocate(&localizer->hooks, limit, sizeof *ends);
    if (!ends) return PB_NO_MEMORY;
    pb_status status = pb_localizer_occurrences(localizer, window, localizer->length, ends, limit, count);
    for (size_t i = 0; status == PB_OK && i < *count; i++)
        matches[i] = match_at(localizer, ends[i] - window.length, ends[i], 1, 1);
    if (ends != few) pb_release(&localizer->hooks, ends);
    return status;
}

/* Among many copies of one place, votes cannot tell the newest, which should win. An exact search for the text of the
 * best inexact finding can. Uses `matches` as scratch space. */
static pb_status add_newest_copies(search *s, pb_match *matches, size_t limit) {
    finding best = {0};
    for (size_t i = 0; i < s->count; i++)
        if (s->findings[i].score < 1 && s->findings[i].score > best.score) best = s->findings[i];
    if (!best.view) return PB_OK;
    size_t count;
    pb_window text = {s->localizer->log + best.from, best.to - best.from};
    PB_TRY(match_exactly(s->localizer, text, matches, pb_min(limit, MAX_ALIGNED), &count));
    for (const pb_match *copy = matches; copy < matches + count; copy++)
        PB_TRY(s->view_count > 1 ? judge_together(s, copy->end)
                                 : keep(s, (finding){copy->start - 1, copy->end, best.score, best.view}));
    return PB_OK;
}

static pb_status finish_search(search *s, pb_match *matches, size_t limit, size_t *count) {
    PB_TRY(run_rounds(s));
    PB_TRY(add_newest_copies(s, matches, limit));
    return report(s, matches, limit, count);
}

pb_status pb_localizer_localize(const pb_localizer *localizer, pb_window window, pb_match *matches, size_t limit,
                                size_t *count) {
    PB_TRY(check_window(window));
    PB_TRY(match_exactly(localizer, window, matches, limit, count));
    if (*count == limit || localizer->length == 0) return PB_OK;

    search s;
    pb_status status = open_search(&s, localizer, &window, 1, limit);
    /* A window too short or too common cannot beat chance even with the least damage. */
    if (status == PB_OK && s.views->perfect - PB_DROP_COST >= s.least) {
        for (size_t i = 0; status == PB_OK && i < *count; i++)
            status = keep(&s, (finding){matches[i].start - 1, matches[i].end, 1, s.views});
        if (status == PB_OK) status = finish_search(&s, matches, limit, count);
    }
    close_search(&s);
    return status;
}

/* Uses `matches` as scratch space. */
static pb_status judge_exact_views(search *s, const pb_window *views, pb_match *matches, size_t limit) {
    for (size_t v = 0, count; v < s->view_count; v++) {
        PB_TRY(pb_spend(&s->pace, PB_PACE_INTERVAL)); /* it may scan the whole log */
        PB_TRY(match_exactly(s->localizer, views[v], matches, limit, &count));
        for (size_t i = 0; i < count; i++) PB_TRY(judge_together(s, matches[i].end));
    }
    return PB_OK;
}

pb_status pb_localizer_consensus(const pb_localizer *localizer, const pb_window *views, size_t view_count,
                                 pb_match *matches, size_t limit, size_t *count) {
    if (view_count == 0) return PB_INVALID_ARGUMENT;
    if (view_count > PB_MAX_VIEWS) return PB_TOO_LARGE;
    if (view_count == 1) return pb_localizer_localize(localizer, *views, matches, limit, count);
    for (size_t v = 0; v < view_count; v++) PB_TRY(check_window(views[v]));
    *count = 0;
    if (limit == 0 || localizer->length == 0) return PB_OK;

    size_t longest = longest_of(views, view_count);
    uint32_t *fused = pb_allocate(&localizer->hooks, longest, sizeof *fused);
    if (!fused) return PB_NO_MEMORY;
    pb_views_fuse(localizer, views, view_count, fused, longest);

    search s;
    pb_status status = open_search(&s, localizer, views, view_count, limit);
    if (status == PB_OK) status = add_query(&s, (pb_window){fused, longest});
    if (status == PB_OK) status = judge_exact_views(&s, views, matches, limit);
    if (status == PB_OK) status = finish_search(&s, matches, limit, count);
    close_search(&s);
    pb_release(&localizer->hooks, fused);
    return status;
}
