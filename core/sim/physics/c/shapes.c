/* The narrow phase: whether a shape touches a circle, at any moment of the tick. */
#include "kernel.h"

/* When a point that moves by (dx, dy) first touches a rounded box about the origin, as a share of
 * the move; or MISSED. A circle against a circle, a rectangle or a beam all come to this. */
double first_touch(double x, double y, double dx, double dy, double half_x, double half_y,
                   double rounding) {
    double enter = 0, leave = 1;
    const double from[] = {x, y}, by[] = {dx, dy}, half[] = {half_x, half_y};
    for (int axis = 0; axis < 2 && (half_x > 0 || half_y > 0); axis++) {
        double edge = half[axis] + rounding;
        if (by[axis] == 0) {
            if (magnitude(from[axis]) > edge) return MISSED;
            continue;
        }
        double one = (-edge - from[axis]) / by[axis], other = (edge - from[axis]) / by[axis];
        enter = greater(enter, lesser(one, other)), leave = lesser(leave, greater(one, other));
    }
    if (!(enter <= leave)) return MISSED;
    double at_x = x + dx * enter, at_y = y + dy * enter;
    if (magnitude(at_x) < half_x || magnitude(at_y) < half_y) return enter;
    /* It comes in at a corner of the box round the shape, and that corner is a circle. */
    x -= at_x < 0 ? -half_x : half_x, y -= at_y < 0 ? -half_y : half_y;
    double outside = x * x + y * y - rounding * rounding, closing = -(x * dx + y * dy);
    if (outside <= 0) return 0;
    double aside = x * dy - y * dx;
    double square = (dx * dx + dy * dy) * rounding * rounding - aside * aside;
    if (!(closing > 0 && square >= 0)) return MISSED;
    double when = outside / (closing + root(square));
    return when <= 1 ? when : MISSED;
}

/* Turned back by as much as it lies outside the opening, a point is measured to one edge. */
static double distance_to_arc(const Sim *sim, int arc, double x, double y) {
    double outer = F(radius)[arc], band = F(width)[arc], distance = length_of(x, y);
    double off = exact_atan2(y, x) * (180 / PI) - F(angle)[arc];
    off = magnitude(off - 360 * round_down(off / 360 + 0.5));
    double outside = greater(off - F(arc)[arc] / 2, 0) * (PI / 180);
    double along = distance * exact_cos(outside);
    double gap = along - clamp(along, band > 0 ? greater(outer - band, 0) : 0, outer);
    return length_of(gap, distance * exact_sin(outside));
}

/* Motion is taken relative to the source, so nothing tunnels however fast either one is. An arc is
 * tested only where the tick ends. */
bool touches(const Sim *sim, int source, int target) {
    double x = F(prev_x)[target] - F(prev_x)[source], y = F(prev_y)[target] - F(prev_y)[source];
    double end_x = F(x)[target] - F(x)[source], end_y = F(y)[target] - F(y)[source];
    double dx = end_x - x, dy = end_y - y, size = F(radius)[target];
    switch (I(shape)[source]) {
    case ARC:
        return distance_to_arc(sim, source, end_x, end_y) <= size;
    case RECT:
        return first_touch(x, y, dx, dy, F(width)[source] / 2, F(height)[source] / 2, size) <= 1;
    case BEAM: {
        double turn = F(angle)[source] * (PI / 180), half = F(length)[source] / 2;
        double cos = exact_cos(turn), sin = exact_sin(turn);
        return first_touch(x * cos + y * sin - half, y * cos - x * sin, dx * cos + dy * sin,
                           dy * cos - dx * sin, half, 0, size + F(radius)[source]) <= 1;
    }
    default:
        return first_touch(x, y, dx, dy, 0, 0, size + F(radius)[source]) <= 1;
    }
}
