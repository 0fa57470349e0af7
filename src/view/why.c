#include "view/why.h"

#include "route/escalation.h"
#include "view/format.h"

static const char *phrase_of(const struct reason_text *texts, size_t count, const char *name) {
    for (size_t i = 0; i < count && is_set(name); i++) {
        if (same_text(texts[i].name, name))
            return texts[i].phrase;
    }
    return NULL;
}

static void add_grounds(struct buf *line, const struct past_decision *decision) {
    const char *reason = phrase_of(reasons, REASON_COUNT, decision->reason);
    const char *trouble = phrase_of(troubles, TROUBLE_COUNT, decision->trouble);
    if (decision->bucket && decision->tier)
        buf_printf(line, "judged %s, for the %s tier", decision->bucket, decision->tier);
    else if (!trouble)
        buf_add_text(line, decision->bucket ? "the judge was unsure" : "not judged");
    if (reason)
        buf_printf(line, "%s%s", decision->bucket || !trouble ? "; " : "", reason);
    if (trouble)
        buf_printf(line, " %s", trouble);
}

const char *why_sentence(struct arena *arena, const struct past_decision *decision) {
    static const char *const ways[MOVE_COUNT] = {
        [MOVE_MODEL] = "on",
        [MOVE_EFFORT] = "at a lower effort on",
        [MOVE_DELEGATION] = "with a subagent on",
    };
    struct buf line = {0};
    bool main = same_text(decision->route, "main");
    buf_printf(&line, "The last %s%s %s to %s%s (", main ? "turn" : "work on ", main ? "" : decision->route,
               decision->applied ? "went" : "would have gone",
               same_text(decision->reason, reasons[REASON_DELEGATED].name) ? "a subagent on " : "",
               format_choice(arena, decision->model, decision->effort));
    add_grounds(&line, decision);
    buf_add_text(&line, ")");
    const struct priced_option *options = decision->options;
    for (size_t i = 0; i < MOST_OPTIONS && options[i].model; i++) {
        const char *joint = i + 1 < MOST_OPTIONS && options[i + 1].model ? "," : " and";
        buf_printf(&line, "%s %s %s %s", i ? joint : "; with what follows, it was expected to cost",
                   format_usd(arena, options[i].usd), ways[options[i].move],
                   format_model(arena, options[i].model));
    }
    buf_add_text(&line, ".");
    return buf_finish(&line, arena);
}

void options_view(struct view *parent, const struct past_decision *decision) {
    struct view *table = view_table(parent, "options", NULL);
    table->hidden = ON_SCREEN;
    for (size_t i = 0; i < MOST_OPTIONS && decision->options[i].model; i++) {
        struct view *row = view_row(table);
        view_datum(row, "model", decision->options[i].model);
        view_datum(row, "move", move_names[decision->options[i].move]);
        view_number(row, "usd", NULL, decision->options[i].usd, NULL);
    }
}

void why_view(struct view *parent, const struct past_decision *decision, int64_t now) {
    struct arena *arena = parent->arena;
    view_paragraph(parent, TONE_PLAIN, why_sentence(arena, decision));
    view_line(parent, TONE_DIM, "Decided %s ago.", format_span(arena, now - decision->at));
    view_datum(parent, "why", why_sentence(arena, decision));
    view_count(parent, "at", NULL, decision->at)->text = NULL;
    view_datum(parent, "route", decision->route);
    view_datum(parent, "bucket", decision->bucket);
    view_datum(parent, "tier", decision->tier);
    view_datum(parent, "model", decision->model);
    view_datum(parent, "effort", decision->effort);
    view_datum(parent, "reason", decision->reason);
    view_datum(parent, "trouble", decision->trouble);
    view_flag(parent, "applied", NULL, decision->applied, NULL);
    options_view(parent, decision);
}
