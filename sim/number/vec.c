#include "sim/number/vec.h"

#include "sim/number/root.h"
#include "sim/number/wide.h"

fo_number fo_length(fo_vec v) {
    double estimate = 0;
    uint64_t low_bits = 0;
    for (unsigned axis = 0; axis < 3; axis++) {
        estimate += (double)v.axis[axis] * (double)v.axis[axis];
        low_bits += (uint64_t)v.axis[axis] * (uint64_t)v.axis[axis];
    }
    return fo_saturate(fo_root(estimate, low_bits));
}

fo_vec fo_unit(fo_vec v) {
    return fo_vec_divide(v, fo_length(v));
}

fo_vec fo_limit(fo_vec v, fo_number most) {
    fo_number length = fo_length(v);
    return length > most ? fo_vec_multiply(fo_vec_divide(v, length), most) : v;
}

fo_number fo_dot(fo_vec a, fo_vec b) {
    fo_wide gain = {0}, loss = {0};
    for (unsigned axis = 0; axis < 3; axis++) {
        fo_number left = a.axis[axis], right = b.axis[axis];
        fo_wide product = fo_wide_product((uint64_t)fo_abs(left), (uint64_t)fo_abs(right));
        fo_wide *sum = (left < 0) == (right < 0) ? &gain : &loss;
        *sum = fo_wide_add(*sum, product);
    }
    bool negative = fo_wide_compare(gain, loss) < 0;
    fo_wide total = negative ? fo_wide_subtract(loss, gain) : fo_wide_subtract(gain, loss);
    fo_number size = total.high ? FO_NUMBER_MAX : fo_saturate((int64_t)(total.low / FO_ONE));
    return negative ? -size : size;
}

fo_vec fo_rotate(fo_vec v, fo_number degrees) {
    fo_number sine = fo_sin(degrees), cosine = fo_cos(degrees);
    fo_vec to_x = {{cosine, -sine, 0}}, to_y = {{sine, cosine, 0}};
    return (fo_vec){{fo_dot(v, to_x), fo_dot(v, to_y), v.z}};
}

static fo_wide square_of_length(fo_vec v) {
    fo_wide sum = {0};
    for (unsigned axis = 0; axis < 3; axis++) {
        uint64_t size = (uint64_t)fo_abs(v.axis[axis]);
        sum = fo_wide_add(sum, fo_wide_product(size, size));
    }
    return sum;
}

int fo_compare_lengths(fo_vec a, fo_vec b) {
    return fo_wide_compare(square_of_length(a), square_of_length(b));
}
