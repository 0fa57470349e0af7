#include "view/audit.h"

#include "base/calendar.h"
#include "base/json.h"
#include "ledger/entries.h"
#include "view/format.h"
#include "view/why.h"

#include <inttypes.h>
#include <math.h>

static struct json candidates_of(const struct audit_entry *entry) {
    struct json list;
    struct error none;
    return json_parse(str_from(entry->candidates), &list, &none) < 0 ? (struct json){STR("[]")} : list;
}

static void add_data(struct view *row, const struct audit_entry *entry) {
    const struct past_decision *decision = &entry->decision;
    const char *const texts[][2] = {
        {"host", entry->host},           {"session", entry->session},
        {"agent", entry->agent},         {"route", decision->route},
        {"task", entry->task},           {"judge", entry->judge},
        {"bucket", decision->bucket},    {"tier", decision->tier},
        {"own_model", entry->own_model}, {"model", decision->model},
        {"effort", decision->effort},    {"reason", decision->reason},
        {"trouble", decision->trouble},  {"fallback", entry->fallback},
        {"failure", entry->failure},     {"run", entry->run},
        {"outcome", entry->outcome},
    };
    view_count(row, "id", NULL, entry->id);
    view_count(row, "at", NULL, decision->at);
    for (size_t i = 0; i < COUNT(texts); i++)
        view_datum(row, texts[i][0], texts[i][1]);
    view_flag(row, "applied", NULL, decision->applied, NULL);
    view_number(row, "confidence", NULL, decision->confidence, NULL);
    view_number(row, "delay_ms", NULL, (double)decision->delay_us / 1000, NULL);
    struct view *probabilities = view_group(row, "probabilities", NULL);
    for (enum bucket bucket = 0; bucket < BUCKET_COUNT; bucket++)
        view_number(probabilities, bucket_name(bucket), NULL, entry->probabilities[bucket], NULL);
    view_json(row, "candidates", NULL, arena_copy(row->arena, candidates_of(entry).span), NULL);
    options_view(row, decision);
}

static void add_line(struct view *group, const char *label, enum tone tone, const char *text) {
    if (!is_set(text))
        return;
    struct view *line = view_text(group, NULL, label, text);
    line->fit = FIT_WRAP;
    line->tone = tone;
}

static const char *odds_text(struct arena *arena, const struct audit_entry *entry) {
    struct buf text = {0};
    for (enum bucket bucket = 0; entry->judge && bucket < BUCKET_COUNT; bucket++)
        buf_printf(&text, "%s %.2f%s", bucket_name(bucket), entry->probabilities[bucket],
                   bucket + 1 < BUCKET_COUNT ? ", " : arena_printf(arena, " (%s)", entry->judge));
    return buf_finish(&text, arena);
}

static const char *candidates_text(struct arena *arena, const struct audit_entry *entry) {
    struct buf text = {0};
    for (struct json_cursor each = json_walk(candidates_of(entry)); json_next(&each);) {
        double probability = json_number(json_get(each.value, "probability"), NAN);
        buf_printf(&text, "%s%s", text.len ? ", " : "", json_string(arena, json_get(each.value, "model")));
        if (!isnan(probability))
            buf_printf(&text, " %.2f", probability);
    }
    return buf_finish(&text, arena);
}

static const char *options_text(struct arena *arena, const struct priced_option *options) {
    struct buf text = {0};
    for (size_t i = 0; i < MOST_OPTIONS && options[i].model; i++)
        buf_printf(&text, "%s%s %s%s", i ? ", " : "", format_model(arena, options[i].model),
                   format_usd(arena, options[i].usd),
                   options[i].move == MOVE_MODEL ? ""
                                                 : arena_printf(arena, " (%s)", move_names[options[i].move]));
    if (text.len)
        buf_add_text(&text, "; each with the turns that follow");
    return buf_finish(&text, arena);
}

static const char *run_text(struct arena *arena, const struct audit_entry *entry) {
    bool is_open = same_text(entry->outcome, run_outcome_names[OUTCOME_ACCEPTED]);
    return arena_printf(arena, "%s%s%s%s", or_else(entry->run, ""), entry->run ? ": " : "",
                        or_else(entry->outcome, ""), is_open ? ", with no result yet" : "");
}

static void add_lines(struct view *parent, const struct audit_entry *entry) {
    struct arena *arena = parent->arena;
    const struct past_decision *decision = &entry->decision;
    struct view *group = view_group(parent, NULL,
                                    arena_printf(arena, "#%" PRId64 "  %s UTC  %s  %s", entry->id,
                                                 time_name(arena, decision->at, ISO_MINUTE),
                                                 or_else(entry->host, ""), or_else(decision->route, "")));
    bool blocked = same_text(decision->reason, reasons[REASON_BLOCKED].name);
    add_line(group, decision->applied ? "choice" : "auto would pick", TONE_STRONG,
             arena_printf(arena, "%s (%s%s%s)",
                          blocked ? "none" : format_choice(arena, decision->model, decision->effort),
                          or_else(decision->reason, ""), decision->trouble ? ": " : "",
                          or_else(decision->trouble, "")));
    add_line(group, "odds", TONE_PLAIN, odds_text(arena, entry));
    add_line(group, "candidates", TONE_PLAIN, candidates_text(arena, entry));
    add_line(group, "priced", TONE_PLAIN, options_text(arena, decision->options));
    add_line(group, "fallback", TONE_WARNING, entry->fallback);
    add_line(group, "failure", TONE_BAD, entry->failure);
    add_line(group, "run", TONE_PLAIN, run_text(arena, entry));
    add_line(group, "task", TONE_DIM, entry->task);
    add_line(group, "session", TONE_DIM, entry->session);
}

void audit_view(struct view *parent, const struct audit_page *page) {
    struct view *table = view_table(parent, "decisions", NULL);
    table->hidden = ON_SCREEN;
    for (size_t i = 0; i < page->count; i++) {
        add_data(view_row(table), &page->each[i]);
        add_lines(parent, &page->each[i]);
    }
    if (!page->count)
        view_line(parent, TONE_DIM, "No decision was found.");
    view_number(parent, "next_before", NULL, page->next_before ? (double)page->next_before : NAN, NULL);
    if (page->next_before)
        view_line(view_group(parent, NULL, NULL), TONE_DIM, "For older ones, add --before %" PRId64 ".",
                  page->next_before);
}
