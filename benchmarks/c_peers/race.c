/* Times the generated codecs against by_hand.c. Each is in a file of its own, so no call is inlined. */
#include "by_hand.h"

#include <assert.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#define TIME(best, call) \
    do { \
        long turns = 4000000 / (long)size; \
        clock_t start = clock(); \
        for (long turn = 0; turn < turns; turn++) { \
            (void)(call); \
        } \
        double time = (double)(clock() - start) / CLOCKS_PER_SEC * 1e9 / turns; \
        best = time < best ? time : best; \
    } while (0)

#define RACE(label, generated, by_hand) \
    do { \
        double ours = 1e9, theirs = 1e9; \
        for (int round = 0; round < 15; round++) { \
            TIME(ours, generated); \
            TIME(theirs, by_hand); \
        } \
        printf("%-34s %7.1f ns, %.2f times by hand%s\n", label, ours, ours / theirs, \
            ours / theirs > 1.3 ? ": MISSED" : ""); \
    } while (0)

/* Both must give the same bytes, also by way of what each decodes. */
#define BOTH_WAYS(label, side, codec, meant, decode, encode) \
    do { \
        side##_message found; \
        uint8_t frame[300], again[300]; \
        size_t size, written; \
        assert(side##_encode(&codec, &meant, frame, sizeof frame, &size) == 0); \
        assert(decode && encode(&found, again, sizeof again) == size && !memcmp(frame, again, size)); \
        assert(side##_decode(&codec, frame, size, &found) == 0); \
        assert(encode(&found, again, sizeof again) == size && !memcmp(frame, again, size)); \
        RACE("Decode " label, side##_decode(&codec, frame, size, &found), decode); \
        RACE("Encode " label, side##_encode(&codec, &meant, again, sizeof again, &written), \
            encode(&meant, again, sizeof again)); \
    } while (0)

int main(void)
{
    static uint16_t memory[512], room[128], values[100];
    for (int i = 0; i < 100; i++) {
        values[i] = (uint16_t)(i * 617);
    }
    modbus_codec modbus;
    thermostat_codec thermostat;
    modbus_init(&modbus, memory, sizeof memory);
    thermostat_init(&thermostat, memory, sizeof memory);
    hand_start();

    modbus_client_message request = {MODBUS_CLIENT_READ_HOLDING_REGISTERS, {.read_holding_registers = {1, 1, 107, 3}}};
    BOTH_WAYS("a Modbus request", modbus_client, modbus, request,
        hand_decode_request(frame, size, &found), hand_encode_request);

    modbus_server_message registers = {MODBUS_SERVER_READ_HOLDING_REGISTERS, {.read_holding_registers = {1, 1, {values, 100}}}};
    BOTH_WAYS("100 Modbus registers", modbus_server, modbus, registers,
        hand_decode_registers(frame, size, &found, room), hand_encode_registers);

    thermostat_server_message status = {THERMOSTAT_SERVER_STATUS, {.status = {7, 1, 2150, -300}}};
    BOTH_WAYS("a thermostat's status", thermostat_server, thermostat, status,
        hand_decode_thermostat(frame, size, &found, (int16_t *)room), hand_encode_thermostat);

    thermostat_server_message history = {THERMOSTAT_SERVER_HISTORY, {.history = {7, {(int16_t *)values, 24}}}};
    BOTH_WAYS("its history of 24", thermostat_server, thermostat, history,
        hand_decode_thermostat(frame, size, &found, (int16_t *)room), hand_encode_thermostat);
    return 0;
}
