/* A map's walls as a grid, and what is worked out from them. Only a run on a map has one. */
#pragma once

#include "kernel.h"

enum { MOST_CELLS = 1 << 20, WALL = 1, TALL = 2, BUCKETS = 32, SIGHT = 48, NO_STEP = 8 };
enum { IN_WALL = 256, TAKEN = 8 };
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
    uint8_t way[MOST_CELLS]; /* two steps to the root, four bits each, with TAKEN or else 0 */
} Search;

typedef struct {
    Search search;
    int32_t anchor;           /* the root of the last search that was not cut short */
    int32_t cell;             /* the player's */
    uint8_t open[MOST_CELLS]; /* where the straight line to there is free */
} PathField;

typedef struct {
    int32_t columns, lines;
    double width, height, per_x, per_y, least; /* of a cell; `least` is its shorter side */
    double last_column, last_line;
} Layout;

struct Terrain {
    Layout grid;
    int32_t steps[9], largest, reached[SEATS];
    uint16_t beside[MOST_CELLS]; /* a bit for each step that leads into a wall, and IN_WALL */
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
static const int STEP_X[9] = {1, 0, -1, 0, 1, -1, -1, 1}, STEP_Y[9] = {0, 1, 0, -1, 1, 1, -1, -1};

/* A place outside the map counts as in the nearest cell. */
static inline int column_at(const Layout *grid, double x) {
    return (int)clamp(x * grid->per_x, 0, grid->last_column);
}
static inline int line_at(const Layout *grid, double y) {
    return (int)clamp(y * grid->per_y, 0, grid->last_line);
}
static inline int cell_at(const Terrain *map, Point at) {
    return line_at(&map->grid, at.y) * map->grid.columns + column_at(&map->grid, at.x);
}
static inline Point middle_of(const Terrain *map, int cell) {
    return (Point){(cell % map->grid.columns + 0.5) * map->grid.width,
                   (cell / map->grid.columns + 0.5) * map->grid.height};
}

/* The same for four places at once, given in cells along one axis. NaN gives 0. */
INLINE Ints whole_cells(Floats at, float last) {
    const Ints positive = (Ints)at & (at > 0), within = (Floats)positive < last;
    const Floats most = {last, last, last, last};
    return __builtin_convertvector((Floats)((positive & within) | ((Ints)most & ~within)), Ints);
}

/* walls.c, regions.c */
double overlap(const Terrain *map, Point at, double radius);
double free_share(Sim *sim, Point from, Point to, double radius);
void find_havens(Sim *sim);
bool is_reached(const Terrain *map, int cell);
