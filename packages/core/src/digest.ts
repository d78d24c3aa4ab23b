import { hash } from 'node:crypto';

export const sha256 = (data: string | Uint8Array): string => hash('sha256', data);

/** 128 bits: short enough for a key, and long enough never to collide. */
export const digest = (data: string | Uint8Array): string => sha256(data).slice(0, 32);
