/* The floor's grid, whose lines bend and light up where waves run through it. */
#include "mesh.h"

enum { MOST_JOINTS = 1024 };
#define CALM 0.04

typedef struct {
    double x, y, radius, width, strength, push, red, green, blue;
} Wave;

typedef struct {
    double start[2];  /* the first joint's place */
    double number[2]; /* and how many joints lie before it, in the whole arena */
    double count[2];
    double step, joints; /* between joints; and how many of them a line comes after */
    double thickness;
} Lattice;

typedef struct {
    double at[2], unrest, light[3];
} Joint;

static Joint joint_at(double x, double y, const Wave *waves, int count) {
    Joint joint = {{x, y}, 0, {0, 0, 0}};
    for (const Wave *wave = waves; wave < waves + count; wave++) {
        double dx = x - wave->x, dy = y - wave->y, distance = length_of(dx, dy) + 1;
        double off = (distance - wave->radius) / wave->width, left = 1 - off * off / 4;
        if (!(left > 0)) continue;
        double crest = left * left * left * wave->strength;
        joint.at[0] += dx * crest * wave->push / distance;
        joint.at[1] += dy * crest * wave->push / distance;
        joint.unrest += crest;
        joint.light[0] += crest * wave->red / 2;
        joint.light[1] += crest * wave->green / 2;
        joint.light[2] += crest * wave->blue / 2;
    }
    return joint;
}

static Vertex beside(const Mesh *mesh, const Joint *joint, int axis, double offset, Color color) {
    Color lit = color & 0xff000000;
    for (int n = 0; n < 3 && color; n++)
        lit |= (Color)clamp((color >> 8 * n & 255) + lesser(joint->light[n], 200), 0, 255) << 8 * n;
    return plain(mesh, joint->at[0] + (axis ? 0 : offset), joint->at[1] + (axis ? offset : 0), lit);
}

/* A calm stretch lies on whole pixels, and needs no soft edge. */
static void add_calm(Mesh *mesh, int axis, double place, double half, double from, double to,
                     Color color) {
    if (axis)
        add_rectangle(mesh, from, place - half, to, place + half, color);
    else
        add_rectangle(mesh, place - half, from, place + half, to, color);
}

static void add_line(Mesh *mesh, const Lattice *lattice, int axis, double place, Color color,
                     const Wave *waves, int count) {
    double half = lattice->thickness / 2, calm_from = lattice->start[!axis], along = calm_from;
    double offsets[] = {-half - 0.5, 0.5 - half, half - 0.5, half + 0.5};
    Joint last = {{0, 0}, 0, {0, 0, 0}};
    place = round_down(place) + half;
    for (int n = 0; n < clamp(lattice->count[!axis], 0, MOST_JOINTS); n++) {
        along = lattice->start[!axis] + n * lattice->step;
        Joint joint = joint_at(axis ? along : place, axis ? place : along, waves, count);
        if (n && greater(joint.unrest, last.unrest) > CALM) {
            if (last.unrest <= CALM)
                add_calm(mesh, axis, place, half, calm_from, last.at[!axis], color);
            for (int band = 0; band < 3; band += half > 0.5 ? 1 : 2) {
                Color near = band ? color : 0, far = band < 2 ? color : 0;
                add_quad(mesh, beside(mesh, &last, axis, offsets[band], near),
                         beside(mesh, &last, axis, offsets[band + 1], far),
                         beside(mesh, &joint, axis, offsets[band + 1], far),
                         beside(mesh, &joint, axis, offsets[band], near));
            }
            calm_from = joint.at[!axis];
        }
        last = joint;
    }
    add_calm(mesh, axis, place, half, calm_from, greater(along, calm_from), color);
}

/* Every fourth line is a major one. */
EXPORT void add_grid(Mesh *mesh, const Lattice *lattice, Color minor, Color major,
                     const Wave *waves, int count) {
    int64_t joints = clamp(lattice->joints, 1, MOST_JOINTS);
    for (int axis = 0; axis < 2; axis++)
        for (int n = 0; n < clamp(lattice->count[axis], 0, MOST_JOINTS); n++) {
            int64_t number = (int64_t)clamp(lattice->number[axis], -1e15, 1e15) + n;
            if (number % joints == 0)
                add_line(mesh, lattice, axis, lattice->start[axis] + n * lattice->step,
                         number % (4 * joints) ? minor : major, waves, count);
        }
}
