import { stableId } from '../../core/ids.js';
import { SECOND } from '../../core/time.js';
import type { Zone } from '../../core/zone.js';

/**
 * The clock, ids and chance: all that a run cannot know in advance, in one place so that it can be
 * repeated.
 */
export class ClockAndIds {
  clockWasRead = false;
  chanceWasUsed = false;
  /** How often something came to depend on a time zone that the sources do not give. */
  zoneUses = 0;
  private readonly made = new Set<string>();
  private shortest = Infinity;
  private readonly counts = new Map<string, number>();

  /**
   * @param luck Varies the random numbers without varying the ids.
   * @param unknownZone Stands for the time zone, where the sources do not give it.
   */
  constructor(
    private readonly seed: string,
    readonly startedAt: number,
    private readonly luck = 0,
    readonly unknownZone?: Zone,
  ) {}

  now(): number {
    this.clockWasRead = true;
    return Math.floor(this.startedAt / SECOND) * SECOND;
  }

  /**
   * Each table has a sequence of its own, so that another order of tied rules gives the same ids.
   */
  id(sequence: string): string {
    return this.mark(stableId(this.seed, sequence, this.next(sequence)));
  }

  random(): number {
    this.chanceWasUsed = true;
    return parseInt(stableId(this.seed, this.luck, this.next('random')).slice(0, 13), 16) / 2 ** 52;
  }

  /** Notes a value that only the real write can settle. */
  mark(value: string): string {
    const word = /\w+$/.exec(value)?.[0] ?? value;
    this.made.add(word);
    this.shortest = Math.min(this.shortest, word.length);
    return value;
  }

  /** The text with each generated value in it replaced. */
  readonly mask = (text: string): string =>
    text.length < this.shortest
      ? text
      : text.replace(/\w+/g, (word) =>
          this.made.has(word)
            ? '\0'
            : word.replace(/[0-9a-f]{32}/g, (id) => (this.made.has(id) ? '\0' : id)),
        );

  readonly isGenerated = (text: string): boolean => this.mask(text) !== text;

  private next(sequence: string): number {
    const count = (this.counts.get(sequence) ?? 0) + 1;
    this.counts.set(sequence, count);
    return count;
  }
}
