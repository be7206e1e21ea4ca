/** One (tool, table) call. A run's path is the set of these. */
export const pathStep = (tool: string, table: string): string => `${tool} ${table}`.trim();

/** The Jaccard similarity of a run's calls and the canonical path. */
export function adherence(path: readonly string[], canonical: ReadonlySet<string>): number {
  const union = new Set([...path, ...canonical]).size;
  return union === 0 ? 1 : (new Set(path).size + canonical.size - union) / union;
}

export interface Watch {
  /** The number of calls after which the run is judged. */
  checkpoint: number;
  /** Given that many calls, says whether to start again. */
  hasDrifted(path: readonly string[]): boolean;
}

/** Undefined for a step that has no canonical path. */
export type Monitor = (caseName: string, step: number) => Watch | undefined;
