// The other words that a model uses where it is not held to a schema.

/** An `until` that means "for as long as it can be done". */
export const UNTIL_GONE = /^(?:\S+ ){0,3}(?:gone|dead|dies|defeated|done|refused)\.?$/i;

/** Words that a model adds to an action without changing its meaning. */
export const FILLERS = new Set(['a', 'an', 'the', 'to', 'at', 'with', 'from', 'for', 'on']);

export const PLAN_KEYS = ['plan', 'steps', 'actions', 'moves'];

export const ACTION_KEYS = ['action', 'do', 'command', 'move', 'choice', 'next_action', 'nextAction'];

/** In order of preference, like the lists above. */
export const THOUGHT_KEYS = ['thought', 'reasoning', 'reason', 'analysis'];
