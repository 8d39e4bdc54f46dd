/* Preloaded into Wine. The LLVM in PoCL takes over the signals with which Wine ends threads, and for one
 * signal only. A second one then kills a process that is exiting. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <signal.h>

int sigaction(int number, const struct sigaction *action, struct sigaction *old) {
    typeof(sigaction) *next = dlsym(RTLD_NEXT, "sigaction");
    return next(number, action && (action->sa_flags & SA_RESETHAND) ? 0 : action, old);
}
