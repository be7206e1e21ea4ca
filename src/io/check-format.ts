import { readFileSync } from 'node:fs';
import type { ErrorObject, ValidateFunction } from 'ajv';
import { InputError } from '../core/errors.js';
import { didYouMean } from '../core/nearest.js';
import { packageFile } from './package-files.js';

const NEWEST_FORMAT = 1;
const validators = new Map<string, ValidateFunction>();

async function validatorFor(name: string): Promise<ValidateFunction> {
  let validate = validators.get(name);
  if (!validate) {
    const { Ajv2020 } = await import('ajv/dist/2020.js');
    const schema: object = JSON.parse(readFileSync(packageFile('schemas', `${name}.json`), 'utf8'));
    // Our schemas are generated and tested, so the time to check them again on every start is
    // saved.
    validate = new Ajv2020({
      strict: false,
      verbose: true,
      validateSchema: false,
      validateFormats: false,
      meta: false,
      // A validator is used for a few files, so making it quickly counts for more.
      code: { optimize: false },
      inlineRefs: false,
    }).compile(schema);
    validators.set(name, validate);
  }
  return validate;
}

function describe({ keyword, params, data, message, parentSchema }: ErrorObject): string {
  if (keyword === 'additionalProperties') {
    return `has an unknown key "${params.additionalProperty}".${didYouMean(params.additionalProperty, Object.keys(parentSchema?.properties ?? {}))}`;
  }
  if (keyword === 'required') return `needs the key "${params.missingProperty}".`;
  if (keyword === 'minItems' && params.limit === 1) {
    return 'is an empty list, and needs at least one item.';
  }
  const found = JSON.stringify(data)?.slice(0, 60);
  if (keyword === 'const') return `must be ${JSON.stringify(params.allowedValue)}, not ${found}.`;
  if (keyword === 'enum') {
    return `must be one of ${params.allowedValues.join(', ')}, not ${found}.${didYouMean(String(data), params.allowedValues.map(String))}`;
  }
  return `${message}, not ${found}.`;
}

/**
 * A file that does not fit its schema. `path` leads to the value at fault, for callers that can
 * turn it into a line.
 */
export class FormatError extends InputError {
  constructor(
    readonly path: readonly string[],
    readonly fault: string,
    place: string,
  ) {
    super('BAD_FORMAT', `${place}: ${path.length > 0 ? path.join('.') : 'the content'} ${fault}`);
  }
}

/** Checks a user's file against `schemas/<name>.json`. `place` names the file in the error. */
export async function checkFormat<T>(name: string, value: unknown, place: string): Promise<T> {
  const format = (value as { format?: unknown } | null)?.format;
  if (typeof format === 'number' && format > NEWEST_FORMAT) {
    throw new InputError(
      'NEWER_FORMAT',
      `${place} has format ${format}, and this version of cascade reads up to format ${NEWEST_FORMAT}. Upgrade cascade to open it.`,
    );
  }
  const validate = await validatorFor(name);
  if (validate(value)) return value as T;
  // Among a union's branches, the one that got deepest, and failed on more than its type, is the
  // one that was meant.
  const weight = ({ instancePath, keyword }: ErrorObject) =>
    instancePath.split('/').length * 2 + Number(!['type', 'anyOf', 'oneOf'].includes(keyword));
  const error = validate.errors!.reduce((best, next) =>
    weight(next) > weight(best) ? next : best,
  );
  throw new FormatError(error.instancePath.split('/').slice(1), describe(error), place);
}
