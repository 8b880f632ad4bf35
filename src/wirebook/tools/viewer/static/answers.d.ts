// What the server answers. viewer.py, browser.py and inspector.py make these.

export type Place = [packet: number, offset: number];
export type Status = "decoded" | "unknown" | "failed" | "noise" | "fault";

export interface Fault {
  file: string;
  line: number;
  source: string;
  message: string;
  hint: string;
  is_warning: boolean;
}

export interface Overall {
  title: string;
  file: string;
  isBundled: boolean;
  phases: string[];
  variables: string[];
  faults: Fault[];
  isStale: boolean;
  tabs: Record<string, string>;
  reading: Reading | null;
  coming: { progress: number | null } | null;
}

export interface Reading {
  id: number;
  count: number;
  done: boolean;
  progress: number | null;
  problem: string;
  shares: [frames: string, bytes: string];
  statuses: Partial<Record<Status, number>>;
  noise: number;
  packets: string[];
  left: {
    title: string;
    more: number;
    rows: { key: string; name: string; count: number; remark: string }[];
  }[];
  messages: { origin: string; name: string; count: number }[];
  hasMoreConnections: boolean;
  connections: { number: number; ends: string[]; count: number }[];
}

export interface Row {
  number: number;
  place: Place;
  time: number | null;
  connection: number | null;
  origin: string | null;
  status: Status;
  isLeft: boolean;
  name: string;
  heading: string;
  summary: string;
}

export interface Rows {
  count: number;
  scanned: number;
  end: number;
  start: number;
  index: number | null;
  rows: Row[];
}

export interface Branch {
  name: string;
  path: string;
  depth: number;
  start: number;
  end: number;
  kind: "value" | "computed" | "unknown" | "hidden" | "failed";
  value: string;
  type: string;
  masks: number[];
  notes: string[];
  about: string;
  isCoded: boolean;
  isElsewhere: boolean;
  unit: string | null;
  literal: string | null;
}

export interface Frame extends Row {
  size: number;
  ends: string[] | null;
  phase: string | null;
  remembered: Record<string, number | string>;
  little: boolean;
  isHidden: boolean;
  hex: string;
  remark: string;
  branches: Branch[];
  prose: Record<string, string[]>;
  about: string[];
  candidates: { name: string; offset: number; path: string; reason: string }[];
  candidate: number;
  findings: {
    heading: string;
    start: number | null;
    patterns: { start: number; stop: number; kind: string; detail: string }[];
  }[];
}

export type Point = [value: number, number: number, time: number | null];

export interface Series {
  points: Point[];
  count: number;
  notFinite: number;
  scanned: number;
  end: number;
}
