/*
 * rule-features MODEL: reads instruction files from standard input, each ended by a NUL. For each statement
 * that the tagger would read, it writes a line of fields parted by tabs, and then its tokens' features.
 * The fields are the number of tokens, what the patterns ban, the statement,
 * and each mention's token and first word.
 */

#include "../feed.h"
#include "guard/rule/clause.h"
#include "guard/rule/sketch.h"

#include <stdio.h>

static void write_statement(struct arena *arena, struct encoder *encoder, const struct statement *statement) {
    struct sketch sketch;
    if (!sketch_draw(arena, encoder, statement, &sketch))
        return;
    struct buf bans = {0};
    clauses_ban(arena, statement, &bans);
    printf("%zu\t", sketch.token_count);
    for (size_t i = 0; i < BUF_COUNT(&bans, struct ban); i++)
        printf("`%s`", BUF_ITEMS(&bans, struct ban)[i].name);
    buf_free(&bans);
    putchar('\t');
    for (const struct word *word = statement->words.at; word < statement->words.end; word++)
        printf("%.*s ", STR_ARG(word->text));
    for (size_t i = 0; i < sketch.mention_count; i++)
        printf("\t%zu\t%.*s", sketch.mentions[i].token, STR_ARG(sketch.mentions[i].words.at->text));
    putchar('\n');
    struct token_features *features = ARENA_NEW(arena, struct token_features, sketch.token_count);
    sketch_encode(encoder, &sketch, features);
    fwrite(features, sizeof *features, sketch.token_count, stdout);
}

static void write_file(struct arena *arena, struct builtin *model, struct str text) {
    for (const struct statement *each = statements_read(arena, text); each; each = each->next)
        write_statement(arena, builtin_encoder(model), each);
}

int main(int argc, char **argv) {
    return feed_texts(argc, argv, write_file);
}
