#ifndef FAREBOX_HISTORY_TEXT_H
#define FAREBOX_HISTORY_TEXT_H

#include "history/record.h"

/* What the readers share to make a record's texts and key. */

/** The words of a message whose content is a string or a list of blocks. */
struct str content_text(struct arena *arena, struct json content);

/** What follows the first `opener`, up to `closer` or the end; empty without an opener. */
struct str inside_tag(struct str text, struct str opener, struct str closer);

/** A prompt's command and arguments, as they were typed. */
struct str command_line(struct arena *arena, const struct record *record);

/** Copies as much as fits, and a NUL, into an array of a file's memory. */
void keep_text(char *kept, size_t size, struct str text);
#define KEEP_TEXT(array, text) keep_text(array, sizeof(array), text)

/** str_mix for numbers. */
uint64_t mix_numbers(uint64_t seed, const int64_t *numbers, size_t count);
#define MIX_NUMBERS(seed, ...) \
    mix_numbers(seed, (const int64_t[]){__VA_ARGS__}, COUNT(((const int64_t[]){__VA_ARGS__})))

#endif
