/* json_text(of_real, of_other, *objects): what `json_line` in json_text.py gives for the keys of all the objects.
 *
 * A float goes to `of_real`, which gives bytes. Any other value that is not plain goes to `of_other`. */
#include "inline.h"

enum { MAX_NESTING = 200 };

typedef struct {
    PyObject *of_real, *of_other;
    Buffer buffer;
    Store store;
} Text;

static bool put_value(Text *text, PyObject *value, int depth);

INLINE bool put(Text *text, const void *data, size_t size) {
    Buffer *buffer = &text->buffer;
    if (UNLIKELY(buffer->size + size > buffer->capacity) && !(*buffer = grown(&text->store, *buffer, size)).capacity)
        return PyErr_NoMemory();
    memcpy(buffer->data + buffer->size, data, size);
    buffer->size += size;
    return true;
}
#define PUT(literal) put(text, literal, sizeof literal - 1)

static bool put_integer(Text *text, int64_t number) {
    char digits[20], *first = digits + sizeof digits;
    uint64_t rest = number < 0 ? 0 - (uint64_t)number : (uint64_t)number;
    do *--first = (char)('0' + rest % 10);
    while (rest /= 10);
    if (number < 0) *--first = '-';
    return put(text, first, (size_t)(digits + sizeof digits - first));
}

static bool needs_no_escape(Span span) {
    bool is_plain = true;
    for (const uint8_t *at = span.data; at < span.data + span.size; at++)
        is_plain &= between(*at, ' ', '~') & (*at != '"') & (*at != '\\');
    return is_plain;
}

static bool put_result(Text *text, PyObject *function, PyObject *value) {
    PyObject *result = PyObject_CallOneArg(function, value);
    Span span;
    if (result && !bytes_of(result, &span)) Py_SETREF(result, PyUnicode_AsUTF8String(result));
    bool is_done = bytes_of(result, &span) && put(text, span.data, (size_t)span.size);
    Py_XDECREF(result);
    return is_done;
}

/* `count` is of those that the object has already. */
static bool put_keys(Text *text, PyObject *dict, Py_ssize_t *count, int depth) {
    PyObject *key, *value;
    bool is_done = true;
    for (Py_ssize_t at = 0; is_done && PyDict_Next(dict, &at, &key, &value);) {
        if (!PyUnicode_Check(key)) return PyErr_Format(PyExc_TypeError, "a key must be text");
        Py_INCREF(value);
        is_done = (!(*count)++ || PUT(", ")) && put_value(text, key, depth) && PUT(": ") &&
                  put_value(text, value, depth);
        Py_DECREF(value);
    }
    return is_done;
}

static bool put_value(Text *text, PyObject *value, int depth) {
    int64_t number;
    Span span;
    Py_ssize_t count = 0;
    if (is_ascii(value) && bytes_of(value, &span) && needs_no_escape(span))
        return PUT("\"") && put(text, span.data, (size_t)span.size) && PUT("\"");
    if (PyLong_CheckExact(value) && unbox(value, &number)) return put_integer(text, number);
    if (value == Py_None) return PUT("null");
    if (PyBool_Check(value)) return value == Py_True ? PUT("true") : PUT("false");
    Py_INCREF(value); /* The two functions might take it from its place. */
    bool is_done;
    if (PyDict_CheckExact(value) && depth < MAX_NESTING) {
        is_done = PUT("{") && put_keys(text, value, &count, depth + 1) && PUT("}");
    } else if (PyList_CheckExact(value) && depth < MAX_NESTING) {
        for (is_done = PUT("["); is_done && count < Py_SIZE(value); count++)
            is_done = (!count || PUT(", ")) && put_value(text, PyList_GET_ITEM(value, count), depth + 1);
        is_done = is_done && PUT("]");
    } else {
        is_done = put_result(text, PyFloat_CheckExact(value) ? text->of_real : text->of_other, value);
    }
    Py_DECREF(value);
    return is_done;
}

PyObject *json_text(PyObject *Py_UNUSED(module), PyObject *const *args, Py_ssize_t count) {
    if (count < 2) return PyErr_Format(PyExc_TypeError, "expected two functions");
    Text whole, *text = &whole;
    whole.of_real = args[0], whole.of_other = args[1], whole.store.heap = NULL;
    whole.buffer = (Buffer){whole.store.first, 0, sizeof whole.store.first};
    bool is_done = PUT("{");
    for (Py_ssize_t index = 2, keys = 0; is_done && index < count; index++)
        is_done = PyDict_Check(args[index]) ? put_keys(text, args[index], &keys, 1) : PyErr_BadArgument();
    PyObject *line = NULL;
    if (is_done && PUT("}"))
        line = PyUnicode_DecodeUTF8((char *)whole.buffer.data, (Py_ssize_t)whole.buffer.size, NULL);
    PyMem_Free(whole.store.heap);
    return line;
}
