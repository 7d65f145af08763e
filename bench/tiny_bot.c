/* For two players on 8x8 Halite, both of them this bot: thinks for a millisecond, and passes.
 * No ship is ever built, so the opening has 13 lines and each frame 4. */
#include <stdio.h>
#include <time.h>

static int skip_lines(int count) {
    for (int c; count > 0; count -= c == '\n')
        if ((c = getchar()) == EOF) return 0;
    return 1;
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

int main(void) {
    if (!skip_lines(13)) return 1;
    puts("tiny");
    while (fflush(stdout) == 0 && skip_lines(4)) {
        for (double until = now() + 0.001; now() < until;) {}
        puts("");
    }
    return 0;
}
