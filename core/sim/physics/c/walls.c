/* A map's walls: what they stop, what they hide, and the nearest place that is clear of them. */
#include "terrain.h"

/* A move is taken in strides of half a radius, and ends after this many. */
#define MOST_STRIDES 256
/* To walls, no body is smaller than this in pixels, or larger than this in cells. */
#define LEAST_RADIUS 1.0
#define MOST_RADIUS 16
#define TOUCHING 0.001
/* The pixels a tick by which one that is wedged gets thinner, and afterwards wider again. */
#define SQUEEZE 1.5
#define SWELL 0.5

static double girth(const Terrain *map, double radius) {
    return lesser(greater(radius, LEAST_RADIUS), MOST_RADIUS * map->grid.least);
}

static inline double square_between(Point one, Point other) {
    return (one.x - other.x) * (one.x - other.x) + (one.y - other.y) * (one.y - other.y);
}

/* How far walls are from a place, at least. */
static inline double clearance(const Terrain *map, Point at) {
    return (map->gap[cell_at(map, at)] - 1) * map->grid.least;
}

typedef struct {
    int column, line, steps;
} Reach;

/* For a square that reaches less than a cell each way: its cell, and a bit for each step to a wall
 * that it overlaps. It has IN_WALL if its cell is one. */
INLINE Reach reach_of(const Terrain *map, const Layout *grid, Point at, double half) {
    const int column = column_at(grid, at.x), line = line_at(grid, at.y);
    const int beside = map->beside[line * grid->columns + column];
    const double across = at.x - column * grid->width, down = at.y - line * grid->height;
    int sides = (across + half > grid->width) | (down + half > grid->height) << 1 |
                (across < half) << 2 | (down < half) << 3;
    int corners = sides & (sides >> 1 | sides << 3);
    return (Reach){column, line, (sides | corners << 4 | IN_WALL) & beside};
}

/* Keeps the vector from a cell to a place, if it is the shortest so far. */
INLINE void measure(const Layout *grid, int column, int line, Point at, double *square,
                    Point *way) {
    double dx = at.x - clamp(at.x, column * grid->width, (column + 1) * grid->width);
    double dy = at.y - clamp(at.y, line * grid->height, (line + 1) * grid->height);
    if (dx * dx + dy * dy < *square) *square = dx * dx + dy * dy, *way = (Point){dx, dy};
}

/* How deep a circle is in the walls, and the way out: which is 0, 0 if its centre is in one.
 * That way is `sure` to end clear if the circle fits its cell, and meets at most one side of it. */
INLINE double depth_in_walls(const Terrain *map, Point at, double radius, Point *way, bool *sure) {
    const Layout *grid = &map->grid;
    const double inner = radius - TOUCHING;
    double nearest = inner * inner;
    const Reach near = reach_of(map, grid, at, inner);
    const int sides = near.steps & 15;
    *sure = (2 * radius <= grid->least) & !(near.steps & IN_WALL) & !(sides & (sides - 1));
    if (radius < grid->least && !(near.steps & IN_WALL)) {
        for (unsigned steps = (unsigned)near.steps; steps; steps &= steps - 1) {
            int step = __builtin_ctz(steps);
            measure(grid, near.column + STEP_X[step], near.line + STEP_Y[step], at, &nearest, way);
        }
    } else {
        const int left = column_at(grid, at.x - radius), right = column_at(grid, at.x + radius),
                  bottom = line_at(grid, at.y + radius);
        for (int line = line_at(grid, at.y - radius); line <= bottom; line++)
            for (int column = left; column <= right; column++)
                if (map->walls[line * grid->columns + column])
                    measure(grid, column, line, at, &nearest, way);
    }
    if (nearest == inner * inner) return 0;
    double far = root(nearest), scale = 1 / (far + 1e-100);
    *way = (Point){way->x * scale, way->y * scale};
    return radius - far;
}

double overlap(const Terrain *map, Point at, double radius) {
    Point way = {0, 0};
    bool sure;
    return depth_in_walls(map, at, radius, &way, &sure);
}

/* The share of a line that comes before the first cell with one of these kinds of wall. */
static double cast(Sim *sim, Point from, Point to, int kinds) {
    const Terrain *map = sim->terrain;
    const double start[] = {from.x * map->grid.per_x, from.y * map->grid.per_y},
                 by[] = {(to.x - from.x) * map->grid.per_x, (to.y - from.y) * map->grid.per_y};
    const int size[] = {map->grid.columns, map->grid.lines};
    double share = 0, end = 1, next[2];
    for (int axis = 0; axis < 2; axis++) {
        if (by[axis] == 0) {
            if (start[axis] < 0 || start[axis] > size[axis]) return 1;
            continue;
        }
        double one = -start[axis] / by[axis], other = (size[axis] - start[axis]) / by[axis];
        share = greater(share, lesser(one, other)), end = lesser(end, greater(one, other));
    }
    int at[2];
    for (int axis = 0; axis < 2; axis++)
        at[axis] = (int)clamp(start[axis] + by[axis] * share, 0, size[axis] - 1);
    while (share <= end) {
        if (map->walls[at[1] * size[0] + at[0]] & kinds) return share;
        for (int axis = 0; axis < 2; axis++)
            next[axis] = by[axis] ? (at[axis] + (by[axis] > 0) - start[axis]) / by[axis] : 2;
        int axis = next[1] < next[0];
        share = next[axis], at[axis] += by[axis] > 0 ? 1 : -1, sim->searched++;
        if (at[axis] < 0 || at[axis] >= size[axis]) break;
    }
    return 1;
}

EXPORT int in_sight(Sim *sim, double x, double y, double to_x, double to_y) {
    return !sim->terrain ||
           cast(sim, (Point){place(x), place(y)}, (Point){place(to_x), place(to_y)}, TALL) >= 1;
}

/* Like `toward_foes` for one row, but of the foes within a range that no wall hides. */
EXPORT int foe_in_sight(Sim *sim, int row, double range) {
    row = valid(row);
    int32_t *foes = sim->scratch->foes[0];
    int nearest = NOBODY;
    double best = __builtin_inf();
    for (int at = 0, count = list_foes(sim, I(team)[row] == PLAYER ? ENEMY : PLAYER, foes);
         at < count; at++) {
        const int foe = foes[at];
        double far = length_of(F(x)[foe] - F(x)[row], F(y)[foe] - F(y)[row]);
        if (far < best && far - F(radius)[foe] <= range &&
            in_sight(sim, F(x)[row], F(y)[row], F(x)[foe], F(y)[foe]))
            best = far, nearest = foe;
    }
    return nearest;
}

/* The share of a straight move that a circle can make. To graze a wall does not stop it, and nor
 * does one that it is in already, unless it goes deeper. */
double free_share(Sim *sim, Point from, Point to, double radius) {
    const Terrain *map = sim->terrain;
    double share = cast(sim, from, to, WALL), dx = to.x - from.x, dy = to.y - from.y;
    if (!(radius > 0)) return share;
    radius = girth(map, radius);
    radius -= overlap(map, from, radius);
    const double length = length_of(dx, dy) + 1e-100, most = share * length;
    const double stride = greater(radius, map->grid.least / 2) / 2;
    double gone = 0, step = stride;
    /* A stride that ends in a wall is halved, until it is too short to matter. */
    for (int tries = 0; gone < most && tries < 8192; tries++) {
        double far = lesser(gone + step, most);
        Point at = {from.x + dx * (far / length), from.y + dy * (far / length)};
        double spare = clearance(map, at) - radius;
        sim->searched +=
            spare > 0 ? 1 : 1 + (int64_t)(radius * map->grid.per_x * radius * map->grid.per_y);
        if (spare > 0 || overlap(map, at, radius) <= 0.01)
            gone = far, step = greater(spare, step < stride ? step : stride);
        else if ((step /= 2) < 0.01)
            return gone / length;
    }
    return share;
}

/* The first five lanes have places, moves from them and radii. The first gets the shares. */
EXPORT void free_shares(Sim *sim, int count) {
    for (int at = 0; at < listed(count); at++) {
        Point from = {place(sim->lanes[0][at]), place(sim->lanes[1][at])};
        Point to = {place(from.x + sim->lanes[2][at]), place(from.y + sim->lanes[3][at])};
        sim->lanes[0][at] = sim->terrain ? free_share(sim, from, to, sim->lanes[4][at]) : 1;
    }
}

typedef struct {
    Point at;
    bool free, corner, wedged; /* it is wedged between two walls if either meets it with a corner */
} Room;

INLINE Room push_out(const Sim *sim, Point at, double radius, bool walled) {
    bool corner = false;
    for (int pushes = 0;; pushes++) {
        Point way = {0, 0};
        at = confined(sim, at, radius, walled);
        bool sure;
        double depth = depth_in_walls(sim->terrain, at, radius, &way, &sure);
        if (depth <= TOUCHING || pushes == 4)
            return (Room){at, depth <= TOUCHING, corner, corner & (pushes > 1)};
        corner |= (way.x != 0) & (way.y != 0);
        at = (Point){at.x + way.x * depth, at.y + way.y * depth};
        if (sure) return (Room){at, true, corner, corner & (pushes > 0)};
    }
}

/* The same from any depth, where a push could carry it over a thin wall. */
static Room step_clear(Sim *sim, Point at, double radius, bool walled) {
    Room room = push_out(sim, at, radius, walled);
    if (room.at.x != at.x || room.at.y != at.y) room.free &= cast(sim, at, room.at, WALL) >= 1;
    return room;
}

/* The nearest place that a player can reach. */
static Point to_haven(Sim *sim, Point at) {
    const Terrain *map = sim->terrain;
    int haven = map->haven[cell_at(map, at)];
    if (haven < 0) return at; /* The map is all wall. */
    Point middle = middle_of(map, haven);
    return (Point){
        clamp(at.x, middle.x - map->grid.width * 0.4, middle.x + map->grid.width * 0.4),
        clamp(at.y, middle.y - map->grid.height * 0.4, middle.y + map->grid.height * 0.4)};
}

static bool is_buried(const Terrain *map, Point at) {
    return map->walls[cell_at(map, at)] && at.x >= 0 && at.y >= 0 &&
           at.x <= map->grid.columns * map->grid.width &&
           at.y <= map->grid.lines * map->grid.height;
}

/* A place near this one where a circle overlaps no wall, or failing that its centre is in none.
 * It stays in a sealed room unless it has to be `reachable`. */
Point clear_of_walls(Sim *sim, Point at, double radius, bool walled, bool reachable) {
    const Terrain *map = sim->terrain;
    find_havens(sim);
    radius = girth(map, radius), at = confined(sim, at, 0, walled);
    if (is_buried(map, at) || (reachable && !is_reached(map, cell_at(map, at))))
        at = to_haven(sim, at);
    const int region = map->region[cell_at(map, at)];
    Room room = step_clear(sim, at, radius, walled);
    if (room.free && map->region[cell_at(map, room.at)] == region) return room.at;
    const int column = column_at(&map->grid, at.x), line = line_at(&map->grid, at.y);
    double nearest = __builtin_inf();
    Point best = at;
    for (int y = line - MOST_RADIUS; y <= line + MOST_RADIUS; y++)
        for (int x = column - MOST_RADIUS; x <= column + MOST_RADIUS; x++) {
            if (x < 0 || y < 0 || x >= map->grid.columns || y >= map->grid.lines) continue;
            int cell = y * map->grid.columns + x;
            if (map->region[cell] != region || (map->gap[cell] - 0.5) * map->grid.least < radius)
                continue;
            Point middle = middle_of(map, cell);
            double far = length_of(middle.x - at.x, middle.y - at.y);
            if (far < nearest) nearest = far, best = middle;
        }
    sim->searched += 4 * MOST_RADIUS * MOST_RADIUS;
    return best;
}

bool are_joined(const Sim *sim, Point one, Point other) {
    const Terrain *map = sim->terrain;
    return map->region[cell_at(map, one)] == map->region[cell_at(map, other)];
}

double squeezed_by(const Sim *sim, int row) {
    return sim->terrain->squeezer[row] == I(id)[row] ? sim->terrain->squeeze[row] : 0;
}

/* From anywhere, and by any distance. It gets thinner if it starts where it does not fit. */
__attribute__((noinline)) static Room stride(Sim *sim, Point at, Point goal, double *radius,
                                             bool walled) {
    const Terrain *map = sim->terrain;
    const double dx = goal.x - at.x, dy = goal.y - at.y, length = length_of(dx, dy);
    if (is_buried(map, at)) at = clear_of_walls(sim, at, *radius, walled, true);
    Room room = step_clear(sim, at, *radius, walled);
    while (!room.free && *radius > LEAST_RADIUS)
        *radius = greater(*radius * 0.9, LEAST_RADIUS), room = step_clear(sim, at, *radius, walled);
    Room end = {room.free ? room.at : at, true, false, false};
    double left = length;
    for (int strides = 0; left > 0 && strides < MOST_STRIDES; strides++) {
        double far = lesser(left, greater(*radius / 2, clearance(map, end.at) - *radius));
        Point ahead = {end.at.x + dx * (far / length), end.at.y + dy * (far / length)};
        room = push_out(sim, ahead, *radius, walled);
        end.wedged |= room.wedged, end.corner |= room.corner, left -= far;
        if (!room.free || square_between(room.at, end.at) < 1e-18) break;
        end.at = room.at;
    }
    return end;
}

/* Takes a fighter's move again, sliding along walls. One field serves bodies of all sizes, so an
 * enemy that it leads to too narrow a gap squeezes through. */
static void slide(Sim *sim, int row, Point from, Point goal) {
    Terrain *map = sim->terrain;
    const bool walled = is_walled(sim, row);
    const double full = girth(map, F(radius)[row]), wanted = square_between(from, goal);
    const double thinnest = lesser(greater(SLIM, map->grid.least / 2) - 0.5, full);
    double radius = clamp(full - squeezed_by(sim, row) + SWELL, thinnest, full);
    /* One that ends clear, and well over the place where it began, has crossed nothing. */
    Room end = push_out(sim, goal, radius, walled);
    if (!end.free || 4 * greater(wanted, square_between(from, end.at)) > radius * radius)
        end = stride(sim, from, goal, &radius, walled);
    /* Ways pass nearer to corners than a large body can. */
    bool stalled = radius > 2 * SLIM && end.corner && 4 * square_between(from, end.at) < wanted;
    if ((end.wedged || stalled) && I(detours)[row])
        radius = greater(radius - SQUEEZE - SWELL, lesser(radius, thinnest));
    if (radius < full) map->squeeze[row] = full - radius;
    map->squeezer[row] = radius < full ? I(id)[row] : 0;
    F(x)[row] = place(end.at.x), F(y)[row] = place(end.at.y);
}

typedef double Doubles __attribute__((vector_size(8 * LANES), aligned(8), may_alias));
#define FOUR(name) (*(const Doubles *)&F(name)[first])
#define ROUNDED(doubles) __builtin_convertvector(doubles, Floats)
#define MAGNITUDES(doubles) ((Floats)((Ints)ROUNDED(doubles) & INT32_MAX))

/* Lists the fighters and shots that may have met a wall, with their cells in `near`, as `reach_of`
 * would find them. In a crowd it is a toss-up which have, so nothing branches on that. */
static int list_near_walls(Sim *sim, int32_t *restrict rows) {
    const Terrain *map = sim->terrain;
    const Layout grid = map->grid;
    const float per_x = (float)grid.per_x, per_y = (float)grid.per_y;
    const float per_least = (float)(1 / grid.least);
    int32_t *restrict cells = sim->scratch->near, *restrict tests = sim->scratch->foes[0];
    for (int first = 0, top = sim->top; first < top; first += LANES) {
        const Ints moving = (*(const Ints *)&I(role)[first] <= SHOT) &
                            (*(const Ints *)&I(state)[first] == LIVE) &
                            (*(const Ints *)&I(phasing)[first] == 0);
        const Floats moved =
            MAGNITUDES(FOUR(x) - FOUR(prev_x)) + MAGNITUDES(FOUR(y) - FOUR(prev_y));
        const Floats radius = ROUNDED(FOUR(radius)), x = ROUNDED(FOUR(x)) * per_x,
                     y = ROUNDED(FOUR(y)) * per_y;
        const Ints large = radius > moved + (float)LEAST_RADIUS;
        const Floats reach =
            (Floats)(((Ints)radius & large) | ((Ints)(moved + (float)LEAST_RADIUS) & ~large));
        /* In cells, and with more than a float rounds away. One that rests on a wall is left out.
         */
        const Floats half = (reach + 0.05f + ROUNDED(moved == 0) * 0.1f) * per_least;
        const Ints columns = whole_cells(x, (float)grid.last_column),
                   lines = whole_cells(y, (float)grid.last_line);
        const Floats across = x - ROUNDED(columns), down = y - ROUNDED(lines);
        const Ints sides = ((across + half > 1) & 1) | ((down + half > 1) & 2) |
                           ((across < half) & 4) | ((down < half) & 8);
        const Ints steps = sides | (sides & (sides >> 1 | sides << 3)) << 4;
        /* It is near if a wall is at most so many cells off. Within one, the steps tell. */
        const Ints gaps = (whole_cells(half, 254) + 1) & ~(half < 1);
        const Ints thin = (*(const Ints *)&map->squeezer[first] != 0) & 255;
        *(Ints *)&cells[first] = lines * grid.columns + columns;
        *(Ints *)&tests[first] = (steps | IN_WALL | (gaps | thin) << 9) & moving;
        for (int lane = 0; lane < LANES; lane++)
            __builtin_prefetch(&map->beside[cells[first + lane]]);
    }
    int count = 0;
    for (int row = 1, top = sim->top; row < top; row++) {
        int near = map->beside[cells[row]] & tests[row];
        if (tests[row] >> 9) near = map->gap[cells[row]] <= tests[row] >> 9;
        rows[count] = row, count += near != 0;
    }
    return count;
}

/* It comes after solids have had their say. A shot ends at the wall, and may still hit on the way
 * there. What is attached, and beams and arcs, are areas and reach over walls. */
void stop_at_walls(Sim *sim) {
    int32_t *rows = sim->scratch->cells;
    for (int at = 0, count = list_near_walls(sim, rows); at < count; at++) {
        const int row = rows[at];
        if (at + 4 < count)
            __builtin_prefetch(&sim->terrain->beside[sim->scratch->near[rows[at + 4]]]);
        Point from = {place(F(prev_x)[row]), place(F(prev_y)[row])};
        Point to = {place(F(x)[row]), place(F(y)[row])};
        if (I(role)[row] == FIGHTER) {
            slide(sim, row, from, to);
        } else if ((to.x != from.x || to.y != from.y) && !I(anchor)[row] && I(shape)[row] <= RECT) {
            double share = cast(sim, from, to, TALL);
            if (share >= 1) continue;
            F(x)[row] = from.x + (to.x - from.x) * share;
            F(y)[row] = from.y + (to.y - from.y) * share;
            I(expires)[row] = sim->tick;
        }
    }
}
