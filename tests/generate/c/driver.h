/* One line of the driver's input. See programs.py. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

struct job {
    char verb;
    int is_server, phase, is_serial, value, is_closed;
    size_t step, capacity, size;
    uint64_t variables[16];
    uint8_t *data;
};

#ifdef __clang__
#define EXPORTED
#else
#define EXPORTED __attribute__((externally_visible))
#endif

EXPORTED void print_hex(const uint8_t *data, size_t size);
