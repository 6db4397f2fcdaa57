#include "cell.h"
#include "voter_internal.h"

static bool leads(pb_ballot a, pb_ballot b) {
    return a.weight > b.weight || (a.weight == b.weight && a.candidate > b.candidate);
}

static void sift_down(pb_ballot *heap, size_t count, size_t place) {
    pb_ballot moving = heap[place];
    for (size_t child; (child = 2 * place + 1) < count; place = child) {
        child += child + 1 < count && leads(heap[child + 1], heap[child]);
        if (!leads(heap[child], moving)) break;
        heap[place] = heap[child];
    }
    heap[place] = moving;
}

static pb_status make_room(pb_voter *voter) {
    PB_TRY(pb_table_reserve(&voter->numbers, &voter->hooks, 1));
    size_t needed = voter->count + pb_table_room(&voter->numbers);
    pb_ballot *ballots = pb_grow(&voter->hooks, voter->ballots, &voter->capacity, needed, sizeof *ballots);
    if (!ballots) return PB_NO_MEMORY;
    voter->ballots = ballots;
    return PB_OK;
}

pb_status pb_voter_cast(pb_voter *voter, pb_ballot ballot) {
    if (voter->count == voter->capacity || !pb_table_room(&voter->numbers)) PB_TRY(make_room(voter));
    uint32_t *number = pb_table_claim(&voter->numbers, ballot.candidate);
    if (*number) {
        voter->ballots[*number - 1].weight += ballot.weight;
    } else {
        voter->ballots[voter->count++] = ballot;
        *number = (uint32_t)voter->count;
    }
    voter->total += ballot.weight;
    return PB_OK;
}

double pb_voter_weight(const pb_voter *voter, uint32_t candidate) {
    uint32_t number = pb_table_get(&voter->numbers, candidate);
    return number ? voter->ballots[number - 1].weight : 0;
}

void pb_voter_close(pb_voter *voter) {
    for (size_t place = voter->count / 2; place-- > 0;) sift_down(voter->ballots, voter->count, place);
}

pb_ballot pb_voter_take_leader(pb_voter *voter) {
    pb_ballot leader = voter->ballots[0];
    voter->ballots[0] = voter->ballots[--voter->count];
    sift_down(voter->ballots, voter->count, 0);
    return leader;
}

void pb_voter_release(pb_voter *voter) {
    pb_table_release(&voter->numbers, &voter->hooks);
    pb_release(&voter->hooks, voter->ballots);
    *voter = (pb_voter){.hooks = voter->hooks};
}

pb_status pb_voter_create(const pb_hooks *hooks, pb_voter **voter) {
    pb_hooks chosen = pb_hooks_or_default(hooks);
    *voter = pb_allocate(&chosen, 1, sizeof **voter);
    if (!*voter) return PB_NO_MEMORY;
    **voter = (pb_voter){.hooks = chosen};
    return PB_OK;
}

void pb_voter_destroy(pb_voter *voter) {
    if (!voter) return;
    pb_voter_release(voter);
    pb_release(&voter->hooks, voter);
}

pb_status pb_voter_vote(pb_voter *voter, uint32_t candidate, double weight) {
    if (!pb_weight_is_valid(weight) || !pb_weight_is_valid(voter->total + weight)) return PB_INVALID_ARGUMENT;
    return pb_voter_cast(voter, (pb_ballot){candidate, 0, weight});
}

size_t pb_voter_count(const pb_voter *voter) {
    return voter->count;
}

pb_status pb_voter_rank(const pb_voter *voter, pb_tally *tallies, size_t limit, size_t *count) {
    pb_voter copy = {.hooks = voter->hooks, .count = voter->count};
    copy.ballots = pb_allocate(&copy.hooks, copy.count, sizeof(pb_ballot));
    if (!copy.ballots) return PB_NO_MEMORY;
    for (size_t i = 0; i < copy.count; i++) copy.ballots[i] = voter->ballots[i];
    pb_voter_close(&copy);
    *count = pb_min(limit, copy.count);
    for (size_t i = 0; i < *count; i++) {
        pb_ballot leader = pb_voter_take_leader(&copy);
        tallies[i] = (pb_tally){leader.candidate, leader.weight, leader.weight / voter->total};
    }
    pb_voter_release(&copy);
    return PB_OK;
}
