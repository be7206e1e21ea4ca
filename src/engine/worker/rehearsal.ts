// V8 compiles the parser and the sandbox a function at a time, on first use. A worker that starts
// ahead of its first job has that done while the caller is still loading.
import { compile } from '../../scripts/compile.js';
import type { Completion, Sandbox } from '../sandbox/sandbox.js';
import { RULE_FILE } from '../sandbox/stack.js';

const SCRIPT = `
var Helper = Class.create();
Helper.prototype = { isOpen: function (record) { return ['1', '2'].indexOf(record.state) >= 0; } };
(function executeRule(current, previous) {
  var task = new GlideRecord('task');
  task.addQuery('number', current.number + '');
  task.query();
  while (task.next() || !new Helper().isOpen(task)) break;
  if (task.state == 1 && current.state.changes()) task.update();
  task.closed_at = new GlideDateTime('2000-01-01 00:00:00').getDisplayValue();
})(current, previous);`;

const REPLIES: Readonly<Record<string, unknown>> = {
  open: 1,
  kind: 'text',
  get: '1',
  addTerm: [0],
  dateFormats: { date: 'yyyy-MM-dd', time: 'HH:mm:ss' },
};

export function rehearse(sandbox: Sandbox): Completion {
  sandbox.reset({
    call: (request) => JSON.stringify(REPLIES[JSON.parse(request)[0]] ?? 0),
    shouldInterrupt: () => false,
  });
  const completion = sandbox.evaluate(
    `__enter([1,"task"],null,null,"global");${compile(SCRIPT).code}`,
    RULE_FILE,
  );
  sandbox.reset();
  return completion;
}
