/* For C and C++. It stands before the solution, so that no macro of the solution's reaches it.
   A process starts so quickly that each n gets its own. */
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#ifndef _WIN32
#include <sys/resource.h>
#endif

typedef int guesscost_size;
typedef double guesscost_answer;
static guesscost_answer guesscost_call(guesscost_size guesscost_n);

#ifndef _WIN32
static uintptr_t guesscost_stack_top, guesscost_stack_size;

/* The handler is reset by then, so raising the signal again ends the process. */
static void guesscost_on_fault(int number, siginfo_t *fault, void *context) {
    if (guesscost_stack_top - (uintptr_t)fault->si_addr < guesscost_stack_size + (1 << 20))
        fputs("\nstack overflow\n", stderr);
    raise(number);
}

static void guesscost_watch_stack(void) {
    static char spare[1 << 17];
    static stack_t stack;
    static struct sigaction action;
    struct rlimit limit;
    if (getrlimit(RLIMIT_STACK, &limit) || limit.rlim_cur == RLIM_INFINITY) return;
    guesscost_stack_top = (uintptr_t)&limit, guesscost_stack_size = limit.rlim_cur;
    stack.ss_sp = spare, stack.ss_size = sizeof spare;
    action.sa_sigaction = guesscost_on_fault;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESETHAND;
    sigaltstack(&stack, NULL);
    sigaction(SIGSEGV, &action, NULL);
}
#endif

int main(int count, char **args) {
#ifndef _WIN32
    guesscost_watch_stack();
#endif
    guesscost_answer answer = guesscost_call(atoi(args[2]));
    FILE *file = fopen(args[1], "a");
    return !file || fprintf(file, "%.17g\n", answer) < 0 || fclose(file);
}

#define main guesscost_own_main
