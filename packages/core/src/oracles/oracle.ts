/** What an oracle reports. */
export interface Violation {
  kind: string;
  status: 'confirmed' | 'suspected';
  title: string;
  /** Violations with one kind and cause are one finding. The default is the title. */
  cause?: string;
  expected?: string;
  observed?: string;
  /** The game's own stack or log. */
  stack?: string;
}
