import { createHash } from 'node:crypto';

/** A sys_id that depends only on its parts. */
export const stableId = (...parts: readonly (string | number)[]): string =>
  createHash('sha256').update(parts.join('\u0000')).digest('hex').slice(0, 32);

export const isSysId = (text: string): boolean => /^[0-9a-f]{32}$/.test(text);
