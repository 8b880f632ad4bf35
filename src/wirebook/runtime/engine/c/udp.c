/* Datagrams to and from a server's socket, for net/aio/udp_socket.py. For each one, the event loop and Python's own
 * methods give up the interpreter's lock and parse arguments, which takes as long as a small handler. */
#include "inline.h"

#ifdef __linux__
#include <arpa/inet.h>

typedef union {
    struct sockaddr any;
    struct sockaddr_in v4;
    struct sockaddr_in6 v6;
} Address;

/* As `recvfrom` gives it. */
static PyObject *boxed_address(const Address *address) {
    char host[INET6_ADDRSTRLEN], *end = host;
    if (address->any.sa_family == AF_INET6)
        return Py_BuildValue("siII", inet_ntop(AF_INET6, &address->v6.sin6_addr, host, sizeof host),
                             ntohs(address->v6.sin6_port), ntohl(address->v6.sin6_flowinfo), address->v6.sin6_scope_id);
    for (int index = 0; index < 4; index++) { /* `inet_ntop` would go through `sprintf`. */
        unsigned byte = ((const uint8_t *)&address->v4.sin_addr)[index];
        if (byte > 99) *end++ = (char)('0' + byte / 100);
        if (byte > 9) *end++ = (char)('0' + byte / 10 % 10);
        *end++ = (char)('0' + byte % 10), *end++ = '.';
    }
    return Py_BuildValue("s#i", host, (Py_ssize_t)(end - 1 - host), ntohs(address->v4.sin_port));
}

/* receive_datagram(descriptor): the next datagram and its sender, or None. */
PyObject *receive_datagram(PyObject *Py_UNUSED(module), PyObject *descriptor) {
    static uint8_t data[65535]; /* The interpreter's lock guards it. */
    Address address = {.v6 = {0}};
    socklen_t size = sizeof address;
    int number = PyObject_AsFileDescriptor(descriptor);
    if (number < 0) return NULL;
    ssize_t length = recvfrom(number, data, sizeof data, MSG_DONTWAIT, &address.any, &size);
    if (length < 0) Py_RETURN_NONE;
    PyObject *datagram = new_bytes((Span){data, (uint64_t)length});
    return datagram ? Py_BuildValue("NN", datagram, boxed_address(&address)) : NULL;
}

static bool unbox_address(PyObject *boxed, Address *address) {
    int64_t numbers[3] = {0};
    Py_ssize_t count = PyTuple_CheckExact(boxed) ? Py_SIZE(boxed) : 0;
    Span host;
    if ((count != 2 && count != 4) || !is_ascii(PyTuple_GET_ITEM(boxed, 0)) ||
        !bytes_of(PyTuple_GET_ITEM(boxed, 0), &host) || before_zero(host) < host.size)
        return false;
    for (Py_ssize_t index = 1; index < count; index++)
        if (!unbox(PyTuple_GET_ITEM(boxed, index), &numbers[index - 1]) || !between(numbers[index - 1], 0, 65535))
            return false;
    uint16_t port = htons((uint16_t)numbers[0]);
    uint32_t flow = htonl((uint32_t)numbers[1]), scope = (uint32_t)numbers[2];
    if (count == 2) address->v4 = (struct sockaddr_in){.sin_family = AF_INET, .sin_port = port};
    else address->v6 = (struct sockaddr_in6){AF_INET6, port, flow, .sin6_scope_id = scope};
    void *place = count == 2 ? (void *)&address->v4.sin_addr : (void *)&address->v6.sin6_addr;
    return inet_pton(address->any.sa_family, (const char *)host.data, place) == 1;
}

/* send_datagram(sock, data, address): any error, and any address that is not in numbers, is left to `sock.sendto`. */
PyObject *send_datagram(PyObject *Py_UNUSED(module), PyObject *const *args, Py_ssize_t count) {
    if (count != 3) return PyErr_Format(PyExc_TypeError, "expected 3 arguments");
    Address address = {.v6 = {0}};
    Span data;
    int descriptor = PyObject_AsFileDescriptor(args[0]);
    if (descriptor >= 0 && PyBytes_CheckExact(args[1]) && bytes_of(args[1], &data) &&
        unbox_address(args[2], &address) &&
        sendto(descriptor, data.data, (size_t)data.size, MSG_DONTWAIT, &address.any, sizeof address) >= 0)
        Py_RETURN_NONE;
    PyErr_Clear();
    return PyObject_CallMethod(args[0], "sendto", "OO", args[1], args[2]);
}
#endif
