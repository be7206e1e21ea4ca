// Which parts of the sandbox's memory must be put back after a script. Copying them is a fixed cost
// of every run, so they are kept few.
import type { QuickJSEmscriptenModule } from '@jitl/quickjs-ffi-types';

export const STACK_BYTES = 2 << 20;

const BLOCK = 4096;
/** A shorter stretch is quicker to copy than to skip. */
const SHORTEST_HOLE = 2048;
/** Longer than any hole, so that it is found only at the end of the heap. */
const PAST_ALL_HOLES = 2 << 20;

export interface MemoryPart {
  start: number;
  bytes: Uint8Array;
}

type Range = [start: number, end: number];

/**
 * Loading the Glide API leaves nearly half of the heap free, in holes. They are allocated and never
 * used, so no script can change them.
 */
function fillHoles(module: QuickJSEmscriptenModule): { holes: Range[]; heapEnd: number } {
  const heapEnd = module._malloc(PAST_ALL_HOLES);
  module._free(heapEnd);
  const holes: Range[] = [];
  for (let size = PAST_ALL_HOLES; size >= SHORTEST_HOLE;) {
    const start = module._malloc(size);
    if (start < heapEnd) holes.push([start, start + size]);
    else {
      module._free(start);
      size = Math.floor(size * 0.95);
    }
  }
  return { holes: holes.toSorted(([a], [b]) => a - b), heapEnd };
}

/** The static data and the heap, without the idle stack between them. */
function writtenRanges(memory: WebAssembly.Memory, heapEnd: number): Range[] {
  const zeros = Buffer.alloc(BLOCK);
  const ranges: Range[] = [];
  for (let start = 0; start < heapEnd; start += BLOCK) {
    if (zeros.equals(new Uint8Array(memory.buffer, start, BLOCK))) continue;
    const last = ranges.at(-1);
    if (last && start - last[1] < STACK_BYTES) last[1] = start + BLOCK;
    else ranges.push([start, start + BLOCK]);
  }
  // Static data that is still zero lies just past the first range.
  return ranges.map(([start, end]) => [start, end + 8 * BLOCK]);
}

function* without(holes: readonly Range[], [start, end]: Range): Iterable<Range> {
  for (const [from, to] of holes.filter((hole) => hole[0] >= start && hole[1] <= end)) {
    yield [start, from];
    start = to;
  }
  yield [start, end];
}

export function partsInUse(
  module: QuickJSEmscriptenModule,
  memory: WebAssembly.Memory,
): MemoryPart[] {
  const { holes, heapEnd } = fillHoles(module);
  return writtenRanges(memory, heapEnd)
    .flatMap((range) => [...without(holes, range)])
    .map(([start, end]) => ({ start, bytes: new Uint8Array(memory.buffer.slice(start, end)) }));
}
