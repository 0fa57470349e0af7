#include "guard/rule/cue.h"

#include <ctype.h>

enum { SHORTEST_CUE = 3, LONGEST_CUE = 24, MOST_CUE_BYTES = 120 };

static const char commonplace[] =
    "the|and|but|nor|not|for|with|from|into|onto|via|through|against|when*|while|during|this|that|these|"
    "those|they|them|their|its|you|your|our|are|was|were|has|have|can|may|must|should|will|any*|all|every*|"
    "each|new|old|own|other*|some*|such|same|just|only|also|use|uses|used|using|code|file|files|thing*|"
    "etc|e.g|i.e|one|two|get|set|add|make|need*|want*|work*|call|calls|done|which|where|what|there|here|"
    "function*|method*|class*|const*|type|types|value*|name|names|data|path|paths|hot|src|app|directly|"
    "always|never|don't|instead|import*|export*|operation*|run|like|more|than|inside|within|under|across";

static struct str stem_of(struct str word) {
    if (is_among(word, "ids"))
        return STR("id");
    static const char *const endings[] = {"ing", "ies", "ed", "es", "s"};
    for (size_t i = 0; i < COUNT(endings); i++) {
        size_t length = word.len - str_from(endings[i]).len;
        if (str_ends_with(word, endings[i]) && length >= SHORTEST_CUE + (i < COUNT(endings) - 1))
            return str_slice(word, 0, length - (word.ptr[length - 1] == word.ptr[length - 2]));
    }
    return word;
}

const char *cues_add(struct arena *arena, const char *cues, struct words words) {
    for (; words_left(words) && str_from(cues).len < MOST_CUE_BYTES; words.at++) {
        struct str text = words.at->text;
        text = str_cut(&text, '(');
        if (text.len >= SHORTEST_CUE && text.len <= LONGEST_CUE && words.at->kind != WORD_MARK &&
            !is_among(text, commonplace))
            cues = with_line(arena, cues, words.at->kind == WORD_CODE ? text : stem_of(text));
    }
    return cues;
}

const char *cues_apart_from(struct arena *arena, const char *cues, struct str name) {
    const char *left = NULL;
    for (struct str rest = str_from(cues); rest.len;) {
        struct str cue = str_cut(&rest, '\n');
        if (!cues_appear(arena_copy(arena, cue), name))
            left = with_line(arena, left, cue);
    }
    return left;
}

/* Case and joints aside, as "file-watcher.ts" starts with "FileWatcher". */
static bool starts_with_cue(struct str text, struct str cue) {
    size_t at = 0;
    for (size_t i = 0; i < cue.len; i++) {
        if (cue.ptr[i] == '-' || cue.ptr[i] == '_')
            continue;
        at += at && at < text.len && (text.ptr[at] == '-' || text.ptr[at] == '_');
        if (at == text.len || tolower((unsigned char)text.ptr[at++]) != tolower((unsigned char)cue.ptr[i]))
            return false;
    }
    return true;
}

bool cues_appear(const char *cues, struct str text) {
    for (size_t i = 0; i < text.len; i++) {
        if (i && isalpha((unsigned char)text.ptr[i - 1]) && !isupper((unsigned char)text.ptr[i]))
            continue;
        for (struct str rest = str_from(cues); rest.len;)
            if (starts_with_cue(str_skip(text, i), str_cut(&rest, '\n')))
                return true;
    }
    return false;
}
