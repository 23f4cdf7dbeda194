/* Solids and the arena's edge: what stops a move, and the nearest place that is free. */
#include "kernel.h"

/* A fighter that meets more solids than this in one tick stays at the last. */
#define MOST_TURNS 6
/* Overlaps and speeds below this are rounding. */
#define SLIGHT 1e-6

/* A solid as a circle meets it: a rectangle, or else a circle, grown by that circle's radius. */
typedef struct {
    double half_x, half_y, rounding;
} Outline;

static Outline outline(const Sim *sim, int solid, double radius) {
    radius = greater(radius, 0.01); /* or a point could not tell which side of a line it is on */
    if (I(shape)[solid] != RECT) return (Outline){0, 0, radius + F(radius)[solid]};
    return (Outline){F(width)[solid] / 2, F(height)[solid] / 2, radius};
}

/* How deep a point is inside, negative if it is clear, and the unit vector that leads out. */
static double way_out(Outline shape, double x, double y, Point *way) {
    double past_x = magnitude(x) - shape.half_x, past_y = magnitude(y) - shape.half_y;
    double gap = length_of(greater(past_x, 0), greater(past_y, 0));
    if (gap > 0)
        *way = (Point){greater(past_x, 0) / gap, greater(past_y, 0) / gap};
    else /* A centre that is inside leaves by the nearest side. */
        *way = (Point){past_x >= past_y, past_x < past_y}, gap = greater(past_x, past_y);
    *way = (Point){x < 0 ? -way->x : way->x, y < 0 ? -way->y : way->y};
    return shape.rounding - gap;
}

static bool stands(const Sim *sim, int solid) { return alive(sim, solid) && !I(intangible)[solid]; }

static inline int patch(double at, double per_pixel) {
    return (int)clamp(at * per_pixel, 0, PATCHES - 1);
}

/* How far each patch along one axis is from a stretch of it. Gives the patches that are near. */
static Span gaps(double from, double to, double half, double per_pixel, uint8_t *gap) {
    double low = lesser(from, to) - half, high = greater(from, to) + half;
    Span near = {patch(low - CLEAR, per_pixel), patch(high + CLEAR, per_pixel) + 1};
    double size = 1 / per_pixel;
    for (int at = near.from; at < near.to; at++) {
        /* Those at the edge go on for ever. */
        double before = at < PATCHES - 1 ? low - (at + 1) * size : 0,
               after = at ? at * size - high : 0;
        gap[at] = (uint8_t)clamp(greater(before, after) - 0.02, 0, CLEAR);
    }
    return near;
}

/* Notes how far each patch of the arena is from any solid, so that most moves need no search. */
static void map_clearance(Sim *sim) {
    Scratch *scratch = sim->scratch;
    uint8_t across[PATCHES], down[PATCHES];
    for (int line = 0; line < PATCHES; line++)
        for (int at = 0; at < PATCHES; at++) scratch->clearance[line][at] = CLEAR;
    for (int each = 0; each < scratch->solids.count; each++) {
        int row = scratch->solids.row[each];
        Outline shape = outline(sim, row, 0);
        Span columns = gaps(F(prev_x)[row], F(x)[row], shape.half_x + shape.rounding,
                            PATCHES / sim->width, across);
        Span lines = gaps(F(prev_y)[row], F(y)[row], shape.half_y + shape.rounding,
                          PATCHES / sim->height, down);
        for (int line = lines.from; line < lines.to; line++)
            for (int at = columns.from; at < columns.to; at++) {
                uint8_t gap = across[at] > down[line] ? across[at] : down[line];
                uint8_t *least = &scratch->clearance[line][at];
                *least = gap < *least ? gap : *least;
            }
    }
}

static void sort_solids(Sim *sim) {
    Circle *circles = sim->scratch->circles[0];
    int count = 0;
    EACH_ROW_WHERE(I(role)[row] == SOLID) {
        if (!stands(sim, row)) continue;
        Outline shape = outline(sim, row, 0);
        circles[count++] =
            circle_of(sim, row, greater(shape.half_x, shape.half_y) + shape.rounding);
    }
    sort_circles(sim->scratch, &sim->scratch->solids, circles, count);
}

/* Leaving one solid may lead into another, or out of the arena: later tries step further. */
static Point find_room(const Sim *sim, Point at, double radius, bool walled) {
    int32_t *near = sim->scratch->near;
    for (int attempt = 0; attempt < 12; attempt++) {
        at = confined(sim, at, radius, walled);
        double deepest = 0.01;
        Point out = {0, 0}, way;
        for (int each = find_near(&sim->scratch->solids, at.x, at.y, radius, radius, near, ROWS);
             each--;) {
            int solid = sim->scratch->solids.row[near[each]];
            Outline shape = outline(sim, solid, radius);
            double depth = way_out(shape, at.x - F(x)[solid], at.y - F(y)[solid], &way);
            if (depth > deepest) deepest = depth, out = way;
        }
        if (deepest == 0.01) break;
        if (attempt >= 2) {
            out = (Point){exact_cos(attempt * 2.4), exact_sin(attempt * 2.4)};
            deepest = (radius + deepest) * (attempt - 1);
        }
        at = (Point){at.x + out.x * deepest, at.y + out.y * deepest};
    }
    return confined(sim, at, radius, walled);
}

/* Where both cannot be had, walls count for more than solids. */
static Point find_place(Sim *sim, Point at, double radius, bool walled, bool reachable) {
    if (!sim->terrain) return find_room(sim, at, radius, walled);
    at = clear_of_walls(sim, at, radius, walled, reachable);
    Point aside = find_room(sim, at, radius, walled);
    if (aside.x == at.x && aside.y == at.y) return at;
    aside = clear_of_walls(sim, aside, radius, walled, reachable);
    return are_joined(sim, at, aside) ? aside : at;
}

/* The nearest place in the arena where a circle overlaps no solid, in the first two lanes. */
EXPORT void free_place(Sim *sim, double x, double y, double radius) {
    sort_solids(sim);
    Point at = find_place(sim, (Point){x, y}, extent(radius), true, true);
    sim->lanes[0][0] = at.x, sim->lanes[1][0] = at.y;
}

/* Lists the arriving rows, and moves the fighters and pickups among them to free places. What
 * is dropped or summoned in play does not stay in a sealed room. */
EXPORT int make_room(Sim *sim) {
    int count = rows_in_state(sim, ARRIVING);
    bool sorted = false;
    sim->arriving = 0;
    for (int at = 0; at < count; at++) {
        int row = (int)sim->found[at];
        if ((I(role)[row] != FIGHTER && I(role)[row] != PICKUP) || I(phasing)[row]) continue;
        if (!sorted) sort_solids(sim), sorted = true;
        bool reachable = sim->tick && (I(role)[row] == PICKUP || I(owner)[row]);
        Point free = find_place(sim, (Point){F(x)[row], F(y)[row]}, extent(F(radius)[row]),
                                sim->walls == WALLS_ALL, reachable);
        store(sim, F_x, row, free.x), store(sim, F_y, row, free.y);
    }
    return count;
}

typedef struct {
    int solid;
    double when, lack; /* the share of the rest of the move, and how far its end must shift */
    Point way;
} Meeting;

/* The first solid in the way from one place to another, when `left` of the tick remains. One that
 * the fighter starts inside is in the way of any move that does not end outside it. */
static Meeting first_meeting(const Sim *sim, int row, Point from, Point to, double left) {
    Meeting first = {NOBODY, MISSED, 0, {0, 0}};
    int32_t *near = sim->scratch->near;
    double radius = extent(F(radius)[row]);
    int count = find_near(&sim->scratch->solids, (from.x + to.x) / 2, (from.y + to.y) / 2,
                          magnitude(to.x - from.x) / 2 + radius,
                          magnitude(to.y - from.y) / 2 + radius, near, ROWS);
    for (int each = 0; each < count; each++) {
        int solid = sim->scratch->solids.row[near[each]];
        if (!stands(sim, solid) || sim->scratch->verdicts[solid] == -row) continue;
        Outline shape = outline(sim, solid, radius);
        double x = from.x - (F(x)[solid] - (F(x)[solid] - F(prev_x)[solid]) * left);
        double y = from.y - (F(y)[solid] - (F(y)[solid] - F(prev_y)[solid]) * left);
        double dx = to.x - F(x)[solid] - x, dy = to.y - F(y)[solid] - y;
        Meeting it = {solid, 0, 0, {0, 0}};
        double depth = way_out(shape, x, y, &it.way);
        if (depth < -SLIGHT) {
            it.when = first_touch(x, y, dx, dy, shape.half_x, shape.half_y, shape.rounding);
            if (!(it.when <= 1)) continue;
            depth = way_out(shape, x + dx * it.when, y + dy * it.when, &it.way);
        }
        it.lack = depth - (dx * it.way.x + dy * it.way.y) * (1 - it.when);
        bool sooner =
            it.when < first.when || (it.when == first.when && I(id)[solid] < I(id)[first.solid]);
        if (it.lack > SLIGHT && sooner) first = it;
    }
    return first;
}

/* One that walks into a solid goes round it at full speed, on the side where its heading misses
 * the centre. Its own steering would hold it behind a flat side. */
static double detour(const Sim *sim, int row, Point at, Meeting met) {
    double vx = F(vx)[row], vy = F(vy)[row];
    if (!I(detours)[row] || I(steered)[row] || vx * met.way.x + vy * met.way.y >= 0) return 0;
    double side = vx * (F(y)[met.solid] - at.y) - vy * (F(x)[met.solid] - at.x);
    double speed = side < 0 ? -length_of(vx, vy) : length_of(vx, vy);
    return (speed - (vy * met.way.x - vx * met.way.y)) * STEP;
}

/* One that squeezes past a wall is as thin to the arena's edge. */
static inline double girth_of(const Sim *sim, int row, double radius) {
    return sim->terrain ? radius - squeezed_by(sim, row) : radius;
}

/* Moves a fighter toward a goal, sliding along what it meets. It may instead give a
 * solid that listeners must hear of first, and then it has changed nothing. */
static int walk(Sim *sim, int row, Point at, Point goal) {
    double radius = extent(F(radius)[row]), left = 1, girth = girth_of(sim, row, radius);
    bool walled = is_walled(sim, row), buried = false;
    for (int turn = 0; turn < MOST_TURNS; turn++) {
        goal = confined(sim, goal, girth, walled);
        Meeting met = first_meeting(sim, row, at, goal, left);
        if (!met.solid) {
            at = goal;
            break;
        }
        if (hears_collide(sim, met.solid, row) && sim->scratch->verdicts[met.solid] != row)
            return met.solid;
        at = (Point){at.x + (goal.x - at.x) * met.when, at.y + (goal.y - at.y) * met.when};
        left *= 1 - met.when;
        double slide = turn ? 0 : detour(sim, row, at, met) * left;
        goal.x += met.way.x * met.lack - met.way.y * slide;
        goal.y += met.way.y * met.lack + met.way.x * slide;
        /* Walled in on every side, only one whose very centre is buried is let out. */
        Point centre = {at.x - F(x)[met.solid], at.y - F(y)[met.solid]};
        buried |= way_out(outline(sim, met.solid, 0), centre.x, centre.y, &met.way) > 0.02;
        if (buried && turn == MOST_TURNS - 1) at = find_room(sim, at, radius, walled);
    }
    at = confined(sim, at, girth, walled);
    F(x)[row] = at.x, F(y)[row] = at.y;
    return NOBODY;
}

/* Holds fighters in the arena, and out of solids and walls. It stops for each meeting that somebody
 * hears. */
EXPORT int block(Sim *sim) {
    Scratch *scratch = sim->scratch;
    Hit *hit = &sim->hit;
    if (scratch->walker) {
        scratch->verdicts[valid(hit->source)] = hit->cancelled ? -scratch->walker : scratch->walker;
    } else {
        sort_solids(sim);
        if (scratch->solids.count) map_clearance(sim);
        for (int at = 0; at < scratch->solids.count; at++)
            scratch->verdicts[scratch->solids.row[at]] = NOBODY;
    }
    const double patches_x = PATCHES / sim->width, patches_y = PATCHES / sim->height;
    for (int row = scratch->walker, top = sim->top; row < top; row++) {
        if (I(role)[row] != FIGHTER || !tangible(sim, row)) continue;
        double radius = F(radius)[row];
        Point from = {F(prev_x)[row], F(prev_y)[row]};
        const Point goal = {F(x)[row], F(y)[row]};
        Point to = confined(sim, goal, radius, is_walled(sim, row));
        if (sim->terrain && (to.x != goal.x || to.y != goal.y))
            to = confined(sim, goal, girth_of(sim, row, radius), is_walled(sim, row));
        double reach = radius + greater(magnitude(to.x - from.x), magnitude(to.y - from.y));
        if (!scratch->solids.count ||
            reach < scratch->clearance[patch(to.y, patches_y)][patch(to.x, patches_x)] ||
            I(phasing)[row]) {
            F(x)[row] = to.x, F(y)[row] = to.y;
        } else if ((hit->source = walk(sim, row, from, to))) {
            hit->target = scratch->walker = row, hit->cancelled = false;
            return ASK_COLLIDE;
        }
    }
    scratch->walker = 0;
    if (sim->terrain) stop_at_walls(sim);
    return DONE;
}
