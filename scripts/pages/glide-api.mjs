import { runInNewContext } from 'node:vm';
import { execute } from '../../src/engine/engine.js';
import { RowStore } from '../../src/store/row-store.js';

/** Objects that scripts get from a method or a scope, not by a global name. */
const REACHED = {
  GlideElementDescriptor: 'current.u_text.getED()',
  GlideQueryCondition: "new GlideRecord('u_log').addQuery('u_text', 'x')",
  GlideSession: 'gs.getSession()',
  ScriptableFlowRunner: 'sn_fd.FlowAPI.getRunner()',
  XMLNode: "new XMLDocument2().createElement('a')",
  ...Object.fromEntries(
    [
      'sn_ws.RESTMessageV2',
      'sn_ws.SOAPMessageV2',
      'sn_fd.FlowAPI',
      'sn_fd.Flow',
      'sn_fd.Subflow',
      'sn_currency.GlideCurrencyFormatter',
      'sn_currency.GlideCurrencyParser',
      'sn_i18n.NumberFormatter',
    ].map((path) => [path, path]),
  ),
};

/** The language's own names, and those that each rule gets. */
const NOT_API = [
  ...runInNewContext('Object.getOwnPropertyNames(globalThis)').filter(
    (name) => !['JSON', 'console'].includes(name),
  ),
  'InternalError',
  'Iterator',
  'Float16Array',
  'current',
  'previous',
  'event',
  'answer',
];

/**
 * Runs in the sandbox. Returns each name with its parent class and its methods, of which the inert
 * ones are starred.
 */
const SURVEY = `
  var all = {};
  for (const name of Object.getOwnPropertyNames(globalThis)) if (!name.startsWith('__') && !${JSON.stringify(NOT_API)}.includes(name)) all[name] = globalThis[name];
  Object.assign(all, { ${Object.entries(REACHED).map(([name, code]) => `'${name}': ${code}`)} });
  const holders = (value) => (typeof value === 'function' ? [value, value.prototype ?? {}] : [value, value.constructor === Object ? {} : Object.getPrototypeOf(value)]);
  const methods = (holder) => Object.entries(Object.getOwnPropertyDescriptors(holder))
    .filter(([name, { value }]) => typeof value === 'function' && name !== 'constructor').map(([name, { value }]) => name + (value.name === gs.setRedirect.name ? '*' : ''));
  const parentOf = (value) => typeof value === 'function' && value.prototype && Object.keys(all).find((name) => all[name].prototype === Object.getPrototypeOf(value.prototype));
  current.u_text = JSON.stringify(Object.entries(all).map(([name, value]) => [name, parentOf(value), [...new Set(holders(value).flatMap(methods))].sort()]));`;

const INTRODUCTION = `# Glide API

What a rule's script can call. Anything else stops that script there, even inside \`try\`, as a gap that names it; \`cascade rules\` finds most such calls
without running anything. The behaviour follows ServiceNow's API reference, and has not been compared with an instance.
[Results](results.md#public-applications) says how far it reaches.

This page is generated from the sandbox itself by \`npm run generate\`.

## Limits

| Topic | What happens |
| --- | --- |
| Language | Every script runs as ES2022 without promises or \`async\`. Script includes, scopes, \`eval\` and SDK modules (\`require\`) work. |
| Stock includes | The instance's own text runs. Ours, listed below, stands in when the sources lack it, or where it needs Java: \`Workflow\`, \`XMLDocument\`, \`GlideQuery\` and \`j2js\`. |
| Scopes | A global-only API, an include without its prefix and a private include throw, and \`setWorkflow\` on another scope's table is ignored. Each is a message of the kind \`scope\`, and fails \`--strict\`. |
| Flows, workflows | One that the sources hold [is run](flows.md). Any other is listed as an effect, and is a gap. |
| REST, SOAP, mail, jobs | The call is listed as an effect and never made. Using its reply is a gap. An address is shown without its user, its query, or any part of its path that is not a plain word. |
| Access controls | \`canRead\`, \`GlideRecordSecure\`, \`addUserQuery\` and their kin pass for an administrator, and are a gap for anyone else. |
| Time zones | [The user's or the instance's](engine.md#time-zones). A schedule follows its own zone, and \`Date\` the instance's. |
| Catalog variables | \`record.variables\` can be read. Setting one, or reading a multi-row set, is a gap. |
| Attachments | Their \`sys_attachment\` rows are predicted. Reading their content is a gap. |
| Messages | \`gs.getMessage\` gives English. |
| XPath | Paths of names, \`*\`, \`@attribute\` and \`text()\`, each with one test of position or equality. Any other is a gap. |
| Java | \`ArrayList\`, \`HashMap\`, and the helpers of the stock \`JSUtil\` work. The rest of \`Packages.*\` and \`SNC.*\`, and the \`sn_*\` scopes that are not listed here, are gaps. |

## Classes and objects

A method marked * is accepted and changes nothing that is predicted: it logs, tunes a query, steers a browser, or sets up a request that is never sent.`;

async function survey() {
  const rule = {
    name: 'Survey',
    collection: 'u_log',
    action_insert: 'true',
    advanced: 'true',
    script: `(function () {${SURVEY}})();`,
  };
  const tables = {
    sys_db_object: [{ name: 'u_log' }],
    sys_dictionary: [{ name: 'u_log', element: 'u_text' }],
    sys_script: [rule],
  };
  const job = { action: { op: 'insert', table: 'u_log' }, user: 'admin', seed: 'survey' };
  const { changes, gaps } = await execute(new RowStore({ tables }), job);
  if (gaps.length > 0) throw new Error(`The survey of the sandbox stopped: ${gaps[0].message}`);
  return JSON.parse(changes[0].new).toSorted(([a], [b]) => a.localeCompare(b, 'en'));
}

const listed = (names) =>
  names.map((name) => name.replace(/^\w+/, '`$&`').replace('*', '\\*')).join(', ');

const isFunction = ([, parent, methods]) => !parent && methods.length === 0;

function section([name, parent, methods]) {
  const parts = [parent && `All of ${parent}`, listed(methods)].filter(Boolean);
  return `### ${name}\n\n${parts.join(', and ')}.`;
}

export async function glideApiPage() {
  const surface = await survey();
  const sections = surface.filter((entry) => !isFunction(entry)).map(section);
  const functions = `## Functions\n\n${listed(surface.filter(isFunction).map(([name]) => name))}.`;
  return `${[INTRODUCTION, ...sections, functions].join('\n\n')}\n`;
}
