#include "browser/pilot/meaning.h"

#include "judge/embedding.h"

/* Each pair is about one thing, so that what is left of their difference is the yes or no. */
static const char *const answers[][2] = {
    {"Thank you, your booking is confirmed.", "Sorry, we cannot take your booking."},
    {"Your changes have been saved.", "Your changes were rejected."},
    {"You're all set. See you on the day!", "That day is taken. Pick another one."},
    {"Welcome back, you are signed in.", "Those details do not match our records."},
    {"We got your message and will be in touch soon.", "Your message needs a subject before it can go."},
    {"The item is now in your basket.", "We have run out of this item."},
    {"You're on the list. Look out for our email.", "The list is full, and entries have closed."},
    {"Your order is on its way.", "We only deliver within the area."},
    {"Your account is ready.", "Somebody else already has that name."},
    {"The code worked: 10% off.", "That code has lapsed."},
    {"Done. The file is gone.", "The file is locked. Ask an administrator."},
    {"Great, your request is with our team.", "Requests are paused at the moment. Come back later."},
    {"Payment accepted. Your reference is 1234.", "Payment declined. The amount is over your limit."},
    {"Here is what we found: 3 results.", "We looked everywhere and came up empty."},
    {"Your new address is in place.", "Hmm, that address looks odd. Check it."},
    {"Success! It went through.", "Something went wrong on our side."},
};

double meaning_likeness(struct panel *panel, struct str first, struct str second) {
    struct embedding embeddings[2];
    return panel && embedding_of(&panel->core->judge, first, &embeddings[0]) &&
                   embedding_of(&panel->core->judge, second, &embeddings[1])
               ? embedding_likeness(&embeddings[0], &embeddings[1])
               : 0;
}

double meaning_assent(struct arena *arena, struct panel *panel, struct str message) {
    enum { PAIRS = COUNT(answers), TEXTS = 2 * PAIRS };
    struct embedding said;
    if (!panel || !embedding_of(&panel->core->judge, message, &said))
        return 0;
    struct str texts[TEXTS];
    for (size_t i = 0; i < TEXTS; i++)
        texts[i] = str_from(answers[i / 2][i % 2]);
    const struct embedding *known =
        embeddings_kept(arena, &panel->core->paths, &panel->core->judge, texts, TEXTS);
    double sum = 0;
    for (size_t i = 0; known && i < TEXTS; i += 2)
        sum += embedding_likeness(&said, &known[i]) - embedding_likeness(&said, &known[i + 1]);
    return sum / PAIRS;
}
