/* What follows from a map's walls: how near they are, where there is room, and what is sealed. */
#include "terrain.h"

EXPORT int64_t terrain_size(void) { return sizeof(Terrain); }

/* The cell that a step leads to, or -1 at the map's edge. */
static int beside(const Terrain *map, int cell, int step) {
    int column = cell % map->grid.columns + STEP_X[step],
        line = cell / map->grid.columns + STEP_Y[step];
    bool inside = column >= 0 && column < map->grid.columns && line >= 0 && line < map->grid.lines;
    return inside ? cell + map->steps[step] : -1;
}

/* One pass down the map and one back up, each taking from the neighbours that it has passed. */
static void measure_gaps(Terrain *map, int cells) {
    static const int passed[] = {2, 3, 6, 7};
    for (int cell = 0; cell < cells; cell++) map->gap[cell] = map->walls[cell] ? 0 : 255;
    for (int back = 0; back < 2; back++)
        for (int at = 0; at < cells; at++)
            for (int each = 0, cell = back ? cells - 1 - at : at; each < 4; each++) {
                int other = beside(map, cell, passed[each] ^ (2 * back));
                if (other >= 0 && map->gap[other] + 1 < map->gap[cell])
                    map->gap[cell] = (uint8_t)(map->gap[other] + 1);
            }
}

/* Gives each cell that has -1 the value of the nearest that has another. */
static void spread(Terrain *map, int32_t *values, bool through_walls) {
    int count = 0;
    for (int cell = 0; cell < map->grid.columns * map->grid.lines; cell++)
        if (values[cell] >= 0) map->queue[count++] = cell;
    for (int at = 0; at < count; at++)
        for (int step = 0; step < 4; step++) {
            int other = beside(map, map->queue[at], step);
            if (other < 0 || values[other] >= 0 || (map->walls[other] && !through_walls)) continue;
            values[other] = values[map->queue[at]], map->queue[count++] = other;
        }
}

/* No step cuts a corner. */
static uint8_t exits_of(const Terrain *map, int cell) {
    int exits = 0;
    for (int step = 0; step < 8; step++) {
        int other = beside(map, cell, step),
            sides = step < 4 ? 0 : 1 << step % 4 | 1 << (step + 1) % 4;
        if (other >= 0 && map->host[other] == other && (exits & sides) == sides) exits |= 1 << step;
    }
    return (uint8_t)exits;
}

static void number_regions(Terrain *map, int cells) {
    for (int first = 0, most = 0; first < cells; first++) {
        if (map->host[first] != first || map->region[first]) continue;
        int count = 1;
        map->queue[0] = first, map->region[first] = first + 1;
        for (int at = 0; at < count; at++)
            for (int step = 0, cell = map->queue[at]; step < 4; step++) {
                int other = cell + map->steps[step];
                if (map->exits[cell] >> step & 1 && !map->region[other])
                    map->region[other] = first + 1, map->queue[count++] = other;
            }
        if (count > most) most = count, map->largest = first + 1;
    }
}

/* Takes in a grid of walls. The terrain's memory has to be all zeros. */
EXPORT void survey(Sim *sim, const uint8_t *walls, int columns, int lines, double width,
                   double height) {
    Terrain *map = sim->terrain;
    const int cells = columns * lines;
    map->grid.columns = columns, map->grid.lines = lines, map->grid.width = width,
    map->grid.height = height;
    map->grid.per_x = 1 / width, map->grid.per_y = 1 / height,
    map->grid.least = lesser(width, height);
    for (int step = 0; step < 8; step++) map->steps[step] = STEP_Y[step] * columns + STEP_X[step];
    for (int cell = 0; cell < cells; cell++) map->walls[cell] = walls[cell];
    map->grid.last_column = columns - 1, map->grid.last_line = lines - 1;
    measure_gaps(map, cells);
    for (int cell = 0; cell < cells; cell++)
        for (int step = 0; step < 8 && map->gap[cell] < 2; step++) {
            int other = beside(map, cell, step);
            if (other >= 0 && walls[other]) map->beside[cell] |= (uint16_t)(1 << step);
            if (walls[cell]) map->beside[cell] |= IN_WALL;
        }
    for (int cell = 0; cell < cells; cell++) {
        bool roomy = (map->gap[cell] - 0.5) * map->grid.least >= SLIM ||
                     (!walls[cell] && overlap(map, middle_of(map, cell), SLIM) < 0.01);
        map->host[cell] = roomy ? cell : -1;
    }
    for (int cell = 0; cell < cells; cell++)
        map->exits[cell] = map->host[cell] == cell ? exits_of(map, cell) : 0;
    number_regions(map, cells);
    spread(map, map->host, false);
    for (int cell = 0; cell < cells; cell++) {
        if (map->host[cell] < 0) map->host[cell] = cell;
        map->region[cell] = map->region[map->host[cell]];
    }
    map->reached[0] = -1;
}

bool is_reached(const Terrain *map, int cell) {
    bool reached = false;
    for (int seat = 0; seat < SEATS; seat++) reached |= map->region[cell] == map->reached[seat];
    return reached && map->region[cell];
}

/* Brings `haven` up to date with the regions that the players are in. A player in a wall has not
 * left the last one. Before there are players, the largest region stands in. */
void find_havens(Sim *sim) {
    Terrain *map = sim->terrain;
    bool changed = false;
    for (int seat = 0; seat < SEATS; seat++) {
        int player = valid(sim->players[seat]), region = map->reached[seat];
        int here = map->region[cell_at(map, (Point){F(x)[player], F(y)[player]})];
        if (I(seat)[player] && alive(sim, player))
            region = here ? here : region;
        else if (seat)
            region = map->reached[0];
        if (region < 0) region = map->largest;
        changed |= region != map->reached[seat];
        map->reached[seat] = region;
    }
    if (!changed) return;
    const int cells = map->grid.columns * map->grid.lines;
    for (int cell = 0; cell < cells; cell++)
        map->haven[cell] = map->host[cell] == cell && is_reached(map, cell) ? cell : -1;
    spread(map, map->haven, true);
    sim->searched += cells;
}
