import type { RemoteOptions } from '../instance/remote/open.js';
import { count } from '../report/prediction/text.js';
import { printable } from '../report/printable.js';
import { withProgress } from './predict/progress.js';

/** Shows on standard error how far a long read of an instance has come, and why it waits. */
export function withRemoteProgress<T>(doing: string, work: (options: RemoteOptions) => Promise<T>): Promise<T> {
  let status = doing;
  return withProgress(() => status, () => work({
    onProgress({ requests, rows, waiting }) {
      status = `${doing}: ${count(requests, 'request')}, ${count(rows, 'row')}`;
      if (waiting) console.error(printable(waiting));
    },
  }));
}
