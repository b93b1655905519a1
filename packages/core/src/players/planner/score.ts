/** Why the planner takes an action, as a report words it. */
export const REASONS = {
  unknownWord: 'the game does not know the word',
  picksTool: 'it takes up a tool',
  untriedExit: 'not tried from here',
  untried: 'not tried yet',
  untriedTool: 'this tool is not tried on it yet',
  mayServeGoal: 'it may serve the goal',
  untriedHere: 'not tried here',
  strengthens: 'it makes the player stronger',
  worldChanged: 'things have changed since the last try',
  stockpiles: 'it adds to the stock',
  passesTime: 'what was begun may need time',
  damages: 'it wears a foe down',
  stillChanging: 'it is still changing things',
  helpedBefore: 'it helped before',
  hiddenEffect: 'it may have done something unseen',
  retryExit: 'it may lead somewhere this time',
  lastResort: 'little else is left',
  servesGoal: 'it serves the goal',
  heals: 'a vital is low',
  stalePlace: 'not seen for a while',
  changedPlace: 'it may offer more now',
  continues: 'it finishes what was begun',
  instructed: 'the goal says so',
  blocks: 'a heavy blow is coming',
  nearsLandmark: 'it leads towards something',
  advice: 'advice',
} as const;

export type Reason = keyof typeof REASONS;
export type Score = [value: number, reason: Reason];

/** The first of the highest. */
export function strongest(...scores: Score[]): Score {
  return scores.reduce((best, score) => (score[0] > best[0] ? score : best));
}
