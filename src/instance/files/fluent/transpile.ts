import { transform } from 'sucrase';

/** Types go and imports become `require`, with every line left where it was, so that a cause's line is the file's. */
export function toCommonJs(source: string, path: string): string {
  return transform(source, { transforms: /\.[cm]?ts$/.test(path) ? ['typescript', 'imports'] : ['imports'], disableESTransforms: true }).code;
}

/** A function that was written in place, as an expression in plain JavaScript. */
export const withoutTypes = (expression: string): string => transform(`(${expression})`, { transforms: ['typescript'], disableESTransforms: true }).code;
