/* A bot for the example game Bids that does SECONDS of work on turn 2, in one of many ways, and then bids.
 *
 *   clock_bot WAY SECONDS [JOB_SECONDS]
 *
 * The work comes in jobs. Each writes a dot to stderr as it ends, so a test can tell how much was done.
 */
#define _GNU_SOURCE
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static const char *way;
static double job_seconds = 0.01;
static volatile int thinking;
static char line[4096];

static int is(const char *word) { return strstr(way, word) != NULL; }

static double cpu_time(void) {
    struct timespec t;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &t);
    return t.tv_sec + t.tv_nsec / 1e9;
}

static void *job(void *unused) {
    for (double end = cpu_time() + job_seconds; cpu_time() < end;) {}
    return write(2, ".", 1) < 0 ? NULL : unused;
}

static void *keep_yielding(void *unused) {
    while (thinking) sched_yield();
    return unused;
}

/* It waits for the end of a pipe, which works for an orphan too. */
static void job_in_child(void) {
    int ends[2];
    if (pipe(ends)) exit(1);
    pid_t child = fork();
    if (!child) {
        if (!is("orphans") || !fork()) job(NULL);
        _exit(0);
    }
    close(ends[1]);
    if (read(ends[0], line, 1) < 0) exit(1);
    close(ends[0]);
    waitpid(child, NULL, 0);
}

/* A child that is waited for, whose page faults stand in for those of the children that are not. */
static void wait_for_a_decoy(void) {
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
    if (!fork()) {
        for (volatile char *page = sbrk(100 << 12), *end = page + (100 << 12); page < end; page += 1 << 12) *page = 1;
        _exit(0);
    }
    wait(NULL);
    sigaction(SIGCHLD, &(struct sigaction){.sa_flags = SA_NOCLDWAIT}, NULL);
}

static void think(double seconds) {
    pthread_t yielders[100], worker;
    int yielding = is("crowd") ? 100 : is("yielding") ? 4 : 0;
    pid_t stopped = is("stop-arena") ? atoi(getenv("ARENA_PID")) : is("stop-parent") ? getppid() : 0;
    if (stopped) kill(stopped, SIGSTOP);
    if (is("nice")) setpriority(PRIO_PROCESS, 0, 19);
    if (is("idle-class")) sched_setscheduler(0, SCHED_IDLE, &(struct sched_param){0});
    if (is("ignored")) signal(SIGCHLD, SIG_IGN);
    if (is("unwaited")) sigaction(SIGCHLD, &(struct sigaction){.sa_flags = SA_NOCLDWAIT}, NULL);
    thinking = 1;
    for (int i = 0; i < yielding; i++) pthread_create(yielders + i, NULL, keep_yielding, NULL);
    if (is("stalling")) keep_yielding(NULL);
    for (int jobs = seconds / job_seconds + 0.5; jobs--;) {
        if (is("threads")) {
            pthread_create(&worker, NULL, job, NULL);
            pthread_join(worker, NULL);
        } else if (is("children") || is("orphans")) {
            job_in_child();
            if (is("decoys")) wait_for_a_decoy();
        } else {
            job(NULL);
        }
    }
    thinking = 0;
    for (int i = 0; i < yielding; i++) pthread_join(yielders[i], NULL);
    puts("1");
    fflush(stdout);
    if (stopped) kill(stopped, SIGCONT);
}

static const char *skip(int lines) {
    while (lines--)
        if (!fgets(line, sizeof line, stdin)) exit(0);
    return line;
}

int main(int argc, char **argv) {
    way = argv[1];
    if (argc > 3) job_seconds = atof(argv[3]);
    skip(2);
    skip(atoi(skip(1)));
    puts("clock");
    for (int turn = 1;; turn++) {
        fflush(stdout);
        skip(atoi(skip(1)));
        if (turn == 2) think(atof(argv[2]));
        else puts("1");
    }
}
