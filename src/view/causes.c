#include "view/causes.h"

#include "view/cost_cells.h"
#include "view/format.h"

#include <math.h>

const char *const cause_names[CAUSE_COUNT] = {"compaction", "idle", "model switch", "effort",
                                              "changed prefix"};

static struct view *cell_extra(struct view *row, const char *key, const char *label,
                               const struct rebuild_sum *sum) {
    return cell_partial_usd(row, key, label, sum->extra_usd, sum->count, sum->unpriced);
}

static struct view *cell_place(struct view *row, const struct billed_session *session) {
    view_datum(row, "host", session ? session->host : NULL);
    view_datum(row, "sessionId", session ? session->id : NULL);
    struct view *cell = cell_words(row, "project", "project", session ? session->project : NULL);
    cell->text = session ? project_label(session->project, session->folder) : "";
    return cell;
}

void cells_prompt(struct view *row, const struct prompt_cost *prompt, const char *name) {
    view_datum(row, "command", prompt->command);
    struct view *text = cell_words(row, "text", "prompt", harmless_copy(row->arena, prompt->text));
    text->text = prompt->text ? on_one_line(row->arena, prompt->text) : name;
    text->fit = FIT_PROSE;
}

static void add_prompt(struct view *row, const char *kind, size_t count, const struct prompt_cost *prompt,
                       const char *name, double most, const struct cost_style *style) {
    view_datum(row, "kind", kind);
    view_count(row, "prompts", NULL, (int64_t)count);
    spare(cell_time(row, "timestamp", "sent", style->calendar, prompt->at), SPARE_LAST);
    spare(cell_place(row, prompt->session), SPARE_EARLY);
    cell_cost(row, "totalCost", &prompt->tally.sum);
    view_bar(row, prompt->tally.sum.usd, most);
    view_count(row, "totalTokens", NULL, sum_tokens(&prompt->tally.sum));
    spare(view_count(row, "requests", "requests", prompt->tally.sum.requests), SPARE_EARLY);
    spare(view_count(row, "subagents", "agents", prompt->agents), SPARE_FIRST);
    view_count(row, "rebuilds", NULL, prompt->rebuilds.count);
    struct view *extra = spare(cell_extra(row, "rebuildCost", "rebuilds", &prompt->rebuilds), SPARE_LATE);
    extra->text = prompt->rebuilds.count ? extra->text : "";
    cell_models(row, "modelsUsed", &prompt->tally)->expendable = SPARE_FIRST + 1;
    cells_prompt(row, prompt, name);
}

void prompts_view(struct view *parent, const struct causes *causes, const struct cost_style *style) {
    struct arena *arena = parent->arena;
    struct view *table = view_table(parent, "prompts", NULL);
    struct prompt_cost others = {0};
    struct prompt_cost all = {0};
    for (size_t i = 0; i < causes->prompt_count; i++) {
        const struct prompt_cost *prompt = &causes->prompts[i];
        prompt_cost_add(arena, i < style->limit ? &all : &others, prompt);
        if (i < style->limit)
            add_prompt(view_row(table), "prompt", 1, prompt, or_else(prompt->command, "(no text)"),
                       causes->prompts[0].tally.sum.usd, style);
    }
    size_t more = causes->prompt_count - style->limit;
    if (others.tally.sum.requests)
        add_prompt(view_row(table), "others", more, &others, arena_printf(arena, "(%zu more)", more), 0,
                   style);
    if (causes->unprompted.tally.sum.requests)
        add_prompt(view_row(table), "unknown", 0, &causes->unprompted, "(no known prompt)", 0, style);
    prompt_cost_add(arena, &all, &others);
    prompt_cost_add(arena, &all, &causes->unprompted);
    if (all.tally.sum.requests)
        add_prompt(screen_row(table, TONE_STRONG), NULL, 0, &all, "total", 0, style);
    totals_view(parent, &causes->days.total);
}

static void add_command(struct view *row, const char *kind, const struct command_cost *command,
                        const char *name, double most) {
    view_datum(row, "kind", kind);
    cell_words(row, "command", "command", command->name)->text = or_else(command->name, name);
    struct view *average = cell_usd(row, "averageCost", "average", command_average_usd(command));
    view_bar(row, command_average_usd(command), most);
    struct view *runs = view_count(row, "runs", "runs", command->runs);
    struct view *dearest = spare(
        cell_usd(row, "dearestCost", "dearest", command->runs ? command->dearest_usd : NAN), SPARE_LAST);
    if (!command->runs)
        average->text = runs->text = dearest->text = "";
    cell_cost(row, "totalCost", &command->tally.sum);
    view_count(row, "totalTokens", NULL, sum_tokens(&command->tally.sum));
    cell_models(row, "modelsUsed", &command->tally);
    cells_breakdowns(row, &command->tally);
}

void commands_view(struct view *parent, const struct causes *causes) {
    struct view *table = view_table(parent, "commands", NULL);
    for (const struct command_cost *each = causes->commands; each < causes->commands + causes->command_count;
         each++)
        add_command(view_row(table), each->name ? "command" : "prompt", each, "(plain prompts)",
                    command_average_usd(causes->commands));
    if (causes->unprompted.tally.sum.requests)
        add_command(view_row(table), "unknown", &(struct command_cost){.tally = causes->unprompted.tally},
                    "(no known prompt)", 0);
    if (causes->days.count)
        add_command(screen_row(table, TONE_STRONG), NULL, &(struct command_cost){.tally = causes->days.total},
                    "total", 0);
    totals_view(parent, &causes->days.total);
}

void rebuild_totals_view(struct view *parent, const struct causes *causes) {
    struct arena *arena = parent->arena;
    const struct rebuild_totals *totals = &causes->rebuild_totals;
    struct view *group = view_group(parent, "rebuildTotals", NULL);
    view_count(group, "rebuilds", NULL, totals->all.count);
    view_count(group, "tokens", NULL, totals->all.tokens);
    struct view *extra = cell_extra(group, "extraCost", "", &totals->all);
    const char *usd = extra->text;
    extra->text = NULL;
    const char *count = format_count(arena, totals->all.count, "cache rebuild");
    if (totals->all.count > totals->all.unpriced)
        view_paragraph(group, TONE_PLAIN,
                       arena_printf(arena, "%s cost %s above warm reads: %s of %s.", count, usd,
                                    format_percent(arena, totals->all.extra_usd / causes->days.total.sum.usd),
                                    format_usd(arena, causes->days.total.sum.usd)));
    else if (causes->days.count)
        view_paragraph(group, TONE_PLAIN,
                       totals->all.count ? arena_printf(arena, "%s, unpriced.", count)
                                         : "No cache was rebuilt.");
}

static const char *detail_of(struct arena *arena, const struct past_rebuild *past) {
    const struct rebuild *rebuild = &past->rebuild;
    if (rebuild->cause == CAUSE_IDLE)
        return arena_printf(arena, "after %s", format_span(arena, rebuild->pause_ms));
    if (rebuild->cause == CAUSE_MODEL)
        return arena_printf(arena, "from %s", format_model(arena, rebuild->former_model));
    return rebuild->cause == CAUSE_EFFORT
               ? arena_printf(arena, "%s to %s", rebuild->former_effort, past->effort)
               : NULL;
}

/* `past` is NULL for the row of those that are not listed. */
static void add_rebuild(struct view *table, const struct past_rebuild *past, const struct rebuild_sum *sum,
                        double most, const struct cost_style *style) {
    struct view *row = view_row(table);
    view_datum(row, "kind", past ? "rebuild" : "others");
    view_count(row, "rebuilds", NULL, sum->count);
    struct view *time = cell_time(row, "timestamp", "time", style->calendar, past ? past->at : 0);
    time->text = past ? time->text : arena_printf(row->arena, "(%lld more)", (long long)sum->count);
    spare(cell_place(row, past ? past->thread->session : NULL), SPARE_EARLY);
    view_datum(row, "agent", past ? past->thread->agent : NULL);
    spare(cell_words(row, "model", "model", past ? past->model : NULL), SPARE_FIRST)->text =
        past ? format_model(row->arena, past->model) : "";
    cell_words(row, "cause", "cause", past ? cause_names[past->rebuild.cause] : NULL);
    spare(cell_words(row, "detail", "", past ? detail_of(row->arena, past) : NULL), SPARE_LATE);
    spare(cell_tokens(row, "tokens", "tokens", sum->tokens), SPARE_LAST);
    cell_extra(row, "extraCost", "extra", sum);
    view_bar(row, sum->extra_usd, most);
}

void rebuilds_view(struct view *parent, const struct causes *causes, const struct cost_style *style) {
    rebuild_totals_view(parent, causes);
    struct view *by_cause = view_table(parent, "causes", "By cause");
    by_cause->hidden = IN_CSV;
    for (enum rebuild_cause cause = 0; cause < CAUSE_COUNT; cause++) {
        const struct rebuild_sum *sum = &causes->rebuild_totals.by_cause[cause];
        if (!sum->count)
            continue;
        struct view *row = view_row(by_cause);
        view_text(row, "cause", "cause", cause_names[cause]);
        view_count(row, "rebuilds", "rebuilds", sum->count);
        cell_tokens(row, "tokens", "tokens", sum->tokens);
        cell_extra(row, "extraCost", "extra", sum);
        view_bar(row, sum->extra_usd, causes->rebuild_totals.all.extra_usd);
    }
    struct view *table = view_table(parent, "rebuilds", "The dearest");
    struct rebuild_sum others = {0};
    for (size_t i = 0; i < causes->rebuild_count; i++) {
        struct rebuild_sum one = {0};
        rebuild_sum_add(i < style->limit ? &one : &others, &causes->rebuilds[i].rebuild);
        if (one.count)
            add_rebuild(table, &causes->rebuilds[i], &one, causes->rebuilds[0].rebuild.extra_usd, style);
    }
    if (others.count)
        add_rebuild(table, NULL, &others, 0, style);
    totals_view(parent, &causes->days.total);
}
