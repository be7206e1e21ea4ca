import { RunStopper } from '../errors.js';

export const formatDollars = (dollars: number): string => `$${dollars >= 1 || dollars === 0 ? dollars.toFixed(2) : Number(dollars.toPrecision(3))}`;

/** What a whole run may pay for replies, over all its predictors and resumptions. */
export class Spending {
  private spent = 0;

  constructor(private readonly limit: number) {}

  add(dollars: number): void {
    this.spent += dollars;
  }

  /** Call it before each request. A reply's price is known only afterwards, so those under way can pass the limit. */
  check(): void {
    if (this.spent < this.limit) return;
    const remedy = 'Finished cases are kept: run the same command with a higher --max-cost to go on.';
    throw new RunStopper('MAX_COST', `Stopped at ${formatDollars(this.spent)}, since --max-cost is ${formatDollars(this.limit)}. ${remedy}`);
  }
}
