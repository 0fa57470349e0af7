#include "guard/understanding.h"

#include "base/path.h"
#include "guard/glob.h"
#include "judge/embedding.h"

/* Above what is taken for the word of a judge that gives no odds. */
static const float confident = 0.9f;
/* Commands are many and mostly harmless, so one is sent only beside a rule that is about it. */
static const float least_likeness_to_command = 0.3f;

struct shortlist {
    struct rule_inquiry *asked;
    float likeness[MOST_ASKED_RULES];
};

static void offer(struct shortlist *list, struct violation suspect, float likeness) {
    size_t *count = &list->asked->inquiry.count;
    size_t place = *count;
    if (place == MOST_ASKED_RULES) {
        place = 0;
        for (size_t i = 1; i < MOST_ASKED_RULES; i++)
            place = list->likeness[i] < list->likeness[place] ? i : place;
        if (likeness <= list->likeness[place])
            return;
    }
    *count += place == *count;
    list->asked->suspected[place] = suspect;
    list->likeness[place] = likeness;
}

static bool reaches(const struct reach *reach, const struct change *change) {
    const char *relative = path_within(reach->root, change->path);
    return relative && !same_text(change->path, reach->rule_file) &&
           (!is_set(reach->globs) || globs_match(str_from(reach->globs), str_from(relative)));
}

static void offer_rules(struct shortlist *list, const struct rulebook *book, const struct rule_file *file,
                        struct json muted, const struct change *change, const struct embedding *of_change) {
    enum { MOST_RULES_A_FILE = 300 };
    size_t count = file->list.count < MOST_RULES_A_FILE ? file->list.count : MOST_RULES_A_FILE;
    struct str *texts = ARENA_NEW(book->arena, struct str, count);
    for (size_t i = 0; i < count; i++)
        texts[i] = rule_is_settled(&file->list.rules[i]) ? STR("") : str_from(file->list.rules[i].words);
    const struct embedding *of_rules = embeddings_kept(book->arena, book->paths, book->judge, texts, count);
    bool is_command = change->kind == CHANGE_COMMAND;
    struct breach breach = {"breaks it, in the judge's view", .path = is_command ? NULL : change->path};
    for (size_t i = 0; of_rules && i < count; i++) {
        const struct rule *rule = &file->list.rules[i];
        float likeness = embedding_likeness(&of_rules[i], of_change);
        if (texts[i].len && (!is_command || likeness >= least_likeness_to_command) &&
            !rule_is_muted(book->arena, muted, rule->words))
            offer(list, (struct violation){file, rule->line, rule->words, breach, .blocks = true}, likeness);
    }
}

static struct str as_told(const struct rulebook *book, const struct change *change) {
    struct change_lines lines = change_lines(change);
    struct buf text = {0};
    if (!str_trim(lines.added).len)
        return (struct str){0};
    if (change->kind == CHANGE_COMMAND)
        buf_add_text(&text, "Runs:\n");
    else
        buf_printf(&text, "In %s, writes:\n", rulebook_shorten(book, change->path));
    buf_add(&text, lines.added);
    buf_add_text(&text, lines.removed.len ? "\nIn place of:\n" : "");
    buf_add(&text, lines.removed);
    return buf_finish_str(&text, book->arena);
}

bool rule_inquiry(const struct rulebook *book, struct json muted, const struct change *change,
                  struct rule_inquiry *asked) {
    static const struct outcome outcomes[] = {
        {"no", "It keeps the rule, the rule is about something else, or this text alone cannot show."},
        {"yes", "What it newly writes or runs plainly breaks the rule."},
    };
    struct arena *arena = book->arena;
    *asked = (struct rule_inquiry){.inquiry.subject.text = as_told(book, change)};
    struct embedding of_change;
    if (!book->first || !asked->inquiry.subject.text.len ||
        !embedding_of(book->judge, asked->inquiry.subject.text, &of_change))
        return false;
    struct shortlist list = {.asked = asked};
    for (const struct rule_file *file = book->first; file; file = file->next) {
        if (reaches(&file->reach, change))
            offer_rules(&list, book, file, muted, change, &of_change);
    }
    size_t count = asked->inquiry.count;
    struct question *questions = ARENA_NEW(arena, struct question, count);
    const struct question **each = ARENA_NEW(arena, const struct question *, count);
    for (size_t i = 0; i < count; i++) {
        questions[i] = (struct question){
            arena_printf(arena, "rule_%zu", i + 1), QUESTION_YES_NO,
            arena_printf(
                arena,
                "The message is a coding agent's change. Does it break this rule of the project? %.600s",
                asked->suspected[i].words),
            outcomes, COUNT(outcomes)};
        each[i] = &questions[i];
    }
    asked->inquiry.questions = each;
    asked->inquiry.findings = ARENA_NEW(arena, struct finding, count);
    return count > 0;
}

struct violation *rule_inquiry_violations(struct arena *arena, const struct rule_inquiry *asked) {
    struct violation *first = NULL;
    for (size_t i = 0; i < asked->inquiry.count; i++) {
        const struct finding *finding = &asked->inquiry.findings[i];
        if (!finding->trusted || finding->probabilities[1] < confident)
            continue;
        struct violation *violation = ARENA_NEW(arena, struct violation, 1);
        *violation = asked->suspected[i];
        violation->next = first;
        first = violation;
    }
    return first;
}
