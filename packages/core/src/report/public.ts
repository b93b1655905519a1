export * from '../runner/public.ts';
export { diagnose } from './diagnosis.ts';
export { describeRun } from './message.ts';
export { secret } from './secrets.ts';
export type { TraceStep } from './trace.ts';
