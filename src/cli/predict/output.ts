import picocolors from 'picocolors';
import { SCREEN_WIDTH, type View } from '../../report/prediction/view.js';

const NARROWEST = 60;

export function terminalView({ verbose = false, markdown = false }: { verbose?: boolean; markdown?: boolean }): View {
  const onTerminal = process.stdout.isTTY && !markdown;
  const width = onTerminal ? Math.min(Math.max(process.stdout.columns || SCREEN_WIDTH, NARROWEST), SCREEN_WIDTH) : SCREEN_WIDTH;
  // The library's own test says yes to a pipe on Windows and in CI.
  return { width, verbose, colors: picocolors.createColors(Boolean(onTerminal) && picocolors.isColorSupported) };
}

export function printLines(lines: readonly string[]): void {
  process.stdout.write(`${lines.join('\n')}\n`);
}
