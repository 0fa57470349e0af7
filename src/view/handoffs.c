#include "view/handoffs.h"

#include "coach/handoff_note.h"
#include "view/format.h"
#include "view/text.h"

#include <inttypes.h>

enum { PAGE_SIZE = 10, SHOWN_STEPS = 6, TITLE_COLUMNS = 120, GOAL_COLUMNS = 220, STEP_COLUMNS = 160 };

static const struct {
    const char *name;
    const char *reason;
    enum tone tone;
} statuses[HANDOFF_STATUS_COUNT] = {
    [HANDOFF_OPEN] = {"open", NULL, TONE_PLAIN},
    [HANDOFF_STALE] = {"stale", "Stale: left open", TONE_WARNING},
    [HANDOFF_SUPERSEDED] = {"superseded", "Superseded: its conversation saved another", TONE_BLUE},
    [HANDOFF_RESUMED] = {"resumed", "Resumed", TONE_TEAL},
    [HANDOFF_DONE] = {"done", "Marked done", TONE_GOOD},
    [HANDOFF_DONE_ELSEWHERE] = {"done", "Done: a .md.closed marker was left", TONE_GOOD},
    [HANDOFF_NOT_RELEVANT] = {"not_relevant", "Marked not relevant", TONE_VIOLET},
};

const char *handoffs_command(struct arena *arena, struct handoffs_filter filter) {
    return arena_printf(arena, "handoffs%s%s%s", filter.all ? " --all" : "", filter.closed ? " --closed" : "",
                        filter.page ? arena_printf(arena, " --page %zu", filter.page + 1) : "");
}

const char *handoff_id_text(struct arena *arena, const struct handoff *handoff) {
    return arena_printf(arena, "%08" PRIx32, handoff->id);
}

const char *handoff_resume_prompt(struct arena *arena, const struct handoff *handoff) {
    return arena_printf(arena, "resume from %s", handoff->path);
}

static const char *age(const struct handoffs_screen *s, int64_t at) {
    return format_span(s->shelf->arena, s->shelf->now - at);
}

static const char *reason_of(const struct handoffs_screen *s, const struct handoff *handoff) {
    const char *reason = statuses[handoff->status].reason;
    return reason ? arena_printf(s->shelf->arena, "%s %s ago", reason, age(s, handoff->since)) : NULL;
}

static void add_steps(struct view *box, const struct handoff_note *note) {
    struct arena *arena = box->arena;
    for (size_t i = 0; i < note->step_count && i < SHOWN_STEPS; i++) {
        const struct handoff_step *step = &note->steps[i];
        view_paragraph(box, TONE_PLAIN, text_cut(arena, step->text, STEP_COLUMNS))->label =
            step->owner ? arena_printf(arena, "• (%s)", step->owner) : "•";
    }
    if (note->step_count > SHOWN_STEPS)
        view_line(box, TONE_DIM, "and %s",
                  format_count(arena, (int64_t)note->step_count - SHOWN_STEPS, "more step"));
}

static void add_actions(struct view *box, const struct handoff *handoff) {
    struct arena *arena = box->arena;
    const char *id = handoff_id_text(arena, handoff);
    struct view *buttons = view_strip(box);
    buttons->fit = FIT_WRAP;
    if (handoff->status != HANDOFF_OPEN)
        view_button(buttons, "Reopen", arena_printf(arena, "handoffs reopen %s", id));
    if (handoff_is_closed(handoff))
        return;
    view_filler(buttons, "Resume", handoff_resume_prompt(arena, handoff))->tone = TONE_ACCENT;
    view_button(buttons, "Done", arena_printf(arena, "handoffs done %s", id));
    view_button(buttons, "Not relevant", arena_printf(arena, "handoffs not-relevant %s", id));
}

static void add_box(struct view *parent, const struct handoffs_screen *s, const struct handoff *handoff) {
    struct arena *arena = parent->arena;
    struct handoff_note note;
    struct error err;
    bool readable = handoff_note_read(arena, handoff->path, &note, &err) == 0;
    const char *date = time_name(arena, calendar_local(s->calendar, handoff->saved_at), ISO_MINUTE);
    const char *beside = s->is_pane ? arena_printf(arena, "%s ago", age(s, handoff->saved_at))
                                    : handoff_id_text(arena, handoff);
    struct view *box = view_group(parent, NULL, arena_printf(arena, "%s · %s", date, beside));
    box->boxed = box->tight = true;
    box->tone = handoff->status == HANDOFF_OPEN ? TONE_BLUE : TONE_DIM;

    const char *title = text_cut(arena, or_else(note.title, handoff->name), TITLE_COLUMNS);
    view_paragraph(box, TONE_STRONG,
                   s->filter.all ? arena_printf(arena, "%s: %s", handoff->repository, title) : title);
    if (!readable)
        view_paragraph(box, TONE_BAD, arena_copy(arena, str_from(err.message)));
    if (handoff->status != HANDOFF_OPEN)
        view_paragraph(box, statuses[handoff->status].tone, reason_of(s, handoff));
    if (note.goal)
        view_paragraph(box, TONE_DIM, text_cut(arena, note.goal, GOAL_COLUMNS));
    if (!handoff_is_closed(handoff))
        add_steps(box, &note);
    add_actions(box, handoff);
}

static struct view *add_link(struct view *strip, const char *text, struct handoffs_filter filter) {
    return view_button(strip, text, handoffs_command(strip->arena, filter));
}

static void add_heading(struct view *parent, const struct handoffs_screen *s, size_t open, size_t folded) {
    struct arena *arena = parent->arena;
    struct handoffs_filter now = s->filter;
    struct view *tabs = view_strip(parent);
    tabs->fit = FIT_WRAP;
    add_link(tabs, "This repository", (struct handoffs_filter){.closed = now.closed})->tone =
        now.all ? TONE_PLAIN : TONE_ACCENT;
    add_link(tabs, "All", (struct handoffs_filter){true, .closed = now.closed})->tone =
        now.all ? TONE_ACCENT : TONE_PLAIN;
    if (folded)
        add_link(tabs, arena_printf(arena, "%s %zu closed or stale", now.closed ? "Hide" : "Show", folded),
                 (struct handoffs_filter){now.all, .closed = !now.closed});
    view_paragraph(
        parent, TONE_STRONG,
        arena_printf(arena, "%s in %s",
                     open ? format_count(arena, (int64_t)open, "open handoff") : "No open handoffs",
                     now.all ? "any repository" : s->repository));
    if (!s->enabled)
        view_paragraph(parent, TONE_WARNING,
                       "Handoffs are off: the band does not count them, and none is written unasked.");
    if (!open)
        view_paragraph(parent, TONE_DIM,
                       "/handoff saves where a conversation stands, for a fresh one to pick up.");
}

static void add_pager(struct view *parent, struct handoffs_filter filter, size_t pages) {
    struct view *pager = view_strip(view_group(parent, NULL, NULL));
    view_line(pager, TONE_DIM, "Page %zu of %zu", filter.page + 1, pages);
    if (filter.page > 0)
        add_link(pager, "Previous", (struct handoffs_filter){filter.all, filter.closed, filter.page - 1});
    if (filter.page + 1 < pages)
        add_link(pager, "Next", (struct handoffs_filter){filter.all, filter.closed, filter.page + 1});
}

static void add_hints(struct view *parent, const struct handoffs_screen *s, size_t shown, size_t folded) {
    struct view *hints = view_group(parent, NULL, NULL);
    if (folded && !s->filter.closed)
        view_line(hints, TONE_DIM, "%zu closed or stale; --closed shows them", folded);
    if (shown)
        view_line(hints, TONE_DIM, "%s handoffs resume|done|not-relevant|reopen ID", s->prefix);
}

void handoffs_view(struct view *parent, const struct handoffs_screen *screen) {
    const struct handoffs *list = &screen->list;
    size_t *order = ARENA_NEW(parent->arena, size_t, list->count);
    size_t open = 0;
    for (size_t i = 0; i < list->count; i++) {
        if (list->each[i].status == HANDOFF_OPEN)
            order[open++] = i;
    }
    size_t shown = open;
    for (size_t i = 0; i < list->count && screen->filter.closed; i++) {
        if (list->each[i].status != HANDOFF_OPEN)
            order[shown++] = i;
    }
    add_heading(parent, screen, open, list->count - open);

    struct handoffs_filter filter = screen->filter;
    size_t size = screen->is_pane || !shown ? PAGE_SIZE : shown;
    size_t pages = shown ? (shown + size - 1) / size : 1;
    filter.page = filter.page < pages ? filter.page : pages - 1;
    for (size_t i = filter.page * size; i < shown && i < (filter.page + 1) * size; i++)
        add_box(parent, screen, &list->each[order[i]]);
    if (pages > 1)
        add_pager(parent, filter, pages);
    if (!screen->is_pane)
        add_hints(parent, screen, shown, list->count - open);
}

static void add_row(struct view *row, const struct handoffs_screen *s, const struct handoff *handoff) {
    struct arena *arena = row->arena;
    struct handoff_note note;
    struct error err;
    if (handoff_note_read(arena, handoff->path, &note, &err) < 0)
        view_datum(row, "error", err.message);
    view_datum(row, "id", handoff_id_text(arena, handoff));
    view_datum(row, "repository", handoff->repository);
    view_datum(row, "path", handoff->path);
    view_datum(row, "saved_at", time_iso(arena, handoff->saved_at));
    view_datum(row, "status", statuses[handoff->status].name);
    view_datum(row, "reason", reason_of(s, handoff));
    view_datum(row, "title", or_else(note.title, handoff->name));
    view_datum(row, "goal", note.goal);
    struct view *steps = view_table(row, "steps", NULL);
    for (size_t i = 0; i < note.step_count; i++) {
        struct view *step = view_row(steps);
        view_datum(step, "owner", note.steps[i].owner);
        view_datum(step, "text", note.steps[i].text);
    }
}

void handoffs_data(struct view *parent, const struct handoffs_screen *screen) {
    view_flag(parent, "enabled", NULL, screen->enabled, NULL);
    view_datum(parent, "repository", screen->filter.all ? NULL : screen->repository);
    struct view *table = view_table(parent, "handoffs", NULL);
    for (size_t i = 0; i < screen->list.count; i++)
        add_row(view_row(table), screen, &screen->list.each[i]);
}
