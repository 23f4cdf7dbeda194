/* A map's walls as a grid, and what is worked out from them. Only a run on a map has one. */
#pragma once

#include "kernel.h"

enum { MOST_CELLS = 1 << 20, WALL = 1, TALL = 2, BUCKETS = 32, SIGHT = 48 };
/* Ways lead only through gaps that are twice this wide. */
#define SLIM 8.0

typedef struct {
    int32_t cost, next, before;
    uint32_t round; /* the search that last met it */
} Node;

/* A search outward from one cell, which can be left and taken up again. */
typedef struct {
    int32_t root, goal, waiting, bucket, heads[BUCKETS];
    uint32_t round;
    Node nodes[MOST_CELLS];
    uint8_t way[MOST_CELLS]; /* the step toward the root, from 1; or 0 for none */
} Search;

typedef struct {
    Search search;
    int32_t cell, column, line;                 /* the player's */
    uint8_t open[2 * SIGHT + 1][2 * SIGHT + 1]; /* where the straight line to there is free */
} PathField;

struct Terrain {
    int32_t columns, lines, steps[8], largest, reached[SEATS];
    double width, height, per_x, per_y, least; /* of a cell; `least` is its shorter side */
    uint8_t walls[MOST_CELLS];
    uint8_t gap[MOST_CELLS];    /* in cells, to the nearest wall */
    uint8_t exits[MOST_CELLS];  /* a bit for each step to a cell with room to stand */
    int32_t host[MOST_CELLS];   /* the nearest cell with room to stand: most often, itself */
    int32_t region[MOST_CELLS]; /* the same for cells with a way between them; 0 in a wall */
    int32_t haven[MOST_CELLS];  /* the nearest cell that a player can reach */
    int32_t queue[MOST_CELLS];
    int32_t squeezer[ROWS]; /* the id that a row's `squeeze` belongs to */
    double squeeze[ROWS];
    PathField fields[SEATS];
    Search errand;
};

/* The four straight steps, and then the diagonals. Step n ^ 2 undoes step n. */
static const int STEP_X[8] = {1, 0, -1, 0, 1, -1, -1, 1}, STEP_Y[8] = {0, 1, 0, -1, 1, 1, -1, -1};

/* A place outside the map counts as in the nearest cell. */
static inline int column_at(const Terrain *map, double x) {
    return (int)clamp(x * map->per_x, 0, map->columns - 1);
}
static inline int line_at(const Terrain *map, double y) {
    return (int)clamp(y * map->per_y, 0, map->lines - 1);
}
static inline int cell_at(const Terrain *map, Point at) {
    return line_at(map, at.y) * map->columns + column_at(map, at.x);
}
static inline Point middle_of(const Terrain *map, int cell) {
    return (Point){(cell % map->columns + 0.5) * map->width,
                   (cell / map->columns + 0.5) * map->height};
}

/* walls.c, regions.c */
double overlap(const Terrain *map, Point at, double radius, Point *way);
double free_share(Sim *sim, Point from, Point to, double radius);
void find_havens(Sim *sim);
bool is_reached(const Terrain *map, int cell);
