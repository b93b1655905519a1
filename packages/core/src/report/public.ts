export type { TraceStep } from './trace.ts';
