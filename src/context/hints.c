#include "context/hints.h"

#include "base/json_write.h"

#include <ctype.h>

const char *const hint_kind_names[HINT_KIND_COUNT] = {"skill", "no_tools", "small_step", "subagent"};

struct hint hint_of_skill(struct arena *arena, struct str name) {
    struct buf line = {0};
    buf_add_text(&line, "Hint: the skill ");
    json_add_quoted(&line, name); /* it is a folder's name, and so could be anything */
    buf_add_text(&line, " may fit this request. Load it if so.");
    return (struct hint){HINT_SKILL, buf_finish(&line, arena)};
}

/* The opening's words in lower case, with a space before and after each. */
static struct str spaced_words(struct arena *arena, struct str text) {
    enum { OPENING_BYTES = 600 };
    struct buf words = {0};
    buf_add_char(&words, ' ');
    for (size_t at = 0; at <= text.len && at <= OPENING_BYTES; at++) {
        unsigned char c = at < text.len ? (unsigned char)text.ptr[at] : ' ';
        if (isalnum(c))
            buf_add_char(&words, (char)tolower(c));
        else if (!str_ends_with(buf_str(&words), " "))
            buf_add_char(&words, ' ');
    }
    return buf_finish_str(&words, arena);
}

static bool says_any(struct arena *arena, struct str words, const char *phrases) {
    for (struct str rest = str_from(phrases); rest.len;) {
        struct str phrase = str_cut(&rest, '|');
        if (str_contains(words, arena_printf(arena, " %.*s ", STR_ARG(phrase))))
            return true;
    }
    return false;
}

static const char *subagent_line(struct arena *arena, struct str request) {
    static const char seeking[] =
        "find|search|locate|list|audit|survey|scan|look for|look through|where|which";
    static const char everywhere[] =
        "codebase|code base|monorepo|whole repo|entire repo|across the repo|whole project|entire project|"
        "across the project|across all|everywhere|every place|all the places|all places|all usages|"
        "all call sites|every call site|all callers|every caller";
    static const char studying[] =
        "research|investigate|review|audit|compare|check|look into|summarize|summarise";
    static const char side_by_side[] = "in parallel|independently|each of these|each of the following";
    struct str words = spaced_words(arena, request);
    /* The user has said what they want. */
    if (says_any(arena, words, "subagent|subagents|agent|agents|yourself"))
        return NULL;
    if (says_any(arena, words, seeking) && says_any(arena, words, everywhere))
        return "Hint: this is a broad search. A subagent can do it and keep its output out of this context.";
    if (says_any(arena, words, studying) && says_any(arena, words, side_by_side))
        return "Hint: these parts look independent. Subagents can do them in parallel.";
    return NULL;
}

struct hint hint_of_approach(struct arena *arena, struct str request, const struct verdict *verdict,
                             double needs_tools) {
    /* Set on the judge's validation split: see bench/hints.py. */
    const double unlikely = 0.5;
    const double likely = 0.8;
    const double few_requests = 4;
    const char *line = subagent_line(arena, request);
    if (line)
        return (struct hint){HINT_SUBAGENT, line};
    if (needs_tools < unlikely)
        return (struct hint){HINT_NO_TOOLS, "Hint: this can probably be answered directly, with no tools."};
    if (needs_tools > likely && verdict->bucket == BUCKET_TINY && verdict->requests <= few_requests)
        return (struct hint){
            HINT_SMALL_STEP,
            "Hint: this looks like a small step. A few tool calls should do, with no exploring."};
    return (struct hint){0};
}

bool hint_starts_used(enum hint_kind kind) {
    return kind == HINT_NO_TOOLS || kind == HINT_SMALL_STEP;
}

bool hint_is_settled_by(const struct hint_watch *watch, enum hint_kind kind, struct agent_act act) {
    enum { FEW_CALLS = 4 };
    if (kind == HINT_SKILL)
        return is_set(act.skill) && same_text(act.skill, watch->skill);
    return act.starts_agent || kind == HINT_NO_TOOLS || (kind == HINT_SMALL_STEP && watch->calls > FEW_CALLS);
}

bool hint_is_ignored(const struct hint_record *record) {
    enum { LEAST_USED = 2 };
    return record->given >= HINT_TRIALS && record->lately_used < LEAST_USED;
}
