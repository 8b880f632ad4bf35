#include "board.h"
#include "thermostat.h"

static thermostat_codec codec;
static thermostat_receiver receiver;
static uint8_t input[2 * THERMOSTAT_CLIENT_MAX_SIZE];

/* Temperatures are in hundredths of a degree, as on the wire. */
static const int16_t history[] = {1850, 1875, 1925};
static thermostat_server_status status = {.mode = THERMOSTAT_MODE_OFF, .target = 2000, .temperature = 1925};

static void send(const thermostat_server_message *answer)
{
    uint8_t output[THERMOSTAT_SERVER_MAX_SIZE];
    size_t size;
    if (thermostat_server_send(&codec, answer, output, sizeof output, &size) == THERMOSTAT_OK) {
        uart_write(output, size);
    }
}

static void send_status(uint8_t sequence)
{
    status.sequence = sequence;
    send(&(thermostat_server_message){THERMOSTAT_SERVER_STATUS, {.status = status}});
}

static void set_target(const thermostat_client_set_target *request)
{
    if (request->target > 3000) {
        thermostat_server_refusal refusal = {request->sequence, {"too hot", 7}};
        send(&(thermostat_server_message){THERMOSTAT_SERVER_REFUSAL, {.refusal = refusal}});
        return;
    }
    status.mode = request->mode;
    status.target = request->target;
    send_status(request->sequence);
}

static void send_history(uint8_t sequence)
{
    thermostat_server_history answer = {sequence, {history, sizeof history / sizeof *history}};
    send(&(thermostat_server_message){THERMOSTAT_SERVER_HISTORY, {.history = answer}});
}

static void serve(void)
{
    thermostat_client_message request;
    thermostat_code code;
    while ((code = thermostat_client_receive(&codec, &receiver, &request)) != THERMOSTAT_INCOMPLETE) {
        if (code != THERMOSTAT_OK) {
            continue; /* A damaged frame. The host will ask again. */
        }
        switch (request.kind) {
        case THERMOSTAT_CLIENT_GET_STATUS:
            send_status(request.as.get_status.sequence);
            break;
        case THERMOSTAT_CLIENT_SET_TARGET:
            set_target(&request.as.set_target);
            break;
        case THERMOSTAT_CLIENT_GET_HISTORY:
            send_history(request.as.get_history.sequence);
            break;
        case THERMOSTAT_CLIENT_UNKNOWN:
            break;
        }
    }
}

void device_start(void)
{
    thermostat_init(&codec, NULL, 0); /* No request has a list, so it needs no memory. */
    thermostat_receiver_init(&receiver, input, sizeof input);
}

void device_on_byte(uint8_t byte)
{
    thermostat_receiver_feed(&receiver, &byte, 1);
    serve();
}

void device_on_idle(void)
{
    thermostat_receiver_idle(&receiver);
    serve();
}
