import type { Reader } from '../core/reader.js';
import { Schema } from '../instance/schema.js';

const schemas = new WeakMap<Reader, { token: string; schema: Schema }>();

/** The dictionary of a state that may change, kept until its configuration does. */
export function currentSchema(reader: Reader): Schema {
  const token = reader.configurationToken;
  const known = schemas.get(reader);
  if (known && known.token === token) return known.schema;
  const schema = new Schema();
  if (token !== undefined) schemas.set(reader, { token, schema });
  return schema;
}
