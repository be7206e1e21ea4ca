import { ok } from 'node:assert';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';
import { probed, probedMemory, runNode, scratch, timeMs, type Finding } from './measure.js';

/**
 * Scored steps in a world of the default size, near enough to choose a number of worlds. The table
 * gives the real counts.
 */
const STEPS_PER_WORLD = 186;

const BROWSER = process.env.CHROMIUM ?? '/usr/bin/chromium';

async function generateAndEvaluate(transitions: number) {
  const [data = '', run = ''] = ['data', 'run'].map((name) =>
    join(scratch, `${name}-${transitions}`),
  );
  const worlds = String(Math.ceil(transitions / STEPS_PER_WORLD));
  let peakMb = 0;
  const ms = await timeMs(async () => {
    for (const words of [
      ['generate', '--worlds', worlds, '--out', data],
      [
        'eval',
        '--data',
        data,
        '--predictor',
        'execute',
        '--steps',
        '5',
        '--rollout',
        'grounded',
        '--out',
        run,
      ],
    ]) {
      await runNode(probed(...words));
      peakMb = Math.max(peakMb, probedMemory().peak);
    }
  });
  return {
    ms,
    peakMb,
    run,
    scored: readFileSync(join(run, 'results.jsonl'), 'utf8').trimEnd().split('\n').length,
  };
}

async function openingMs(run: string): Promise<number> {
  const browser = await chromium.launch({
    executablePath: BROWSER,
    args: ['--disable-background-networking'],
  });
  try {
    const page = await browser.newPage();
    return await timeMs(async () => {
      await page.goto(pathToFileURL(join(run, 'report.html')).href);
      await page.waitForSelector('article h3');
    });
  } finally {
    await browser.close();
  }
}

export async function largeEvaluation(): Promise<Finding[]> {
  // It is needed only after some minutes of work.
  ok(existsSync(BROWSER), `There is no browser at ${BROWSER}. Install Chromium, or set CHROMIUM.`);
  const small = await generateAndEvaluate(2500);
  const large = await generateAndEvaluate(25_000);
  const time = large.ms / small.ms;
  const memory = large.peakMb / small.peakMb;
  const openMs = await openingMs(large.run);
  return [
    {
      what: `generating and evaluating ${large.scored} transitions`,
      measured: `${(large.ms / 1000).toFixed(0)} s, ${large.peakMb.toFixed(0)} MB`,
      target: '300 s, 1 GB',
      met: large.ms <= 300_000 && large.peakMb <= 1024,
    },
    {
      what: `the same against ${small.scored}`,
      measured: `${time.toFixed(1)} times the time, ${memory.toFixed(2)} times the memory`,
      target: '11 and 1.5 times',
      met: time <= 11 && memory <= 1.5,
    },
    {
      what: 'opening its report in Chromium',
      measured: `${(openMs / 1000).toFixed(1)} s`,
      target: '3 s',
      met: openMs <= 3000,
    },
  ];
}
