import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { InputError, messageOf } from '../../core/errors.js';
import { readText } from '../../instance/files/text.js';
import { packageFile } from '../../instance/package-files.js';
import { titled } from './stock.js';

/** Writes a working pattern for the user to edit, and returns its path. */
export async function scaffoldPattern(given: string, folder: string): Promise<string> {
  const name = given.replace(/\.ya?ml$/, '');
  if (!/^[a-z\d][\w-]*$/i.test(name)) throw new InputError('BAD_NAME', `"${given}" cannot name a pattern. Use letters, digits and dashes, as in flag-large-orders.`);
  const template = await readText(packageFile('rules-catalog', 'template.yaml'));
  const file = join(folder, `${name}.yaml`);
  try {
    await mkdir(folder, { recursive: true });
    await writeFile(file, template.replaceAll('TITLE', JSON.stringify(titled(name.replaceAll('-', ' ')))), { flag: 'wx' });
  } catch (error) {
    const { code, path } = error as NodeJS.ErrnoException;
    const cause = code === 'EEXIST' && path === file ? 'it already exists. Choose another name' : messageOf(error);
    throw new InputError('CANNOT_WRITE', `Cannot write ${file}: ${cause}.`, { cause: error });
  }
  return file;
}
