#include "guard/rule/clause.h"

#include "guard/rule/forms.h"
#include "guard/rule/lead.h"
#include "guard/rule/vocabulary.h"

void clauses_ban(struct arena *arena, const struct statement *statement, struct buf *bans) {
    static bool (*const forms[])(struct reading *, struct words *) = {
        read_item,      read_arrow,     read_nothing_may, read_modal,        read_keep_away,  read_imperative,
        read_predicate, read_penalty,   read_removal,     read_nowhere_else, read_but_not_in, read_label,
        read_contrast,  read_sole_kind, read_only,        read_instead,      read_manager,
    };
    struct reading r = {.arena = arena, .statement = statement, .bans = bans};
    if (statement->is_quoted)
        read_item(&r, &(struct words){statement->words.at, statement->words.end});
    if (statement->is_quoted ||
        words_start((struct words){statement->words.end - 1, statement->words.end}, "?"))
        return;
    for (struct words rest = statement->words; words_left(rest) && r.attempts < MOST_ATTEMPTS;) {
        size_t form = 0;
        while (form < COUNT(forms) && !forms[form](&r, &rest))
            form++;
        rest.at += form == COUNT(forms);
    }
}

bool is_instruction(const struct statement *statement) {
    struct words words = statement->words;
    if (statement->heading_level || statement->is_quoted || words.end - words.at < 3 ||
        str_is(words.end[-1].text, ":"))
        return false;
    return words_have(words,
                      "never|don't|do not|must|mustn't|should|shouldn't|always|avoid|prefer|" BANNED) ||
           words_start(words_since(words_until(words, ";|—"), ":"), "use|no|keep|only|❌|ensure|make sure") ||
           (statement->opens_item && statement->parent && deeds_of_lead(statement->parent));
}
