export type { QuantityChange, StepEffects } from '../contract/effects.ts';
export type { Finding, KnownFinding } from '../contract/finding.ts';
export type { Check, FindingKind, Oracle, OracleContext, Violation } from '../contract/oracle.ts';
export { Trail } from '../contract/trail.ts';
export { type Hunt, hunt } from '../run/hunt.ts';
export { builtInOracles } from './built-in.ts';
