/** The route file's and the milestones' part of a Run. */
export interface RouteFacts {
  /** Set if the route no longer fits and this run may not change it. */
  stale?: boolean;
}
