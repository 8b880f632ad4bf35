// What a frame may be: an attempt of the tracer, with the side and the state in which it was made.

// 3 for a message that fits, 2 for one that would take any bytes, 1 for an unknown one, and 0 for a failure.
function merit({ kind, fault }) {
  return fault ? 0 : !kind ? 1 : kind.takesAnything ? 2 : 3;
}

// One for each origin and phase, the likeliest first. A message that fails says more than an unknown one.
function readingsOf(wire, frame, origins, states) {
  const readings = origins.flatMap((origin) =>
    states.map((state) => {
      const attempts = wire.tracer.trace(wire.codec.enter(origin, state), frame);
      const furthest = attempts.reduce((best, each) =>
        (each.fault?.offset ?? Infinity) > best.fault.offset ? each : best,
      );
      return { ...furthest, attempts, origin, state };
    }),
  );
  const rank = (reading) =>
    (merit(reading) || (reading.kind ? 1.5 : 0)) * 2 * MOST_BYTES + (reading.fault?.offset ?? 0);
  const hasSecret = (reading) => (reading.kind?.holdsSecret ? 1 : 0); // Another reading would show it.
  return readings.sort((one, other) => rank(other) - rank(one) || hasSecret(other) - hasSecret(one));
}

// Whether a message with a secret claims the frame's id, on either side and in any phase.
function mayHoldSecret(wire, frame) {
  return wire.codec.framings.flat().some((framing) => {
    wire.codec.enter(framing.origin, wire.codec.start);
    let id;
    try {
      id = framing.identify(frame);
    } catch {
      return false;
    }
    return wire.codec.kinds.some(
      (kind) => kind.holdsSecret && kind.origin === framing.origin && wire.claims(kind, id),
    );
  });
}

// What may be shown of a reading. Where bytes and description disagree, a secret could be anywhere: so the bytes
// that were not read are hidden too, and the whole body if a message with a secret may have been meant.
function withoutSecrets(wire, frame, reading) {
  const [mask, isSure] = [
    reading.secrets.slice(),
    merit(reading) === 3 && !reading.attempts.some((each) => each.fault && each.kind.holdsSecret),
  ];
  if (isSure || !wire.hasSecrets) return { ...reading, mask };
  const hidesBody = mayHoldSecret(wire, frame);
  if (!hidesBody && merit(reading) === 2) return { ...reading, mask };
  const isHeader = (span) => span.subject.isOfFrame && span.end !== undefined;
  const count = hidesBody || !reading.kind ? reading.spans.findIndex((span) => !isHeader(span)) : -1;
  const spans = count < 0 ? reading.spans : reading.spans.slice(0, count);
  mask.fill(1, endOf(spans, 0));
  for (const { fault } of hidesBody ? reading.attempts : []) fault?.conceal();
  return { ...reading, mask, spans, hidesBody };
}
