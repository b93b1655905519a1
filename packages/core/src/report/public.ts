export { secret } from './secrets.ts';
export type { TraceStep } from './trace.ts';
