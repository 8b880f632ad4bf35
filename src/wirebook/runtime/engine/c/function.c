/* Function(program, place, state, arity, otherwise, refused): a routine that Python can call.
 *
 * It takes an object, and perhaps an integer. With any other arguments, or if the run declines, it calls
 * `otherwise` with the same ones. If the run fails, it calls `refused`. One that takes a position in a stream
 * gives 0 while bytes are lacking. */
#include "inline.h"

typedef struct {
    PyObject_VAR_HEAD
    vectorcallfunc call;
    PyObject *program, *otherwise, *refused, *dict;
    const Word *routine;
    Py_ssize_t arity;
    uint64_t state[];
} Function;

static PyObject *function_call(PyObject *self, PyObject *const *args, size_t flagged_count, PyObject *keywords) {
    Function *function = (Function *)self;
    Py_ssize_t count = PyVectorcall_NARGS(flagged_count);
    Arguments arguments = {NULL, 0, function->state, (uint64_t)Py_SIZE(self)};
    bool is_usual = count == function->arity && !keywords;
    if (is_usual && count == 2) {
        int64_t number = 0;
        is_usual = unbox(args[1], &number) && 0 <= number && number <= INT32_MAX;
        arguments.number = (uint64_t)number;
    }
    PyObject *result = NULL;
    Outcome outcome = DECLINED;
    if (is_usual) {
        arguments.subject = args[0];
        outcome = run(function->routine, &arguments, &result);
    }
    if (outcome == DONE || outcome == RAISED) return result;
    if (outcome == LACKING && count > 1) return box(0);
    return PyObject_Vectorcall(outcome == FAILED ? function->refused : function->otherwise, args, flagged_count,
                               keywords);
}

/* For C, which wants the outcome itself. */
Outcome run_function(PyObject *self, PyObject *subject, uint64_t number, PyObject **result) {
    Function *function = (Function *)self;
    Arguments arguments = {subject, number, function->state, (uint64_t)Py_SIZE(self)};
    return run(function->routine, &arguments, result);
}

static PyObject *function_new(PyTypeObject *type, PyObject *args, PyObject *Py_UNUSED(keywords)) {
    PyObject *program, *state, *otherwise, *refused;
    Py_ssize_t place, arity;
    if (!PyArg_ParseTuple(args, "O!nO!nOO", &ProgramType, &program, &place, &PyTuple_Type, &state, &arity,
                          &otherwise, &refused))
        return NULL;
    if (arity < 1 || arity > 2) return PyErr_Format(PyExc_ValueError, "a routine takes 1 or 2 arguments");
    const Word *routine = routine_at((Program *)program, place);
    Function *function = routine ? (Function *)type->tp_alloc(type, Py_SIZE(state)) : NULL;
    if (!function) return NULL;
    function->call = function_call;
    function->program = Py_NewRef(program);
    function->otherwise = Py_NewRef(otherwise);
    function->refused = Py_NewRef(refused);
    function->routine = routine;
    function->arity = arity;
    for (Py_ssize_t index = 0; index < Py_SIZE(state) && !PyErr_Occurred(); index++)
        function->state[index] = PyLong_AsUnsignedLongLongMask(PyTuple_GET_ITEM(state, index));
    if (PyErr_Occurred()) Py_CLEAR(function);
    return (PyObject *)function;
}

/* As with a bound method, there is no tp_clear: any cycle runs through something else that has one. */
static int function_traverse(PyObject *self, visitproc visit, void *arg) {
    Function *function = (Function *)self;
    Py_VISIT(function->otherwise);
    Py_VISIT(function->refused);
    Py_VISIT(function->dict);
    return 0;
}

static void function_dealloc(PyObject *self) {
    Function *function = (Function *)self;
    PyObject_GC_UnTrack(self);
    Py_DECREF(function->program);
    Py_DECREF(function->otherwise);
    Py_DECREF(function->refused);
    Py_XDECREF(function->dict);
    Py_TYPE(self)->tp_free(self);
}

/* It is pickled as the function that it stands for. */
static PyObject *function_reduce(PyObject *self, PyObject *Py_UNUSED(nothing)) {
    return PyObject_CallMethod(((Function *)self)->otherwise, "__reduce__", NULL);
}

static PyMethodDef methods[] = {{"__reduce__", function_reduce, METH_NOARGS, NULL}, {0}};
static PyGetSetDef attributes[] = {{"__dict__", PyObject_GenericGetDict, NULL, NULL, NULL}, {0}};

PyTypeObject FunctionType = {
    PyVarObject_HEAD_INIT(NULL, 0)
    .tp_name = "wirebook.runtime.engine._machine.Function",
    .tp_basicsize = sizeof(Function),
    .tp_itemsize = sizeof(uint64_t),
    .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_HAVE_GC | Py_TPFLAGS_HAVE_VECTORCALL,
    .tp_vectorcall_offset = offsetof(Function, call),
    .tp_dictoffset = offsetof(Function, dict),
    .tp_call = PyVectorcall_Call,
    .tp_new = function_new,
    .tp_traverse = function_traverse,
    .tp_dealloc = function_dealloc,
    .tp_methods = methods,
    .tp_getset = attributes,
};
