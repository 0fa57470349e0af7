#include "browser/pilot/evidence.h"

#include "base/map.h"

#define NOT "(?: not|n['’]+t)"
#define FAILS                                                                                          \
    "(?<!no |0 "                                                                                       \
    ")\\b(?:errors?|fail(?:ed|ure)|invalid|incorrect|wrong|denied|forbidden|unauthori[sz]ed|unable|"   \
    "unavailable|sorry(?! for the (?:wait|delay))|unfortunately|oops|"                                 \
    "cannot|(?:could|ca|wo|was|were|did|does|has|have)" NOT "|do" NOT                                  \
    " (?:match|have)|(?:is|are) required|must (?:be|have|contain|accept|agree|sign|log)|try again|"    \
    "already (?:taken|exists|in use|registered|booked)|(?:is|name) taken|out of stock|sold out|fully " \
    "booked|expired|too (?:short|long|many|large)|"                                                    \
    "not (?:found|allowed|available|valid|permitted|recogni[sz]ed|saved|sent|enough|possible)|no "     \
    "(?:such|longer)|insufficient|only \\d+ \\w*\\b(?:left|in stock|available)|"                       \
    "please (?:enter|fill|select|choose|provide|correct|sign in|log in)|(?:is|are) "                   \
    "(?:closed|locked|full))\\b"
#define SUCCEEDS                                                                                            \
    "\\b(?:thanks?|success\\w*|welcome|(?:signed|logged) "                                                  \
    "(?:in|out|up)|saved|sent|added|created|updated|deleted|removed|submitted|received|"                    \
    "confirmed|booked|reserved|subscribed|unsubscribed|registered|placed|applied|archived|renamed|changed|" \
    "cancell?ed|complete[d]?|done|posted)\\b"
#define LINE_WITH(pattern) "^[^\\n]{0,200}?(?:" pattern ")[^\\n]*"

static struct str line_with(struct str text, const char *pattern) {
    struct phrase found;
    return phrase_find(text, pattern, &found) ? str_head(found.whole, 200) : (struct str){0};
}

struct str evidence_news(const struct sight *before, const struct sight *now) {
    static char present;
    struct map old = {0};
    struct buf news = {0};
    struct str olds[] = {before->page.notices, before->page.dialog, before->page.text};
    struct str nows[] = {now->page.notices, now->page.dialog, now->page.text};
    for (size_t i = 0; i < COUNT(olds); i++) {
        while (olds[i].len)
            map_put(&old, str_hash(str_trim(str_cut(&olds[i], '\n'))), &present);
    }
    for (size_t i = 0; i < COUNT(nows); i++) {
        while (nows[i].len) {
            struct str line = str_trim(str_cut(&nows[i], '\n'));
            if (line.len && !map_get(&old, str_hash(line)))
                buf_printf(&news, "%.*s\n", STR_ARG(line));
            map_put(&old, str_hash(line), &present);
        }
    }
    map_free(&old);
    return buf_finish_str(&news, now->arena);
}

struct str evidence_of_broken_page(const struct sight *sight) {
    enum { SHORT_PAGE = 400 };
    static const char broken[] =
        LINE_WITH("\\b(?:(?:error|http) [45]\\d\\d|^[45]0[0-4](?! ?\\w|[.,]\\d)|not found|access "
                  "denied|forbidden|only [\\w ]{1,30} (?:may|can) (?:view|see|access)|restricted to|went "
                  "wrong|server error|unavailable|(?:under|for) (?:maintenance|construction)|coming soon|"
                  "no longer (?:available|exists|here|published)|(?:does" NOT "|could" NOT
                  "|can ?not|can['’]+t) (?:exist|find|load|be (?:found|loaded))|failed to load|(?:has "
                  "been|was) (?:removed|withdrawn|taken down|retired|unpublished)|"
                  "just a moment|(?:you are|you['’]+re) (?:a )?human|session (?:has )?(?:expired|timed out)|"
                  "be (?:right )?back (?:soon|shortly)|be right back|application error|you need "
                  "(?:access|permission|to be)|"
                  "nothing (?:is )?(?:here|at this)|not (?:yet )?been written|check back "
                  "(?:soon|later|in)|(?:may|might) have (?:been )?moved|"
                  "(?:sign|log) in (?:to (?:view|see|continue|access)|required|first)|do" NOT
                  " have (?:permission|access))\\b");
    const struct page *page = &sight->page;
    if (page->status >= 400)
        return str_from(arena_printf(sight->arena, "HTTP %d", page->status));
    struct str places[] = {page->title, sight_heading(sight), page->notices,
                           page->text.len < SHORT_PAGE ? page->text : STR("")};
    struct str line = {0};
    for (size_t i = 0; i < COUNT(places) && !line.len; i++)
        line = line_with(places[i], broken);
    return line;
}

struct str evidence_of_no_results(struct str text) {
    enum { NEAR_THE_TOP = 1000 };
    return line_with(str_head(text, NEAR_THE_TOP),
                     LINE_WITH("\\b(?:(?:no|0|zero) (?:\\w+ "
                               ")?(?:results?|match\\w*|hits|items|products|articles|records|entries)|"
                               "search instead for|no [\\w -]{1,40} (?:found|match\\w*|available)|"
                               "nothing (?:was )?(?:found|match\\w*)|found (?:nothing|0|no)|did" NOT
                               " (?:match|find|return)|could" NOT
                               " find)\\b|^(?:no|0) \\w+ (?:for|with|on|from|by)\\b"));
}

struct str evidence_of_refusal(const struct sight *before, const struct sight *now) {
    enum { NEAR_THE_TOP = 600 };
    struct str news = str_head(evidence_news(before, now), NEAR_THE_TOP);
    struct str line = line_with(now->page.notices, LINE_WITH(FAILS));
    if (!line.len)
        line = line_with(news, "^(?!if |.*\\bundone|.*\\?$)[^\\n]{0,200}?" FAILS "[^\\n]*");
    if (!line.len && now->page.failures > before->page.failures && str_equal(before->page.url, now->page.url))
        return STR("a request was answered with an HTTP error");
    for (struct str rest = now->page.warnings; rest.len && !line.len;) {
        struct str warning = str_cut(&rest, '\n');
        if (str_find(news, warning) < news.len && says(warning, "[a-z]{2} \\S+ [a-z]") &&
            !evidence_of_success(news) && !says(warning, "\\?|undone"))
            line = warning;
    }
    for (size_t i = 0; i < now->count && !line.len; i++) {
        const struct widget *widget = &now->page.widgets[i];
        if (widget->invalid && !evidence_of_success(news) && str_equal(before->page.url, now->page.url) &&
            (now->page.notices.len || news.len))
            line =
                str_from(arena_printf(now->arena, "\"%.*s\" is not valid: %.*s", STR_ARG(widget->name),
                                      STR_ARG(now->page.notices.len ? now->page.notices : str_trim(news))));
    }
    return line;
}

bool evidence_of_sign_in(const struct sight *before, const struct sight *now) {
    static const char offer[] = "\\A(?:continue|(?:sign|log) ?(?:in|up)) with\\b";
    bool has_fields = sight_count(now, WIDGET_FIELD) + sight_count(now, WIDGET_PASSWORD) > 0;
    bool is_new_page = !str_equal(document_of(before->page.url), document_of(now->page.url));
    return (is_new_page && has_fields &&
            (says(sight_heading(now), "\\A(?:please )?(?:sign|log) ?(?:in|on)\\b") ||
             says(now->page.url, "/(?:login|sign-?in|sso)\\b"))) ||
           (now->page.dialog.len && !str_equal(now->page.dialog, before->page.dialog) &&
            (sight_named(now, offer) != NO_WIDGET ||
             (sight_count(now, WIDGET_PASSWORD) > sight_count(before, WIDGET_PASSWORD) &&
              says(now->page.dialog, "\\b(?:sign|log) ?in\\b"))));
}

bool evidence_of_success(struct str news) {
    return says(news, "^(?!.*(?:\\bnot\\b|n['’]+t\\b|\\bno\\b|\\bnothing\\b|will be)).*" SUCCEEDS);
}

bool evidence_of_waiting(const struct sight *sight) {
    enum { LONG_PAGE = 8000 }; /* in one, "Loading" is a heading */
    return sight->page.is_busy ||
           says(sight->page.text.len < LONG_PAGE ? sight->page.text : sight->page.notices,
                "^\\W*(?:(?:loading|searching|saving|sending|processing|preparing|fetching|generating|"
                "submitting)(?:[\\w ]{0,40}(?:\\.\\.\\.|…)| *\\.*$)|please wait)");
}
