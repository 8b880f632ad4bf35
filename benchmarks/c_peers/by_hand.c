#include "by_hand.h"

static uint16_t crc_table[256];

void hand_start(void)
{
    for (int byte = 0; byte < 256; byte++) {
        uint16_t crc = (uint16_t)(byte << 8);
        for (int bit = 0; bit < 8; bit++) {
            crc = (uint16_t)(crc & 0x8000 ? crc << 1 ^ 0x1021 : crc << 1);
        }
        crc_table[byte] = crc;
    }
}

static uint16_t crc_of(const uint8_t *data, size_t size)
{
    uint16_t crc = 0xffff;
    for (size_t i = 0; i < size; i++) {
        crc = (uint16_t)(crc << 8 ^ crc_table[crc >> 8 ^ data[i]]);
    }
    return crc;
}

static uint16_t get_be(const uint8_t *at) { return (uint16_t)(at[0] << 8 | at[1]); }
static uint16_t get_le(const uint8_t *at) { return (uint16_t)(at[1] << 8 | at[0]); }
static void put_be(uint8_t *at, uint16_t value) { at[0] = value >> 8, at[1] = value & 255; }
static void put_le(uint8_t *at, uint16_t value) { at[1] = value >> 8, at[0] = value & 255; }

static bool is_modbus(const uint8_t *frame, size_t size)
{
    return size >= 8 && size <= 261 && get_be(frame + 2) == 0 && get_be(frame + 4) == size - 6;
}

static void put_modbus(uint8_t *frame, uint16_t transaction, uint8_t unit, size_t size)
{
    put_be(frame, transaction);
    put_be(frame + 2, 0);
    put_be(frame + 4, (uint16_t)(size - 6));
    frame[6] = unit;
    frame[7] = 3;
}

bool hand_decode_request(const uint8_t *frame, size_t size, modbus_client_message *message)
{
    if (!is_modbus(frame, size) || frame[7] != 3 || size != 12) {
        return false;
    }
    uint16_t quantity = get_be(frame + 10);
    message->kind = MODBUS_CLIENT_READ_HOLDING_REGISTERS;
    message->as.read_holding_registers =
        (modbus_client_read_holding_registers){get_be(frame), frame[6], get_be(frame + 8), quantity};
    return quantity >= 1 && quantity <= 125;
}

size_t hand_encode_request(const modbus_client_message *message, uint8_t *frame, size_t capacity)
{
    const modbus_client_read_holding_registers *m = &message->as.read_holding_registers;
    if (message->kind != MODBUS_CLIENT_READ_HOLDING_REGISTERS || capacity < 12 || m->quantity < 1 || m->quantity > 125) {
        return 0;
    }
    put_modbus(frame, m->transaction, m->unit, 12);
    put_be(frame + 8, m->address);
    put_be(frame + 10, m->quantity);
    return 12;
}

bool hand_decode_registers(const uint8_t *frame, size_t size, modbus_server_message *message, uint16_t *room)
{
    if (!is_modbus(frame, size) || frame[7] != 3 || size < 11 || size > 259 || frame[8] != size - 9 || frame[8] % 2) {
        return false;
    }
    size_t count = frame[8] / 2;
    for (size_t i = 0; i < count; i++) {
        room[i] = get_be(frame + 9 + 2 * i);
    }
    message->kind = MODBUS_SERVER_READ_HOLDING_REGISTERS;
    message->as.read_holding_registers = (modbus_server_read_holding_registers){get_be(frame), frame[6], {room, count}};
    return true;
}

size_t hand_encode_registers(const modbus_server_message *message, uint8_t *frame, size_t capacity)
{
    modbus_server_read_holding_registers m = message->as.read_holding_registers;
    size_t count = m.values.count, size = 9 + 2 * count;
    if (message->kind != MODBUS_SERVER_READ_HOLDING_REGISTERS || count < 1 || count > 125 || capacity < size) {
        return 0;
    }
    put_modbus(frame, m.transaction, m.unit, size);
    frame[8] = (uint8_t)(2 * count);
    for (size_t i = 0; i < count; i++) {
        put_be(frame + 9 + 2 * i, m.values.items[i]);
    }
    return size;
}

bool hand_decode_thermostat(const uint8_t *frame, size_t size, thermostat_server_message *message, int16_t *room)
{
    if (size < 7 || size > 64 || frame[0] != 0xa5 || frame[1] != 0x5a || frame[2] != size - 7
        || crc_of(frame + 2, size - 4) != get_le(frame + size - 2)) {
        return false;
    }
    size_t length = frame[2];
    switch (frame[3]) {
    case 1:
        if (length != 5) {
            return false;
        }
        message->kind = THERMOSTAT_SERVER_STATUS;
        message->as.status =
            (thermostat_server_status){frame[4], frame[5], (int16_t)get_le(frame + 6), (int16_t)get_le(frame + 8)};
        return true;
    case 3:
        for (size_t i = 0; i < length / 2; i++) {
            room[i] = (int16_t)get_le(frame + 5 + 2 * i);
        }
        message->kind = THERMOSTAT_SERVER_HISTORY;
        message->as.history = (thermostat_server_history){frame[4], {room, length / 2}};
        return length % 2 == 0;
    default:
        return false;
    }
}

size_t hand_encode_thermostat(const thermostat_server_message *message, uint8_t *frame, size_t capacity)
{
    size_t length;
    if (message->kind == THERMOSTAT_SERVER_STATUS && capacity >= 12) {
        length = 5;
        frame[3] = 1;
        frame[4] = message->as.status.sequence;
        frame[5] = message->as.status.mode;
        put_le(frame + 6, (uint16_t)message->as.status.target);
        put_le(frame + 8, (uint16_t)message->as.status.temperature);
    } else if (message->kind == THERMOSTAT_SERVER_HISTORY) {
        thermostat_int16_list list = message->as.history.temperatures;
        if (list.count > 28 || capacity < (length = 2 * list.count) + 7) {
            return 0;
        }
        frame[3] = 3;
        frame[4] = message->as.history.sequence;
        for (size_t i = 0; i < list.count; i++) {
            put_le(frame + 5 + 2 * i, (uint16_t)list.items[i]);
        }
    } else {
        return 0;
    }
    frame[0] = 0xa5;
    frame[1] = 0x5a;
    frame[2] = (uint8_t)length;
    put_le(frame + 5 + length, crc_of(frame + 2, length + 3));
    return length + 7;
}
