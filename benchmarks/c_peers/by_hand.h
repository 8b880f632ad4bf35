/* Codecs for four messages as one would write them by hand, with the same checks as the generated ones.
 * They share the generated structs. Each returns whether it succeeded, or the size that it wrote.
 */
#include "modbus.h"
#include "thermostat.h"

void hand_start(void);
bool hand_decode_request(const uint8_t *frame, size_t size, modbus_client_message *message);
size_t hand_encode_request(const modbus_client_message *message, uint8_t *frame, size_t capacity);
bool hand_decode_registers(const uint8_t *frame, size_t size, modbus_server_message *message, uint16_t *room);
size_t hand_encode_registers(const modbus_server_message *message, uint8_t *frame, size_t capacity);
bool hand_decode_thermostat(const uint8_t *frame, size_t size, thermostat_server_message *message, int16_t *room);
size_t hand_encode_thermostat(const thermostat_server_message *message, uint8_t *frame, size_t capacity);
