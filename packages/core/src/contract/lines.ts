/** A way to the JavaScript engine that runs a game, by Chrome's DevTools protocol. */
export interface Inspector {
  send(method: string, params?: object): Promise<unknown>;
  /** The text of a source map that a page's script names. */
  download?(url: string): Promise<string>;
}

/** The lines of one of the game's files on which a statement starts, counted from 1. */
export interface FileLines {
  /** From the project's folder. */
  file: string;
  reached: number[];
  unreached: number[];
}

/** A line is reached if any of the parts has reached it. */
export function mergeLines(parts: Iterable<FileLines>): FileLines[] {
  const files = new Map<string, Map<number, boolean>>();
  for (const { file, reached, unreached } of parts) {
    const lines = files.get(file) ?? new Map<number, boolean>();
    files.set(file, lines);
    for (const line of unreached) if (!lines.has(line)) lines.set(line, false);
    for (const line of reached) lines.set(line, true);
  }
  return [...files]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([file, lines]) => {
      const sorted = [...lines.keys()].sort((a, b) => a - b);
      return {
        file,
        reached: sorted.filter((line) => lines.get(line)),
        unreached: sorted.filter((line) => !lines.get(line)),
      };
    });
}
