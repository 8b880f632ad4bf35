"""DNS beside dnspython: one response with eight compressed names and EDNS, both ways.

Both must give the same bytes first. A figure is the best processor time of 15 interleaved rounds.
"""

import dns.message
import dns.rrset

import wirebook
from benchmarks.codec_bench import best_times

ours = wirebook.load("dns")
ANSWERS = [
    ("www.example.org.", "CNAME", "host.example.org."),
    ("host.example.org.", "A", "192.0.2.7"),
    ("host.example.org.", "AAAA", "2001:db8::7"),
    ("example.org.", "MX", "5 mail.example.org."),
    ("example.org.", "TXT", '"v=spf1 mx -all"'),
]


def main():
    theirs = dns.message.make_response(dns.message.make_query("www.example.org", "ANY", use_edns=0))
    theirs.answer += [dns.rrset.from_text(name, 60, "IN", type, data) for name, type, data in ANSWERS]
    wire = theirs.to_wire()
    message = ours.server.decode(wire)
    assert ours.encode(message) == dns.message.from_wire(wire).to_wire() == wire
    for verb, times in [
        ("Decode", best_times(ours=(ours.server.decode, wire), theirs=(dns.message.from_wire, wire))),
        ("Encode", best_times(ours=(ours.encode, message), theirs=(dns.message.Message.to_wire, theirs))),
    ]:
        speed = times["theirs"] / times["ours"]
        print(
            f"{verb}: {times['ours'] * 1e6:.1f} µs, {speed:.1f}× dnspython's speed" + ": MISSED" * (speed < 1)
        )


if __name__ == "__main__":
    main()
