#include "launch/needs.h"

#include "base/buf.h"
#include "guard/shell/options.h"

#include <ctype.h>

static const double likely_outside = 0.3;

/* The judge misses many services that are only named. */
static const char service_words[] =
    "airtable asana browser calendar confluence connector datadog discord email figma github gitlab gmail "
    "grafana http https hubspot inbox issue jira kubernetes linear mcp notion pagerduty pr salesforce "
    "screenshot sentry skill slack stripe supabase ticket trello vercel zendesk";
/* These leave the machine too, but through the shell. */
static const char shell_words[] = "commit push fetch rebase install";
/* Parts of a server's name that do not tell it apart. */
static const char common_words[] = "ai claude server the tool";

/* In lower case, with single spaces between. */
static const char *words_of(struct arena *arena, struct str text) {
    struct buf words = {0};
    for (size_t i = 0; i < text.len; i++) {
        unsigned char c = (unsigned char)text.ptr[i];
        if (isalnum(c))
            buf_add_char(&words, (char)tolower(c));
        else if (words.len && words.ptr[words.len - 1] != ' ')
            buf_add_char(&words, ' ');
    }
    return buf_finish(&words, arena);
}

static bool is_listed(struct str word, const char *list) {
    return word_is_in(word, list) ||
           (word.len > 1 && str_ends_with(word, "s") && word_is_in(str_slice(word, 0, word.len - 1), list));
}

static bool mentions(const char *words, const char *list) {
    for (struct str rest = str_from(words); rest.len;) {
        struct str word = str_cut(&rest, ' ');
        if (is_listed(word, list) && !is_listed(word, common_words))
            return true;
    }
    return false;
}

bool may_need_service(struct arena *arena, struct str prompt, const struct finding *outside,
                      const char *const *servers) {
    const char *words = words_of(arena, prompt);
    if (!outside->trusted || mentions(words, service_words))
        return true;
    for (; *servers; servers++) {
        if (mentions(words, words_of(arena, str_from(*servers))))
            return true;
    }
    return finding_score(outside, &question_needs_outside) >= likely_outside && !mentions(words, shell_words);
}
