/* The extension module. _machine.pyi has its types. */
#include "engine.h"

#define SPELT(name, signature) " " #name ":" signature
#define FUNCTION(name, flags) {#name, (PyCFunction)(void (*)(void))name, flags, NULL}

static PyMethodDef functions[] = {
    FUNCTION(reader_method, METH_O),
    FUNCTION(pass_over_noise, METH_VARARGS),
    FUNCTION(undo_cobs, METH_O),
    FUNCTION(undo_escapes, METH_FASTCALL),
    FUNCTION(json_form, METH_FASTCALL),
    FUNCTION(json_text, METH_FASTCALL),
    FUNCTION(usual_packets, METH_VARARGS),
    FUNCTION(usual_segment, METH_FASTCALL),
#ifdef __linux__
    FUNCTION(receive_datagram, METH_O),
    FUNCTION(send_datagram, METH_FASTCALL),
#endif
    {0},
};

static PyModuleDef definition = {
    PyModuleDef_HEAD_INIT, .m_name = "wirebook.runtime.engine._machine", .m_size = -1, .m_methods = functions};

PyMODINIT_FUNC PyInit__machine(void) {
    for (int index = 0; index < SMALL_COUNT; index++)
        if (!(small_integers[index] = PyLong_FromLong(LEAST_SMALL + index))) return NULL;
    PyObject *module = PyModule_Create(&definition);
    if (module && (PyModule_AddType(module, &ProgramType) || PyModule_AddType(module, &FunctionType) ||
                   PyModule_AddStringConstant(module, "INSTRUCTIONS", REVISION INSTRUCTIONS(SPELT))))
        Py_CLEAR(module);
    return module;
}
