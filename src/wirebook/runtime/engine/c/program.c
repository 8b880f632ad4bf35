/* Program(code, constants): checks code once, so that run.c can trust its registers, jumps and constants.
 * What depends on the input, such as a position or an object's class, run.c checks each time. */
#include "engine.h"

#include <structmember.h>

#define SIGNATURE(name, signature) signature,
static const char *const signatures[] = {INSTRUCTIONS(SIGNATURE)};

/* The routine that is being checked. */
typedef struct {
    Program *program;
    const Word *plain; /* the code as it came */
    int64_t start, stop, integers, objects;
} Routine;

static bool within(int64_t number, int64_t least, int64_t stop) { return least <= number && number < stop; }

static int64_t size_of(int64_t op) { return 1 + (int64_t)strlen(signatures[op]); }

/* Where an instance keeps the attribute of this name, or 0 if that is no slot. */
Py_ssize_t slot_offset(PyObject *cls, const char *name) {
    PyObject *member = name ? PyObject_GetAttrString(cls, name) : NULL;
    bool is_slot = member && Py_IS_TYPE(member, &PyMemberDescr_Type) &&
                   PyType_IsSubtype((PyTypeObject *)cls, PyDescr_TYPE(member)) &&
                   ((PyMemberDescrObject *)member)->d_member->type == T_OBJECT_EX;
    Py_ssize_t offset = is_slot ? ((PyMemberDescrObject *)member)->d_member->offset : 0;
    Py_XDECREF(member);
    return offset;
}

/* Records are made without calling their class, so it must consist of its fields and nothing else. */
static Record *new_record(PyObject *cls) {
    PyObject *names = PyType_Check(cls) ? PyObject_GetAttrString(cls, "__struct_fields__") : NULL;
    PyTypeObject *type = (PyTypeObject *)cls;
    Py_ssize_t count = names && PyTuple_Check(names) ? PyTuple_GET_SIZE(names) : -1;
    bool is_plain = count >= 0 && !PyType_IS_GC(type) && !type->tp_itemsize && !type->tp_dictoffset &&
                    !type->tp_weaklistoffset && type->tp_free == PyObject_Free &&
                    (size_t)type->tp_basicsize == sizeof(PyObject) + (size_t)count * sizeof(PyObject *);
    Record *record = is_plain ? PyMem_Malloc(sizeof(Record) + (size_t)count * sizeof(Py_ssize_t)) : NULL;
    for (Py_ssize_t index = 0; record && is_plain && index < count; index++) {
        is_plain = (record->offsets[index] = slot_offset(cls, PyUnicode_AsUTF8(PyTuple_GET_ITEM(names, index))));
        for (Py_ssize_t other = 0; is_plain && other < index; other++)
            is_plain = record->offsets[other] != record->offsets[index];
    }
    Py_XDECREF(names);
    if (!record || !is_plain) {
        PyMem_Free(record);
        PyErr_Clear();
        return (Record *)PyErr_Format(PyExc_ValueError, "%R is no plain record", cls);
    }
    record->cls = type;
    record->count = count;
    return record;
}

static bool link_format(Word *word) {
    int64_t bits = word->number & 255, kind = word->number >> 9;
    bool little = word->number >> 8 & 1;
    uint8_t size = (uint8_t)((bits + 7) / 8), spare_bits = (uint8_t)(64 - bits);
    word->format = (Format){(uint8_t)kind, (uint8_t)bits, size, spare_bits, little ? 0 : spare_bits, little};
    return kind == REAL ? bits == 16 || bits == 32 || bits == 64 : within(bits, 1, 65) && within(kind, 0, TRUTH + 1);
}

static bool link_constant(Program *program, char letter, Word *word) {
    if (!within(word->number, 0, PyTuple_GET_SIZE(program->constants))) return false;
    PyObject *constant = PyTuple_GET_ITEM(program->constants, word->number);
    Derived *derived = &program->derived[word->number];
    unsigned long long polynomial;
    int reflected;
    switch (letter) {
    case 'R':
        if (!derived->record) derived->record = new_record(constant);
        return (word->record = derived->record);
    case 'N':
    case 'U':
        if (!derived->table && PyDict_Check(constant) && (derived->table = PyMem_Calloc(1, sizeof(Table))))
            derived->table->dict = constant, derived->table->of_cases = letter == 'U';
        return (word->table = derived->table) && word->table->of_cases == (letter == 'U');
    case 'C':
        if (!derived->crc && PyTuple_Check(constant) && PyArg_ParseTuple(constant, "Kp", &polynomial, &reflected))
            derived->crc = new_crc(polynomial, reflected);
        return (word->crc = derived->crc);
    default:
        word->object = constant;
        return letter == 'c' || PyBytes_CheckExact(constant);
    }
}

/* From a class and the index of a field to the class itself and the field's offset. */
static bool link_field(Program *program, Word *words) {
    if (words[0].number == -1) return words[0].cls = NULL, true;
    if (!link_constant(program, 'R', words)) return false;
    const Record *record = words[0].record;
    if (!within(words[1].number, 0, record->count)) return false;
    words[0].cls = record->cls;
    words[1].number = record->offsets[words[1].number];
    return true;
}

static bool link_operand(const Routine *routine, char letter, Word *word) {
    Program *program = routine->program;
    int64_t number = word->number;
    switch (letter) {
    case 'k':
    case 'f': return true;
    case 'i': return within(number, 0, routine->integers);
    case 'o': return within(number, 0, routine->objects);
    case 'd': return word->real = (double)number, within(number, -(1LL << 53), (1LL << 53) + 1);
    case 'F': return link_format(word);
    case 'r': return link_field(program, word);
    case 'j':
        if (!within(number, routine->start + 1, routine->stop) || !program->starts[number]) return false;
        return (word->place = program->code + number);
    case 'p':
        if (!within(number, 0, program->size) || !program->starts[number]) return false;
        word->place = program->code + number;
        return routine->plain[number].number == OP_ENTER;
    default: return link_constant(program, letter, word);
    }
}

/* Whether as many JUMPs stand at a place as the word before it says, and something after them. */
static bool has_its_jumps(const Routine *routine, int64_t at) {
    int64_t count = routine->plain[at - 1].number;
    if (!within(count, 0, (routine->stop - at + 1) / 2)) return false;
    for (int64_t index = 0; index < count; index++)
        if (routine->plain[at + 2 * index].number != OP_JUMP) return false;
    return true;
}

/* What a signature cannot say. */
static bool is_sound(const Routine *routine, int64_t at) {
    const Word *pc = routine->program->code + at;
    switch (pc->number) {
    case OP_ENTER: return within(pc[1].number, 3, INT32_MAX) && within(pc[2].number, 2, INT32_MAX);
    case OP_MAKE: return pc[3].number + pc[2].record->count <= routine->objects;
    case OP_PYTHON: return within(pc[4].number, 0, routine->objects - pc[3].number + 1);
    case OP_FIND: return within(pc[8].number, 1, INT32_MAX);
    case OP_SUM: return within(pc[7].number, 1, (1LL << 32) + 1) && within(pc[8].number, 1, 5);
    case OP_LOAD_VARINT: return within(pc[7].number, 1, 65);
    case OP_PUT_PADDED: return within(pc[2].number, 0, INT32_MAX);
    case OP_SWITCH:
    case OP_SWITCH_CLASS: return has_its_jumps(routine, at + size_of(pc->number));
    default: return true;
    }
}

static bool ends_the_flow(int64_t op) {
    return op == OP_RETURN || op == OP_DECLINE || op == OP_FAIL || op == OP_JUMP;
}

/* The place of the first faulty instruction, or -1. */
static int64_t link_all(Program *program, const Word *plain) {
    int64_t size = program->size;
    for (int64_t at = 0; at < size; at += size_of(plain[at].number)) {
        if (!within(plain[at].number, 0, OP_COUNT_OF_ALL) || at + size_of(plain[at].number) > size) return at;
        program->starts[at] = true;
    }
    if (size && plain[0].number != OP_ENTER) return 0;
    Routine routine = {program, plain, 0, 0, 0, 0};
    for (int64_t at = 0; at < size; at += size_of(plain[at].number)) {
        int64_t op = plain[at].number;
        if (op == OP_ENTER) {
            routine = (Routine){program, plain, at, at + 1, plain[at + 1].number, plain[at + 2].number};
            while (routine.stop < size && !(program->starts[routine.stop] && plain[routine.stop].number == OP_ENTER))
                routine.stop++;
        }
        for (int index = 0; signatures[op][index]; index++)
            if (!link_operand(&routine, signatures[op][index], program->code + at + 1 + index)) return at;
        if (!is_sound(&routine, at) || (at + size_of(op) == routine.stop && !ends_the_flow(op))) return at;
    }
    return -1;
}

const Word *routine_at(Program *program, Py_ssize_t place) {
    if (within(place, 0, program->size) && program->starts[place] && program->code[place].number == OP_ENTER)
        return program->code + place;
    return (Word *)PyErr_Format(PyExc_ValueError, "no routine starts at word %zd", place);
}

static PyObject *program_new(PyTypeObject *type, PyObject *args, PyObject *Py_UNUSED(keywords)) {
    PyObject *code, *constants;
    if (!PyArg_ParseTuple(args, "SO!", &code, &PyTuple_Type, &constants)) return NULL;
    Program *program = (Program *)type->tp_alloc(type, 0);
    if (!program) return NULL;
    size_t size = (size_t)(program->size = Py_SIZE(code) / 8);
    Word *plain = PyMem_Calloc(size, sizeof(Word));
    program->constants = Py_NewRef(constants);
    program->derived = PyMem_Calloc((size_t)Py_SIZE(constants), sizeof(Derived));
    program->code = PyMem_Calloc(size, sizeof(Word));
    program->starts = PyMem_Calloc(size, sizeof(bool));
    if (plain && program->derived && program->code && program->starts) {
        const uint8_t *bytes = (const uint8_t *)PyBytes_AS_STRING(code);
        for (size_t at = 0; at < 8 * size; at++) plain[at / 8].bits |= (uint64_t)bytes[at] << at % 8 * 8;
        memcpy(program->code, plain, size * sizeof(Word));
        int64_t fault = link_all(program, plain);
        if (fault >= 0 && !PyErr_Occurred())
            PyErr_Format(PyExc_ValueError, "the instruction at word %lld is faulty", (long long)fault);
    } else {
        PyErr_NoMemory();
    }
    PyMem_Free(plain);
    if (PyErr_Occurred()) Py_CLEAR(program);
    return (PyObject *)program;
}

static void program_dealloc(PyObject *self) {
    Program *program = (Program *)self;
    for (Py_ssize_t index = 0; program->derived && index < Py_SIZE(program->constants); index++) {
        Derived derived = program->derived[index];
        for (int at = 0; derived.table && !derived.table->of_cases && at < 256; at++)
            Py_XDECREF(derived.table->cache[at].value);
        PyMem_Free(derived.record);
        PyMem_Free(derived.table);
        PyMem_Free(derived.crc);
    }
    PyMem_Free(program->derived);
    PyMem_Free(program->code);
    PyMem_Free(program->starts);
    Py_DECREF(program->constants);
    Py_TYPE(self)->tp_free(self);
}

PyTypeObject ProgramType = {
    PyVarObject_HEAD_INIT(NULL, 0)
    .tp_name = "wirebook.runtime.engine._machine.Program",
    .tp_basicsize = sizeof(Program),
    .tp_flags = Py_TPFLAGS_DEFAULT,
    .tp_new = program_new,
    .tp_dealloc = program_dealloc,
};
