/* A board for a desk: its UART is a pseudo-terminal, on a bad cable.
 *
 * `./device COMMAND...` runs the command with the port's name after it, and serves until that ends.
 * All that the device's end of the cable sends also goes to wire.log.
 */
#define _DEFAULT_SOURCE
#define _XOPEN_SOURCE 700
#include "board.h"

#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

static int line, log_file;

static void check(int is_ok, const char *what)
{
    if (!is_ok) {
        perror(what);
        exit(1);
    }
}

static void put(const void *bytes, size_t size)
{
    check(write(line, bytes, size) == (ssize_t)size, "the port");
    check(write(log_file, bytes, size) == (ssize_t)size, "wire.log");
}

/* Junk comes before each frame, and every third frame loses a bit. */
void uart_write(const uint8_t *bytes, size_t size)
{
    static unsigned frames;
    uint8_t last = bytes[size - 1] ^ (++frames % 3 == 0);
    put("\xff\x00\xa5", 3);
    put(bytes, size - 1);
    put(&last, 1);
}

/* One byte in 23 is damaged on its way in. */
static void uart_read(void)
{
    static unsigned count;
    uint8_t byte;
    check(read(line, &byte, 1) == 1, "the port");
    device_on_byte(++count % 23 == 0 ? byte ^ 0x10 : byte);
}

int main(int count, char **arguments)
{
    if (count < 2) {
        fputs("usage: device COMMAND...\n", stderr);
        return 2;
    }
    struct termios settings;
    check((log_file = open("wire.log", O_WRONLY | O_CREAT | O_TRUNC, 0666)) >= 0, "wire.log");
    check((line = posix_openpt(O_RDWR | O_NOCTTY)) >= 0 && !grantpt(line) && !unlockpt(line), "the port");
    int other_end = open(ptsname(line), O_RDWR | O_NOCTTY); /* It stays open, so that the line does. */
    check(other_end >= 0 && !tcgetattr(other_end, &settings), "the port");
    cfmakeraw(&settings);
    check(!tcsetattr(other_end, TCSANOW, &settings), "the port");

    pid_t host = fork();
    check(host >= 0, "fork");
    if (host == 0) {
        memmove(arguments, arguments + 1, (size_t)(count - 1) * sizeof *arguments);
        arguments[count - 1] = ptsname(line);
        check(execvp(arguments[0], arguments) == 0, arguments[0]);
    }

    int status;
    device_start();
    while (waitpid(host, &status, WNOHANG) == 0) {
        if (poll(&(struct pollfd){.fd = line, .events = POLLIN}, 1, 50) > 0) {
            uart_read();
        } else {
            device_on_idle();
        }
    }
    return WIFEXITED(status) ? WEXITSTATUS(status) : 1;
}
