#include "view/cost_pane.h"

#include "view/cost_cells.h"
#include "view/format.h"
#include "view/tips.h"

static void add_scope(struct view *parent, const char *repository) {
    struct view *line = facts_line(view_group(parent, NULL, NULL));
    struct view *name = view_text(line, "repository", NULL, repository);
    name->text = repository ? project_label(repository, repository) : "All repositories";
    name->tone = TONE_STRONG;
    view_button(line, "This repo", cost_tab_command(TAB_HISTORY, false))->tone =
        repository ? TONE_ACCENT : TONE_PLAIN;
    line->last->control->hotkey = 't';
    view_button(line, "All", cost_tab_command(TAB_HISTORY, true))->tone =
        repository ? TONE_PLAIN : TONE_ACCENT;
    line->last->control->hotkey = 'a';
}

static void add_totals(struct view *parent, const struct summary *summary) {
    struct view *head = view_group(parent, NULL, NULL);
    struct view *line = facts_line(head);
    add_amount(line, "todayCost", "Today", &summary->today)->tone = TONE_STRONG;
    add_amount(line, "last7DaysCost", "7 days", &summary->week);
    add_amount(line, "totalCost", "all", &summary->all.sum);
    struct view *prompts = view_count(line, "prompts", NULL, summary->prompts);
    prompts->text = format_count(parent->arena, summary->prompts, "prompt");
    prompts->tone = TONE_DIM;
    add_model_dots(facts_line(head), &summary->all, true);
    view_count(head, "rebuilds", NULL, summary->rebuilds.all.count);
    cell_usd(head, "rebuildCost", NULL, summary->rebuilds.all.extra_usd);
    add_rebuilds_line(head, &summary->rebuilds.all, NULL);
    view_flag(head, "behind", NULL, summary->behind,
              summary->behind ? "Still reading the history: these figures may be behind." : NULL)
        ->fit = FIT_WRAP;
    head->last->tone = TONE_DIM;
}

static void add_command(struct view *table, const struct command_cost *command, double most) {
    struct view *row = view_row(table);
    double average = command_average_usd(command);
    const struct model_sum *dearest = tally_models(row->arena, &command->tally, DEAREST_FIRST);
    cell_words(row, "command", "command", command->name)->text = or_else(command->name, "(prompt)");
    cell_usd(row, "averageCost", "average", average);
    view_bar(row, average, most)->tone = model_tone(dearest ? dearest->model : NULL);
    spare(view_count(row, "runs", "runs", command->runs), SPARE_LAST);
    spare(cell_cost(row, "totalCost", &command->tally.sum), SPARE_LATE)->label = "total";
    spare(cell_usd(row, "dearestCost", "dearest", command->dearest_usd), SPARE_EARLY);
    cell_models(row, "modelsUsed", &command->tally);
}

static void add_commands(struct view *parent, const struct summary *summary) {
    enum { MOST = 10 };
    struct view *table = view_table(parent, "commands", "Commands, by what a run costs");
    for (size_t i = 0; i < summary->command_count; i++) {
        if (i < MOST || !summary->commands[i].name)
            add_command(table, &summary->commands[i], command_average_usd(summary->commands));
    }
}

static void add_prompt(struct view *list, struct view *json, const struct dear_prompt *dear,
                       bool with_repository, struct calendar *calendar) {
    struct arena *arena = list->arena;
    const struct prompt_cost *prompt = &dear->cost;
    struct view *row = view_row(json);
    const char *sent = cell_time(row, "timestamp", "", calendar, prompt->at)->text;
    const char *usd = cell_cost(row, "totalCost", &prompt->tally.sum)->text;
    view_datum(row, "repository", dear->repository);
    view_datum(row, "command", prompt->command);
    view_datum(row, "text", harmless_copy(arena, prompt->text));
    view_count(row, "requests", NULL, prompt->tally.sum.requests);
    view_count(row, "subagents", NULL, prompt->agents);
    cell_usd(row, "rebuildCost", NULL, prompt->rebuilds.extra_usd);
    cell_models(row, "modelsUsed", &prompt->tally);

    struct view *text =
        view_line(list, TONE_STRONG, "%s",
                  on_one_line(arena, or_else(prompt->text, or_else(prompt->command, "(no text)"))));
    text->label = usd;
    text->fit = FIT_CUT;
    struct view *facts = facts_line(list);
    facts->label = "";
    view_line(facts, TONE_DIM, "%s", sent);
    if (with_repository)
        view_line(facts, TONE_DIM, "%s", project_label(dear->repository, dear->repository));
    view_line(facts, TONE_DIM, "%s", format_count(arena, prompt->tally.sum.requests, "request"));
    if (prompt->agents)
        view_line(facts, TONE_DIM, "%s", format_count(arena, prompt->agents, "subagent"));
    add_model_dots(facts, &prompt->tally, false);
    if (prompt->rebuilds.count > prompt->rebuilds.unpriced)
        view_line(facts, TONE_WARNING, "↻ %s", format_usd(arena, prompt->rebuilds.extra_usd));
}

void history_tab_view(struct view *parent, const struct summary *summary, const char *repository,
                      struct calendar *calendar) {
    add_scope(parent, repository);
    add_totals(parent, summary);
    add_commands(parent, summary);
    struct view *json = view_table(parent, "dearestPrompts", NULL);
    struct view *list = view_group(parent, NULL, "The dearest prompts");
    json->hidden = ON_SCREEN;
    for (size_t i = 0; i < summary->dearest_count; i++)
        add_prompt(list, json, &summary->dearest[i], !repository, calendar);
    tips_view(parent, &summary->tips, NULL);
    dollars_note(parent, &summary->all);
}
