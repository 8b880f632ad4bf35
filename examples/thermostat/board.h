/* What joins the firmware to its hardware. */
#include <stddef.h>
#include <stdint.h>

/* The board calls these, and never one inside another. */
void device_start(void);
void device_on_byte(uint8_t byte);
void device_on_idle(void);

/* The board provides this. */
void uart_write(const uint8_t *bytes, size_t size);
