#ifndef FAREBOX_EXPORT_RECORD_H
#define FAREBOX_EXPORT_RECORD_H

#include "base/buf.h"
#include "ledger/feed.h"

/* What is exported of a request or a decision, the same in every format. */

enum field_type { FIELD_TEXT, FIELD_COUNT, FIELD_REAL, FIELD_FLAG };

struct field {
    struct str name;
    struct str json_key;   /* with the comma before it and the colon after */
    struct str own_name;   /* "farebox.NAME" */
    const char *attribute; /* its name in OpenTelemetry's conventions, or NULL */
    enum field_type type;
    enum feed_kind only_in; /* FEED_KINDS for both */
};

#define AS_FIELD_INDEX(name, type, sql, attribute) AT_##name,
enum field_index {
    AT_id,
    AT_version,
    AT_type,
    AT_at,
    AT_machine,
    AT_user,
    AT_team,
    AT_repository,
    FEED_SHARED_COLUMNS(AS_FIELD_INDEX) FEED_REQUEST_COLUMNS(AS_FIELD_INDEX)
        FEED_DECISION_COLUMNS(AS_FIELD_INDEX) FIELDS
};

extern const struct field export_fields[FIELDS];

struct export_record {
    enum feed_kind kind;
    int64_t at;
    union feed_value values[FIELDS]; /* only those of its kind are set */
};

/** Whether it has the field, and that is not null. */
bool record_has_value(const struct export_record *record, enum field_index index);

/** Copies the row's columns into their fields. */
void record_take_columns(struct export_record *record, const struct feed_row *row);

typedef void record_writer(struct buf *out, const struct export_record *record);

record_writer record_write_json;
record_writer record_write_csv;
void record_write_csv_heading(struct buf *out);

#endif
