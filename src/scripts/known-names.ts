// Kept apart from the parser, since the Glide API needs them inside the sandbox.

/** Names that are always defined, and so need no lookup. */
export const ALWAYS_DEFINED: ReadonlySet<string> = new Set([
  'current',
  'previous',
  'gs',
  'GlideRecord',
  'GlideDateTime',
  'Class',
  'undefined',
  'NaN',
  'Infinity',
  'eval',
  'Function',
  'Object',
  'Array',
  'String',
  'Number',
  'Boolean',
  'Math',
  'JSON',
  'Date',
  'RegExp',
  'Error',
  'parseInt',
  'parseFloat',
  'isNaN',
]);

export const JAVA_ROOTS: ReadonlySet<string> = new Set(['SNC', 'Packages', 'java', 'javax']);
