// Descriptors, and files that live in the guest's memory and vanish with the case. Nothing of the host is behind them.
#include "wasi.h"

using namespace __grader;

namespace {

enum Kind { CLOSED, KEYBOARD, SCREEN, ERRORS, NOTHING, FOLDER, ORDINARY };
enum { MOST_OPEN = 1024, ROOT = 3 };

struct File {
  Kind kind;
  const char *name;  // From the root, with no first slash. It is null once the file is removed.
  File *next;
  char *bytes;
  size_t size, room;
};

struct Descriptor {
  File *file;
  size_t position;
  int flags;
};

File temporary{FOLDER, "tmp"};
File nothing{NOTHING, "dev/null", &temporary};
File errors{ERRORS, "dev/stderr", &nothing};
File screen{SCREEN, "dev/stdout", &errors};
File keyboard{KEYBOARD, "dev/stdin", &screen};
File root{FOLDER, "", &keyboard};
File *newest = &root;
Descriptor descriptors[MOST_OPEN] = {{&keyboard}, {&screen}, {&errors}, {&root}};

Descriptor *opened(unsigned number) { return number < MOST_OPEN && descriptors[number].file ? &descriptors[number] : nullptr; }

// With no "./" or "../" in front, since the root is the working folder.
const char *plain(const char *name) {
  for (;;) {
    size_t dots = strspn(name, ".");
    if (dots > 2 || (name[dots] && name[dots] != '/')) return name;
    if (!name[dots]) return "";
    name += dots + 1;
  }
}

File *find(const char *name, size_t length) {
  for (File *file = newest; file; file = file->next) {
    if (file->name && strlen(file->name) == length && !memcmp(file->name, name, length)) return file;
  }
  return nullptr;
}

File *find(const char *name) { return find(name, strlen(name)); }

// From the root. The name stays good until the next call.
const char *whole(int folder, const char *name) {
  static char path[1024];
  const char *start = opened(folder) && opened(folder)->file->name ? opened(folder)->file->name : "";
  strlcpy(path, start, sizeof path);
  if (*path) strlcat(path, "/", sizeof path);
  strlcat(path, plain(name), sizeof path);
  for (size_t length = strlen(path); length && path[length - 1] == '/';) path[--length] = 0;
  return path;
}

File *folder_of(const char *name) {
  const char *slash = strrchr(name, '/');
  return slash ? find(name, slash - name) : &root;
}

// Null if its folder does not exist.
File *create(Kind kind, const char *name) { return folder_of(name) ? newest = new File{kind, strdup(name), newest} : nullptr; }

void resize(File &file, size_t size) {
  if (size > file.room) {
    file.room = size + size / 2;
    file.bytes = (char *)realloc(file.bytes, file.room);
    if (!file.bytes || file.room < size) end("memory");
  }
  if (size > file.size) memset(file.bytes + file.size, 0, size - file.size);
  file.size = size;
}

void put(Descriptor &descriptor, const unsigned char *bytes, size_t count) {
  File &file = *descriptor.file;
  if (file.kind == SCREEN || file.kind == ERRORS) show(file.kind == SCREEN ? 1 : 2, bytes, count);
  if (file.kind != ORDINARY) return;
  if (descriptor.flags & __WASI_FDFLAGS_APPEND) descriptor.position = file.size;
  resize(file, std::max(file.size, descriptor.position + count));
  memcpy(file.bytes + descriptor.position, bytes, count);
  descriptor.position += count;
}

size_t get(Descriptor &descriptor, unsigned char *bytes, size_t most) {
  File &file = *descriptor.file;
  if (file.kind == KEYBOARD) return take_typed(bytes, most);
  size_t count = std::min(most, file.size - std::min(file.size, descriptor.position));
  memcpy(bytes, file.bytes + descriptor.position, count);
  descriptor.position += count;
  return count;
}

__wasi_filetype_t type_of(const File &file) {
  if (file.kind == FOLDER) return __WASI_FILETYPE_DIRECTORY;
  return file.kind == ORDINARY ? __WASI_FILETYPE_REGULAR_FILE : __WASI_FILETYPE_UNKNOWN;
}

int describe(const File *file, __wasi_filestat_t *status) {
  if (!file) return __WASI_ERRNO_NOENT;
  *status = {.ino = (size_t)file, .filetype = type_of(*file), .nlink = 1, .size = file->size};
  return 0;
}

int forget(const char *name) {
  File *file = find(name);
  if (!file) return __WASI_ERRNO_NOENT;
  file->name = nullptr;
  return 0;
}

}  // namespace

#define DESCRIPTOR(number)                 \
  Descriptor *descriptor = opened(number); \
  if (!descriptor) return __WASI_ERRNO_BADF

WASI(fd_write)(int number, const __wasi_ciovec_t *pieces, int count, size_t *written) {
  DESCRIPTOR(number);
  *written = 0;
  for (auto *piece = pieces; piece < pieces + count; piece++) {
    put(*descriptor, piece->buf, piece->buf_len);
    *written += piece->buf_len;
  }
  return 0;
}

WASI(fd_read)(int number, const __wasi_iovec_t *pieces, int count, size_t *read) {
  DESCRIPTOR(number);
  // A short read is allowed, so only the first piece with any room is filled.
  auto *piece = pieces;
  while (piece < pieces + count - 1 && !piece->buf_len) piece++;
  *read = get(*descriptor, piece->buf, piece->buf_len);
  return 0;
}

WASI(fd_seek)(int number, long long offset, int whence, unsigned long long *position) {
  DESCRIPTOR(number);
  if (descriptor->file->kind != ORDINARY) return __WASI_ERRNO_SPIPE;
  if (whence == __WASI_WHENCE_CUR) offset += descriptor->position;
  if (whence == __WASI_WHENCE_END) offset += descriptor->file->size;
  if (offset < 0 || offset > INT_MAX) return __WASI_ERRNO_INVAL;
  *position = descriptor->position = offset;
  return 0;
}

WASI(fd_tell)(int number, unsigned long long *position) {
  return __imported_wasi_snapshot_preview1_fd_seek(number, 0, __WASI_WHENCE_CUR, position);
}

WASI(fd_close)(int number) {
  DESCRIPTOR(number);
  *descriptor = {};
  return 0;
}

WASI(fd_renumber)(int number, int new_number) {
  DESCRIPTOR(number);
  if (!opened(new_number)) return __WASI_ERRNO_BADF;
  *opened(new_number) = std::exchange(*descriptor, {});
  return 0;
}

WASI(fd_fdstat_get)(int number, __wasi_fdstat_t *status) {
  DESCRIPTOR(number);
  *status = {type_of(*descriptor->file), (__wasi_fdflags_t)descriptor->flags, ~0ull, ~0ull};
  return 0;
}

WASI(fd_fdstat_set_flags)(int number, int flags) {
  DESCRIPTOR(number);
  descriptor->flags = flags;
  return 0;
}

WASI(fd_filestat_get)(int number, __wasi_filestat_t *status) {
  DESCRIPTOR(number);
  return describe(descriptor->file, status);
}

WASI(fd_filestat_set_size)(int number, long long size) {
  DESCRIPTOR(number);
  resize(*descriptor->file, size);
  return 0;
}

// Lists the files from the one that `cookie` points at. It stops when the buffer is full, even within an entry.
WASI(fd_readdir)(int number, char *buffer, size_t room, unsigned long long cookie, size_t *used) {
  DESCRIPTOR(number);
  *used = 0;
  for (File *file = cookie ? ((File *)cookie)->next : newest; file && *used < room; file = file->next) {
    if (!file->name || file == &root || folder_of(file->name) != descriptor->file) continue;
    const char *slash = strrchr(file->name, '/'), *name = slash ? slash + 1 : file->name;
    __wasi_dirent_t entry{(size_t)file, (size_t)file, strlen(name), type_of(*file)};
    for (auto [bytes, count] : {std::pair((const char *)&entry, sizeof entry), std::pair(name, strlen(name))}) {
      count = std::min(count, room - *used);
      memcpy(buffer + *used, bytes, count);
      *used += count;
    }
  }
  return 0;
}

WASI(fd_sync)(int) { return 0; }

WASI(fd_prestat_get)(int number, __wasi_prestat_t *status) {
  if (number != ROOT) return __WASI_ERRNO_BADF;
  *status = {__WASI_PREOPENTYPE_DIR, {{1}}};
  return 0;
}

WASI(fd_prestat_dir_name)(int, char *name, int) {
  *name = '/';
  return 0;
}

WASI(path_open)(int folder, int, const char *name, int, int how, long long, long long, int flags, int *number) {
  File *file = find(name = whole(folder, name));
  if (file && file->kind != FOLDER && how & __WASI_OFLAGS_DIRECTORY) return __WASI_ERRNO_NOTDIR;
  if (file && how & __WASI_OFLAGS_EXCL) return __WASI_ERRNO_EXIST;
  if (!file && how & __WASI_OFLAGS_CREAT) file = create(ORDINARY, name);
  if (!file) return __WASI_ERRNO_NOENT;
  if (how & __WASI_OFLAGS_TRUNC) file->size = 0;
  for (*number = 0; *number < MOST_OPEN; ++*number) {
    if (opened(*number)) continue;
    descriptors[*number] = {file, 0, flags};
    return 0;
  }
  return __WASI_ERRNO_MFILE;
}

WASI(path_create_directory)(int folder, const char *name, int) {
  if (find(name = whole(folder, name))) return __WASI_ERRNO_EXIST;
  return create(FOLDER, name) ? 0 : __WASI_ERRNO_NOENT;
}

WASI(path_rename)(int folder, const char *name, int, int new_folder, const char *new_name, int) {
  File *file = find(whole(folder, name));
  if (!file) return __WASI_ERRNO_NOENT;
  forget(new_name = whole(new_folder, new_name));
  file->name = strdup(new_name);
  return 0;
}

WASI(path_filestat_get)(int folder, int, const char *name, int, __wasi_filestat_t *status) {
  return describe(find(whole(folder, name)), status);
}

WASI(path_unlink_file)(int folder, const char *name, int) { return forget(whole(folder, name)); }
WASI(path_remove_directory)(int folder, const char *name, int) { return forget(whole(folder, name)); }
WASI(path_readlink)(int, const char *, int, char *, int, size_t *) { return __WASI_ERRNO_INVAL; }

extern "C" FILE *tmpfile() {
  FILE *file = fopen("/tmp/tmpfile", "w+");
  forget("tmp/tmpfile");
  return file;
}
