/* Smooth shapes. Each is a cross-section, swept along a line: its colours run from stop to stop,
 * so a stop that is clear, a pixel from one that is not, makes an edge with no jags. */
#include "mesh.h"

enum { MOST_STOPS = 16 };

typedef struct {
    float offset;
    Color color;
    float opacity;
} Stop;

typedef struct {
    double x, y;
} Vector;

typedef struct {
    Mesh *mesh;
    int count;
    bool begun;
    Stop stops[MOST_STOPS];
    Vertex last[MOST_STOPS];
} Ribbon;

static Ribbon begin(Mesh *mesh, const Stop *stops, int count) {
    Ribbon ribbon = {.mesh = mesh, .count = count < MOST_STOPS ? count : MOST_STOPS};
    for (int n = 0; n < ribbon.count; n++)
        ribbon.stops[n] = (Stop){stops[n].offset, scaled(stops[n].color, stops[n].opacity), 1};
    return ribbon;
}

/* Lay the section across a place. Stops above 0 lie along `out`, and the others along `in`. */
static void add_rib(Ribbon *ribbon, Vector at, Vector out, Vector in, double opacity) {
    Vertex before = {0}, lately = {0};
    for (int n = 0; n < ribbon->count; n++) {
        Stop stop = ribbon->stops[n];
        Vector way = stop.offset > 0 ? out : in;
        Vertex now = plain(ribbon->mesh, at.x + way.x * stop.offset, at.y + way.y * stop.offset,
                           opacity < 1 ? scaled(stop.color, opacity) : stop.color);
        if (ribbon->begun && n) add_quad(ribbon->mesh, before, ribbon->last[n], now, lately);
        before = ribbon->last[n];
        ribbon->last[n] = lately = now;
    }
    ribbon->begun = true;
}

static Vector toward(double radians) { return (Vector){exact_cos(radians), exact_sin(radians)}; }

static Vector turned(Vector way, Vector by) {
    return (Vector){way.x * by.x - way.y * by.y, way.x * by.y + way.y * by.x};
}

/* Enough for a curve to stray a quarter of a pixel at most. */
static int steps_round(double radius, double radians) {
    return clamp(magnitude(radians) * root(greater(radius, 0) / 2) + 1, 1, 256);
}

static double widest(const Ribbon *ribbon) {
    double reach = 0;
    for (int n = 0; n < ribbon->count; n++)
        reach = greater(reach, magnitude(ribbon->stops[n].offset));
    return reach;
}

typedef struct {
    double x, y, angle, opening, fringe;
} Arc;

/* The stops' offsets are radii. An open arc fades out over its fringe, past either end. */
EXPORT void add_arc(Mesh *mesh, const Arc *arc, const Stop *stops, int count) {
    Ribbon ribbon = begin(mesh, stops, count);
    double opening = clamp(arc->opening, 0, 360) * RADIANS;
    double fringe = arc->opening < 360 ? arc->fringe : 0;
    int steps = steps_round(widest(&ribbon), opening) + 2;
    Vector at = {arc->x, arc->y}, step = toward(opening / steps);
    Vector first = toward(within_reach(arc->angle) * RADIANS - opening / 2), way = first;
    if (fringe)
        add_rib(&ribbon, (Vector){at.x + way.y * fringe, at.y - way.x * fringe}, way, way, 0);
    add_rib(&ribbon, at, way, way, 1);
    for (int n = 1; n <= steps; n++) {
        way = n == steps && arc->opening >= 360 ? first : turned(way, step);
        add_rib(&ribbon, at, way, way, 1);
    }
    if (fringe)
        add_rib(&ribbon, (Vector){at.x - way.y * fringe, at.y + way.x * fringe}, way, way, 0);
}

typedef struct {
    double x, y, radius, half, strength, color[3];
} Ring;

/* Only one that is large beside its thickness has a glow. */
EXPORT void add_rings(Mesh *mesh, const Ring *rings, int count) {
    for (const Ring *ring = rings; ring < rings + count; ring++) {
        Color light = 0;
        for (int n = 0; n < 3; n++) light |= (Color)clamp(ring->color[n], 0, 255) << 8 * n;
        float at = extent(ring->radius), half = extent(ring->half),
              full = clamp(ring->strength, 0, 1);
        Stop thin[] = {
            {greater(at - 2.5 * half, 0), light, 0}, {at, light, full}, {at + 2 * half, light, 0}};
        Stop glowing[] = {{at - 5 * half, light, 0},
                          {at - half, light, 0.3f * full},
                          {at, light, full},
                          {at + half, light, 0.3f * full},
                          {at + 4 * half, light, 0}};
        bool large = at > 80 * half;
        add_arc(mesh, &(Arc){ring->x, ring->y, 0, 360, 0}, large ? glowing : thin, large ? 5 : 3);
    }
}

/* In the same direction, so that a long line keeps its slope. */
static Vector nearer(Vector point) {
    double far = greater(magnitude(point.x), magnitude(point.y));
    return far < FAR ? point : (Vector){point.x * FAR / far, point.y * FAR / far};
}

/* To the left of the way from one point to another, which is outward if a path runs clockwise. */
static Vector normal(Vector from, Vector to, Vector otherwise) {
    double dx = to.x - from.x, dy = to.y - from.y, length = length_of(dx, dy);
    return length > 1e-6 ? (Vector){dy / length, -dx / length} : otherwise;
}

/* Round on the outside of the turn, and mitred on the inside. */
static void add_joint(Ribbon *ribbon, Vector at, Vector from, Vector to, bool whole) {
    double cosine = from.x * to.x + from.y * to.y, stretch = 1 / greater(1 + cosine, 0.4);
    Vector mitre = {(from.x + to.x) * stretch, (from.y + to.y) * stretch};
    if (cosine > 0.94) {
        add_rib(ribbon, at, mitre, mitre, 1);
        return;
    }
    double turn = exact_atan2(from.x * to.y - from.y * to.x, cosine);
    int steps = steps_round(lesser(widest(ribbon), 100), turn);
    Vector step = toward(turn / steps);
    for (int n = 0; n <= (whole ? steps : 0); n++, from = turned(from, step))
        add_rib(ribbon, at, turn > 0 ? from : mitre, turn > 0 ? mitre : from, 1);
}

/* A half circle: the section's two sides open from the tip, or close to it. */
static void add_cap(Ribbon *ribbon, Vector at, Vector side, bool last) {
    int steps = steps_round(widest(ribbon), PI / 2) + 1;
    for (int n = 0; n <= steps; n++) {
        Vector by = toward((last ? n : n - steps) * PI / 2 / steps);
        add_rib(ribbon, at, turned(side, by), turned(side, (Vector){by.x, -by.y}), 1);
    }
}

EXPORT void add_path(Mesh *mesh, const Vector *points, int length, int closed, const Stop *stops,
                     int count) {
    if (length < 2) return;
    Ribbon ribbon = begin(mesh, stops, count);
    Vector at = nearer(points[0]), up = {0, -1};
    Vector from = normal(nearer(points[length - 1]), at, up);
    for (int n = 0; n < length + !!closed; n++) {
        Vector next = nearer(points[(n + 1) % length]), to = normal(at, next, from);
        if (closed || (n && n < length - 1))
            add_joint(&ribbon, at, from, to, n < length);
        else
            add_cap(&ribbon, at, n ? from : to, n);
        at = next, from = to;
    }
}

typedef struct {
    Vector at, way;
    double opacity;
} Rib;

EXPORT void add_ribbon(Mesh *mesh, const Rib *ribs, int length, const Stop *stops, int count) {
    Ribbon ribbon = begin(mesh, stops, count);
    for (int n = 0; n < length; n++)
        add_rib(&ribbon, ribs[n].at, ribs[n].way, ribs[n].way, ribs[n].opacity);
}

/* Where each edge enters a slab and leaves it, from left to right. No corner lies inside it. */
static int cross_slab(const Vector *points, int length, double top, double bottom, Vector *edges) {
    int count = 0;
    for (int n = 0; n < length; n++) {
        Vector a = nearer(points[n]), b = nearer(points[(n + 1) % length]);
        if ((a.y <= top) == (b.y <= top)) continue;
        double slope = (b.x - a.x) / (b.y - a.y), end = lesser(bottom, greater(a.y, b.y));
        Vector edge = {a.x + (top - a.y) * slope, a.x + (end - a.y) * slope};
        int at = count++;
        for (; at && edges[at - 1].x + edges[at - 1].y > edge.x + edge.y; at--)
            edges[at] = edges[at - 1];
        edges[at] = edge;
    }
    return count;
}

/* Filled by the even-odd rule, in slabs from corner to corner, or row by row where edges cross.
 * `edges` is scratch memory, as long as the points. */
EXPORT void add_polygon(Mesh *mesh, const Vector *points, int length, Vector *edges, Color color) {
    bool tangled = false;
    color = premultiplied(color, false);
    for (double top = 0, bottom; top < mesh->height; top = bottom) {
        bottom = tangled ? top + 1 : mesh->height;
        for (int n = 0; n < length; n++) {
            double y = nearer(points[n]).y;
            if (y > top) bottom = lesser(bottom, greater(y, top + 0.25));
        }
        int count = cross_slab(points, length, top, bottom, edges);
        for (int n = 1; n < count && !tangled; n++)
            if (lesser(edges[n].x - edges[n - 1].x, edges[n].y - edges[n - 1].y) < -0.01)
                tangled = true, bottom = top, count = 0;
        for (int n = 1; n < count; n += 2)
            add_quad(mesh, plain(mesh, edges[n - 1].x, top, color),
                     plain(mesh, edges[n].x, top, color), plain(mesh, edges[n].y, bottom, color),
                     plain(mesh, edges[n - 1].y, bottom, color));
    }
}
