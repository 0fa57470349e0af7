#include "judge/builtin_input.h"

#include <assert.h>
#include <math.h>
#include <string.h>

enum {
    CHARS_PER_TOKEN = 8, /* characters read for each token kept */
    TOKENS_PER_CHAR = 3, /* at most: a Hangul syllable */
    /* The training data is cut at these lengths, so a longer text must not look longer. */
    PROMPT_BYTES = 6000,
    REPLY_BYTES = 1200,
    PROMPT_CHARS = PROMPT_TOKENS * CHARS_PER_TOKEN,
    REPLY_CHARS = REPLY_TOKENS * CHARS_PER_TOKEN,
};

static_assert(PROMPT_TOKENS <= REPLY_TOKENS, "a window has room for either");

static struct window window_start(struct str text, size_t most_bytes) {
    size_t bytes = text.len < most_bytes ? text.len : most_bytes;
    return (struct window){{TOKEN_START}, 1, log1pf((float)bytes) / log1pf((float)most_bytes)};
}

/** Adds the last `wanted` tokens of `text`, and the closing [SEP]. */
static void window_finish(struct window *window, const struct encoder *encoder, struct str text,
                          size_t wanted) {
    uint16_t tokens[REPLY_CHARS * TOKENS_PER_CHAR];
    size_t count = encoder_tokenize(encoder, text, tokens, COUNT(tokens));
    size_t kept = count < wanted ? count : wanted;
    memcpy(window->tokens + window->count, tokens + count - kept, kept * sizeof *tokens);
    window->count += kept;
    window->tokens[window->count++] = TOKEN_SEPARATOR;
}

struct window window_of_prompt(const struct encoder *encoder, struct str prompt) {
    enum { ROOM = PROMPT_TOKENS - 2, FROM_TAIL = ROOM * 2 / 5, FROM_HEAD = ROOM - FROM_TAIL - 1 };
    struct window window = window_start(prompt, PROMPT_BYTES);
    struct str head = str_head(prompt, PROMPT_CHARS);
    size_t count = encoder_tokenize(encoder, head, window.tokens + 1, ROOM + 1);
    bool cut = head.len < prompt.len || count > ROOM;
    window.count += cut && count > FROM_HEAD ? FROM_HEAD : count;
    window.tokens[window.count++] = TOKEN_SEPARATOR;
    if (cut)
        window_finish(&window, encoder, str_tail(prompt, PROMPT_CHARS), FROM_TAIL);
    return window;
}

struct window window_of_reply(const struct encoder *encoder, struct str reply) {
    struct window window = window_start(reply, REPLY_BYTES);
    window_finish(&window, encoder, str_tail(reply, REPLY_CHARS), REPLY_TOKENS - 2);
    return window;
}
