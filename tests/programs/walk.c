/* The random walk, as a student might write it: seeded by the clock, with its own order of draws. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

int main(void) {
    const char *names[] = {"Up", "Down", "Left", "Right"};
    const int dx[] = {0, 0, -1, 1}, dy[] = {1, -1, 0, 0};
    int x = 0, y = 0;
    srand(time(NULL));
    do {
        int draw = rand() % 4;
        x += dx[draw];
        y += dy[draw];
        printf("%-6s(%d, %d)\n", names[draw], x, y);
    } while ((x != 0 || y != 0) && abs(x) < 5 && abs(y) < 5);
    puts(x == 0 && y == 0 ? "Back to the origin!" : "Hit the boundary!");
    return 0;
}
