/* The two kinds of arithmetic that all checksums are made of: Crc and Sum in the plan. */
#include "inline.h"

/* A CRC of any width is one of 64 bits. If reflected, it and its polynomial stand at the low end, and else at
 * the high end. The second kind is worked with its bytes swapped, so that one loop serves both. */
Crc *new_crc(uint64_t polynomial, bool reflected) {
    Crc *crc = PyMem_Malloc(sizeof *crc);
    if (!crc) return (Crc *)PyErr_NoMemory();
    crc->reflected = reflected;
    for (uint64_t byte = 0; byte < 256; byte++) {
        uint64_t state = reflected ? byte : byte << 56;
        for (int bit = 0; bit < 8; bit++)
            state = reflected ? state >> 1 ^ (state & 1) * polynomial : state << 1 ^ (state >> 63) * polynomial;
        crc->slices[0][byte] = reflected ? state : swap_bytes(state);
    }
    for (int slice = 1; slice < 8; slice++) {
        for (int byte = 0; byte < 256; byte++) {
            uint64_t state = crc->slices[slice - 1][byte];
            crc->slices[slice][byte] = crc->slices[0][state & 255] ^ state >> 8;
        }
    }
    return crc;
}

uint64_t update_crc(const Crc *crc, uint64_t state, Span span) {
    const uint64_t(*slices)[256] = crc->slices;
    uint64_t at = 0, word;
    if (!crc->reflected) state = swap_bytes(state);
    for (; at + 8 <= span.size; at += 8) {
        memcpy(&word, span.data + at, 8);
        word = ordered(word, true) ^ state;
        state = slices[7][word & 255] ^ slices[6][word >> 8 & 255] ^ slices[5][word >> 16 & 255] ^
                slices[4][word >> 24 & 255] ^ slices[3][word >> 32 & 255] ^ slices[2][word >> 40 & 255] ^
                slices[1][word >> 48 & 255] ^ slices[0][word >> 56];
    }
    for (; at < span.size; at++) state = slices[0][(state ^ span.data[at]) & 255] ^ state >> 8;
    return crc->reflected ? state : swap_bytes(state);
}

/* With words and a modulus of up to 32 bits, the sums of a block cannot overflow. */
uint64_t word_sum(Span span, uint64_t modulus, uint64_t word, bool running) {
    uint64_t sum = 0, sum_of_sums = 0;
    for (uint64_t at = 0; at < span.size;) {
        uint64_t stop = Py_MIN(span.size, at + 4096 * word);
        if (word == 1) {
            for (; at < stop; at++) sum_of_sums += sum += span.data[at];
        }
        while (at < stop) {
            uint64_t value = 0;
            for (uint64_t left = word; left; left--, at++) value = value << 8 | (at < stop ? span.data[at] : 0);
            sum_of_sums += sum += value;
        }
        sum %= modulus;
        sum_of_sums %= modulus;
    }
    return running ? sum_of_sums : sum;
}
