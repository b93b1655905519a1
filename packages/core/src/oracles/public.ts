export { type Hunt, hunt } from '../hunt/hunt.ts';
export type { Finding, KnownFinding } from '../proof/finding.ts';
export { builtInOracles } from './built-in.ts';
export type { Check, FindingKind, Oracle, OracleContext, Violation } from './oracle.ts';
export { Trail } from './trail.ts';
