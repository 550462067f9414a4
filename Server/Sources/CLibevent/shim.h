// libevent defines _GNU_SOURCE, which changes fd_set. These come first, so that it matches Dispatch's.
#include <sys/types.h>
#include <sys/select.h>

#include <event2/buffer.h>
#include <event2/bufferevent.h>
#include <event2/bufferevent_ssl.h>
#include <event2/event.h>
#include <event2/http.h>
#include <event2/keyvalq_struct.h>
#include <event2/listener.h>
#include <event2/thread.h>

// Swift's Glibc leaves out mallopt.
#ifdef __GLIBC__
#include <malloc.h>
#endif
