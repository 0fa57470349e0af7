#include "context/tokens.h"

enum byte_class { LOWER, UPPER, DIGIT, SPACE, BREAK, MARK, WIDE };

static enum byte_class class_of(unsigned char c) {
    if (c >= 'a' && c <= 'z')
        return LOWER;
    if (c == ' ')
        return SPACE;
    if (c >= 'A' && c <= 'Z')
        return UPPER;
    if (c >= '0' && c <= '9')
        return DIGIT;
    if (c < ' ')
        return BREAK;
    return c < 0x80 ? MARK : WIDE;
}

int64_t token_hundredths_in(struct str text) {
    /* Hundredths of a token for a byte that starts a run of its class, and for one that continues it.
     * Fitted to the growth of the prompt between requests in real transcripts. */
    static const uint8_t costs[][2] = {
        [LOWER] = {73, 17}, [UPPER] = {127, 92}, [DIGIT] = {86, 79}, [SPACE] = {0, 9},
        [BREAK] = {10, 5},  [MARK] = {168, 21},  [WIDE] = {178, 33},
    };
    int64_t hundredths = 0;
    int previous = -1;
    for (size_t i = 0; i < text.len; i++) {
        int class = (int)class_of((unsigned char)text.ptr[i]);
        hundredths += costs[class][class == previous];
        previous = class;
    }
    return hundredths;
}
