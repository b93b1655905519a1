export type { RouteFacts } from './facts.ts';
