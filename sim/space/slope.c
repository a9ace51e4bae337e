#include "sim/space/slope.h"

#include "sim/space/products.h"

fo_slope fo_slope_of(const fo_solid *solid, fo_direction down) {
    const fo_box *box = &solid->box;
    fo_direction uphill = {0, solid->type == FO_SOLID_RISING ? 1 : -1};
    return (fo_slope){.uphill = uphill,
                      .down = down,
                      .low_end = fo_box_face(box, fo_opposite(uphill)),
                      .bottom = fo_box_face(box, down),
                      .width = box->max.x - box->min.x,
                      .height = box->max.y - box->min.y};
}

fo_footing fo_slope_footing(const fo_slope *slope, const fo_box *box) {
    return (fo_footing){fo_slope_along(slope, fo_box_centre(box).x),
                        fo_slope_elevation(slope, fo_box_face(box, slope->down))};
}

int64_t fo_slope_floor(const fo_slope *slope, int64_t along) {
    along = FO_MIN(FO_MAX(along, 0), slope->width);
    return fo_scale_by_ratio(slope->height, fo_ratio_of(along, slope->width));
}

// The furthest point along the slope whose floor is no higher than `elevation`, which is from 0 to
// less than the height.
static int64_t end_of_level(const fo_slope *slope, int64_t elevation) {
    int64_t along = fo_scale_by_ratio(slope->width, fo_ratio_of(elevation + 1, slope->height));
    return fo_slope_floor(slope, along) > elevation ? along - 1 : along;
}

int64_t fo_slope_gap(const fo_slope *slope, const fo_box *box, fo_direction way) {
    fo_footing at = fo_slope_footing(slope, box);
    int64_t head = fo_slope_elevation(slope, fo_box_face(box, fo_opposite(slope->down)));
    if (fo_is_same_direction(way, slope->down)) {
        bool is_over = at.along >= 0 && at.along <= slope->width;
        return is_over ? at.elevation - fo_slope_floor(slope, at.along) : -1;
    }
    if (way.axis == slope->down.axis) {
        return at.along > 0 && at.along < slope->width && at.elevation < 0 ? -head : -1;
    }
    if (at.elevation >= slope->height || (at.elevation < 0 && head <= 0)) {
        return -1;
    }
    if (way.sign != slope->uphill.sign) {
        return at.along - slope->width;
    }
    return (at.elevation < 0 ? 0 : end_of_level(slope, at.elevation)) - at.along;
}

bool fo_slope_buries(const fo_slope *slope, const fo_box *box, const fo_box *solid) {
    fo_footing at = fo_slope_footing(slope, box);
    int64_t top = fo_slope_elevation(slope, fo_box_face(solid, fo_opposite(slope->down)));
    int64_t near_side = fo_slope_along(slope, fo_box_face(solid, fo_opposite(slope->uphill)));
    return at.along <= slope->width && at.elevation >= fo_slope_floor(slope, at.along) && top > 0 &&
           fo_compare_products(top, slope->width, near_side, slope->height) <= 0;
}
