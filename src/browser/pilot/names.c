#include "browser/pilot/names.h"

#include <ctype.h>
#include <string.h>

static bool continues_name(const struct word *word) {
    const struct word *before = word - 1;
    bool is_adjacent = before->text.ptr + before->text.len + 1 == word->text.ptr;
    return is_adjacent && word->weight == WEIGHT_EXACT && before->weight == WEIGHT_EXACT && !before->met &&
           word->literal.ptr == before->literal.ptr && word_is_number(word) <= word_is_number(before);
}

bool accounts_for(struct words words, struct words wanted) {
    for (size_t i = 0; i < wanted.count; i++) {
        const struct word *word = &wanted.at[i];
        if (!word_is_wanted(word) || word->passed)
            continue;
        if (!words_include(words, word))
            return false;
        if (i && continues_name(word) && !word[-1].passed && !words_have_pair(words, word - 1, word) &&
            !words_have_pair(words, word, word - 1))
            return false;
    }
    return true;
}

static bool has_number_not_in(struct words words, struct words others) {
    for (size_t i = 0; i < words.count; i++) {
        if (word_is_number(&words.at[i]) && !words.at[i].met && !words_include(others, &words.at[i]))
            return true;
    }
    return false;
}

bool is_near_miss(struct words name, struct words wanted) {
    return has_number_not_in(wanted, name) && has_number_not_in(name, wanted);
}

/* "Data Analyst" is the row that begins so, sooner than "Senior Data Analyst". */
bool begins_with_name(struct words row, struct words wanted) {
    for (size_t i = 1; i < wanted.count && row.count > 1; i++) {
        if (continues_name(&wanted.at[i]) && (i < 2 || !continues_name(&wanted.at[i - 1])) &&
            words_have_pair((struct words){row.at, 2}, &wanted.at[i - 1], &wanted.at[i]))
            return true;
    }
    return false;
}

/* The one character between a word and the next, or 0. */
static char joint_after(struct words words, size_t at) {
    const char *end = words.at[at].text.ptr + words.at[at].text.len;
    return (char)(at + 1 < words.count && end + 1 == words.at[at + 1].text.ptr ? *end : 0);
}

static char joint_before(struct words words, size_t at) {
    return (char)(at ? joint_after(words, at - 1) : 0);
}

static bool is_glue(char joint) {
    return joint && strchr("-._/@+", joint);
}

/* What runs on from a word on either side, in the same cell, without being wanted. */
struct excess {
    const struct word *before, *after;
    char joint_before, joint_after;
};

static struct excess excess_at(struct words words, size_t at, struct words wanted) {
    struct excess excess = {.joint_before = joint_before(words, at), .joint_after = joint_after(words, at)};
    if (excess.joint_before && !words_include(wanted, &words.at[at - 1]))
        excess.before = &words.at[at - 1];
    if (excess.joint_after && !words_include(wanted, &words.at[at + 1]))
        excess.after = &words.at[at + 1];
    return excess;
}

/* "Duplicate of 99" is not ticket 99, though "Report for 2025" is the 2025 report. */
static bool only_refers(struct words words, size_t at, struct words wanted) {
    size_t from = at;
    while (from &&
           (words.at[from - 1].weight == WEIGHT_MINOR || words_include(wanted, &words.at[from - 1])) &&
           !word_among(&words.at[from - 1], "of to for"))
        from--;
    if (from < 2 || joint_before(words, from - 1) != ' ' || !word_among(&words.at[from - 1], "of to for"))
        return false;
    const struct word *head = &words.at[from - 2];
    return head->weight >= WEIGHT_PLAIN && !word_is_number(head) &&
           !words_shared((struct words){words.at, from - 1}, wanted, WEIGHT_SOFT);
}

static bool is_another_at(struct words words, size_t at, struct words wanted, size_t own) {
    static const char variants_before[] =
        "deputy vice assistant acting former ex non bi semi sub northern southern";
    static const char variants_after[] =
        "pro max ultra plus mini lite kids junior jr xl ii iii v2 case cover "
        "sleeve charger backup bak copy old";
    const struct word *word = &wanted.at[own];
    struct excess excess = excess_at(words, at, wanted);
    bool is_glued_before = excess.before && is_glue(excess.joint_before) && excess.joint_before != '/';
    bool is_glued_after = excess.after && is_glue(excess.joint_after);
    bool ends_file_name = is_glued_after && excess.joint_after == '.' && joint_before(wanted, own) != '.';
    /* What the goal spells as one token, as it does a file's name or an address, must be all of one. */
    if ((is_glue(joint_before(wanted, own)) || is_glue(joint_after(wanted, own))) &&
        (is_glued_before || (is_glued_after && !ends_file_name) ||
         (joint_before(wanted, own) == '.' && joint_before(words, at) != '.')))
        return true;
    if (is_glued_before && excess.joint_before == '.' && word->text.len != words.at[at].text.len)
        return true;
    return (excess.before && word_among(excess.before, variants_before)) ||
           (excess.after && (is_glued_after || word->weight == WEIGHT_EXACT) &&
            word_among(excess.after, variants_after)) ||
           (word_is_number(word) && only_refers(words, at, wanted));
}

static bool is_longer_at(struct words words, size_t at, struct words wanted, size_t own) {
    struct excess excess = excess_at(words, at, wanted);
    bool is_name = wanted.at[own].weight == WEIGHT_EXACT;
    return (excess.before && (is_glue(excess.joint_before) ||
                              (is_name && isupper((unsigned char)excess.before->text.ptr[0])))) ||
           (excess.after &&
            (is_glue(excess.joint_after) || (is_name && excess.after->weight == WEIGHT_EXACT)));
}

typedef bool occurrence_test(struct words words, size_t at, struct words wanted, size_t own);

/* Whether some wanted word is in `words`, and passes the test wherever it is. */
static bool occurs_only(occurrence_test *test, struct words words, struct words wanted) {
    for (size_t own = 0; own < wanted.count; own++) {
        bool always = word_is_wanted(&wanted.at[own]) && words_include(words, &wanted.at[own]);
        for (size_t at = 0; always && at < words.count; at++)
            always = words.at[at].sense != wanted.at[own].sense || test(words, at, wanted, own);
        if (always)
            return true;
    }
    return false;
}

bool names_another(struct words words, struct words wanted) {
    return occurs_only(is_another_at, words, wanted);
}

bool has_exact_rival(const struct sight *sight, const struct control *control, struct words wanted) {
    bool by_name = control->widget->kind == WIDGET_LINK && words_shared(wanted, control->name, WEIGHT_PLAIN);
    struct words own = by_name ? control->name : control->context;
    if (!control->widget->group)
        return false;
    wanted = words_joined(sight->arena, wanted, (struct words){0});
    for (size_t i = 0; i < wanted.count; i++)
        wanted.at[i].met |=
            !words_include(own, &wanted.at[i]) || (!by_name && words_include(control->name, &wanted.at[i]));
    if (!occurs_only(is_longer_at, own, wanted))
        return false;
    for (size_t i = 0; i < sight->count; i++) {
        const struct control *rival = &sight->controls[i];
        struct words said = by_name ? rival->name : rival->context;
        bool has_all = rival->widget->group && (!by_name || rival->widget->group == control->widget->group);
        for (size_t k = 0; has_all && k < wanted.count; k++)
            has_all = !word_is_wanted(&wanted.at[k]) || words_include(said, &wanted.at[k]);
        if (has_all && !occurs_only(is_longer_at, said, wanted))
            return true;
    }
    return false;
}

bool is_in_credit(const struct sight *sight, const struct control *control, struct words wanted) {
    struct phrase person;
    if (wanted.count < 3 || wanted.at[1].weight != WEIGHT_EXACT || !continues_name(&wanted.at[2]) ||
        (wanted.count > 3 && word_among(&wanted.at[3], "s")) ||
        !phrase_find(control->widget->context, "\\A(?-i)([A-Z][a-z]+ [A-Z][a-z]+) \\| ", &person))
        return false;
    return !words_shared(words_of(sight->arena, person.group), wanted, WEIGHT_PLAIN) &&
           words_include(control->context, &wanted.at[1]) &&
           says(sight->page.text, "\\t(?:\\w+ed by|manager|reports to)(?:\\t|$)");
}
