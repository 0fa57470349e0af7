#include "guard/rule/prohibition.h"

#include "guard/rule/cue.h"
#include "guard/rule/spelling.h"
#include "guard/rule/thing.h"

#include <string.h>

static const char *globs_of_antecedent(struct arena *arena, const struct prohibition *p) {
    struct objects topic;
    const char *globs = NULL;
    antecedent_find(arena, p->statement, p->opening, DEED_EDIT, &topic);
    for (size_t i = 0; i < topic.count; i++)
        if (is_path(topic.items[i].name))
            globs = with_line(arena, globs, path_globs(arena, topic.items[i].name));
    return globs;
}

/* The code after "use" and the like, up to the next prohibition. */
static const char *add_recommended(struct arena *arena, const char *lines, struct words words) {
    for (bool wanted = false; words_left(words);) {
        if (words_take(&words,
                       "not|never|don't|avoid|no|instead of|rather than|over|❌|replace|from|in|under")) {
            wanted = false;
            words_take(&words, ":");
            deeds_take(&words);
        } else if (words_take(&words,
                              "use|prefer|run|call|→|✅|through|import|always|favor|favour|switch to|write")) {
            wanted = true;
        } else {
            if (wanted && (words.at->kind == WORD_CODE || rivals_of(words.at->text)))
                lines = with_line(arena, lines, words.at->text);
            words.at++;
        }
    }
    return lines;
}

static const char *recommended(struct arena *arena, const struct prohibition *p) {
    const struct statement *next = p->statement->next;
    const char *lines = add_recommended(arena, add_recommended(arena, NULL, p->opening), p->tail);
    return next && next->continues ? add_recommended(arena, lines, next->words) : lines;
}

static struct ban import_of_name(struct arena *arena, const struct object *object) {
    struct buf name = {0};
    struct buf module = {0};
    spelling_add_literal(&name, object->name);
    spelling_add_literal(&module, object->module);
    const char *n = buf_finish(&name, arena);
    const char *m = buf_finish(&module, arena);
    return (struct ban){
        .kind = BAN_CODE,
        .name = arena_printf(arena, "%.*s from %.*s", STR_ARG(object->name), STR_ARG(object->module)),
        .pattern = arena_printf(
            arena,
            "\\bimport\\b[^;'\"]{0,300}?\\b%s\\b[^;'\"]{0,300}?\\bfrom ['\"]%s['\"]|"
            "\\bfrom %s import (?:\\([^)]{0,300}?|[^\\n]{0,300}?)\\b%s\\b|\\b%s(?:\\.|::)%s\\b|\\b%s\\[",
            n, m, m, n, m, n, n),
        .zones = ZONE_CODE,
        .scope.languages = IN_PROGRAMS,
    };
}

static void add_object(struct arena *arena, const struct object *object, struct buf *bans) {
    bool only_files = !(object->deeds & ~(unsigned)DEEDS_ON_FILES);
    if (object->name.len && (!object->module.len || only_files)) {
        thing_ban(arena, bans, object->name, object->deeds);
        return;
    }
    struct ban ban = object->name.len ? import_of_name(arena, object) : object->concept;
    ban.actions = object->deeds & DEEDS_ON_FILES;
    if (ban.kind == BAN_PATH && !ban.actions && str_starts_with(str_from(ban.pattern), "*.{"))
        ban.actions = ACTION_CREATE;
    if (ban.kind == BAN_PATH ? ban.actions : !(object->deeds & (DEED_EDIT | DEED_DELETE)))
        ban_add(bans, ban);
}

static const char *with_arguments(struct arena *arena, const char *commands, const char *arguments) {
    const char *lines = NULL;
    for (struct str rest = str_from(commands); rest.len;) {
        struct str command = str_cut(&rest, '\n');
        for (struct str more = str_from(arguments); more.len;) {
            struct str argument = str_cut(&more, '\n');
            bool is_flag = str_starts_with(command, "-");
            struct str first = is_flag ? argument : command;
            struct str second = is_flag ? command : argument;
            lines = with_line(arena, lines,
                              str_from(arena_printf(arena, "%.*s * %.*s", STR_ARG(first), STR_ARG(second))));
        }
    }
    return lines;
}

static bool is_allowed_with_arguments(const struct ban *ban) {
    struct str name = str_from(ban->name);
    for (struct str rest = str_from(ban->allowed); rest.len && str_ends_with(name, "()");) {
        struct str line = str_cut(&rest, '\n');
        if (line.len > name.len && str_find(line, str_slice(name, 0, name.len - 1)) < line.len &&
            !str_ends_with(line, "()"))
            return true;
    }
    return false;
}

/* Such a rule is about the commands that are written in them. */
static bool is_about_scripts(const struct prohibition *p) {
    const struct scope *scope = &p->terms.scope;
    return scope->languages & (IN_SHELL | IN_DOCKER | IN_YAML) ||
           str_contains(str_from(scope->within), "script") || str_contains(str_from(scope->within), ".sh") ||
           words_have(p->opening, "scripts");
}

/* A rule about who may run a command, or about the agent's own habits, leaves scripts free to run it. */
static bool binds_scripts(const struct prohibition *p, const struct ban *ban) {
    const struct scope *scope = &p->terms.scope;
    return ban->kind == BAN_COMMAND && (!scope->languages || scope->languages & IN_SHELL) &&
           !scope->only_tests && !ban->implied && !has_many_uses(str_from(ban->name)) &&
           !words_have(p->statement->words,
                       "yourself|directly|locally|by hand|manually|here|ci|agent*|laptop|"
                       "machine|session*|tool|tools|" PERMISSION);
}

static bool apply_arguments(struct arena *arena, const char *arguments, struct ban *ban) {
    if (ban->kind == BAN_COMMAND) {
        ban->pattern = with_arguments(arena, ban->pattern, arguments);
        return true;
    }
    /* A call and its keyword argument, as in "`null=True` on `CharField`", count where they meet. */
    ban->cues = arguments;
    return ban->kind == BAN_CODE &&
           (has_any_of(str_from(ban->name), "=") || has_any_of(str_from(arguments), "="));
}

/* Returns false if the ban cannot be checked on these terms. */
static bool apply_terms(struct arena *arena, const struct prohibition *p, struct ban *ban) {
    uint32_t own = ban->scope.languages;
    uint32_t said = p->terms.scope.languages;
    ban->scope = p->terms.scope;
    if (said && own && !(own & (IN_CODE | said)))
        return false;
    ban->scope.languages = own & said ? own & said : said;
    if (!said)
        ban->scope.languages =
            own == IN_CODE && ban->scope.within && !ban->scope.is_guessed ? own | IN_YAML : own;
    ban->scope.direct_only |= p->objects.bare;
    ban->allowed = p->terms.allowed;
    if (ban->kind == BAN_COMMAND && ban->scope.is_guessed)
        return false;
    if (binds_scripts(p, ban))
        ban->zones = ZONE_CODE;
    if (ban->kind == BAN_COMMAND || ban->kind == BAN_PATH) {
        ban->scope.languages = 0;
        ban->scope.only_tests = false;
    }
    if (ban->kind == BAN_CODE || (ban->kind == BAN_IMPORT && ban->scope.direct_only))
        prohibition_exempt_home(arena, p, &ban->scope);
    if (ban->kind == BAN_PATH && p->objects.only_existing && ban->actions & ACTION_EDIT)
        ban->actions &= ~(uint32_t)ACTION_CREATE;
    if (ban->kind == BAN_PATH && ban->pattern[0] != '*')
        ban->scope.not_tests = false;
    if (ban->kind == BAN_CODE && is_allowed_with_arguments(ban))
        ban->pattern = arena_printf(arena, "(?:%s) ?\\)", ban->pattern);
    if (same_text(ban->pattern, "python") && ban->kind == BAN_COMMAND &&
        !str_contains(str_from(ban->allowed), "python3"))
        ban->pattern = "python\npython3";
    return !p->terms.arguments || apply_arguments(arena, p->terms.arguments, ban);
}

/* In "never run `git push --force` or `-f`", the lone flag belongs to the command before it. */
static struct str with_its_command(struct arena *arena, const struct object *object,
                                   const struct object *first) {
    size_t flag = str_find(first->name, STR(" -"));
    if (object == first || !str_starts_with(object->name, "-") || flag == first->name.len ||
        is_among(object->name, "--no-verify"))
        return object->name;
    return str_from(arena_printf(arena, "%.*s %.*s", (int)flag, first->name.ptr, STR_ARG(object->name)));
}

/* In "never edit those `.d.ts` files", they are the ones that the sentence has named. */
static struct str files_pointed_at(const struct prohibition *p, const struct object *object) {
    for (const struct word *word = p->statement->words.at; word < p->opening.end; word++)
        if (word->kind == WORD_CODE && str_equal(str_tail(word->text, object->name.len), object->name))
            return word->text;
    return object->name;
}

/* What the rest of the sentence adds to a name, as "push" does in "never push with `--tags`". */
static struct str name_in_full(struct arena *arena, const struct prohibition *p,
                               const struct object *object) {
    struct str name = with_its_command(arena, object, p->objects.items);
    const struct word *first = p->objects.items[0].word;
    if (is_among(name, "--force|-f") && words_have(p->statement->words, "push|pushes|pushing"))
        return STR("git push --force");
    if (str_starts_with(name, "-") && !str_is(name, "--no-verify")) {
        first -= is_among(first[-1].text, "the");
        if (is_among(first[-1].text, "with|using") &&
            is_among(first[-2].text, "push|pull|fetch|commit|merge|rebase|reset|checkout|clone|stash"))
            return str_from(
                arena_printf(arena, "git %s %.*s", path_globs(arena, first[-2].text).ptr, STR_ARG(name)));
    }
    if (str_is(name, "cat") &&
        words_start(p->tail, "to read files|to read a file|to view files|for reading files"))
        return STR("cat <file>");
    return is_path(name) && is_among(object->word[-1].text, "those|these") ? files_pointed_at(p, object)
                                                                           : name;
}

enum hold { HOLDS_NOWHERE, HOLDS_NEAR_CUES, HOLDS };

/* As "`git mv` instead of `mv`". */
static bool is_superseded(struct arena *arena, struct str program, const char *advice) {
    return is_among(str_from(advice), "rg|ripgrep|fd|uv*") ||
           str_ends_with(str_from(advice), arena_printf(arena, "git %.*s", STR_ARG(program)));
}

static enum hold hold_on(struct arena *arena, const struct object *object, const struct terms *terms,
                         const char *advice) {
    struct str name = object->name;
    if (terms->breadth == BREADTH_UNKNOWN || is_commit_subject(name) ||
        (is_everywhere(name) && !(object->deeds & (DEED_RUN | DEED_IMPORT | DEED_THROW))))
        return HOLDS_NOWHERE;

    enum hold fallback =
        terms->is_hedged || is_everyday_word(name) || has_many_uses(name) ? HOLDS_NOWHERE : HOLDS_NEAR_CUES;
    if (terms->breadth == BREADTH_OCCASION)
        return fallback;
    bool has_purpose = terms->breadth == BREADTH_PURPOSE;
    bool is_whole = terms->breadth == BREADTH_FULL && !terms->is_hedged;
    if (!name.len)
        return !object->is_qualified && (object->concept.kind != BAN_PATH || is_whole) ? HOLDS
                                                                                       : HOLDS_NOWHERE;
    if (has_many_uses(name) && (!is_whole || object->is_qualified))
        return is_superseded(arena, name, advice) ? HOLDS : HOLDS_NOWHERE;
    /* A call that is quoted with its arguments has few other purposes, and so has a long flag. */
    has_purpose &= !has_any_of(name, "(=") || str_ends_with(name, "()");
    has_purpose &= !str_starts_with(name, "--") || !has_any_of(str_skip(name, 2), "-");
    bool is_doubtful = has_purpose || terms->is_hedged;
    if (is_well_known(name))
        return is_doubtful && object->is_qualified ? fallback : HOLDS;
    return is_doubtful || (object->is_qualified && !is_path(name) && !is_distinctive(name)) ? fallback
                                                                                            : HOLDS;
}

static void ban_object(struct arena *arena, const struct prohibition *p, const struct object *object,
                       const char *advice, struct buf *bans) {
    enum hold hold = hold_on(arena, object, &p->terms, advice);
    const char *cues = hold == HOLDS_NEAR_CUES ? cues_apart_from(arena, p->terms.cues, object->name) : NULL;
    if (hold != HOLDS && !cues)
        return;
    struct buf found = {0};
    add_object(arena, object, &found);
    if (found.len && BUF_ITEMS(&found, struct ban)->kind == BAN_COMMAND && object->name.len &&
        is_about_scripts(p)) {
        struct ban ban = spelling_ban(arena, object->name, USAGE_KEYWORD);
        ban.scope.languages = IN_SHELL | IN_DOCKER | IN_YAML;
        ban_add(&found, ban);
    }
    for (size_t i = 0; i < BUF_COUNT(&found, struct ban); i++) {
        struct ban *ban = BUF_ITEMS(&found, struct ban) + i;
        ban->line = object->word->line;
        ban->instead = advice ? arena_copy(arena, (struct str){advice, strcspn(advice, "\n")}) : NULL;
        ban->cues = cues;
        if (apply_terms(arena, p, ban) && (!cues || ban->kind != BAN_PATH || ban->pattern[0] == '*'))
            ban_add(bans, *ban);
    }
    buf_free(&found);
}

void prohibition_ban(struct arena *arena, struct prohibition *p, struct buf *bans) {
    if (!p->objects.count)
        return;
    struct terms *terms = &p->terms;
    terms->there = globs_of_antecedent(arena, p);
    terms_read_opening(arena, p->opening, terms);
    if (words_left(p->subject))
        terms_read_subject(arena, p->subject, terms);
    terms_read_tail(arena, p->tail, terms);
    terms_read_exceptions(arena, p->statement, p->tail, terms);
    terms_inherit(arena, p->statement, terms);
    const char *advice = recommended(arena, p);
    if (advice)
        terms->allowed = with_line(arena, terms->allowed, str_from(advice));
    for (size_t i = 0; i < p->objects.count; i++) {
        struct object object = p->objects.items[i];
        object.name = name_in_full(arena, p, &p->objects.items[i]);
        if (object.deeds & DEED_USE && words_have(p->statement->words, "frontmatter|front matter"))
            object.deeds |= DEED_SET;
        ban_object(arena, p, &object, advice, bans);
    }
}
