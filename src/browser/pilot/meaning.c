#include "browser/pilot/meaning.h"

#include "browser/pilot/evidence.h"
#include "judge/embedding.h"

double meaning_likeness(struct panel *panel, struct str first, struct str second) {
    struct embedding embeddings[2];
    return panel && embedding_of(&panel->core->judge, first, &embeddings[0]) &&
                   embedding_of(&panel->core->judge, second, &embeddings[1])
               ? embedding_likeness(&embeddings[0], &embeddings[1])
               : 0;
}

struct assent meaning_assent(struct arena *arena, struct panel *panel, struct str sentence) {
    struct error doctor_reports_it;
    struct builtin *model = panel ? judge_model(&panel->core->judge, &doctor_reports_it) : NULL;
    if (model)
        return assent_of(arena, builtin_encoder(model), sentence);
    bool confirms = evidence_of_success(sentence) && !says(sentence, HEDGE);
    return confirms ? (struct assent){.confirmation = 1} : (struct assent){.refusal = 0.5f, .neutral = 0.5f};
}
