export type { TraceStep } from '../contract/trace.ts';
export { secret } from '../lib/secrets.ts';
export * from '../runner/public.ts';
export { diagnose } from './diagnosis.ts';
export { describeRun } from './message.ts';
