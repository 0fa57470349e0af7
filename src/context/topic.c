#include "context/topic.h"

#include <string.h>
#include <strings.h>

static bool is_letter(char c) {
    return ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || (c & 0x80);
}

static size_t initial_of(struct str word) {
    return (size_t)((unsigned char)word.ptr[0] | 0x20) % 26;
}

/* camelCase is two words. */
static struct str next_word(struct str *rest) {
    const char *at = rest->ptr;
    const char *end = at + rest->len;
    while (at < end && !is_letter(*at))
        at++;
    const char *start = at;
    while (at < end && is_letter(*at) && (at == start || *at < 'A' || *at > 'Z' || at[-1] < 'a'))
        at++;
    *rest = (struct str){at, (size_t)(end - at)};
    return (struct str){start, (size_t)(at - start)};
}

static bool starts_with_stem(struct str word, struct str stem) {
    enum { SHORTEST_STEM = 4, LONGEST_ENDING = 4 };
    size_t ending = stem.len < SHORTEST_STEM ? 0 : LONGEST_ENDING;
    return word.len >= stem.len && word.len <= stem.len + ending &&
           strncasecmp(word.ptr, stem.ptr, stem.len) == 0;
}

static void add_word(struct topic *topic, struct str word) {
    if (!word.len || topic->count == TOPIC_MOST_WORDS || topic_matches(topic, word))
        return;
    topic->by_initial[initial_of(word)] |= (uint64_t)1 << topic->count;
    topic->words[topic->count++] = word;
}

struct topic topic_of_words(struct str text) {
    struct topic topic = {0};
    while (text.len)
        add_word(&topic, next_word(&text));
    return topic;
}

static struct str stem_of(struct str word) {
    static const char *const endings[] = {"ing", "ed", "s"};
    for (size_t i = 0; i < COUNT(endings); i++) {
        if (str_ends_with(word, endings[i]) && word.len >= strlen(endings[i]) + 4)
            return str_slice(word, 0, word.len - strlen(endings[i]));
    }
    return word;
}

static bool is_among(struct str word, struct str list) {
    while (list.len) {
        struct str each = str_cut(&list, ' ');
        if (each.len == word.len && strncasecmp(word.ptr, each.ptr, word.len) == 0)
            return true;
    }
    return false;
}

struct topic topic_of_request(struct str text) {
    const struct str keeping = STR("keep focus preserve remember retain but");
    const struct str dropping = STR("drop forget discard ignore omit skip");
    const struct str filler = STR("the and for all any about with that this from please everything anything "
                                  "details only what are was you our can now not don also have how into its");
    struct topic topic = {0};
    bool wanted = true;
    bool negated = false;
    while (text.len) {
        struct str word = next_word(&text);
        if (is_among(word, keeping))
            wanted = true;
        else if (is_among(word, dropping))
            wanted = negated;
        else if (wanted && word.len > 2 && !is_among(word, filler))
            add_word(&topic, stem_of(word));
        negated = is_among(word, STR("not never t"));
        wanted |= str_starts_with(text, ". ") || str_starts_with(text, ";") || str_starts_with(text, "\n");
    }
    return topic;
}

uint64_t topic_matches(const struct topic *topic, struct str text) {
    uint64_t matches = 0;
    while (topic->count && text.len) {
        struct str word = next_word(&text);
        uint64_t open = word.len ? topic->by_initial[initial_of(word)] & ~matches : 0;
        for (; open; open &= open - 1) {
            int index = __builtin_ctzll(open);
            matches |= (uint64_t)starts_with_stem(word, topic->words[index]) << index;
        }
    }
    return matches;
}
