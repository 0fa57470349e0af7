#include "guard/rule/prohibition.h"

#include "guard/rule/thing.h"

/* The wrapper that a rule sends people to, as in "go through `src/env.ts`", has to use the thing itself. */
static void exempt_wrappers(struct arena *arena, struct words words, struct scope *scope) {
    for (bool wanted = false; words_left(words); words.at++) {
        if (words_start(words, "not|never|don't|avoid|no|instead of|rather than|over|❌"))
            wanted = false;
        wanted |=
            words_start(words, "use|prefer|through|via") && !is_among(words.at[-1].text, "not|never|don't");
        struct words place = words;
        if (!wanted ||
            !words_take(&place, "use|through|via|from|(|wrapper* in|helper* in|client in|defined in") ||
            !words_left(place) || place.at->kind != WORD_CODE)
            continue;
        struct str path = place.at->text;
        bool is_alias = is_among(path, "@/*|~/*");
        if (is_alias)
            path = str_from(arena_printf(arena, "**/%.*s{,.*}", STR_ARG(str_skip(path, 2))));
        bool is_file = is_path(path) && has_any_of(path, ".") && !has_any_of(path, "*");
        if (is_alias || is_file || (is_path(path) && words_start(words, "through|via|wrapper*|helper*")))
            scope->except = with_line(arena, scope->except, path_globs(arena, path));
    }
}

/* "Settings are read in `config.py`; never use `os.environ` anywhere else" */
static void exempt_paths(struct arena *arena, struct words words, struct scope *scope) {
    for (; words_left(words); words.at++)
        if (words.at->kind == WORD_CODE && is_path(words.at->text))
            scope->except = with_line(arena, scope->except, path_globs(arena, words.at->text));
}

void prohibition_exempt_home(struct arena *arena, const struct prohibition *p, struct scope *scope) {
    const struct statement *statement = p->statement;
    struct words earlier = statement->continues ? statement->previous->words : (struct words){0};
    if (words_have(words_until(p->tail, ";|—|("), "anywhere else|elsewhere") && !is_set(scope->except)) {
        exempt_paths(arena, earlier, scope);
        exempt_paths(arena, p->opening, scope);
    }
    exempt_wrappers(arena, earlier, scope);
    exempt_wrappers(arena, p->opening, scope);
    exempt_wrappers(arena, p->tail, scope);
    if (statement->next && statement->next->continues)
        exempt_wrappers(arena, statement->next->words, scope);
}
