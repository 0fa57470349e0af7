#ifndef FAREBOX_BASE_FILE_H
#define FAREBOX_BASE_FILE_H

#include "base/buf.h"
#include "base/error.h"

#include <sys/stat.h>

/** Input past these limits is refused. */
enum { MIB = 1024 * 1024, EVENT_LIMIT = 64 * MIB, HISTORY_LINE_LIMIT = 256 * MIB, SETTINGS_LIMIT = 4 * MIB };

bool file_exists(const char *path);

/** Appends all that `fd` gives to `out`. Fails once there are more than `limit` bytes. */
int file_read_fd(int fd, const char *name, size_t limit, struct buf *out, struct error *err);

/** The same for a path. A missing file fails with errno at ENOENT. */
int file_read(const char *path, size_t limit, struct buf *out, struct error *err);

/**
 * file_read for a file that people edit, of up to SETTINGS_LIMIT. It also refuses UTF-16, and a link to
 * nothing, which is not taken for a missing file: writing one there would replace the link.
 */
int file_read_text(const char *path, struct buf *out, struct error *err);

/** Up to `most` bytes from the start of a regular file. For a few pages it is quicker than mapping. */
int file_read_start(struct arena *arena, const char *path, size_t most, struct str *bytes, struct error *err);

/** Maps a regular file read-only, until file_unmap. A missing file fails with errno at ENOENT. */
int file_map(const char *path, struct str *bytes, struct error *err);
void file_unmap(struct str bytes);

/** Writes all of `bytes`, or returns -1 with errno set. */
int file_write_fd(int fd, struct str bytes);

/**
 * Puts `bytes` at `path` in one step, so that a reader or a crash sees the old file or the new.
 * A symbolic link is followed, not replaced. An existing file keeps its mode; a new one gets `mode`.
 */
int file_replace(const char *path, struct str bytes, mode_t mode, struct error *err);

/** Removes what any file_replace of `path` left beside it by being killed. */
void file_remove_leftovers(struct arena *arena, const char *path);

/** Makes the folder `path` and any above it that are missing, owner-only. */
int file_make_folder(const char *path, struct error *err);

/** Removes `path` and all under it, following no link. It need not exist. */
int file_remove_tree(const char *path, struct error *err);

/** Opens or creates an owner-only file to read and write, making its folder. Returns the descriptor. */
int file_open_private(const char *path, struct error *err);

typedef bool file_visitor(void *context, const char *path, const struct stat *status);

/** Calls `visit` for each regular file under `folder`, down to `depth` folders, until it returns false. */
bool file_walk(const char *folder, int depth, file_visitor *visit, void *context);
/** The same for one folder's own files and folders. Of a folder, only the mode is sure to be given. */
bool file_list(const char *folder, file_visitor *visit, void *context);

/** Takes the advisory lock on `fd`, waiting at most `wait_ms`. Returns -1 with errno set. */
int file_lock(int fd, int wait_ms);
int file_lock_shared(int fd, int wait_ms);
void file_unlock(int fd);

/** All of `path` before its last slash; "." if it has none. */
char *file_folder(struct arena *arena, const char *path);

#endif
