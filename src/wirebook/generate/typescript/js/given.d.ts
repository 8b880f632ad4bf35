// What library.py writes ahead of these files, from the Python that decides it.

export const WORDINGS: Record<string, string>;
export const REVEALS_NOTHING: string[];
export const MAX_DEPTH: number;
export const MAX_FRAME_SIZE: number;
export const CREDIT_PER_BYTE: number;
export const MAX_DEBT_IN_FRAMES: number;
export const SMALL_FRAME: number;
export const LONG_WAIT: number;
export const PATIENCE: number;
