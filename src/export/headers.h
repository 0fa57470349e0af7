#ifndef FAREBOX_EXPORT_HEADERS_H
#define FAREBOX_EXPORT_HEADERS_H

#include "base/error.h"
#include "settings/paths.h"

/** The address of a collector's logs: `url`, with /v1/logs if it lacks that. */
const char *collector_logs_url(struct arena *arena, const char *url);

/**
 * The headers to send there, as "Name: value" up to a NULL. The first is the content type. The rest are those
 * that export-headers.json has for that address, or else those of OpenTelemetry's variables. No message holds
 * any part of them.
 */
const char *const *collector_headers(struct arena *arena, const struct paths *paths, const char *logs_url,
                                     struct error *err);

/** Whether `text` repeats a word of the user's values among such headers. */
bool headers_show_in(const char *const *headers, struct str text);

#endif
