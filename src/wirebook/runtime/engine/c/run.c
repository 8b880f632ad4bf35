/* Runs code that program.c has checked. instructions.h says what each instruction does.
 *
 * An object register owns its object, or is NULL. A callee's registers lie above its caller's, and nothing is
 * cleared on a return: what is left behind goes when it is overwritten, or when the run ends. */
#include "inline.h"

#include <math.h>

typedef struct {
    const Word *pc;
    uint64_t *r;
    PyObject **o;
} Frame;

typedef struct {
    uint64_t integers[MAX_INTEGERS], *integers_used;
    PyObject *objects[MAX_OBJECTS], **objects_used;
    Frame calls[MAX_CALLS];
    int depth;
    struct {
        Frame frame; /* its pc is NULL if no TRY is open */
        int depth;
        PyObject *swapped;
    } handler;
    PyObject *source;  /* of the input */
    Py_buffer view;    /* keeps a bytearray from moving */
    Span input;        /* as READ found it */
    PyObject *swapped; /* the bytes that stand in for the input, if any */
    PyObject *notes;
    Store store;
} Machine;

/* The operands of the present instruction, counted from 1. */
#define I(n) r[pc[n].number]
#define O(n) o[pc[n].number]
#define K(n) pc[n].bits
#define SUM(n) (I(n) + K(n + 1))
#define VALUE(n) REQUIRE(value = value_at(o, pc + n))
#define SPAN(n, into) REQUIRE(span_at(buffer, r, o, pc + n, &into))

#define STOP(why) do { outcome = (why); goto stop; } while (0)
#define REQUIRE(test) do { if (UNLIKELY(!(test))) goto decline; } while (0)
#define STEP(call) do { if (UNLIKELY((outcome = (call)) != DONE)) goto stop; } while (0)
#define RESERVE(more) \
    if (UNLIKELY(buffer.size + (more) + 8 > buffer.capacity)) REQUIRE((buffer = grown(&m->store, buffer, more)).capacity)
#define PUT(number, format) \
    RESERVE(0); \
    store(buffer.data + buffer.size, number, format); \
    buffer.size += format.size
/* Puts a new reference into the first operand. */
#define GIVE(made) do { \
        PyObject *new_ = (made), *old_; \
        if (UNLIKELY(!new_)) goto exception; \
        old_ = O(1), O(1) = new_; \
        Py_XDECREF(old_); \
    } while (0)

#define SIZED(name, signature) SIZE_OF_##name = sizeof(signature),
enum { INSTRUCTIONS(SIZED) };

/* With a jump of its own at the end of each instruction, the processor predicts them far better. */
#ifdef __GNUC__
#define LABEL(name, signature) &&do_##name,
#define DISPATCH() goto *labels[pc->number]
#else
#define LABEL(name, signature) case OP_##name: goto do_##name;
#define DISPATCH() goto dispatch
#endif
#define GO(place_) do { pc = (place_); DISPATCH(); } while (0)
#define DO(name, ...) do_##name: { __VA_ARGS__; } GO(pc + SIZE_OF_##name);
#define JUMP_IF(name, test) DO(name, if (test) GO(pc[SIZE_OF_##name - 1].place))

INLINE PyObject *value_at(PyObject **o, const Word *pc) {
    PyObject *holder = O(0);
    if (UNLIKELY(!holder) || !pc[1].cls) return holder;
    return UNLIKELY(!Py_IS_TYPE(holder, pc[1].cls)) ? NULL : *(PyObject **)((char *)holder + pc[2].number);
}

/* It is cut to the buffer, as a slice is in Python. */
INLINE bool span_at(Buffer buffer, uint64_t *r, PyObject **o, const Word *pc, Span *span) {
    if (pc->number) return bytes_of(O(0), span);
    uint64_t start = SUM(1), stop = SUM(3);
    if (UNLIKELY((int64_t)(start | stop) < 0)) return false;
    stop = Py_MIN(stop, buffer.size);
    start = Py_MIN(start, stop);
    *span = (Span){buffer.data + start, stop - start};
    return true;
}

INLINE bool has(Buffer buffer, uint64_t at, uint64_t size) { return at <= buffer.size && size <= buffer.size - at; }

INLINE Buffer to_read(Machine *m) {
    Span span = m->input;
    if (m->swapped) bytes_of(m->swapped, &span);
    return (Buffer){(uint8_t *)span.data, span.size, 0};
}

INLINE bool take_input(Machine *m, PyObject *source) {
    if (!source || m->source) return false;
    if (PyBytes_CheckExact(source)) {
        bytes_of(source, &m->input);
    } else if (PyObject_GetBuffer(source, &m->view, PyBUF_SIMPLE)) {
        return PyErr_Clear(), false;
    } else {
        m->input = (Span){m->view.buf, (uint64_t)m->view.len};
    }
    return (m->source = Py_NewRef(source));
}

static Outcome load_varint(Buffer buffer, uint64_t at, uint64_t end, unsigned bits, uint64_t *number, uint64_t *after) {
    uint64_t value = 0;
    for (unsigned shift = 0; shift < bits; shift += 7, at++) {
        if (at >= end || at >= buffer.size) return LACKING;
        uint64_t group = buffer.data[at] & 0x7f;
        value |= group << shift;
        if (buffer.data[at] < 0x80) {
            if (bits - shift < 7 && group >> (bits - shift)) break;
            return *number = value, *after = at + 1, DONE;
        }
    }
    return FAILED;
}

/* A value between two steps is left to Python, which knows what is only noise. */
INLINE bool unscale(PyObject *value, const Word *pc, uint64_t *raw) {
    double real, times = pc[0].real, plus = pc[1].real, over = pc[2].real;
    if (!unbox_real(value, &real)) return false;
    volatile double product = real * over; /* so that it is rounded by itself, as in Python */
    double steps = product - plus;
    steps = rint(UNLIKELY(times != 1) ? steps / times : steps);
    if (!(pc[4].real <= steps && steps <= pc[5].real)) return false;
    *raw = (uint64_t)(int64_t)steps;
    return pc[3].number || (steps * times + plus) / over == real; /* Only the division rounds. */
}

INLINE PyObject *named(Table *table, uint64_t number) {
    struct Answer *answer = answer_for(table, number);
    if (answer->key == number && answer->value) return Py_NewRef(answer->value);
    PyObject *boxed = box(number), *found = boxed ? look_up(table, number, boxed) : NULL;
    if (!found && !PyErr_Occurred()) return boxed;
    Py_XDECREF(boxed);
    return found;
}

INLINE bool case_of(Table *table, PyObject *value, int64_t *number) {
    uint64_t key = (uintptr_t)Py_TYPE(value);
    struct Answer *answer = answer_for(table, key);
    if (LIKELY(answer->key == key)) return *number = answer->number, true; /* No class is at address 0. */
    PyObject *found = PyDict_GetItem(table->dict, (PyObject *)Py_TYPE(value));
    if (!found || !unbox(found, number)) return false;
    *answer = (struct Answer){key, .number = *number};
    return true;
}

INLINE const Word *chosen(const Word *jumps, uint64_t count, uint64_t index) {
    return index < count ? jumps[SIZE_OF_JUMP * index + 1].place : jumps + SIZE_OF_JUMP * count;
}

INLINE PyObject *make(const Record *record, PyObject **values) {
    PyObject *made = PyObject_New(PyObject, record->cls);
    for (Py_ssize_t index = 0, count = made ? record->count : 0; index < count; index++) {
        *(PyObject **)((char *)made + record->offsets[index]) = values[index]; /* NULL is an unset field */
        values[index] = NULL;
    }
    return made;
}

INLINE PyObject *new_tuple(PyObject **items, int64_t count) {
    PyObject *tuple = PyTuple_New((Py_ssize_t)count);
    for (Py_ssize_t index = 0; tuple && index < count; index++) PyTuple_SET_ITEM(tuple, index, Py_NewRef(items[index]));
    return tuple;
}

/* Takes the reference, if it succeeds. */
INLINE bool append(PyObject *list, PyObject *item) {
#ifndef Py_GIL_DISABLED
    Py_ssize_t size = Py_SIZE(list);
    if (size < ((PyListObject *)list)->allocated) return PyList_SET_ITEM(list, size, item), Py_SET_SIZE(list, size + 1), true;
#endif
    if (PyList_Append(list, item)) return false;
    Py_DECREF(item);
    return true;
}

/* With a position, notes it unless there is an earlier one. Gives the first position, or -1. */
static bool first_note(Machine *m, Span span, uint64_t link, const uint64_t *position, int64_t *first) {
    PyObject *key = PyBytes_FromStringAndSize(NULL, (Py_ssize_t)span.size + 8), *boxed = NULL, *found = NULL;
    if (key) {
        memcpy(PyBytes_AS_STRING(key), &link, 8);
        memcpy(PyBytes_AS_STRING(key) + 8, span.data, (size_t)span.size);
    }
    if (key && (m->notes || (m->notes = PyDict_New()))) {
        if (!position) found = PyDict_GetItemWithError(m->notes, key);
        else if ((boxed = box(*position))) found = PyDict_SetDefault(m->notes, key, boxed);
    }
    if (!found || !unbox(found, first)) *first = -1;
    Py_XDECREF(key);
    Py_XDECREF(boxed);
    return !PyErr_Occurred();
}

static Outcome execute(Machine *m, const Word *pc, const Arguments *arguments, PyObject **result) {
    uint64_t *r = m->integers;
    PyObject **o = m->objects, *value;
    Buffer buffer = to_read(m);
    Outcome outcome;
    Span span, other;
    int64_t number;
#ifdef __GNUC__
    static const void *const labels[] = {INSTRUCTIONS(LABEL)};
    DISPATCH();
#else
dispatch:
    switch (pc->number) { INSTRUCTIONS(LABEL) }
#endif

    /* Control */
    DO(ENTER,
       REQUIRE(pc[1].number <= m->integers + MAX_INTEGERS - r && pc[2].number <= m->objects + MAX_OBJECTS - o);
       for (; m->integers_used < r + K(1); m->integers_used += 4) memset(m->integers_used, 0, 4 * sizeof *r);
       for (; m->objects_used < o + K(2); m->objects_used += 2) m->objects_used[0] = m->objects_used[1] = NULL;
       r[0] = 0)
    DO(CALL,
       REQUIRE(m->depth < MAX_CALLS);
       m->calls[m->depth++] = (Frame){pc + SIZE_OF_CALL, r, o};
       r += K(2), o += K(3);
       GO(pc[1].place))
    DO(RETURN,
       if (!m->depth) {
           REQUIRE(*result = o[1]);
           return o[1] = NULL, DONE;
       }
       Frame *caller = &m->calls[--m->depth];
       r = caller->r, o = caller->o;
       GO(caller->pc))
    DO(LACK, return LACKING)
    DO(DECLINE, return DECLINED)
    DO(FAIL, STOP(FAILED))
    DO(TRY,
       m->handler.frame = (Frame){pc[1].place, r, o};
       m->handler.depth = m->depth;
       Py_XSETREF(m->handler.swapped, Py_XNewRef(m->swapped)))
    DO(END_TRY, m->handler.frame.pc = NULL)
    DO(JUMP, GO(pc[1].place))
    DO(SWITCH, GO(chosen(pc + SIZE_OF_SWITCH, K(3), I(1) - K(2))))
    DO(SWITCH_CLASS,
       VALUE(1);
       REQUIRE(case_of(pc[4].table, value, &number));
       GO(chosen(pc + SIZE_OF_SWITCH_CLASS, K(5), (uint64_t)number)))
    JUMP_IF(IF_EQUAL, I(1) == SUM(2))
    JUMP_IF(IF_UNEQUAL, I(1) != SUM(2))
    JUMP_IF(IF_LESS, (int64_t)I(1) < (int64_t)SUM(2))
    JUMP_IF(IF_NOT_LESS, (int64_t)I(1) >= (int64_t)SUM(2))
    JUMP_IF(IF_BELOW, I(1) < SUM(2))
    JUMP_IF(IF_NOT_BELOW, I(1) >= SUM(2))
    DO(IF_NONE, VALUE(1); if (value == Py_None) GO(pc[4].place))
    DO(IF_SOME, VALUE(1); if (value != Py_None) GO(pc[4].place))
    DO(IF_NEXT,
       REQUIRE((value = O(2)) && is_list(value));
       uint64_t index = ++I(3);
       if (index < (uint64_t)Py_SIZE(value)) {
           GIVE(Py_NewRef(items_in(value)[index]));
           GO(pc[4].place);
       })

    /* Integers */
    DO(SET, I(1) = SUM(2))
    DO(ADD, I(1) = I(2) + SUM(3))
    DO(SUBTRACT, I(1) = I(2) - SUM(3))
    DO(MULTIPLY, I(1) = I(2) * SUM(3))
    DO(DIVIDE,
       int64_t left = (int64_t)I(2), right = (int64_t)SUM(3);
       REQUIRE(right);
       I(1) = right == -1 ? 0 - I(2) : (uint64_t)(left / right - (left % right && (left ^ right) < 0)))
    DO(MODULO,
       int64_t left = (int64_t)I(2), right = (int64_t)SUM(3);
       REQUIRE(right);
       int64_t rest = right == -1 ? 0 : left % right;
       I(1) = (uint64_t)(rest && (rest ^ right) < 0 ? rest + right : rest))
    DO(AND, I(1) = I(2) & SUM(3))
    DO(OR, I(1) = I(2) | SUM(3))
    DO(XOR, I(1) = I(2) ^ SUM(3))
    DO(SHIFT_LEFT, I(1) = SUM(3) < 64 ? I(2) << SUM(3) : 0)
    DO(SHIFT_RIGHT, I(1) = (uint64_t)((int64_t)I(2) >> Py_MIN(SUM(3), 63u)))
    DO(SHIFT_UNSIGNED, I(1) = SUM(3) < 64 ? I(2) >> SUM(3) : 0)
    DO(STATE, REQUIRE(K(2) < arguments->state_size); I(1) = arguments->state[K(2)])

    /* From integers to objects, and back */
    DO(BOX, GIVE(box(SUM(2))))
    DO(BOX_UNSIGNED, GIVE(box_unsigned(SUM(2))))
    DO(BOOLEAN, GIVE(Py_NewRef(I(2) ? Py_True : Py_False)))
    DO(NAMED, GIVE(named(pc[3].table, I(2))))
    DO(SCALE, GIVE(PyFloat_FromDouble((double)(int64_t)(I(2) * K(3) + K(4)) / pc[5].real)))
    DO(FLOAT, GIVE(float_from_bits(I(2), pc[3].format)))
    DO(UNBOX,
       VALUE(2);
       REQUIRE(unbox(value, &number) && between(number, pc[5].number, pc[6].number));
       I(1) = (uint64_t)number)
    DO(UNBOX_UNSIGNED, VALUE(2); REQUIRE(unbox_unsigned(value, &I(1)) && K(5) <= I(1) && I(1) <= K(6)))
    DO(LOW_BITS, VALUE(2); REQUIRE(PyLong_Check(value)); I(1) = PyLong_AsUnsignedLongLongMask(value))
    DO(UNSCALE, VALUE(2); REQUIRE(unscale(value, pc + 5, &I(1))))
    DO(FLOAT_BITS, VALUE(2); REQUIRE(float_to_bits(value, pc[5].format, &I(1))))

    /* Objects */
    DO(CONSTANT, GIVE(Py_NewRef(pc[2].object)))
    DO(COPY, VALUE(2); GIVE(Py_NewRef(value)))
    DO(EXPECT, VALUE(1); REQUIRE(Py_IS_TYPE(value, pc[4].cls)))
    DO(MAKE, GIVE(make(pc[2].record, &O(3))))
    DO(TUPLE,
       for (uint64_t index = 0; index < K(3); index++) REQUIRE((&O(2))[index]);
       GIVE(new_tuple(&O(2), pc[3].number)))
    DO(NEW_LIST, GIVE(PyList_New(0)))
    DO(APPEND,
       REQUIRE(O(1) && O(2) && PyList_CheckExact(O(1)));
       if (!append(O(1), O(2))) goto exception;
       O(2) = NULL)
    DO(COUNT, VALUE(2); REQUIRE(is_list(value)); I(1) = (uint64_t)Py_SIZE(value))
    DO(ITEM,
       VALUE(2);
       REQUIRE(is_list(value) && I(5) < (uint64_t)Py_SIZE(value));
       GIVE(Py_NewRef(items_in(value)[I(5)])))
    DO(PYTHON,
       for (uint64_t index = 0; index < K(4); index++) REQUIRE((&O(3))[index]);
       GIVE(PyObject_Vectorcall(pc[2].object, &O(3), (size_t)K(4), NULL)))

    /* Bytes */
    DO(LENGTH, I(1) = buffer.size)
    DO(SIZE, REQUIRE(bytes_of(O(2), &span)); I(1) = span.size)
    DO(BYTES, SPAN(2, span); GIVE(new_bytes(span)))
    DO(FIND, SPAN(2, span); I(1) = (uint64_t)find(span, pc[7].object, K(8)))
    DO(STARTS,
       SPAN(2, span);
       SPAN(7, other);
       I(1) = other.size <= span.size && !memcmp(span.data, other.data, (size_t)other.size))
    DO(ENDS,
       SPAN(2, span);
       SPAN(7, other);
       I(1) = other.size <= span.size && !memcmp(span.data + span.size - other.size, other.data, (size_t)other.size))
    DO(CRC, SPAN(2, span); I(1) = update_crc(pc[7].crc, I(1), span))
    DO(SUM, SPAN(2, span); I(1) = word_sum(span, K(7), K(8), K(9)))

    /* Reading */
    DO(READ, REQUIRE(take_input(m, O(1))); buffer = to_read(m))
    DO(SWAP_BUFFER, value = O(1), O(1) = m->swapped, m->swapped = value; buffer = to_read(m))
    DO(LOAD_BYTE, REQUIRE(SUM(2) < buffer.size); I(1) = buffer.data[SUM(2)])
    DO(LOAD,
       REQUIRE(has(buffer, SUM(2), pc[4].format.size));
       I(1) = load(buffer.data + SUM(2), buffer.size - SUM(2), pc[4].format))
    DO(LOAD_BOXED_BYTE,
       REQUIRE(SUM(2) < buffer.size);
       GIVE(Py_NewRef(small_integers[buffer.data[SUM(2)] - LEAST_SMALL])))
    DO(LOAD_BOXED,
       REQUIRE(has(buffer, SUM(2), pc[4].format.size));
       GIVE(box(load(buffer.data + SUM(2), buffer.size - SUM(2), pc[4].format))))
    DO(LOAD_VARINT,
       outcome = load_varint(buffer, SUM(3), SUM(5), (unsigned)K(7), &I(1), &I(2));
       STEP(outcome == LACKING && !K(8) ? FAILED : outcome))
    DO(LOAD_LIST,
       REQUIRE(I(4) <= INT32_MAX && has(buffer, SUM(2), (I(4) * pc[5].format.bits + 7) / 8));
       GIVE(load_list(buffer.data + SUM(2), I(4), pc[5].format)))
    DO(TEXT,
       SPAN(2, span);
       if (K(8)) span.size = before_zero(span);
       GIVE(decode_text(span, pc[7].number)))

    /* Writing */
    DO(WRITE, buffer = (Buffer){m->store.first, 0, sizeof m->store.first})
    DO(ENCODE,
       VALUE(2);
       GIVE((K(5) & 7) <= UTF_8 && is_ascii(value) ? Py_NewRef(value) : encode_text(value, pc[5].number)))
    DO(HOLDS,
       VALUE(2);
       REQUIRE(is_text(value));
       if (!K(5) && bytes_of(value, &span)) I(1) = before_zero(span) < span.size;
       else if ((number = PyUnicode_FindChar(value, (Py_UCS4)K(5), 0, PY_SSIZE_T_MAX, 1)) < -1) goto exception;
       else I(1) = number >= 0)
    DO(PUT, PUT(SUM(1), pc[3].format))
    DO(PUT_UNBOXED,
       VALUE(1);
       REQUIRE(unbox(value, &number) && between(number, pc[4].number, pc[5].number));
       PUT((uint64_t)number, pc[6].format))
    DO(PUT_UNBOXED_BYTE,
       VALUE(1);
       REQUIRE(unbox(value, &number) && between(number, 0, 255));
       RESERVE(0);
       buffer.data[buffer.size++] = (uint8_t)number)
    DO(PUT_VARINT,
       uint64_t rest = I(1);
       RESERVE(10);
       for (; rest > 0x7f; rest >>= 7) buffer.data[buffer.size++] = (uint8_t)(rest | 0x80);
       buffer.data[buffer.size++] = (uint8_t)rest)
    DO(PUT_LIST,
       VALUE(1);
       REQUIRE(is_list(value));
       uint64_t size = ((uint64_t)Py_SIZE(value) * pc[4].format.bits + 7) / 8;
       RESERVE(size);
       REQUIRE(store_list(buffer.data + buffer.size, value, pc[4].format));
       buffer.size += size)
    DO(PUT_BYTES,
       REQUIRE(bytes_of(O(1), &span));
       RESERVE(span.size);
       memcpy(buffer.data + buffer.size, span.data, (size_t)span.size);
       buffer.size += span.size)
    DO(PUT_UTF_16,
       uint64_t size;
       VALUE(1);
       REQUIRE(is_text(value));
       RESERVE(4 * (uint64_t)PyUnicode_GET_LENGTH(value));
       REQUIRE(store_utf_16(buffer.data + buffer.size, value, K(4), &size));
       buffer.size += size)
    DO(PUT_PADDED,
       REQUIRE(bytes_of(O(1), &span) && span.size <= K(2));
       RESERVE(K(2));
       for (uint64_t at = span.size & ~7ull; at < K(2); at += 8) memset(buffer.data + buffer.size + at, 0, 8);
       memcpy(buffer.data + buffer.size, span.data, (size_t)span.size);
       buffer.size += K(2))
    DO(FILL,
       REQUIRE(SUM(2) <= INT32_MAX && bytes_of(pc[1].object, &span) && span.size <= INT32_MAX);
       RESERVE(SUM(2) * span.size);
       for (uint64_t left = span.size ? SUM(2) : 0; left; left--, buffer.size += span.size)
           memcpy(buffer.data + buffer.size, span.data, (size_t)span.size))
    DO(PATCH,
       REQUIRE(I(3) <= buffer.size && I(1) <= I(3) && I(2) <= I(3) - I(1));
       RESERVE(buffer.size - I(3));
       patch(buffer, I(1), I(2), I(3));
       buffer.size -= I(2))
    DO(NOTE,
       int64_t first;
       uint64_t position = SUM(2);
       SPAN(1, span);
       if (!first_note(m, span, I(6), &position, &first)) goto exception)
    DO(RECALL,
       int64_t first;
       SPAN(2, span);
       if (!first_note(m, span, I(7), NULL, &first)) goto exception;
       I(1) = (uint64_t)first)

decline:
    return DECLINED;
exception:
    outcome = outcome_of_exception();
stop:
    if (outcome != FAILED || !m->handler.frame.pc) return outcome;
    pc = m->handler.frame.pc, r = m->handler.frame.r, o = m->handler.frame.o;
    m->depth = m->handler.depth;
    m->handler.frame.pc = NULL;
    Py_XSETREF(m->swapped, Py_XNewRef(m->handler.swapped));
    buffer = to_read(m);
    DISPATCH();
}

Outcome run(const Word *routine, const Arguments *arguments, PyObject **result) {
    Machine m; /* Too large to clear. ENTER clears the registers as they come into use. */
    m.integers[1] = arguments->numbers[0], m.integers[2] = arguments->numbers[1], m.integers[3] = 0;
    m.objects[0] = NULL, m.objects[1] = Py_NewRef(arguments->subject);
    m.integers_used = m.integers + 4, m.objects_used = m.objects + 2;
    m.depth = 0;
    m.handler.frame.pc = NULL;
    m.handler.swapped = m.swapped = m.notes = m.source = m.view.obj = NULL;
    m.input = (Span){m.store.first, 0};
    m.store.heap = NULL;

    Outcome outcome = execute(&m, routine, arguments, result);

    for (PyObject **each = m.objects; each < m.objects_used; each++) Py_XDECREF(*each);
    Py_XDECREF(m.handler.swapped);
    Py_XDECREF(m.swapped);
    Py_XDECREF(m.notes);
    if (m.view.obj) PyBuffer_Release(&m.view);
    Py_XDECREF(m.source);
    if (m.store.heap) PyMem_Free(m.store.heap);
    return outcome;
}
