export type Origin = "client" | "server";
export type Message = client.Message | server.Message;
export type MessageInit = client.MessageInit | server.MessageInit;

/** They may be left out if each of them may. */
export type WithFields<T> = {} extends T ? { fields?: T } : { fields: T };

/** Bytes to read. Node's Buffer is a Uint8Array. */
export type BytesLike = ArrayBufferLike | ArrayBufferView;

/** A plain number. The mark only lets `Json` tell it from an integer. */
export type Float = number & { readonly $float?: never };

/** A plain string, in which a byte that is no text is U+DC00 + byte. The mark is for `Json`. */
export type LenientText = string & { readonly $lenient?: never };

/** The JSON form of a type, such as `Json<client.Fields["login"]>`. A bigint is a string there past 2^53. */
export type Json<T, Big = number | string> = T extends Uint8Array ? string
  : T extends bigint ? Big
  : T extends number ? ("$float" extends keyof T ? number | "NaN" | `NaN:${string}` | "Infinity" | "-Infinity" : T)
  : T extends string ? ("$lenient" extends keyof T ? string | { bytes: string } : T)
  : T extends object ? { [Key in keyof T]: Json<T[Key], Big> }
  : T;

/** A message as `wirebook decode` prints it. */
export interface JsonLine {
  origin: Origin;
  message: string;
  id: number | string | null;
  fields?: { [name: string]: unknown };
  frame?: string;
  phase?: string;
}

/** A well-formed frame whose id no message claims. It encodes to the same bytes. */
export interface Unknown<From extends Origin = Origin> {
  origin: From;
  message: "unknown";
  id: number | bigint;
  frame: Uint8Array;
  phase?: Phase;
}

/** Each side's phase, and the values that a connection remembers. It never changes. */
export interface State {
  /** The phase in which this side sends. */
  phase(origin: Origin): Phase | undefined;
  readonly remembered: Remembered;
  /** A copy with another phase for one side, or for both. Throws RangeError. */
  inPhase(phase: Phase, origin?: Origin): State;
  /** A copy with other values. Throws RangeError. */
  remembering(values: RememberedInit): State;
}

/** The state in which connections start, but for what is given. Throws RangeError. */
export function state(phase?: Phase, remembered?: RememberedInit): State;

/** The state after a message has passed. */
export function nextState(message: MessageInit, before: State): State;

/** One whole frame. With a phase or a state, the message must belong to it. Throws EncodeError. */
export function encode(message: MessageInit, when?: Phase | State): Uint8Array;

/** What `JSON.stringify` can take. Throws EncodeError. */
export function toJson(message: MessageInit, options?: { hideSecrets?: boolean }): JsonLine;

/** The message for what `JSON.parse` gave. With an origin, only that side's. Throws EncodeError. */
export function fromJson(line: unknown, origin: "client"): client.Message;
export function fromJson(line: unknown, origin: "server"): server.Message;
export function fromJson(line: unknown): Message;

/** Takes spaces, colons, commas, `0x` and capitals. Throws SyntaxError. */
export function fromHex(text: string): Uint8Array;
export function toHex(data: Uint8Array, between?: string): string;

/** One side of a connection, with no socket in it: `In` is what it receives, and `Out` what it sends. */
export interface Connection<In, Out> extends Iterable<In> {
  /** It follows the messages that pass, both ways, and may be assigned. */
  state: State;
  /** The phase in which this side sends. */
  readonly phase: Phase | undefined;
  /** Bytes of the peer's stream that were noise. */
  readonly skipped: number;
  /** Bytes that have been fed and not yet received. */
  readonly buffered: number;
  /** Takes the peer's next bytes, cut anywhere. */
  feed(data: BytesLike): void;
  /** The peer's stream has ended. If it did so inside a frame, `receive` will say so. */
  feedEof(): void;
  /**
   * The next message, if its frame has come. A DecodeError costs only that frame; after a StreamError nothing
   * more can be read. `for (const message of connection)` gives all that have come.
   */
  receive(): In | undefined;
  /**
   * On a live link, give a clock's milliseconds whenever `receive` has given nothing, and call `receive` again
   * by the time that this returns. Then noise that looks like the start of a long frame holds up the frames
   * behind it for half a second at most.
   */
  tick(now: number): number;
  /** The bytes to write to the stream. After an EncodeError the connection is as it was. */
  send(message: Out): Uint8Array;
  /** Says that all further bytes pass through TLS, and enters the phase after its handshake. */
  startTls(): void;
  /** A datagram's parts, one for each frame in it, for `unpack`. */
  split(datagram: BytesLike): Uint8Array[];
  /** The message in one of the peer's datagrams. */
  unpack(datagram: BytesLike): In;
  /** The datagram that carries a message. */
  pack(message: Out): Uint8Array;
}

/** A run of bytes that were skipped. `bytes` and `cause` may show secrets. */
export interface Noise {
  /** Where it starts in the stream. */
  offset: number;
  size: number;
  /** Up to 256 of the first. */
  bytes: Uint8Array;
  /** Why the first thing in it that looked like a frame is none. */
  cause: DecodeError | undefined;
}

export interface ConnectionOptions {
  /** It matters only if the description has different envelopes for the two. By default `tcp`. */
  transport?: "tcp" | "serial";
  onNoise?: (noise: Noise) => void;
  /** Lowers the description's limit on the size of a frame that is received. */
  maxFrame?: number;
  /** For a protocol with a transform, which is Python: the bytes fed and sent are plain frames. */
  plain?: boolean;
}

export const Connection: {
  client(options?: ConnectionOptions): Connection<server.Message, client.MessageInit>;
  server(options?: ConnectionOptions): Connection<client.Message, server.MessageInit>;
};

/** A fault at one member of one message. */
export class CodecError extends Error {
  readonly code: ErrorCode;
  readonly reason: string;
  /** Such as `games[3].black.name`; empty if the fault is the whole frame's. */
  readonly path: string;
  readonly messageName: string;
}

/** A value does not fit its description. */
export class EncodeError extends CodecError {
  name: "EncodeError";
}

/** Bytes do not fit their description. */
export class DecodeError extends CodecError {
  name: "DecodeError";
  /** Bytes from the start of the frame. */
  readonly offset: number;
  /** If several messages could have taken the frame, why each did not. */
  readonly attempts: readonly DecodeError[];
  /** The frame, if it came from a connection. */
  readonly frame?: Uint8Array;
}

/** The peer's stream cannot be followed any further. */
export class StreamError extends Error {
  readonly reason: string;
  /** Where the frame in question starts in the stream. */
  readonly offset: number;
}
