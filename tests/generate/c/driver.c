/* Runs jobs on many generated codecs, so that one program serves many tests. */
#include "driver.h"

#include <inttypes.h>

extern void (*const protocols[])(const struct job *);

void print_hex(const uint8_t *data, size_t size)
{
    printf("\"");
    for (size_t i = 0; i < size; i++) {
        printf("%02x", data[i]);
    }
    printf("\"");
}

int main(void)
{
    struct job job;
    int protocol, count;
    while (scanf("%d %c %d %d %d %d %d %zu %zu %d", &protocol, &job.verb, &job.is_server, &job.phase,
               &job.is_serial, &job.value, &job.is_closed, &job.step, &job.capacity, &count) == 10) {
        for (int i = 0; i < count; i++) {
            if (scanf("%" SCNu64, &job.variables[i]) != 1) {
                return 2;
            }
        }
        if (scanf("%zu", &job.size) != 1) {
            return 2;
        }
        job.data = malloc(job.size); /* No larger, so that the sanitizer sees a read past its end. */
        for (size_t i = 0; i < job.size; i++) {
            if (scanf("%2" SCNx8, &job.data[i]) != 1) {
                return 2;
            }
        }
        protocols[protocol](&job);
        printf("\n");
        fflush(stdout);
        free(job.data);
    }
    return 0;
}
