#include "export/record.h"

#include "base/json_write.h"
#include "view/text.h"

#include <math.h>

#define LITERAL(text) \
    { text, sizeof(text) - 1 }
#define FIELD(name, type, attribute, kind) \
    {LITERAL(#name), LITERAL(",\"" #name "\":"), LITERAL("farebox." #name), attribute, type, kind},
#define SHARED(name, type, sql, attribute) FIELD(name, FIELD_##type, attribute, FEED_KINDS)
#define OF_REQUEST(name, type, sql, attribute) FIELD(name, FIELD_##type, attribute, FEED_REQUESTS)
#define OF_DECISION(name, type, sql, attribute) FIELD(name, FIELD_##type, attribute, FEED_DECISIONS)

// clang-format off
const struct field export_fields[FIELDS] = {
    SHARED(id, TEXT, , NULL)
    SHARED(version, COUNT, , NULL)
    SHARED(type, TEXT, , NULL)
    SHARED(at, TEXT, , NULL)
    SHARED(machine, TEXT, , NULL)
    SHARED(user, TEXT, , "user.name")
    SHARED(team, TEXT, , NULL)
    SHARED(repository, TEXT, , "vcs.repository.name")
    FEED_SHARED_COLUMNS(SHARED)
    FEED_REQUEST_COLUMNS(OF_REQUEST)
    FEED_DECISION_COLUMNS(OF_DECISION)
};
// clang-format on

static bool record_has_field(const struct export_record *record, enum field_index index) {
    return export_fields[index].only_in == FEED_KINDS || export_fields[index].only_in == record->kind;
}

bool record_has_value(const struct export_record *record, enum field_index index) {
    const union feed_value *value = &record->values[index];
    return record_has_field(record, index) &&
           (export_fields[index].type == FIELD_TEXT ? value->text.len > 0 : isfinite(value->number));
}

void record_take_columns(struct export_record *record, const struct feed_row *row) {
    record->kind = row->kind;
    record->at = row->at;
    const union feed_value *next = row->values;
    for (enum field_index i = AT_repository + 1; i < FIELDS; i++) {
        if (record_has_field(record, i))
            record->values[i] = *next++;
    }
}

/* printf would take most of an export's time. */
static void add_count(struct buf *out, uint64_t count) {
    char digits[sizeof("18446744073709551615")];
    char *end = digits + sizeof(digits);
    char *start = end;
    do
        *--start = (char)('0' + count % 10);
    while (count /= 10);
    buf_add(out, (struct str){start, (size_t)(end - start)});
}

static void add_value(struct buf *out, enum field_type type, union feed_value value,
                      void (*add_text)(struct buf *out, struct str text)) {
    if (type == FIELD_TEXT)
        add_text(out, value.text);
    else if (type == FIELD_FLAG)
        buf_add(out, value.number != 0 ? STR("true") : STR("false"));
    else if (type == FIELD_COUNT)
        add_count(out, (uint64_t)fmax(value.number, 0));
    else
        buf_printf(out, "%.10g", value.number);
}

void record_write_json(struct buf *out, const struct export_record *record) {
    size_t start = out->len;
    for (enum field_index i = 0; i < FIELDS; i++) {
        if (!record_has_field(record, i))
            continue;
        buf_add(out, export_fields[i].json_key);
        if (record_has_value(record, i))
            add_value(out, export_fields[i].type, record->values[i], json_add_quoted);
        else
            buf_add(out, STR("null"));
    }
    out->ptr[start] = '{'; /* in place of the first comma */
    buf_add(out, STR("}\n"));
}

void record_write_csv(struct buf *out, const struct export_record *record) {
    for (enum field_index i = 0; i < FIELDS; i++) {
        if (record_has_value(record, i))
            add_value(out, export_fields[i].type, record->values[i], text_add_cell);
        buf_add_char(out, i + 1 < FIELDS ? ',' : '\n');
    }
}

void record_write_csv_heading(struct buf *out) {
    for (enum field_index i = 0; i < FIELDS; i++) {
        buf_add(out, export_fields[i].name);
        buf_add_char(out, i + 1 < FIELDS ? ',' : '\n');
    }
}
