/* The horde workload in plain C, on one thread: the limit for the others. */
#include <math.h>
#include <stdint.h>
#include <stdlib.h>

#define CELL 24.0f
#define STEP (1.0f / 60)
#define TAU 6.2831853f

typedef struct { float x, y, health; } Enemy;
typedef struct { float x, y, vx, vy; } Shot;

static Enemy *enemies, *sorted;
static Shot *shots;
static float *push_x, *push_y, side, full_health;
static int count, columns, ticks, hits, *starts, *cells;
static uint64_t seed = 88172645463325252ull;

static float roll(void) {
    seed ^= seed << 13, seed ^= seed >> 7, seed ^= seed << 17;
    return (seed >> 40) / 16777216.0f;
}

static int cell_of(float at) {
    int cell = (int)(at / CELL) + 1;
    return cell < 1 ? 1 : cell > columns - 2 ? columns - 2 : cell;
}

static float confine(float at) { return at < 12 ? 12 : at > side - 12 ? side - 12 : at; }

static void launch(int index) {
    Shot *shot = &shots[index];
    if (index % 10 == 0) {
        float far = 300 * sqrtf(roll()), around = roll() * TAU;
        shot->x = side / 2 + far * cosf(around), shot->y = side / 2 + far * sinf(around);
    } else {
        shot->x = roll() * side, shot->y = roll() * side;
    }
    float heading = roll() * TAU;
    shot->vx = 400 * cosf(heading), shot->vy = 400 * sinf(heading);
}

void start(int n, float size, float health, int tick, const Enemy *crowd, const Shot *flying) {
    count = n, side = size, full_health = health, ticks = tick, hits = 0;
    columns = (int)(side / CELL) + 3;
    enemies = realloc(enemies, n * sizeof *enemies);
    sorted = realloc(sorted, n * sizeof *sorted);
    shots = realloc(shots, n / 5 * sizeof *shots);
    push_x = realloc(push_x, n * sizeof *push_x);
    push_y = realloc(push_y, n * sizeof *push_y);
    cells = realloc(cells, n * sizeof *cells);
    starts = realloc(starts, (columns * columns + 2) * sizeof *starts);
    for (int i = 0; i < n; i++) enemies[i] = crowd[i];
    for (int i = 0; i < n / 5; i++) shots[i] = flying[i];
}

static void chase_and_sort(void) {
    float turn = ticks * STEP * 0.5f;
    float goal_x = side / 2 + 200 * cosf(turn), goal_y = side / 2 + 200 * sinf(turn);
    int total = columns * columns;
    for (int cell = 0; cell < total + 2; cell++) starts[cell] = 0;
    for (int i = 0; i < count; i++) {
        Enemy *enemy = &enemies[i];
        if (enemy->health <= 0)
            *enemy = (Enemy){12 + roll() * (side - 24), 12 + roll() * (side - 24), full_health};
        float dx = goal_x - enemy->x, dy = goal_y - enemy->y;
        float pace = 60 * STEP / (sqrtf(dx * dx + dy * dy) + 1e-6f);
        enemy->x += dx * pace, enemy->y += dy * pace;
        cells[i] = cell_of(enemy->y) * columns + cell_of(enemy->x);
        starts[cells[i] + 2]++;
    }
    for (int cell = 2; cell < total + 2; cell++) starts[cell] += starts[cell - 1];
    for (int i = 0; i < count; i++) sorted[starts[cells[i] + 1]++] = enemies[i];
    Enemy *unsorted = enemies;
    enemies = sorted, sorted = unsorted;
}

static void shoot(void) {
    for (int index = 0; index < count / 5; index++) {
        Shot *shot = &shots[index];
        shot->x += shot->vx * STEP, shot->y += shot->vy * STEP;
        int cell = cell_of(shot->y) * columns + cell_of(shot->x), nearest = -1;
        float best = 16 * 16;
        for (int line = cell - columns; line <= cell + columns; line += columns)
            for (int i = starts[line - 1]; i < starts[line + 2]; i++) {
                float dx = enemies[i].x - shot->x, dy = enemies[i].y - shot->y;
                if (dx * dx + dy * dy <= best) best = dx * dx + dy * dy, nearest = i;
            }
        if (nearest >= 0) enemies[nearest].health--, hits++;
        if (nearest >= 0 || shot->x < 0 || shot->y < 0 || shot->x > side || shot->y > side)
            launch(index);
    }
}

static inline void push_apart(int i, int from, int to) {
    for (int j = from; j < to; j++) {
        float dx = enemies[j].x - enemies[i].x, dy = enemies[j].y - enemies[i].y;
        float square = dx * dx + dy * dy;
        if (square >= 24 * 24 || square == 0) continue;
        float distance = sqrtf(square), push = (24 - distance) * 0.25f / distance;
        push_x[i] -= dx * push, push_y[i] -= dy * push;
        push_x[j] += dx * push, push_y[j] += dy * push;
    }
}

static void separate(void) {
    for (int i = 0; i < count; i++) push_x[i] = push_y[i] = 0;
    for (int i = 0; i < count; i++) {
        int cell = cell_of(enemies[i].y) * columns + cell_of(enemies[i].x);
        push_apart(i, i + 1, starts[cell + 2]);
        push_apart(i, starts[cell + columns - 1], starts[cell + columns + 2]);
    }
    for (int i = 0; i < count; i++) {
        float length = sqrtf(push_x[i] * push_x[i] + push_y[i] * push_y[i]);
        float scale = length > 12 ? 12 / length : 1;
        enemies[i].x = confine(enemies[i].x + push_x[i] * scale);
        enemies[i].y = confine(enemies[i].y + push_y[i] * scale);
    }
}

int tick(void) {
    ticks++;
    chase_and_sort();
    shoot();
    separate();
    return hits;
}

const Enemy *crowd(void) { return enemies; }
