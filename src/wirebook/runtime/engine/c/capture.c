/* The usual packets of a capture, for tools/capture. Whatever else a file holds is left to the Python there. */
#include "inline.h"

enum { PCAP_HEAD = 16, PCAPNG_HEAD = 28, ENHANCED_PACKET = 6, MAX_PACKETS = 64 };

typedef struct {
    uint64_t size, interface, seconds, ticks;
    Span packet;
} Block;

static uint64_t word_at(Span data, uint64_t at, bool little) {
    return load(data.data + at, 4, (Format){UNSIGNED, 32, 4, 32, 0, little});
}
#define WORD(at) word_at(data, at, little)

static bool read_pcap(Span data, bool little, Block *block) {
    if (data.size < PCAP_HEAD || WORD(8) > data.size - PCAP_HEAD) return false;
    *block = (Block){PCAP_HEAD + WORD(8), 0, WORD(0), WORD(4), {data.data + PCAP_HEAD, WORD(8)}};
    return true;
}

static bool read_pcapng(Span data, bool little, Block *block) {
    if (data.size < PCAPNG_HEAD || WORD(0) != ENHANCED_PACKET) return false;
    uint64_t size = WORD(4), length = WORD(20);
    if (size > data.size || size % 4 || size < PCAPNG_HEAD + length + 4 || WORD(size - 4) != size) return false;
    *block = (Block){size, WORD(8), 0, WORD(12) << 32 | WORD(16), {data.data + PCAPNG_HEAD, length}};
    return true;
}

/* Takes the references, of which any may be NULL. */
static PyObject *made_of(PyObject *cls, PyObject **fields, size_t count) {
    PyObject *made = PyErr_Occurred() ? NULL : PyObject_Vectorcall(cls, fields, count, NULL);
    while (count--) Py_XDECREF(fields[count]);
    return made;
}

/* usual_packets(data, is_pcapng, is_little, interfaces, cls, number): the packets at the front of a part of a file,
 * and the bytes that they take. It stops at a block that is cut, damaged or of another kind. Each interface is a
 * pair: the object, and the nanoseconds of its tick, or 0 to stop at its packets too. */
PyObject *usual_packets(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *bytes, *interfaces, *cls, *packets;
    int is_pcapng, little;
    Py_ssize_t number;
    if (!PyArg_ParseTuple(args, "SppO!On", &bytes, &is_pcapng, &little, &PyList_Type, &interfaces, &cls, &number) ||
        !(packets = PyList_New(0)))
        return NULL;
    Span data = {(uint8_t *)PyBytes_AS_STRING(bytes), (uint64_t)Py_SIZE(bytes)};
    Block block;
    while (Py_SIZE(packets) < MAX_PACKETS && (is_pcapng ? read_pcapng : read_pcap)(data, little, &block) &&
           block.interface < (uint64_t)Py_SIZE(interfaces)) {
        PyObject *pair = PyList_GET_ITEM(interfaces, (Py_ssize_t)block.interface);
        int64_t tick;
        if (!PyTuple_Check(pair) || Py_SIZE(pair) != 2 || !unbox(PyTuple_GET_ITEM(pair, 1), &tick) || tick <= 0 ||
            block.ticks > (uint64_t)(INT64_MAX / tick))
            break;
        PyObject *fields[] = {box((uint64_t)number + (uint64_t)Py_SIZE(packets) + 1),
                              box_unsigned(block.seconds * 1000000000 + block.ticks * (uint64_t)tick),
                              Py_NewRef(PyTuple_GET_ITEM(pair, 0)), new_bytes(block.packet)};
        PyObject *packet = made_of(cls, fields, Py_ARRAY_LENGTH(fields));
        bool is_added = packet && !PyList_Append(packets, packet);
        Py_XDECREF(packet);
        if (!is_added) return Py_DECREF(packets), NULL;
        data = (Span){data.data + block.size, data.size - block.size};
    }
    return Py_BuildValue("Nn", packets, Py_SIZE(bytes) - (Py_ssize_t)data.size);
}

/* usual_segment(cls, packet, data): `Headers.read` for Ethernet, then whole IPv4 without options, then TCP.
 * None for any other packet. */
PyObject *usual_segment(PyObject *Py_UNUSED(module), PyObject *const *args, Py_ssize_t count) {
    enum { IP = 14, TCP = 34, TCP_PROTOCOL = 6 };
    const bool little = false;
    Span data;
    if (count != 3 || !bytes_of(args[2], &data)) return PyErr_Format(PyExc_TypeError, "expected 3 arguments");
    if (data.size < TCP + 16 || WORD(IP - 2) >> 8 != 0x080045 || (WORD(IP + 6) & 0x3fff00ff) != TCP_PROTOCOL)
        Py_RETURN_NONE;
    uint64_t start = TCP + 4 * (WORD(TCP + 12) >> 28), end = IP + (WORD(IP) & 0xffff);
    if (start < TCP + 20 || end < start || data.size < start) Py_RETURN_NONE;
    PyObject *fields[] = {Py_NewRef(args[1]), box(TCP_PROTOCOL), new_bytes((Span){data.data + IP + 12, 8}),
                          box(WORD(TCP) >> 16), box(WORD(TCP) & 0xffff),
                          new_bytes((Span){data.data + start, Py_MIN(end, data.size) - start}), box(end - start),
                          box(WORD(TCP + 4)), box(WORD(TCP + 8)), box(data.data[TCP + 13])};
    return made_of(args[0], fields, Py_ARRAY_LENGTH(fields));
}
