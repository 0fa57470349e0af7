#include "route/styling.h"

#include "context/picking/words.h"

/* A brief says what it wants first, and how to check and report it later. */
enum { READ_CHARACTERS = 700 };

static const char sure_words[] =
    "css scss sass tailwind stylesheet stylesheets styling restyle flexbox typography "
    "visual visually cosmetic";
static const char look_words[] =
    "layout layouts padding margin margins spacing font fonts colour colours color colors palette theme "
    "align aligned alignment misaligned centre center centered centred hover shadow shadows border borders "
    "rounded radius gradient responsive breakpoint breakpoints animation transition polish styles look looks "
    "contrast overlap overlaps bold grid gap px rem background darker lighter width height cramped opacity";
static const char screen_words[] =
    "button buttons page navbar header footer sidebar modal card cards hero banner "
    "table toast badge dropdown panel logo link links tab tabs icon icons heading headings menu form screen "
    "mobile ui dialog tooltip";
static const char other_words[] = "api endpoint database sql query migration parser parse compiler webpack "
                                  "vite bundler bundle loader plugin "
                                  "struct memory cache crash exception auth backend server lint linter "
                                  "stylelint upgrade dependency selector "
                                  "scraper algorithm validation fetch regression studio";
static const char reading_verbs[] =
    "find list search count locate grep explain summarize summarise where which "
    "review audit investigate read report";

bool styling_is_asked(struct str brief) {
    struct str rest = str_head(brief, READ_CHARACTERS);
    struct str start = rest;
    if (word_is_among(word_next(&start), reading_verbs))
        return false;
    int sure = 0, looks = 0, screens = 0, others = 0;
    for (struct str word; (word = word_next(&rest)).len;) {
        sure += word_is_among(word, sure_words);
        looks += word_is_among(word, look_words);
        screens += word_is_among(word, screen_words);
        others += word_is_among(word, other_words);
    }
    int signs = 2 * sure + looks + (screens > 0);
    return (sure || screens || looks > 2) && looks + screens > 0 && signs - 2 * others >= 3;
}

bool styling_is_mentioned(struct str text) {
    for (struct str word; (word = word_next(&text)).len;) {
        if (word_is_among(word, sure_words) || word_is_among(word, "layout ui frontend"))
            return true;
    }
    return false;
}
