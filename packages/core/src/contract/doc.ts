/** A heading, a sentence or a table's row. A table's header counts as a heading. */
export interface Passage {
  file: string;
  kind: 'heading' | 'sentence' | 'row';
  /** As the file has it, on one line and without a list's or a quote's marker. */
  text: string;
  /** Of a row: its cells, and the header above each. */
  cells?: string[];
  columns?: string[];
}

export interface Doc {
  /** From the project's folder. */
  file: string;
  text: string;
  /** Split when first read. */
  readonly passages: readonly Passage[];
}
