#!/usr/bin/env node
import { warmUp } from '../engine/engine.js';

// A worker takes as long to start as the rest of the program, so it starts first, on another core.
const [command = '', ...words] = process.argv.slice(2);
if (['predict', 'rules', 'review', 'eval'].includes(command)) {
  warmUp(words.some((word) => /^--(script|where)(=|$)/.test(word)));
}

await import('./program.js');
