#include "guard/rule/prohibition.h"

#include "guard/rule/spelling.h"
#include "guard/rule/thing.h"

#include <string.h>

/* As in "CI fails on `dbg!`, so don't add it". */
static bool find_only_things(struct arena *arena, struct words words, unsigned deeds,
                             struct objects *objects) {
    if (words_start(words, "use|run|prefer|call|always|✅") ||
        words_have(words, "instead|we use|through|via|replaced"))
        return false;
    while (words_left(words) && words.at->kind != WORD_CODE)
        words.at++;
    objects_take(arena, &words, deeds, objects);
    for (; words_left(words); words.at++)
        if (words.at->kind == WORD_CODE)
            objects->count = 0;
    return objects->count > 0;
}

static bool find_topic(struct arena *arena, struct words words, unsigned deeds, struct objects *objects) {
    struct words rest = words;
    words_skip(&rest, "❌|everything|everything in|everything under|and|also|as for|what about|about");
    if (words_start(rest, "running|using|calling|importing"))
        deeds = deeds_take(&rest);
    objects_take(arena, &rest, deeds, objects);
    if (objects->count && words_start(rest, "beside|next to|with|without"))
        objects->count = 0;
    if (objects->count)
        return true;
    if (deeds & DEED_USE && !(deeds & DEED_EDIT))
        return find_only_things(arena, words, deeds, objects);
    /* Further into the sentence, a path is the topic only if it has no other. */
    while (words_left(rest) && !is_path(rest.at->text))
        rest.at++;
    bool is_source =
        rest.at > words.at &&
        (is_among(rest.at[-1].text, "from|by|edit|run|see") ||
         (is_among(rest.at[-1].text, "in|of") && words_left(rest) && !str_ends_with(rest.at->text, "/")));
    objects_take(arena, &rest, deeds, objects);
    for (; words_left(rest); rest.at++)
        if (is_path(rest.at->text) && !is_among(rest.at[-1].text, "from|by"))
            is_source = true;
    objects->count = is_source ? 0 : objects->count;
    return objects->count > 0;
}

void antecedent_find(struct arena *arena, const struct statement *statement, struct words opening,
                     unsigned deeds, struct objects *objects) {
    const struct statement *before = statement->continues ? statement->previous : statement->parent;
    struct words nearest =
        words_since((struct words){opening.at, opening.end - words_left(opening)}, ";|:|.");
    if (!find_topic(arena, nearest, deeds, objects) && !find_topic(arena, opening, deeds, objects) && before)
        find_topic(arena, before->words, deeds, objects);
}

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

/* Returns false if the ban cannot be checked on these terms. */
static bool apply_terms(struct arena *arena, const struct prohibition *p, struct ban *ban) {
    uint32_t own = ban->scope.languages;
    uint32_t said = p->terms.scope.languages;
    ban->scope = p->terms.scope;
    ban->scope.languages = own & said ? own & said : said;
    if (!said)
        ban->scope.languages =
            own == IN_CODE && ban->scope.within && !ban->scope.is_guessed ? own | IN_YAML : own;
    ban->scope.direct_only |= p->objects.bare;
    ban->allowed = p->terms.allowed;
    if (ban->kind == BAN_COMMAND && ban->scope.is_guessed)
        return false;
    if (ban->kind == BAN_COMMAND || ban->kind == BAN_PATH) {
        ban->scope.languages = 0;
        ban->scope.only_tests = false;
    }
    if (ban->kind == BAN_PATH && p->objects.only_existing && ban->actions & ACTION_EDIT)
        ban->actions &= ~(uint32_t)ACTION_CREATE;
    if (ban->kind == BAN_PATH && ban->pattern[0] != '*')
        ban->scope.not_tests = false;
    if (ban->kind == BAN_CODE && is_allowed_with_arguments(ban))
        ban->pattern = arena_printf(arena, "(?:%s) ?\\)", ban->pattern);
    if (same_text(ban->pattern, "python") && ban->kind == BAN_COMMAND &&
        !str_contains(str_from(ban->allowed), "python3"))
        ban->pattern = "python\npython3";
    if (p->terms.arguments && ban->kind == BAN_COMMAND)
        ban->pattern = with_arguments(arena, ban->pattern, p->terms.arguments);
    return !p->terms.arguments || ban->kind == BAN_COMMAND;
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

static bool holds_for(const struct object *object, const struct terms *terms, const char *advice) {
    struct str name = object->name;
    if (is_everywhere(name) && !(object->deeds & (DEED_RUN | DEED_IMPORT | DEED_THROW)))
        return false;
    if (has_many_uses(name) && (terms->breadth != BREADTH_FULL || object->is_qualified))
        return is_among(str_from(advice), "rg|ripgrep|fd|uv*");
    if (object->is_qualified && is_path(name))
        return terms->breadth < BREADTH_PURPOSE;
    int doubts = (terms->breadth == BREADTH_PURPOSE) + object->is_qualified;
    return doubts == 0 || (doubts == 1 && is_well_known(name));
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
    for (size_t i = 0; i < p->objects.count && terms->breadth != BREADTH_UNKNOWN; i++) {
        struct object object = p->objects.items[i];
        object.name = with_its_command(arena, &object, p->objects.items);
        if (object.name.len
                ? !holds_for(&object, terms, advice)
                : object.is_qualified || (object.concept.kind == BAN_PATH && terms->breadth != BREADTH_FULL))
            continue;
        struct buf found = {0};
        add_object(arena, &object, &found);
        /* A rule for scripts is about the commands in them. */
        if (found.len && BUF_ITEMS(&found, struct ban)->kind == BAN_COMMAND && object.name.len &&
            terms->scope.languages & (IN_SHELL | IN_DOCKER | IN_YAML))
            ban_add(&found, spelling_ban(arena, object.name, USAGE_KEYWORD));
        for (size_t j = 0; j < BUF_COUNT(&found, struct ban); j++) {
            struct ban *ban = BUF_ITEMS(&found, struct ban) + j;
            ban->line = object.word->line;
            ban->instead = advice ? arena_copy(arena, (struct str){advice, strcspn(advice, "\n")}) : NULL;
            if (apply_terms(arena, p, ban))
                ban_add(bans, *ban);
        }
        buf_free(&found);
    }
}
