/* Runs code that program.c has checked. instructions.h says what each instruction does.
 *
 * An object register owns its object, or is NULL. A callee's registers lie above its caller's, and nothing is
 * cleared on a return: what is left behind goes when it is overwritten, or when the run ends. */
#include "steps.h"

/* These leave the operand in `value`, or in a span. */
#define VALUE(n) REQUIRE(value = value_at(o, pc + n))
#define SPAN(n, into) REQUIRE(span_at(buffer, r, o, pc + n, &into))

#define STOP(why) do { outcome = (why); goto stop; } while (0)
#define REQUIRE(test) do { if (UNLIKELY(!(test))) goto decline; } while (0)
#define STEP(call) do { if (UNLIKELY((outcome = (call)) != DONE)) goto stop; } while (0)
#define RESERVE(more) \
    if (UNLIKELY(buffer.size + (more) + 8 > buffer.capacity)) \
        REQUIRE((buffer = grown(&m->store, buffer, more)).capacity)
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

static Outcome execute(Machine *m, const Word *pc, const Arguments *arguments, PyObject **result) {
    uint64_t *r = m->integers;
    PyObject **o = m->objects, *value;
    Buffer buffer = to_read(m);
    Outcome outcome;
    Span span, other;
    int64_t number;
    const Word *jumped_to = NULL;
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
    DO(WAIT, if (buffer.size < SUM(1)) return LACKING)
    DO(DECLINE, return DECLINED)
    DO(FAIL, STOP(FAILED))
    DO(TRY,
       m->handler.frame = (Frame){pc[1].place, r, o};
       m->handler.depth = m->depth;
       Py_XSETREF(m->handler.swapped, Py_XNewRef(m->swapped)))
    DO(END_TRY, m->handler.frame.pc = NULL)
    DO(JUMP,
       if (is_same(pc[1].place, jumped_to)) GO(jumped_to);
       GO(jumped_to = pc[1].place))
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
    DO(PADDED, SPAN(2, span); REQUIRE(SUM(7) <= INT32_MAX); GIVE(padded(span, SUM(7))))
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
    m.integers[1] = arguments->number, m.integers[2] = m.integers[3] = 0;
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
