import { existsSync } from 'node:fs';
import { InputError } from '../core/errors.js';
import type { Source } from '../core/reader.js';
import { checkFormat } from './check-format.js';
import { readJson } from './files/text.js';
import type { Layer } from './layer.js';
import { RowStore } from './store.js';

/** A URL, a host name, or an instance's bare name such as `dev12345`. A file of that name comes first. */
export function isUrlSpec(spec: string): boolean {
  if (/^[a-z][a-z0-9+.-]+:\/\//i.test(spec)) return true;
  return /^([a-z][a-z0-9-]*\d{3,}|[a-z0-9.-]+\.(service-now|servicenow|servicenowservices)\.com(\/.*)?|(localhost|127\.0\.0\.1):\d+\/?)$/i.test(spec) && !existsSync(spec);
}

export async function loadLayer(spec: string): Promise<Layer> {
  return checkFormat<Layer>('snapshot', await readJson(spec), spec);
}

export async function openSources(specs: readonly string[] | undefined): Promise<Source> {
  if (!specs?.length) throw new InputError('NO_INSTANCE', 'Name an instance with --instance.');
  const store = new RowStore(...(await Promise.all(specs.map(loadLayer))));
  return { reader: () => store, close: async () => {} };
}
