#include "browser/pilot/reply.h"

#include "browser/pilot/evidence.h"
#include "browser/pilot/meaning.h"
#include "browser/pilot/target.h"

#include <strings.h>

static bool is_control(const struct sight *sight, struct str line) {
    size_t named = 0;
    for (size_t i = 0; i < sight->count; i++) {
        const struct widget *widget = &sight->page.widgets[i];
        if (widget->region == REGION_FOOTER && str_equal(widget->context, line))
            return true;
        named += str_find(line, widget->name) < line.len ? widget->name.len + 1 : 0;
    }
    return 5 * named > 4 * line.len;
}

static enum reply reply_of(struct panel *panel, const struct sight *now, struct str sentence, float leeway) {
    /* Passing a refusal costs this many missed confirmations. */
    static const float refusal_cost = 10;
    static const float sure = 0.85f;
    sentence = str_trim(sentence);
    /* A quotation is most often the user's own words. */
    struct str own = quotes_blanked(now->arena, sentence);
    bool confirms = evidence_of_success(own);
    if (!confirms && (str_contains(sentence, "\t") || !says(own, "[a-z]{2}")))
        return REPLY_NONE;
    /* Thanks may lead up to a refusal, so they are no more than warm, and what follows them is read too. */
    if (says(own, "\\A\\W*thank(?:s| you)(?:, \\w+)?\\W*\\z"))
        return REPLY_WARM;
    struct assent odds = meaning_assent(now->arena, panel, own);
    bool is_safe = odds.confirmation > refusal_cost * odds.refusal;
    bool is_warning = !confirms && str_find(now->page.warnings, sentence) < now->page.warnings.len;
    /* The head is swayed by what is named, as in "Limit updated". */
    if (confirms && says(own, "\\A(?:\\w+ ){1,3}(?:saved|updated)[.!]?\\z") &&
        !says(own, "\\b(?:only|never|none|almost|part\\w*|some|draft|being|last)\\b"))
        return REPLY_YES;
    if (is_safe && !is_warning && odds.confirmation > (confirms ? odds.neutral : sure))
        return says(own, "\\A\\W*thank(?!.*(?:ed|sent)\\b)") ? REPLY_WARM : REPLY_YES;
    /* Most scraps are headings, names and figures. */
    if (!confirms && !says(own, "[a-z]{2}\\S* .*[.!]\\z|(?:[a-z]\\S* ){3}|!"))
        return odds.refusal > (says(own, HEDGE) ? odds.neutral : sure) && odds.refusal > leeway
                   ? REPLY_DOUBTFUL
                   : REPLY_NONE;
    if (is_warning || odds.refusal > (leeway < LEEWAY_GONE && says(own, HEDGE) ? leeway / 2 : leeway))
        return REPLY_DOUBTFUL;
    return is_safe && odds.confirmation > odds.neutral ? REPLY_WARM : REPLY_NEUTRAL;
}

enum reply reply_in(struct panel *panel, const struct sight *now, struct str news, float leeway) {
    enum { MOST_LINES = 40, MOST_SENTENCES = 4, LINE_CHARACTERS = 400 };
    enum reply best = REPLY_NONE;
    bool has_doubt = false;
    int sentences = 0;
    for (int i = 0; i < MOST_LINES && news.len; i++) {
        struct str line = str_head(str_cut(&news, '\n'), LINE_CHARACTERS);
        struct phrase found;
        if (is_control(now, line))
            continue;
        for (; sentences < MOST_SENTENCES && phrase_find(line, "\\S.*?(?:[.!?](?= )|\\z)", &found);
             line = text_after(line, found.whole)) {
            enum reply reply = reply_of(panel, now, found.whole, leeway);
            /* What follows a yes is small print. */
            if (reply == REPLY_YES && !has_doubt)
                return reply;
            sentences += reply != REPLY_NONE;
            has_doubt |= reply == REPLY_DOUBTFUL;
            best = reply > best ? reply : best;
        }
    }
    return has_doubt ? REPLY_DOUBTFUL : best;
}

/* Whether the line has a word of the query, and not as a sentence about the search would. */
static bool bears(struct arena *arena, struct str line, struct words query) {
    struct words words = words_of(arena, line);
    for (size_t i = 0; i < words.count; i++) {
        const struct word *word = &words.at[i];
        if (word->weight > WEIGHT_MINOR && words_include(query, word))
            return !word->literal.len && accounts_for(words, query) &&
                   !says(line, "\\b(?:search\\w*|results?|match\\w*)\\b") &&
                   !(i && word_among(word - 1, "for about like called named any on of to with"));
    }
    return false;
}

bool reply_lists(const struct sight *before, const struct sight *now, struct str query) {
    struct words words = words_of(now->arena, query);
    for (size_t i = 0; i < now->count; i++) {
        const struct control *control = &now->controls[i];
        if (widget_is_clickable(control->widget) && control->widget->region == REGION_MAIN &&
            !control->widget->submits &&
            !says(control->widget->name, "\\A(?:search|clear|ask|request|suggest)\\b") &&
            (words_shared(words, control->name, WEIGHT_SOFT) ||
             (control->widget->group && bears(now->arena, control->widget->context, words))))
            return true;
    }
    struct str news = evidence_news(before, now);
    /* A word that only begins with the query is no echo of it. */
    struct words fresh = words_of(now->arena, str_head(news, 200));
    for (size_t i = 0; i < fresh.count && !says(news, HEDGE "|\\?"); i++) {
        if (fresh.at[i].text.len > query.len && strncasecmp(fresh.at[i].text.ptr, query.ptr, query.len) == 0)
            return true;
    }
    if (says(news, "(?<![\\d.])[1-9]\\d* (?:\\w+ )?(?:results?|match|hits?\\b|found)|\\bfound [1-9]"))
        return true;
    for (struct str rest = now->page.text; rest.len;) {
        struct str line = str_cut(&rest, '\n');
        bool is_sentence = says(line, HEDGE "|[.!?]\\z") && !str_contains(line, "\t");
        if (!is_sentence && !str_equal(line, query) && bears(now->arena, line, words))
            return true;
    }
    /* A site may match on text that it does not show. Then its list comes straight after its heading. */
    size_t first = target_named(now, &(struct part){PART_OPEN, .ordinal = 1}, before).widget;
    if (first == NO_WIDGET || !now->page.widgets[first].group)
        return false;
    struct str lead = str_slice(news, 0, str_find(news, now->page.widgets[first].name));
    return says(lead, "\\A(?:(?:search|results)\\b[^\\n.!?]*\\n)*\\z") && !says(lead, HEDGE);
}
