// The kernels for AVX2 that move bodies and box them, four rows at a time.
#include "sim/kernels/avx2.h"

#ifdef FO_HAS_AVX2_KERNELS

// The rest of a table may belong to another thread, or hold nothing, so a short group is masked.
FO_INLINE cells first_of_four(size_t count) {
    return _mm256_cmpgt_epi64(all_cells((fo_cell)count), _mm256_setr_epi64x(0, 1, 2, 3));
}

FO_INLINE cells load_some(const fo_cell *from, size_t count) {
    return count >= 4 ? load(from)
                      : _mm256_maskload_epi64((const long long *)from, first_of_four(count));
}

FO_INLINE void store_some(fo_cell *to, size_t count, cells value) {
    if (count >= 4) {
        store(to, value);
    }
    for (size_t i = 0; count < 4 && i < count; i++) {
        to[i] = value[i];
    }
}

FO_INLINE cells size_of(cells value) {
    return choose(value, all_cells(0) - value, value);
}

// Motion -----------------------------------------------------------------------------------------

// Below this, a velocity times the damping is exact.
enum { SLOW_BITS = 34 };

// Does groups of `size` rows until one is out of range, and says where it stopped.
FO_INLINE size_t integrate_groups(const fo_axis_motion *motion, size_t i, size_t end, size_t size) {
    fo_cell *position = motion->position, *velocity = motion->velocity;
    fo_cell *acceleration = motion->acceleration;
    reals per_tick = all_reals(fo_reciprocal(motion->tick_rate));
    reals gravity = all_reals((double)motion->gravity);
    reals damping = all_reals((double)motion->damping * 0x1p-16);
    cells fall = biased(all_cells(motion->gravity), SLOW_BITS);
    for (; i + size <= end; i += size) {
        cells v = load_some(velocity + i, size);
        cells a = acceleration ? load_some(acceleration + i, size) : all_cells(0);
        cells p = load_some(position + i, size);
        cells far = _mm256_srli_epi64(biased(p, 46), 46 - SLOW_BITS);
        if (FO_RARELY(
                overflows(biased(v, SLOW_BITS) | biased(a, SLOW_BITS) | far | fall, SLOW_BITS))) {
            break;
        }
        reals next = to_reals(v) + gravity;
        if (acceleration) {
            next += truncated(to_reals(a) * per_tick);
            store_some(acceleration + i, size, all_cells(0));
        }
        next = truncated(next * damping);
        store_some(velocity + i, size, to_cells(next));
        store_some(position + i, size, p + to_cells(truncated(next * per_tick)));
    }
    return i;
}

static void integrate(const fo_axis_motion *motion, size_t first, size_t end) {
    while (first < end) {
        size_t stop = integrate_groups(motion, first, end, 4);
        if (stop < end && end - stop < 4) {
            stop = integrate_groups(motion, stop, end, end - stop);
        }
        first = FO_MIN(stop + 4, end);
        if (stop < first) {
            fo_portable_kernels.integrate(motion, stop, first);
        }
    }
}

// Boxes ------------------------------------------------------------------------------------------

FO_INLINE __m128 to_floats(cells doubled) {
    return _mm256_cvtpd_ps(to_reals(doubled) * all_reals(0.5));
}

FO_INLINE void box_group(const fo_plane_moves *moves, size_t i, size_t size, fo_grid_box *boxes) {
    __m128 centres[2], halves[2];
    for (unsigned axis = 0; axis < 2; axis++) {
        cells from = load_some(moves->from[axis] + i, size),
              to = load_some(moves->to[axis] + i, size);
        cells width = moves->sizes[0] ? load_some(moves->sizes[axis] + i, size)
                                      : all_cells(moves->size[axis]);
        centres[axis] = to_floats(from + to);
        halves[axis] = to_floats(size_of(to - from) + width + all_cells(2));
    }
    _MM_TRANSPOSE4_PS(centres[0], centres[1], halves[0], halves[1]);
    _mm256_storeu_ps(boxes[i].centre, _mm256_set_m128(centres[1], centres[0]));
    _mm256_storeu_ps(boxes[i + 2].centre, _mm256_set_m128(halves[1], halves[0]));
}

static void box_moves(const fo_plane_moves *moves, size_t count, fo_grid_box *boxes) {
    const fo_plane_moves own = *moves;
    size_t i = 0;
    for (; i + 4 <= count; i += 4) {
        box_group(&own, i, 4, boxes);
    }
    if (i < count) {
        box_group(&own, i, count - i, boxes);
    }
}

FO_INLINE cells line_of(const fo_clearances *map, unsigned axis, cells at) {
    cells offset = at - all_cells(map->origin[axis]), last = all_cells(map->last[axis]);
    cells line =
        _mm256_srl_epi64(choose(offset, all_cells(0), offset), _mm_cvtsi32_si128((int)map->shift));
    return choose(last - line, last, line);
}

FO_INLINE uint64_t mark_clear(const fo_plane_moves *moves, size_t i, size_t size,
                              const fo_clearances *map) {
    cells x = load_some(moves->to[0] + i, size), y = load_some(moves->to[1] + i, size);
    cells step = size_of(x - load_some(moves->from[0] + i, size)) |
                 size_of(y - load_some(moves->from[1] + i, size));
    cells at =
        _mm256_mul_epu32(line_of(map, 1, y), all_cells(map->last[0] + 1)) + line_of(map, 0, x);
    cells room = {map->cells[at[0]], map->cells[at[1]], map->cells[at[2]], map->cells[at[3]]};
    room = _mm256_sll_epi64(room, _mm_cvtsi32_si128((int)map->shift - FO_CLEARANCE_BITS));
    return (uint64_t)to_bits(all_cells(FO_MAX(moves->size[0], moves->size[1]) / 2) + step - room)
           << i;
}

static uint64_t mark_near_solids(const fo_plane_moves *moves, size_t count,
                                 const fo_clearances *map) {
    uint64_t clear = 0;
    size_t i = 0;
    for (; i + 4 <= count; i += 4) {
        clear |= mark_clear(moves, i, 4, map);
    }
    if (i < count) {
        clear |= mark_clear(moves, i, count - i, map);
    }
    return count ? ~clear & UINT64_MAX >> (64 - count) : 0;
}

void fo_use_avx2_for_bodies(fo_kernels *kernels) {
    kernels->integrate = integrate;
    kernels->box_moves = box_moves;
    kernels->mark_near_solids = mark_near_solids;
}

#endif
