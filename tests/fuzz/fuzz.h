#ifndef FAREBOX_TESTS_FUZZ_H
#define FAREBOX_TESTS_FUZZ_H

#include "base/json.h"

/*
 * A target gives any bytes to one parser, and checks what must hold of the result. libfuzzer.c runs it under
 * libFuzzer, and properties.c under ctest. Its seeds and past findings are in cases/NAME, and its
 * dictionary is words/NAME.dict.
 */

typedef void fuzz_function(struct arena *arena, struct str input);

struct fuzz_target {
    const char *name;
    fuzz_function *run;
    size_t mutations; /* that properties.c tries */
};

fuzz_function fuzz_json, fuzz_json_edit, fuzz_events, fuzz_conversations, fuzz_transcripts, fuzz_databases,
    fuzz_compaction, fuzz_rules, fuzz_shell, fuzz_tokenizer, fuzz_model, fuzz_toml, fuzz_goals;

/** Makes a scratch folder, which is HOME until the process ends. Exits for an unknown name. */
const struct fuzz_target *fuzz_begin(const char *name);

/** Gives the target a copy with nothing after it, so that AddressSanitizer sees a read past the end. */
void fuzz_run(const struct fuzz_target *target, struct str input);

#define REQUIRE(condition) ((condition) ? (void)0 : fuzz_fail(__FILE__, __LINE__, #condition))
_Noreturn void fuzz_fail(const char *file, int line, const char *condition);

const char *scratch_path(struct arena *arena, const char *name);
/** Returns its path. */
const char *scratch_file(struct arena *arena, const char *name, struct str bytes);

/** `text` must be JSON. */
struct json require_json(struct str text);

bool lies_within(struct str part, struct str whole);
bool is_utf8(struct str text);

/** `text` with each `old` replaced. */
struct str replaced(struct arena *arena, struct str text, const char *old, const char *new);

/** With a byte-order mark and CRLF. It is `text` itself if that has either, or a lone CR. */
struct str as_saved_on_windows(struct arena *arena, struct str text);

#endif
