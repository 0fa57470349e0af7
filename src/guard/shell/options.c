#include "guard/shell/options.h"

#include <string.h>

bool word_is_in(struct str word, const char *list) {
    for (struct str rest = str_from(list); rest.len;)
        if (str_equal(word, str_cut(&rest, ' ')))
            return true;
    return false;
}

struct str program_name(const char *spelling) {
    struct str path = str_from(spelling);
    struct str name = str_cut_last(&path, '/');
    while (name.len > 1 && strchr("0123456789.", name.ptr[name.len - 1]))
        name.len--;
    return name;
}

bool has_short_option(const char *word, char letter) {
    return word[0] == '-' && word[1] != '-' && strchr(word, letter);
}

/** How many words the option `word` takes up; 0 if it is an operand. */
static size_t option_width(const char *word, const char *valued) {
    if (word[0] != '-' || !word[1])
        return 0;
    return word_is_in(str_from(word), valued) ? 2 : 1;
}

struct words skip_options(struct words words, const char *valued) {
    while (words.count) {
        size_t width = option_width(words.items[0], valued);
        bool last = !width || same_text(words.items[0], "--");
        words = words_skip(words, width);
        if (last)
            break;
    }
    return words;
}

struct words operands_of(struct arena *arena, struct words words, const char *valued) {
    const char **operands = ARENA_NEW(arena, const char *, words.count);
    size_t count = 0;
    bool options_ended = false;
    for (size_t i = 0; i < words.count;) {
        size_t width = options_ended ? 0 : option_width(words.items[i], valued);
        options_ended |= same_text(words.items[i], "--");
        if (!width)
            operands[count++] = words.items[i++];
        i += width;
    }
    return (struct words){operands, count};
}

const char *option_value(struct words words, const char *names) {
    for (size_t i = 0; i < words.count; i++) {
        struct str word = str_from(words.items[i]);
        size_t equals = str_find(word, STR("="));
        if (!word_is_in(str_slice(word, 0, equals), names))
            continue;
        if (equals < word.len)
            return word.ptr + equals + 1;
        return i + 1 < words.count ? words.items[i + 1] : NULL;
    }
    return NULL;
}
