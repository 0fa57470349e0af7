#include "history/prompt_text.h"

#include "history/transcript.h"
#include "ledger/kept.h"

const char *prompt_text(struct arena *arena, struct ledger *ledger, int64_t moment, size_t characters) {
    struct arena scratch = {0}; /* a prompt can be megabytes long */
    struct prompt_place place = ledger_prompt_place(&scratch, ledger, moment);
    const struct history_format *format = history_format_of(place.host);
    struct str text =
        format ? transcript_prompt(&scratch, format, place.path, place.locator, place.key) : (struct str){0};
    text = str_head(text.len ? text : str_from(place.kept_text), characters);
    const char *start = text.len ? arena_copy(arena, text) : NULL;
    arena_free(&scratch);
    return start;
}

int prompt_text_follow_setting(struct ledger *ledger, bool keep, struct error *err) {
    enum { PROMPTS_A_COMMIT = 512 };
    if (!keep)
        return ledger_erase_prompt_texts(ledger, err);
    int64_t moments[PROMPTS_A_COMMIT];
    const char *texts[PROMPTS_A_COMMIT];
    size_t count = 0;
    for (int64_t done = 0; (count = ledger_prompts_without_text(ledger, done, moments, PROMPTS_A_COMMIT));
         done = moments[count - 1]) {
        /* Transcripts are read before the lock is taken, so that no hook waits for them. */
        struct arena arena = {0};
        for (size_t i = 0; i < count; i++)
            texts[i] = prompt_text(&arena, ledger, moments[i], KEPT_PROMPT_CHARACTERS);
        ledger_begin(ledger);
        for (size_t i = 0; i < count; i++)
            ledger_keep_prompt_text(ledger, moments[i], texts[i]);
        arena_free(&arena);
        if (ledger_commit(ledger, err) < 0)
            return -1;
    }
    return ledger_status(ledger, err);
}
