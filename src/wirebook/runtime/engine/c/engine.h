/* What the engine's files share. docs/engine.md says how they fit together. */
#pragma once

#define PY_SSIZE_T_CLEAN
#include <Python.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "instructions.h"

#ifdef Py_GIL_DISABLED
#error "The engine reads lists and its caches without locks."
#endif

#ifdef __GNUC__
#define UNLIKELY(test) __builtin_expect(!!(test), 0)
#define INLINE static inline __attribute__((always_inline))
#else
#define UNLIKELY(test) (test)
#define INLINE static __forceinline
#endif
#define LIKELY(test) (!UNLIKELY(!(test)))

#define NUMBERED(name, signature) OP_##name,
enum { INSTRUCTIONS(NUMBERED) OP_COUNT_OF_ALL };

/* A run that needs more declines. */
enum { MAX_INTEGERS = 4096, MAX_OBJECTS = 2048, MAX_CALLS = 512 };

/* How a run, or a step of one, ends. */
typedef enum {
    DONE,
    FAILED,   /* the Python codec would raise an error here */
    DECLINED, /* only the Python codec can tell */
    LACKING,  /* a stream must bring more bytes */
    RAISED,   /* an exception is set */
} Outcome;

enum { UNSIGNED, SIGNED, REAL, TRUTH };
typedef struct {
    uint8_t kind, bits, size, spare_bits;
    uint8_t shift; /* puts a number where a store of 8 bytes starts */
    bool little;
} Format;

enum { ASCII, LATIN_1, UTF_8, UTF_16_LE, UTF_16_BE, KEEPS_INVALID = 8 };

typedef struct {
    PyTypeObject *cls;
    Py_ssize_t count;
    Py_ssize_t offsets[]; /* of its fields, in their order */
} Record;

/* A dict, and its latest answers by a key that costs no object. */
typedef struct {
    PyObject *dict;
    bool of_cases; /* Then it gives numbers for classes, and else objects for numbers. */
    struct Answer {
        uint64_t key;
        union {
            PyObject *value;
            int64_t number;
        };
    } cache[256];
} Table;

typedef struct {
    bool reflected;
    uint64_t slices[8][256];
} Crc;

/* A word of code, once program.c has checked it and put pointers for its indexes. */
typedef union Word {
    int64_t number;
    uint64_t bits;
    double real;
    Format format;
    const union Word *place;
    PyObject *object;
    PyTypeObject *cls;
    const Record *record;
    Table *table;
    const Crc *crc;
} Word;

typedef struct {
    Record *record;
    Table *table;
    Crc *crc;
} Derived;

typedef struct {
    PyObject_HEAD
    PyObject *constants;
    Derived *derived; /* for each constant */
    Word *code;
    bool *starts;     /* for each word, whether an instruction starts there */
    Py_ssize_t size;
} Program;

typedef struct {
    const uint8_t *data;
    uint64_t size;
} Span;

/* What a run reads or writes. It goes by value, so that it can stay in the processor's registers. */
typedef struct {
    uint8_t *data;
    uint64_t size;
    uint64_t capacity; /* 0 while reading, and after a failure to grow. A `reserve` leaves 8 bytes to spare. */
} Buffer;

/* The memory of a buffer that is written. */
typedef struct {
    uint8_t *heap, first[1024];
} Store;

typedef struct {
    PyObject *subject; /* goes into object register 1 */
    uint64_t number;   /* goes into integer register 1 */
    const uint64_t *state;
    uint64_t state_size;
} Arguments;

/* program.c */
extern PyTypeObject ProgramType;
const Word *routine_at(Program *program, Py_ssize_t place);
Py_ssize_t slot_offset(PyObject *cls, const char *name);

/* run.c */
Outcome run(const Word *routine, const Arguments *arguments, PyObject **result);

/* function.c */
extern PyTypeObject FunctionType;
Outcome run_function(PyObject *function, PyObject *subject, uint64_t number, PyObject **result);

/* The module's functions: reader.c, noise.c, stuffing.c, json.c, json_text.c, capture.c and udp.c */
PyObject *reader_method(PyObject *module, PyObject *cls);
PyObject *pass_over_noise(PyObject *module, PyObject *args);
PyObject *undo_cobs(PyObject *module, PyObject *data);
PyObject *undo_escapes(PyObject *module, PyObject *const *args, Py_ssize_t count);
PyObject *json_form(PyObject *module, PyObject *const *args, Py_ssize_t count);
PyObject *json_text(PyObject *module, PyObject *const *args, Py_ssize_t count);
PyObject *usual_packets(PyObject *module, PyObject *args);
PyObject *usual_segment(PyObject *module, PyObject *const *args, Py_ssize_t count);
PyObject *receive_datagram(PyObject *module, PyObject *descriptor);
PyObject *send_datagram(PyObject *module, PyObject *const *args, Py_ssize_t count);

/* values.c */
enum { LEAST_SMALL = -5, SMALL_COUNT = 262 };
extern PyObject *small_integers[SMALL_COUNT];
Outcome outcome_of_exception(void);
PyObject *padded(Span span, uint64_t size);
PyObject *look_up(Table *table, uint64_t key, PyObject *boxed_key);
PyObject *float_from_bits(uint64_t bits, Format format);
bool float_to_bits(PyObject *value, Format format, uint64_t *bits);
bool unbox_unsigned(PyObject *value, uint64_t *number);

/* text.c */
int64_t find(Span span, PyObject *pattern, uint64_t unit);
PyObject *decode_text(Span span, int64_t encoding);
bool store_utf_16(uint8_t *data, PyObject *text, bool little, uint64_t *size);
PyObject *encode_text(PyObject *text, int64_t encoding);

/* output.c */
Buffer grown(Store *store, Buffer buffer, uint64_t more);
void patch(Buffer buffer, uint64_t start, uint64_t size, uint64_t tail);

/* lists.c */
PyObject *load_list(const uint8_t *data, uint64_t count, Format format);
bool store_list(uint8_t *data, PyObject *list, Format format);

/* checksums.c */
Crc *new_crc(uint64_t polynomial, bool reflected);
uint64_t update_crc(const Crc *crc, uint64_t state, Span span);
uint64_t word_sum(Span span, uint64_t modulus, uint64_t word, bool running);
