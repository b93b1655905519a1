export type { RouteReport } from '../contract/run.ts';
export * from '../milestones/public.ts';
