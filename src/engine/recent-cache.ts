/** Keeps the values used most recently, so that a long-lived worker's memory stays flat. */
export class RecentCache<T> {
  private readonly values = new Map<string, T>();

  constructor(private readonly capacity: number) {}

  obtain(key: string, make: () => T): T {
    const value = this.values.get(key) ?? make();
    this.values.delete(key);
    this.values.set(key, value);
    if (this.values.size > this.capacity) this.values.delete(this.values.keys().next().value!);
    return value;
  }
}
