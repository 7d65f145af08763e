/* The least that a bot can do: it answers each block with "0". */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int main(void) {
    char line[4096];
    if (!fgets(line, sizeof line, stdin) || !fgets(line, sizeof line, stdin)) return 0;
    while (fgets(line, sizeof line, stdin)) {
        for (int left = atoi(line); left > 0; left--)
            if (!fgets(line, sizeof line, stdin)) return 0;
        if (write(1, "0\n", 2) != 2) return 0;
    }
}
