import { onTestFinished } from 'vitest';
import { openRemote } from '../../src/instance/remote/open.js';

/** A source that knows only the given settings, keeps no cache unless given a folder, and retries at once. */
export async function open(url, { environment = {}, ...options } = {}) {
  const source = await openRemote(url, { environment, cache: 'CASCADE_CACHE_DIR' in environment, retryDelayMs: 1, ...options });
  onTestFinished(() => source.close());
  return source;
}
