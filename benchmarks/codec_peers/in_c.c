/* Four KGS messages in careful, quick C: the limit for code that builds Python objects.
 *
 * It makes the checks that Wirebook makes, and the same objects, whose slots it fills without calling their
 * classes. It knows only the tree records that the benchmark uses, and needs a little-endian processor. */
#define PY_SSIZE_T_CLEAN
#include <Python.h>
#include <math.h>
#include <stdbool.h>
#include <structmember.h>

enum { ADD_TIME, MSG_ROOM, UPD_GAMES, SET_TREE, GAME, USER, ADD_NODE, MOVE, CLOCK, COMMENT, LABEL, CLASSES };
static struct {
    PyTypeObject *type;
    Py_ssize_t offsets[13];
} classes[CLASSES];

/* The member of an enum or a flag set, by a cache in front of a Python function. */
enum { COLOUR, GAMETYPE, USER_FLAG, GAME_FLAG, ENUMS };
static struct {
    PyObject *convert, *members[251];
    uint32_t numbers[251];
} enums[ENUMS];

static PyObject *set_up(PyObject *self, PyObject *given) {
    for (int index = 0; index < CLASSES; index++) {
        PyObject *type = PyTuple_GetItem(given, index), *names = PyObject_GetAttrString(type, "__struct_fields__");
        classes[index].type = (PyTypeObject *)Py_NewRef(type);
        for (Py_ssize_t at = 0; at < PyTuple_Size(names); at++) {
            PyObject *member = PyObject_GetAttr(type, PyTuple_GET_ITEM(names, at));
            classes[index].offsets[at] = ((PyMemberDescrObject *)member)->d_member->offset;
        }
    }
    for (int index = 0; index < ENUMS; index++)
        enums[index].convert = Py_NewRef(PyTuple_GetItem(given, CLASSES + index));
    Py_RETURN_NONE;
}

#define FIELD(record, cls, index) (*(PyObject **)((char *)(record) + classes[cls].offsets[index]))

static void *refuse(const char *why) {
    if (!PyErr_Occurred()) PyErr_SetString(PyExc_ValueError, why);
    return NULL;
}

/* Decoding */

#define LOAD(type, at) ({ type number_; memcpy(&number_, at, sizeof number_); number_; })
#define INT(type, at) PyLong_FromLong(LOAD(type, at))
#define MAKE(cls, ...) ({ PyObject *values_[] = {__VA_ARGS__}; make(cls, values_, sizeof values_ / sizeof *values_); })

static inline PyObject *make(int cls, PyObject **values, int count) {
    bool is_whole = true;
    for (int at = 0; at < count; at++) is_whole &= values[at] != NULL;
    PyObject *record = is_whole ? classes[cls].type->tp_alloc(classes[cls].type, 0) : NULL;
    for (int at = 0; at < count; at++) {
        if (record) FIELD(record, cls, at) = values[at];
        else Py_XDECREF(values[at]);
    }
    return record;
}

static inline PyObject *member(int which, uint32_t number) {
    PyObject **kept = &enums[which].members[number % 251];
    if (!*kept || enums[which].numbers[number % 251] != number) {
        Py_XSETREF(*kept, PyObject_CallFunction(enums[which].convert, "I", number));
        enums[which].numbers[number % 251] = number;
    }
    return Py_XNewRef(*kept);
}

static inline PyObject *read_name(const uint8_t *at) {
    return PyUnicode_DecodeASCII((const char *)at, strnlen((const char *)at, 10), NULL);
}

static PyObject *read_text(const uint8_t **at, const uint8_t *end) {
    const uint8_t *start = *at, *stop = start;
    int order = -1;
    while (end - stop >= 2 && LOAD(uint16_t, stop)) stop += 2;
    if (end - stop < 2) *at = stop = end;
    else *at = stop + 2;
    return PyUnicode_DecodeUTF16((const char *)start, stop - start, NULL, &order);
}

static inline PyObject *read_user(const uint8_t *at) {
    return MAKE(USER, read_name(at), member(USER_FLAG, LOAD(uint32_t, at + 10) & 0xffffff), INT(uint8_t, at + 13));
}

static inline PyObject *read_game(const uint8_t **next, const uint8_t *end) {
    const uint8_t *at = *next;
    if (end - at < 58) return refuse("cut short");
    *next += 58;
    return MAKE(GAME, INT(uint16_t, at), member(GAMETYPE, at[2]), read_user(at + 3), read_user(at + 17),
                read_user(at + 31), INT(uint8_t, at + 45), INT(int8_t, at + 46),
                PyFloat_FromDouble(LOAD(int16_t, at + 47) / 2.0), INT(int16_t, at + 49),
                member(GAME_FLAG, LOAD(uint16_t, at + 51)), INT(uint32_t, at + 53), PyBool_FromLong(at[57]),
                (int8_t)at[46] < 0 ? read_text(next, end) : Py_NewRef(Py_None));
}

static inline PyObject *read_record(const uint8_t **next, const uint8_t *end) {
    const uint8_t *at = *next;
#define TAKE(size) if (end - at < size) return refuse("cut short"); *next += size
    switch (*at) {
    case 127: TAKE(6); return MAKE(ADD_NODE, INT(int32_t, at + 2));
    case 14: TAKE(4); return MAKE(MOVE, member(COLOUR, at[1]), INT(uint8_t, at + 2), INT(uint8_t, at + 3));
    case 18: TAKE(10);
        return MAKE(CLOCK, member(COLOUR, at[1]), INT(uint32_t, at + 2),
                    PyFloat_FromDouble(LOAD(uint32_t, at + 6) / 1000.0));
    case 24: TAKE(1); return MAKE(COMMENT, read_text(next, end));
    case 19: TAKE(3); return MAKE(LABEL, INT(uint8_t, at + 1), INT(uint8_t, at + 2), read_text(next, end));
    default: return refuse("no such record");
    }
}

static inline PyObject *read_list(const uint8_t *at, const uint8_t *end, bool of_games) {
    PyObject *list = PyList_New(0);
    while (list && at < end) {
        PyObject *item = of_games ? read_game(&at, end) : read_record(&at, end);
        if (!item || PyList_Append(list, item)) Py_CLEAR(list);
        Py_XDECREF(item);
    }
    return list;
}

static PyObject *decode(PyObject *self, PyObject *frame) {
    if (!PyBytes_Check(frame) || Py_SIZE(frame) < 6) return refuse("no frame");
    const uint8_t *at = (const uint8_t *)PyBytes_AS_STRING(frame), *end = at + Py_SIZE(frame), *next = at + 16;
    if (LOAD(uint16_t, at) != end - at) return refuse("wrong length");
    switch (LOAD(uint16_t, at + 2)) {
    case 0x440d:
        if (end - at != 11) return refuse("wrong size");
        return MAKE(ADD_TIME, INT(uint16_t, at + 4), INT(uint32_t, at + 6), member(COLOUR, at[10]));
    case 0x4301: {
        if (end - at < 16) return refuse("cut short");
        PyObject *message = MAKE(MSG_ROOM, INT(uint16_t, at + 4), read_name(at + 6), read_text(&next, end));
        if (next != end) Py_CLEAR(message);
        return message ? message : refuse("bytes left over");
    }
    case 0x4304: return MAKE(UPD_GAMES, INT(uint16_t, at + 4), read_list(at + 6, end, true));
    case 0x4405: return MAKE(SET_TREE, INT(uint16_t, at + 4), read_list(at + 6, end, false));
    default: return refuse("no such message");
    }
}

/* Encoding. Each step gives the next position, or NULL. */

static uint8_t buffer[65536 + 128];

#define STEP(call) if (!(at = (call))) return NULL
#define IS(value, cls) Py_IS_TYPE(value, classes[cls].type)
#define PUT(type, number) ({ type raw_ = (type)(number); memcpy(at, &raw_, sizeof raw_); at += sizeof raw_; })
#define PUT_CHECKED(type, number) \
    ({ long long wide_ = (number); if ((type)wide_ != wide_) return refuse("out of range"); PUT(type, wide_); })
#define PUT_INT(type, value) PUT_CHECKED(type, integer(value))

/* What is no int gives a number that fits no field. */
static inline long long integer(PyObject *value) {
    int overflow = 1;
    long long number = PyLong_Check(value) ? PyLong_AsLongLongAndOverflow(value, &overflow) : 0;
    return overflow ? LLONG_MAX : number;
}

static inline long long scaled(PyObject *value, double multiplier) {
    if (!PyFloat_Check(value)) return LLONG_MAX;
    double steps = rint(PyFloat_AS_DOUBLE(value) * multiplier);
    return fabs(steps) < 1e15 && steps / multiplier == PyFloat_AS_DOUBLE(value) ? (long long)steps : LLONG_MAX;
}

static inline uint8_t *write_name(uint8_t *at, PyObject *name) {
    if (!PyUnicode_Check(name) || !PyUnicode_IS_ASCII(name)) return refuse("no name");
    Py_ssize_t size = PyUnicode_GET_LENGTH(name);
    if (size > 10 || memchr(PyUnicode_DATA(name), 0, size)) return refuse("the name does not fit");
    memset(at, 0, 10);
    memcpy(at, PyUnicode_DATA(name), size);
    return at + 10;
}

static uint8_t *write_text(uint8_t *at, PyObject *text, bool is_ended) {
    if (!PyUnicode_Check(text)) return refuse("no text");
    Py_ssize_t length = PyUnicode_GET_LENGTH(text);
    if (at - buffer + 4 * length > 65536) return refuse("too long");
    int kind = PyUnicode_KIND(text);
    const void *characters = PyUnicode_DATA(text);
    for (Py_ssize_t index = 0; index < length; index++) {
        Py_UCS4 character = PyUnicode_READ(kind, characters, index);
        if (!character || Py_UNICODE_IS_SURROGATE(character)) return refuse("a bad character");
        if (character > 0xffff) PUT(uint16_t, Py_UNICODE_HIGH_SURROGATE(character));
        PUT(uint16_t, character > 0xffff ? Py_UNICODE_LOW_SURROGATE(character) : character);
    }
    if (is_ended) PUT(uint16_t, 0);
    return at;
}

static inline uint8_t *write_game(uint8_t *at, PyObject *game) {
    if (!IS(game, GAME)) return refuse("no game");
    PUT_INT(uint16_t, FIELD(game, GAME, 0));
    PUT_INT(uint8_t, FIELD(game, GAME, 1));
    for (int index = 2; index < 5; index++) {
        PyObject *user = FIELD(game, GAME, index);
        if (!IS(user, USER)) return refuse("no user");
        STEP(write_name(at, FIELD(user, USER, 0)));
        PUT_INT(uint32_t, FIELD(user, USER, 1));
        if (*--at) return refuse("the flags do not fit");
        PUT_INT(uint8_t, FIELD(user, USER, 2));
    }
    PUT_INT(uint8_t, FIELD(game, GAME, 5));
    PUT_INT(int8_t, FIELD(game, GAME, 6));
    bool is_offer = (int8_t)at[-1] < 0;
    PUT_CHECKED(int16_t, scaled(FIELD(game, GAME, 7), 2));
    PUT_INT(int16_t, FIELD(game, GAME, 8));
    PUT_INT(uint16_t, FIELD(game, GAME, 9));
    PUT_INT(uint32_t, FIELD(game, GAME, 10));
    if (!PyBool_Check(FIELD(game, GAME, 11))) return refuse("no boolean");
    PUT(uint8_t, FIELD(game, GAME, 11) == Py_True);
    if (is_offer) return write_text(at, FIELD(game, GAME, 12), true);
    return FIELD(game, GAME, 12) == Py_None ? at : refuse("notes go with an open offer");
}

static inline uint8_t *write_record(uint8_t *at, PyObject *record) {
    if (IS(record, ADD_NODE)) {
        PUT(uint16_t, 127);
        PUT_INT(int32_t, FIELD(record, ADD_NODE, 0));
    } else if (IS(record, MOVE)) {
        PUT(uint8_t, 14);
        for (int index = 0; index < 3; index++) PUT_INT(uint8_t, FIELD(record, MOVE, index));
    } else if (IS(record, CLOCK)) {
        PUT(uint8_t, 18);
        PUT_INT(uint8_t, FIELD(record, CLOCK, 0));
        PUT_INT(uint32_t, FIELD(record, CLOCK, 1));
        PUT_CHECKED(uint32_t, scaled(FIELD(record, CLOCK, 2), 1000));
    } else if (IS(record, COMMENT)) {
        PUT(uint8_t, 24);
        return write_text(at, FIELD(record, COMMENT, 0), true);
    } else if (IS(record, LABEL)) {
        PUT(uint8_t, 19);
        for (int index = 0; index < 2; index++) PUT_INT(uint8_t, FIELD(record, LABEL, index));
        return write_text(at, FIELD(record, LABEL, 2), true);
    } else {
        return refuse("no record");
    }
    return at;
}

static inline uint8_t *write_list(uint8_t *at, PyObject *list, bool of_games) {
    if (!PyList_Check(list)) return refuse("no list");
    for (Py_ssize_t index = 0; index < Py_SIZE(list); index++) {
        if (at - buffer > 65535) return refuse("too long");
        STEP(of_games ? write_game(at, PyList_GET_ITEM(list, index)) : write_record(at, PyList_GET_ITEM(list, index)));
    }
    return at;
}

static PyObject *encode(PyObject *self, PyObject *message) {
    static const uint16_t ids[] = {0x440d, 0x4301, 0x4304, 0x4405};
    int cls = 0;
    while (cls <= SET_TREE && !IS(message, cls)) cls++;
    if (cls > SET_TREE) return refuse("no message");
    uint8_t *at = buffer + 2;
    PUT(uint16_t, ids[cls]);
    PUT_INT(uint16_t, FIELD(message, cls, 0));
    if (cls == ADD_TIME) {
        PUT_INT(uint32_t, FIELD(message, cls, 1));
        PUT_INT(uint8_t, FIELD(message, cls, 2));
    } else if (cls == MSG_ROOM) {
        STEP(write_name(at, FIELD(message, cls, 1)));
        STEP(write_text(at, FIELD(message, cls, 2), false));
    } else if (cls == UPD_GAMES) {
        STEP(write_list(at, FIELD(message, cls, 1), true));
    } else {
        STEP(write_list(at, FIELD(message, cls, 1), false));
    }
    Py_ssize_t size = at - buffer;
    at = buffer;
    PUT_CHECKED(uint16_t, size);
    return PyBytes_FromStringAndSize((const char *)buffer, size);
}

static PyMethodDef functions[] = {
    {"set_up", set_up, METH_O}, {"decode", decode, METH_O}, {"encode", encode, METH_O}, {0}};
static PyModuleDef module = {PyModuleDef_HEAD_INIT, "in_c", NULL, -1, functions};

PyMODINIT_FUNC PyInit_in_c(void) { return PyModule_Create(&module); }
