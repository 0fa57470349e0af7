#include "context/picking/roster.h"

#include "base/clock.h"
#include "context/picking/store.h"
#include "judge/encoder/crew.h"

#include <unistd.h>

/* Fewer than this would not repay opening another encoder. */
enum { ENTRIES_A_WORKER = 4 };

struct newcomer {
    const struct roster_entry *entry;
    struct known_entry *known;
    struct profile profile;
    struct detail detail;
};

struct study {
    struct newcomer *newcomers;
    struct encoder *encoders[CREW_MAX_SIZE];
    int64_t until_us;
};

static void study_newcomer(void *context, size_t index, size_t worker) {
    const struct study *study = context;
    struct newcomer *newcomer = &study->newcomers[index];
    /* The first is always done, so that repeated calls get to the end. */
    struct encoder *encoder =
        index == 0 || clock_ticks_us() < study->until_us ? study->encoders[worker] : NULL;
    struct gist gist;
    gist_of_entry(encoder, newcomer->entry, &gist);
    newcomer->profile = (struct profile){gist.whole, topics_of_entry(&gist), gist.name_terms, gist.terms};
    newcomer->known->profile = &newcomer->profile;
    if (encoder) {
        newcomer->detail = (struct detail){gist.name, gist.key_words};
        newcomer->known->detail = &newcomer->detail;
    }
}

/* An encoder serves one caller at a time, so each worker after the first maps the model for itself. */
static void study_on_all_cores(struct study *study, size_t count, const char *model_path) {
    long cores = sysconf(_SC_NPROCESSORS_ONLN);
    struct error fewer_will_do;
    size_t workers = 1;
    while (workers < CREW_MAX_SIZE && (long)workers < cores && workers < count / ENTRIES_A_WORKER &&
           (study->encoders[workers] = encoder_open(model_path, &fewer_will_do)))
        workers++;
    struct crew *crew = crew_new();
    crew_grow(crew, workers);
    crew_run(crew, study_newcomer, study, count);
    crew_free(crew);
    for (size_t i = 1; i < workers; i++)
        encoder_close(study->encoders[i]);
}

struct roster *roster_open(struct arena *arena, const struct paths *paths, struct judge *judge,
                           const struct roster_entry *entries, size_t count, int budget_ms) {
    int64_t until_us = budget_ms > 0 ? clock_ticks_us() + (int64_t)budget_ms * 1000 : INT64_MAX;
    struct error doctor_reports_it;
    struct builtin *model = judge_model(judge, &doctor_reports_it);
    struct known_entry *known = ARENA_NEW(arena, struct known_entry, count);
    struct roster *roster = ARENA_NEW(arena, struct roster, 1);
    *roster = (struct roster){model ? builtin_encoder(model) : NULL, entries, known, count};
    for (size_t i = 0; i < count; i++)
        known[i].key = str_mix(str_mix(0, entries[i].name), entries[i].description);
    struct store store = model ? store_open(arena, paths, roster->encoder) : (struct store){0};
    store_find(&store, known, count);

    size_t missing = 0;
    for (size_t i = 0; i < count; i++)
        missing += !known[i].profile;
    if (!missing)
        return roster;
    struct study study = {ARENA_NEW(arena, struct newcomer, missing), {roster->encoder}, until_us};
    for (size_t i = 0, next = 0; i < count; i++) {
        if (!known[i].profile) {
            study.newcomers[next].entry = &entries[i];
            study.newcomers[next++].known = &known[i];
        }
    }
    study_on_all_cores(&study, missing, judge->model_path);
    if (model)
        store_save(&store, known, count);
    return roster;
}

const struct roster_entry *roster_entry(const struct roster *roster, size_t index) {
    return &roster->entries[index];
}
