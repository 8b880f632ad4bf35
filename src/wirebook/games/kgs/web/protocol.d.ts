// The page speaks the JSON form. `make lint-web` builds the declarations from kgs.xml, for `tsc` to check it by.

import type * as kgs from "../../../../../build/web/kgs.js";

/** The 64-bit members that the page computes with are times, which stay below 2^53. */
type Json<T> = kgs.Json<T, number>;

export type * from "../../../../../build/web/kgs.js";
export type GameRecord = Json<kgs.GameRecord>;
export type ClientMessages = Json<kgs.client.FieldsInit>;
export type ServerMessages = Json<kgs.server.Fields>;
