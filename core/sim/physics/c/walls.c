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
    return lesser(greater(radius, LEAST_RADIUS), MOST_RADIUS * map->least);
}

/* How far walls are from a place, at least. */
static inline double clearance(const Terrain *map, Point at) {
    return (map->gap[cell_at(map, at)] - 1) * map->least;
}

/* How deep a circle is in the walls, and the way out: which is 0, 0 if its centre is in one. */
double overlap(const Terrain *map, Point at, double radius, Point *way) {
    const int left = column_at(map, at.x - radius), right = column_at(map, at.x + radius),
              bottom = line_at(map, at.y + radius);
    double nearest = radius * radius;
    *way = (Point){0, 0};
    for (int line = line_at(map, at.y - radius); line <= bottom; line++)
        for (int column = left; column <= right; column++) {
            if (!map->walls[line * map->columns + column]) continue;
            double dx = at.x - clamp(at.x, column * map->width, (column + 1) * map->width);
            double dy = at.y - clamp(at.y, line * map->height, (line + 1) * map->height);
            if (dx * dx + dy * dy < nearest) nearest = dx * dx + dy * dy, *way = (Point){dx, dy};
        }
    if (nearest == radius * radius) return 0;
    double far = root(nearest), scale = 1 / (far + 1e-100);
    *way = (Point){way->x * scale, way->y * scale};
    return radius - far;
}

/* The share of a line that comes before the first cell with one of these kinds of wall. */
static double cast(Sim *sim, Point from, Point to, int kinds) {
    const Terrain *map = sim->terrain;
    const double start[] = {from.x * map->per_x, from.y * map->per_y},
                 by[] = {(to.x - from.x) * map->per_x, (to.y - from.y) * map->per_y};
    const int size[] = {map->columns, map->lines};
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
    Point way;
    radius = girth(map, radius);
    radius -= overlap(map, from, radius, &way);
    const double length = length_of(dx, dy) + 1e-100, most = share * length;
    const double stride = greater(radius, map->least / 2) / 2;
    double gone = 0, step = stride;
    /* A stride that ends in a wall is halved, until it is too short to matter. */
    for (int tries = 0; gone < most && tries < 8192; tries++) {
        double far = lesser(gone + step, most);
        Point at = {from.x + dx * (far / length), from.y + dy * (far / length)};
        double spare = clearance(map, at) - radius;
        sim->searched += spare > 0 ? 1 : 1 + (int64_t)(radius * map->per_x * radius * map->per_y);
        if (spare > 0 || overlap(map, at, radius, &way) <= 0.01)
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

static Room push_out(const Sim *sim, Point at, double radius, bool walled) {
    bool corner = false;
    for (int pushes = 0;; pushes++) {
        Point way;
        at = confined(sim, at, radius, walled);
        double depth = overlap(sim->terrain, at, radius, &way);
        if (depth <= TOUCHING || pushes == 4)
            return (Room){at, depth <= TOUCHING, corner, corner && pushes > 1};
        corner |= way.x != 0 && way.y != 0;
        at = (Point){at.x + way.x * depth, at.y + way.y * depth};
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
    return (Point){clamp(at.x, middle.x - map->width * 0.4, middle.x + map->width * 0.4),
                   clamp(at.y, middle.y - map->height * 0.4, middle.y + map->height * 0.4)};
}

static bool is_buried(const Terrain *map, Point at) {
    return map->walls[cell_at(map, at)] && at.x >= 0 && at.y >= 0 &&
           at.x <= map->columns * map->width && at.y <= map->lines * map->height;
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
    const int column = column_at(map, at.x), line = line_at(map, at.y);
    double nearest = __builtin_inf();
    Point best = at;
    for (int y = line - MOST_RADIUS; y <= line + MOST_RADIUS; y++)
        for (int x = column - MOST_RADIUS; x <= column + MOST_RADIUS; x++) {
            if (x < 0 || y < 0 || x >= map->columns || y >= map->lines) continue;
            int cell = y * map->columns + x;
            if (map->region[cell] != region || (map->gap[cell] - 0.5) * map->least < radius)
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

/* Takes a fighter's move again, sliding along walls. One field serves bodies of all sizes, so an
 * enemy that it leads to too narrow a gap squeezes through. */
static void slide(Sim *sim, int row, Point at, Point goal) {
    Terrain *map = sim->terrain;
    const bool walled = is_walled(sim, row);
    const double full = girth(map, F(radius)[row]);
    const double thinnest = lesser(greater(SLIM, map->least / 2) - 0.5, full);
    double radius = clamp(full - squeezed_by(sim, row) + SWELL, thinnest, full);
    const double dx = goal.x - at.x, dy = goal.y - at.y, length = length_of(dx, dy);
    if (is_buried(map, at)) at = clear_of_walls(sim, at, radius, walled, true);
    Room room = step_clear(sim, at, radius, walled);
    while (!room.free && radius > LEAST_RADIUS)
        radius = greater(radius * 0.9, LEAST_RADIUS), room = step_clear(sim, at, radius, walled);
    if (room.free) at = room.at;
    bool wedged = false, corner = false;
    const Point start = at;
    double left = length;
    for (int strides = 0; left > 0 && strides < MOST_STRIDES; strides++) {
        double stride = lesser(left, greater(radius / 2, clearance(map, at) - radius));
        Point ahead = {at.x + dx * (stride / length), at.y + dy * (stride / length)};
        room = push_out(sim, ahead, radius, walled);
        wedged |= room.wedged, corner |= room.corner, left -= stride;
        if (!room.free || magnitude(room.at.x - at.x) + magnitude(room.at.y - at.y) < 1e-9) break;
        at = room.at;
    }
    /* Ways pass nearer to corners than a large body can. */
    wedged |= corner && radius > 2 * SLIM && length_of(at.x - start.x, at.y - start.y) < length / 2;
    if (wedged && I(detours)[row]) radius -= SQUEEZE + SWELL;
    map->squeezer[row] = radius < full ? I(id)[row] : 0, map->squeeze[row] = full - radius;
    F(x)[row] = place(at.x), F(y)[row] = place(at.y);
}

/* It comes after solids have had their say. A shot ends at the wall, and may still hit on the way
 * there. What is attached, and beams and arcs, are areas and reach over walls. */
void stop_at_walls(Sim *sim) {
    const Terrain *map = sim->terrain;
    for (int row = 1, top = sim->top; row < top; row++) {
        if (I(role)[row] > SHOT || I(state)[row] != LIVE || I(phasing)[row]) continue;
        Point from = {F(prev_x)[row], F(prev_y)[row]}, to = {F(x)[row], F(y)[row]};
        double moved = greater(magnitude(to.x - from.x), magnitude(to.y - from.y));
        if (moved + F(radius)[row] < clearance(map, to) && !squeezed_by(sim, row)) continue;
        from = (Point){place(from.x), place(from.y)}, to = (Point){place(to.x), place(to.y)};
        if (I(role)[row] == FIGHTER) {
            slide(sim, row, from, to);
        } else if (moved > 0 && !I(anchor)[row] && I(shape)[row] <= RECT) {
            double share = cast(sim, from, to, TALL);
            if (share >= 1) continue;
            F(x)
            [row] = from.x + (to.x - from.x) * share, F(y)[row] = from.y + (to.y - from.y) * share;
            I(expires)[row] = sim->tick;
        }
    }
}
