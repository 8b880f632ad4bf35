import sys
from contextlib import suppress

import wirebook

thermostat = wirebook.load("thermostat.xml")
client = thermostat.client


def ask(line, request):
    """Asks again if the request or its answer is damaged."""
    for _ in range(20):
        line.send(request)
        with suppress(TimeoutError, wirebook.DecodeError):
            while (answer := line.receive(timeout=0.3)).sequence != request.sequence:
                pass  # A late answer to an earlier request.
            return answer
    sys.exit("the thermostat does not answer")


with wirebook.connect_serial_blocking(thermostat, sys.argv[1], 115200) as line:
    print("now", ask(line, client.GetStatus(1)).temperature, "°C")
    print("target", ask(line, client.SetTarget(2, thermostat.Mode.HEAT, 21.5)).target, "°C")
    print("refused:", ask(line, client.SetTarget(3, thermostat.Mode.HEAT, 90)).reason)
    print("history", ask(line, client.GetHistory(4)).temperatures)
    print("skipped", line.skipped, "bytes of noise")
