export * from '../milestones/public.ts';
export type { RouteReport } from './facts.ts';
