#include "view/cost_pane.h"

#include "view/causes.h"
#include "view/cost_cells.h"
#include "view/format.h"
#include "view/tips.h"

static void add_head(struct view *parent, const struct last_prompt *prompt) {
    struct arena *arena = parent->arena;
    const struct sum *total = &prompt->tally.sum;
    struct view *head = view_group(parent, NULL, NULL);
    struct view *line = facts_line(head);
    add_amount(line, NULL, "Last prompt", total)->tone = TONE_STRONG;
    view_line(line, TONE_DIM, "%s", format_count(arena, total->requests, "request"));
    if (prompt->agent_count) {
        const struct sum *agents = &prompt->agents.sum;
        add_amount(line, NULL, "main loop",
                   &(struct sum){total->requests - agents->requests, total->unpriced - agents->unpriced,
                                 .usd = total->usd - agents->usd});
        add_amount(line, NULL, format_count(arena, prompt->agent_count, "subagent"), agents);
    }
    struct view *meter = total->usd > 0 ? view_meter(head) : NULL;
    for (const struct model_sum *each = tally_models(arena, &prompt->tally, DEAREST_FIRST); each && meter;
         each = each->next)
        view_bar(meter, each->sum.usd, total->usd)->tone = model_tone(each->model);
    add_model_dots(facts_line(head), &prompt->tally, true);
    for (enum rebuild_cause cause = 0; cause < CAUSE_COUNT; cause++)
        add_rebuilds_line(head, &prompt->rebuilds.by_cause[cause], cause_names[cause]);
}

struct listed_request {
    int64_t number;
    const struct paid_request *request; /* NULL for a run of them that is shown as one */
    struct sum sum;
};

static void add_request(struct view *table, const struct listed_request *listed, bool with_rebuilds) {
    const struct paid_request *request = listed->request;
    const struct sum *sum = &listed->sum;
    struct view *row = view_row(table);
    struct arena *arena = row->arena;
    const struct rebuild *rebuild = request ? request->rebuild : NULL;
    const char *effort = request ? request->effort : NULL;
    view_count(row, "requests", NULL, sum->requests);
    struct view *place = spare(request ? view_line(row, TONE_DIM, "%lld", (long long)listed->number)
                                       : view_line(row, TONE_DIM, "…"),
                               SPARE_LATE);
    place->label = "#";
    place->numeric = true;
    struct view *model = cell_words(row, "model", "model", request ? request->model : NULL);
    model->text = request ? arena_printf(arena, "%s%s%s", format_model(arena, request->model),
                                         effort ? " " : "", or_else(effort, ""))
                          : arena_printf(arena, "(%lld more)", (long long)sum->requests);
    model->fit = FIT_PROSE;
    model->tone = request ? model_tone(request->model) : TONE_DIM;
    view_datum(row, "effort", effort);
    struct view *cost = cell_cost(row, "totalCost", sum);
    cost->tone = rebuild ? TONE_WARNING : cost->tone;
    spare(cell_tokens(row, "inputTokens", "in", sum->input), SPARE_EARLY);
    spare(cell_tokens(row, "outputTokens", "out", sum->output), SPARE_LAST);
    spare(cell_tokens(row, "cacheCreationTokens", "write", sum->write_5m + sum->write_1h), SPARE_LATE);
    spare(cell_tokens(row, "cacheReadTokens", "read", sum->cache_read), SPARE_LATE);
    view_datum(row, "rebuildCause", rebuild ? cause_names[rebuild->cause] : NULL);
    struct view *extra =
        spare(cell_usd(row, "rebuildCost", NULL, rebuild ? rebuild->extra_usd : 0), SPARE_FIRST);
    extra->numeric = false;
    extra->tone = TONE_WARNING;
    if (with_rebuilds) {
        extra->label = "rebuild";
        extra->text = rebuild ? arena_printf(arena, "↻ %s +%s", cause_names[rebuild->cause],
                                             format_usd(arena, rebuild->extra_usd))
                              : "";
    }
}

/* The first request, the `latest` ones and as many rebuilds, the last first. The rest are added up in runs.
 */
static struct buf choose_requests(const struct prompt_part *part, int64_t latest) {
    struct buf chosen = {0};
    int64_t count = part->tally.sum.requests;
    int64_t rebuilds = 0;
    bool in_run = false;
    const struct paid_request *each = part->thread->latest;
    for (int64_t number = count; number > 0; number--, each = each->earlier) {
        bool listed = number == 1 || number > count - latest || (each->rebuild && rebuilds++ < latest);
        if (listed || !in_run)
            BUF_PUSH(&chosen, struct listed_request, number, .request = listed ? each : NULL);
        struct listed_request *row =
            &BUF_ITEMS(&chosen, struct listed_request)[BUF_COUNT(&chosen, struct listed_request) - 1];
        struct sum sum = sum_of_request(each->at, &each->usage, each->usd);
        sum_add(&row->sum, &sum);
        in_run = !listed;
    }
    return chosen;
}

static void add_requests(struct view *parent, const struct prompt_part *part, int64_t latest) {
    struct buf chosen = choose_requests(part, latest);
    const struct listed_request *rows = BUF_ITEMS(&chosen, struct listed_request);
    size_t count = BUF_COUNT(&chosen, struct listed_request);
    bool with_rebuilds = false;
    for (size_t i = 0; i < count; i++)
        with_rebuilds |= rows[i].request && rows[i].request->rebuild;
    struct view *table = view_table(parent, NULL, NULL);
    while (count--)
        add_request(table, &rows[count], with_rebuilds);
    buf_free(&chosen);
}

static void add_part(struct view *parent, struct view *json, const struct prompt_part *part, double total_usd,
                     int64_t latest_requests) {
    struct arena *arena = parent->arena;
    const struct sum *sum = &part->tally.sum;
    struct view *box = view_group(parent, NULL, part->route);
    box->boxed = box->tight = true;
    struct view *line = facts_line(box);
    add_amount(line, NULL, format_count(arena, sum->requests, "request"), sum)->tone = TONE_STRONG;
    if (sum->usd > 0)
        view_line(line, TONE_DIM, "%s of the prompt", format_percent(arena, sum->usd / total_usd));
    if (is_set(part->task))
        view_line(box, TONE_PLAIN, "%s", on_one_line(arena, part->task))->fit = FIT_CUT;
    add_requests(box, part, latest_requests);

    struct view *row = view_row(json);
    view_datum(row, "route", part->route);
    view_datum(row, "agent", part->thread->billed->agent);
    view_datum(row, "task", harmless_copy(arena, or_else(part->task, NULL)));
    cell_cost(row, "totalCost", sum);
    view_table(row, "requests", NULL)->first = box->last->first;
}

static void add_parts(struct view *parent, const struct last_prompt *prompt) {
    enum { OWN_REQUESTS = 12, AGENTS_REQUESTS = 4 };
    struct view *json = view_table(parent, "parts", NULL);
    json->hidden = ON_SCREEN;
    struct sum others = {0};
    for (size_t i = 0; i < prompt->part_count; i++) {
        if (i < SHOWN_PARTS)
            add_part(parent, json, &prompt->parts[i], prompt->tally.sum.usd,
                     i ? AGENTS_REQUESTS : OWN_REQUESTS);
        else
            sum_add(&others, &prompt->parts[i].tally.sum);
    }
    if (others.requests)
        add_amount(facts_line(parent), "othersCost",
                   arena_printf(parent->arena, "%zu cheaper ones", prompt->part_count - SHOWN_PARTS),
                   &others);
}

void last_tab_view(struct view *parent, const struct last_prompt *prompt, const char *prefix) {
    totals_view(parent, &prompt->tally);
    view_count(parent, "subagents", NULL, prompt->agent_count);
    view_count(parent, "rebuilds", NULL, prompt->rebuilds.all.count);
    cell_usd(parent, "rebuildCost", NULL, prompt->rebuilds.all.extra_usd);
    if (prompt->part_count)
        add_head(parent, prompt);
    else
        view_paragraph(view_group(parent, NULL, NULL), TONE_DIM,
                       "Nothing yet. A prompt's requests show here as they come in.");
    struct tips tips = last_prompt_tips(parent->arena, prompt);
    add_parts(parent, prompt);
    tips_view(parent, &tips, prefix);
    dollars_note(parent, &prompt->tally);
}
