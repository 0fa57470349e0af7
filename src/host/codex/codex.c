#include "guard/rulebook.h"
#include "host/install.h"
#include "host/usual.h"

static const struct tool_form tools[] = {{0}};

static const char *folder(struct arena *arena, const struct paths *paths) {
    return arena_printf(arena, "%s/.codex", paths->home);
}

static void add_instructions(struct rulebook *book, const char *under) {
    rulebook_add(book,
                 arena_printf(book->arena, "%s/AGENTS.md", under ? under : folder(book->arena, book->paths)),
                 under);
}

static void plan_adapter(struct installation *plan) {
    (void)plan;
}

static void diagnose(struct checkup *checkup) {
    usual_version(checkup, &codex_host);
}

const struct host codex_host = {
    .name = "codex",
    .title = "Codex",
    .history = &codex_history,
    .tools = tools,
    USUAL_MEMBERS,
    .read_prompt = usual_read_prompt,
    .originals_folder = usual_originals_folder,
    .add_instructions = add_instructions,
    .folder = folder,
    .plan_adapter = plan_adapter,
    .diagnose = diagnose,
};
