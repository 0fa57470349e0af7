#include "view/tips.h"

#include "view/cost_cells.h"
#include "view/format.h"

static const char *tip_text(struct arena *arena, const struct tip *tip, const char *prefix) {
    static const char *const remedies[CAUSE_COUNT] = {
        [CAUSE_COMPACTION] = "Compactions cost most: start a new conversation for a new task.",
        [CAUSE_IDLE] = "Pauses cost most: compact or clear before a break, not after it.",
        [CAUSE_MODEL] = "Model switches cost most: switch when the context is small.",
        [CAUSE_EFFORT] = "Changes of effort cost most: choose it when a conversation starts.",
        [CAUSE_PREFIX] = "Changed prefixes cost most: add tools and edit instructions between conversations.",
    };
    if (tip->kind == TIP_REBUILDS)
        return arena_printf(arena, "Keep the cache. %s", remedies[tip->cause]);
    if (tip->kind == TIP_AGENTS)
        return arena_printf(arena, "Subagents took %.0f%% of the money. Move the dearest: `%s set %s %s`.",
                            100 * tip->ratio, prefix, tip->route,
                            str_contains(str_from(tip->name), "haiku") ? "haiku" : "sonnet");
    if (tip->kind == TIP_COMMAND)
        return arena_printf(
            arena, "A run of %s costs %.0f plain prompts. Narrow what it reads, or give it a cheaper model.",
            tip->name, tip->ratio);
    return arena_printf(arena,
                        "Opus and Fable took %.0f%% of the money. Send routine work to %s, where the same "
                        "tokens cost this much less.",
                        100 * tip->ratio, format_model(arena, tip->name));
}

void tips_view(struct view *parent, const struct tips *tips, const char *prefix) {
    static const char *const kinds[TIP_KINDS] = {"rebuilds", "command", "models", "subagents"};
    struct view *table = view_table(parent, "tips", NULL);
    struct view *lines = view_group(parent, NULL, "Tips, and the most each could have saved");
    table->hidden = ON_SCREEN;
    for (const struct tip *tip = tips->items; tip < tips->items + tips->count; tip++) {
        const char *text = tip_text(parent->arena, tip, prefix);
        struct view *row = view_row(table);
        view_datum(row, "kind", kinds[tip->kind]);
        view_datum(row, "text", text);
        cell_usd(row, "saving", NULL, tip->usd);
        view_paragraph(lines, TONE_PLAIN, text)->label = format_usd(parent->arena, tip->usd);
    }
}
