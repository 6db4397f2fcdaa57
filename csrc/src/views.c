#include "views.h"

static bool is_known(const pb_localizer *localizer, uint32_t token) {
    return pb_table_get(&localizer->frequencies, token) > 0;
}

/* Boyer and Moore's vote, which finds a majority in one pass if there is one. */
void pb_views_fuse(const pb_localizer *localizer, const pb_window *views, size_t view_count, uint32_t *fused,
                   size_t length) {
    for (size_t back = 1; back <= length; back++) {
        uint32_t *leader = &fused[length - back];
        size_t lead = 0;
        bool is_filled = false;
        for (const pb_window *view = views; view < views + view_count; view++) {
            if (back > view->length) continue;
            uint32_t token = view->tokens[view->length - back];
            bool has_say = is_known(localizer, token);
            if (!is_filled || (has_say && lead == 0)) *leader = token;
            if (has_say) lead = token == *leader ? lead + 1 : lead - 1;
            is_filled = true;
        }
    }
}

int32_t pb_views_pool(const pb_localizer *localizer, const pb_query *views, size_t view_count, size_t end) {
    int32_t evidence = 0;
    for (size_t back = 1;; back++) {
        size_t present = 0, agreeing = 0, dissenting = 0;
        int32_t reward = 0;
        for (const pb_query *view = views; view < views + view_count; view++) {
            if (back > view->length) continue;
            present++;
            uint32_t token = view->tokens[view->length - back];
            if (back <= end && token == localizer->log[end - back]) {
                agreeing++;
                reward = view->rewards[view->length - back];
            } else {
                dissenting += is_known(localizer, token);
            }
        }
        if (present == 0) return evidence;
        evidence += agreeing ? reward + pb_bits(agreeing) - pb_bits(agreeing + dissenting) : -PB_REPLACE_COST;
    }
}
