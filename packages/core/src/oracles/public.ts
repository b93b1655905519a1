export type { Finding } from '../proof/finding.ts';
export type { Violation } from './oracle.ts';
