/* json_form(outline, walk, hidden, value): the JSON form of a message, as `Shape.to_json` gives it.
 *
 * outlines.py says what an outline is. Only plain values are dealt with here, and any other goes to its shape's
 * own method. `hidden` is the dict that stands for a secret, or None to show them. */
#include "inline.h"

enum { BY_METHOD, AS_IT_IS, INTEGER, FINITE, BOOLEAN, HEX, MAYBE, ITEMS, BY_CLASS };
enum { MAX_NESTING = 200 };

typedef struct {
    PyObject *walk, *hidden;
    int depth;
} Pass;

#define PART(tuple, index) PyTuple_GET_ITEM(tuple, index)

static PyObject *form_of(Pass *pass, PyObject *outline, PyObject *value);

static bool is_tuple(PyObject *object, int size) { return PyTuple_CheckExact(object) && Py_SIZE(object) == size; }

static PyObject *faulty(void) { return PyErr_Format(PyExc_SystemError, "a faulty outline"); }

/* Takes the reference, which may be NULL. */
static bool set_key(PyObject *dict, PyObject *key, PyObject *form) {
    bool is_set = form && !PyDict_SetItem(dict, key, form);
    Py_XDECREF(form);
    return is_set;
}

static PyObject *items_of(Pass *pass, PyObject *outline, PyObject *value) {
    PyObject *list = PySequence_List(value); /* ours, so that no method can change it meanwhile */
    for (Py_ssize_t index = 0; list && index < Py_SIZE(list); index++) {
        PyObject *form = form_of(pass, outline, PyList_GET_ITEM(list, index));
        if (!form || PyList_SetItem(list, index, form)) Py_CLEAR(list);
    }
    return list;
}

static PyObject *fields_of(Pass *pass, PyObject *entry, PyObject *value) {
    if (!is_tuple(entry, 2) || !PyTuple_CheckExact(PART(entry, 1))) return faulty();
    PyObject *dict = PyDict_Copy(PART(entry, 0)), *fields = PART(entry, 1);
    for (Py_ssize_t index = 0; dict && index < Py_SIZE(fields); index++) {
        PyObject *field = PART(fields, index);
        PyObject *item = !is_tuple(field, 5)         ? faulty()
                         : PART(field, 1) == Py_None ? Py_NewRef(value)
                                                     : PyObject_GetAttr(value, PART(field, 1));
        if (!item) {
            Py_CLEAR(dict);
        } else if (item != Py_None || PART(field, 3) != Py_True) {
            bool is_hidden = PART(field, 4) == Py_True && pass->hidden != Py_None;
            PyObject *form = is_hidden ? PyDict_Copy(pass->hidden) : form_of(pass, PART(field, 2), item);
            if (!set_key(dict, PART(field, 0), form)) Py_CLEAR(dict);
        }
        Py_XDECREF(item);
    }
    return dict;
}

static PyObject *hex_of(Span data) {
    PyObject *text = PyUnicode_New(2 * (Py_ssize_t)data.size, 127);
    for (uint64_t at = 0; text && at < 2 * data.size; at++)
        PyUnicode_1BYTE_DATA(text)[at] = (Py_UCS1) "0123456789abcdef"[data.data[at / 2] >> (at % 2 ? 0 : 4) & 15];
    return text;
}

static PyObject *integer_of(PyObject *names, PyObject *value, int64_t number) {
    PyObject *plain = PyLong_CheckExact(value) ? Py_NewRef(value) : box((uint64_t)number);
    PyObject *name = plain && PyDict_CheckExact(names) ? PyDict_GetItem(names, plain) : NULL;
    if (name) Py_SETREF(plain, Py_NewRef(name));
    return plain;
}

static PyObject *form_of(Pass *pass, PyObject *outline, PyObject *value) {
    int64_t kind, number;
    Span data;
    if (!is_tuple(outline, 3) || !unbox(PART(outline, 0), &kind)) return faulty();
    PyObject *detail = PART(outline, 2), *form;
    if (kind == AS_IT_IS || (kind == BOOLEAN && PyBool_Check(value)) || (kind == MAYBE && value == Py_None) ||
        (kind == FINITE && PyFloat_CheckExact(value) && isfinite(PyFloat_AS_DOUBLE(value))))
        return Py_NewRef(value);
    if (kind == INTEGER && unbox(value, &number) && between(number, -(1LL << 53), 1LL << 53))
        return integer_of(detail, value, number);
    if (kind == HEX && PyBytes_CheckExact(value) && bytes_of(value, &data)) return hex_of(data);
    PyObject *found = kind == BY_CLASS ? PyDict_GetItem(detail, (PyObject *)Py_TYPE(value)) : NULL;
    if (!(found || kind == MAYBE || (kind == ITEMS && is_list(value))) || pass->depth >= MAX_NESTING)
        return PyObject_CallFunctionObjArgs(PART(outline, 1), value, pass->walk, NULL);
    pass->depth++;
    form = found ? fields_of(pass, found, value) : (kind == MAYBE ? form_of : items_of)(pass, detail, value);
    pass->depth--;
    return form;
}

PyObject *json_form(PyObject *Py_UNUSED(module), PyObject *const *args, Py_ssize_t count) {
    if (count != 4) return PyErr_Format(PyExc_TypeError, "expected 4 arguments");
    return form_of(&(Pass){args[1], args[2], 0}, args[0], args[3]);
}
