// Preloaded into a server or into PostgreSQL. See filling_disk.py.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/uio.h>
#include <unistd.h>

#define SYSTEMS(function) ((__typeof__(function) *)dlsym(RTLD_NEXT, #function))

static int is_full(void) { return access(getenv("DISK_IS_FULL"), F_OK) == 0; }

static int refuses(int file, off_t offset) {
  struct stat status;
  if (!is_full() || fstat(file, &status) != 0 || offset < status.st_size) return 0;
  errno = ENOSPC;
  return 1;
}

int statvfs(const char *path, struct statvfs *disk) {
  int result = SYSTEMS(statvfs)(path, disk);
  if (result == 0 && is_full()) disk->f_bavail = disk->f_bfree = 0;
  return result;
}

ssize_t pwrite(int file, const void *bytes, size_t count, off_t offset) {
  return refuses(file, offset) ? -1 : SYSTEMS(pwrite)(file, bytes, count, offset);
}

ssize_t pwrite64(int file, const void *bytes, size_t count, off_t offset) { return pwrite(file, bytes, count, offset); }

ssize_t pwritev(int file, const struct iovec *parts, int count, off_t offset) {
  return refuses(file, offset) ? -1 : SYSTEMS(pwritev)(file, parts, count, offset);
}
