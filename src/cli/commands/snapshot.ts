import type { Command } from 'commander';

export function registerSnapshot(_program: Command): void {}
