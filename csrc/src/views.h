/* Several views of one window, taken together. They are lined up at their ends, without gaps. A token that the log
 * does not have says only that its view saw nothing useful there, so it has no say. */
#ifndef PB_VIEWS_H
#define PB_VIEWS_H

#include "align.h"

/* Writes the window that the views vote for. `length` is that of the longest. */
void pb_views_fuse(const pb_localizer *localizer, const pb_window *views, size_t view_count, uint32_t *fused,
                   size_t length);

/* The evidence that the views end at step `end`. Each step counts once, by the share of views that have its token:
 * adding up the views instead would let copies of one unseen window turn a chance likeness into a match. */
int32_t pb_views_pool(const pb_localizer *localizer, const pb_query *views, size_t view_count, size_t end);

#endif
