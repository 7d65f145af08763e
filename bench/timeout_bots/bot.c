/* For two players on 8x8 Halite, both of them this bot: computes for MS milliseconds a turn, and passes.
 * No ship is ever built, so the opening has 13 lines and each frame 4.
 *
 *   bot MS inline|threads|children
 *
 * The work is five jobs, each in a thread or a child of its own if so asked.
 */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static double job_seconds;

static int skip_lines(int count) {
    for (int c; count > 0; count -= c == '\n')
        if ((c = getchar()) == EOF) return 0;
    return 1;
}

static double cpu_time(void) {
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static void *job(void *unused) {
    for (double until = cpu_time() + job_seconds; cpu_time() < until;) {}
    return unused;
}

static void run_job(char way) {
    pthread_t thread;
    if (way == 'i') {
        job(NULL);
    } else if (way == 't') {
        pthread_create(&thread, NULL, job, NULL);
        pthread_join(thread, NULL);
    } else if (fork()) {
        wait(NULL);
    } else {
        job(NULL);
        _exit(0);
    }
}

int main(int argc, char **argv) {
    if (argc != 3 || !skip_lines(13)) return 1;
    job_seconds = atof(argv[1]) / 5000;
    puts("soak");
    while (fflush(stdout) == 0 && skip_lines(4)) {
        for (int i = 0; i < 5; i++) run_job(argv[2][0]);
        puts("");
    }
    return 0;
}
