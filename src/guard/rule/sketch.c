#include "guard/rule/sketch.h"

#include "guard/rule/concept.h"
#include "guard/rule/thing.h"

#include <string.h>

/* A longer statement is seldom a rule, and the net is often wrong about it. */
enum { MOST_WORDS = 24 };
enum { LEAD_WORDS = 16, HEADING_WORDS = 6 };

/* Most statements have none of these, and the net's few bans among those are nearly all wrong. */
static const char refusals[] =
    "no|no-*|do not|must not|may not|should not|will not|not to|not allowed|not welcome|but "
    "not|never|none|nothing|nobody|nowhere|neither|nor|nope|zero|don't*|aren't|won't|"
    "can't|cannot|mustn't|shouldn't|didn't|❌|instead|in place of|in favor|in favour|off|off-*|out|away|"
    "alone|clear of|free of|gone|against|avoid*|ban|bans|banned|forb*|prohibit*|disallow*|reject*|refus*|"
    "revert*|bounce*|block*|deny*|blacklist*|veto*|stop*|quit|drop*|ditch*|remov*|retir*|replac*|supersed*|"
    "deprecat*|obsolete|legacy|dead|mistake|wrong|unwelcome|unwanted|untouch*|frozen|resist|refrain|skip|"
    "reserved|hate|fails|overwritten|lost|red flag*|done with|rid of";

/* A command with no backticks has several words. */
static bool take_mention(struct arena *arena, struct words *rest) {
    struct ban concept;
    if (rest->at->kind != WORD_PLAIN)
        return rest->at->kind == WORD_CODE && rest->at++;
    if (concept_take(rest, &concept))
        return true;
    if (!looks_like_code(rest->at->text))
        return false;
    struct objects objects;
    objects_take(arena, &(struct words){rest->at, rest->end}, DEED_USE, &objects);
    struct str name = objects.count ? objects.items[0].name : STR("");
    do {
        rest->at++;
        str_cut(&name, ' ');
    } while (name.len && words_left(*rest));
    return true;
}

/* The encoder's vocabulary has neither sign. */
static struct str spoken(struct str word) {
    if (str_is(word, "❌"))
        return STR("bad");
    return str_is(word, "✅") ? STR("good") : word;
}

static void add_words(struct arena *arena, const struct encoder *encoder, struct words rest,
                      struct sketch *sketch) {
    while (words_left(rest) && sketch->token_count < SKETCH_TOKENS) {
        const struct word *word = rest.at;
        struct str text = spoken(word->text);
        if (!take_mention(arena, &rest)) {
            rest.at++;
        } else {
            text = is_path(word->text) ? STR("file") : STR("x");
            if (sketch->mention_count < MOST_OBJECTS)
                sketch->mentions[sketch->mention_count++] =
                    (struct mention){{word, rest.at}, sketch->token_count};
        }
        sketch->token_count += encoder_tokenize(encoder, text, sketch->tokens + sketch->token_count,
                                                SKETCH_TOKENS - sketch->token_count);
    }
    if (sketch->token_count < SKETCH_TOKENS)
        sketch->tokens[sketch->token_count++] = TOKEN_SEPARATOR;
}

static struct words last_words(const struct statement *statement, ptrdiff_t most) {
    struct words words = statement->words;
    return (struct words){words.end - words.at > most ? words.end - most : words.at, words.end};
}

bool sketch_draw(struct arena *arena, const struct encoder *encoder, const struct statement *statement,
                 struct sketch *sketch) {
    if (statement->words.end - statement->words.at > MOST_WORDS || statement->heading_level ||
        statement->is_quoted || str_is(statement->words.end[-1].text, "?"))
        return false;
    /* A later sentence of an item gives a reason or a remedy, whatever the list is of. */
    const struct statement *lead = statement->continues ? NULL : statement->parent;
    if (!words_have(statement->words, refusals) && !(lead && words_have(lead->words, refusals)))
        return false;
    *sketch = (struct sketch){.tokens = {TOKEN_START}, .token_count = 1};
    if (lead)
        add_words(arena, encoder, last_words(lead, lead->heading_level ? HEADING_WORDS : LEAD_WORDS), sketch);
    size_t start = sketch->token_count;
    sketch->mention_count = 0;
    add_words(arena, encoder, statement->words, sketch);
    memset(sketch->types + start, 1, sketch->token_count - start);
    return sketch->mention_count && sketch->token_count < SKETCH_TOKENS;
}

void sketch_encode(struct encoder *encoder, const struct sketch *sketch, struct token_features *features) {
    struct encoder_input input = {sketch->tokens, sketch->types, .count = sketch->token_count};
    const float *states = encoder_run(encoder, ENCODER_BASE, &input);
    for (size_t i = 0; i < sketch->token_count; i++) {
        encoder_word(encoder, sketch->tokens[i], features[i].word);
        memcpy(features[i].state, states + i * ENCODER_WIDTH, sizeof features[i].state);
    }
}
