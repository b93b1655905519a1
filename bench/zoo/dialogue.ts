// A dialogue tree with flags, loops and bad endings. A choice is an index, and its words are only in the text.
import { defineGame, type Game, type Observation, type Task } from 'gametask';

type Story = { knot: string; vars: Record<string, boolean>; ending: string };
type Choice = { words: string; knot: string; needs?: string };

// knot +flag it sets | line | choice -> knot ?flag it needs | ...
const SCRIPT = `
lobby | The suspects wait. | The maid. -> maid | The cook. -> cook | The butler. -> butler | Name the thief. -> accuse
maid | "Yes?" | Threaten her. -> dismissed | Be kind. -> comfort | Ask about the night. -> night ?trusted | Go. -> lobby
comfort +trusted | She dries her eyes. | Go on. -> maid
night +heard_steps | "I heard steps in the pantry." | Thank her. -> maid | Call her a liar. -> dismissed
cook | "Well?" | Dinner? -> dinner | The pantry? -> pantry ?heard_steps | The debts? -> ticket ?debts | Go. -> lobby
dinner | "Mutton, as always." | Praise it. -> cook | Insult it. -> dismissed
pantry +knows_key | "Only the butler has its key." | Go on. -> cook
ticket +has_ticket | "This pawn ticket fell from his coat." | Take it. -> cook
butler | "Sir?" | Ask about the weather. -> butler | Ask about the key. -> key ?knows_key | Go. -> lobby
key | "I need no lectures, with my debts." | Arrest him now. -> acquitted | Let him talk. -> horses | Go. -> lobby
horses +debts | "The horses, sir." | Go. -> lobby
accuse | Everyone turns. | The maid. -> acquitted | The butler. -> proof | The cook. -> acquitted | Not yet. -> lobby
proof | "And your proof?" | Instinct. -> acquitted | The pawn ticket. -> confession ?has_ticket
dismissed | You are taken off the case.
acquitted | The court throws the case out.
confession | The butler confesses.`;

const KNOTS: Record<string, { line: string; sets?: string; choices: Choice[] }> = {};
for (const row of SCRIPT.trim().split('\n')) {
  const [head = '', line = '', ...options] = row.split(' | ');
  const [name = '', sets] = head.split(' +');
  const choices = options.map((option) => option.split(/ -> | \?/));
  KNOTS[name] = { line, sets, choices: choices.map(([words = '', knot = '', needs]) => ({ words, knot, needs })) };
}

function story(): Game<Story> {
  let state: Story;
  const choices = (): Choice[] => (KNOTS[state.knot]?.choices ?? []).filter(({ needs }) => !needs || state.vars[needs]);
  const page = (): Observation<Story> => ({
    state,
    text: [KNOTS[state.knot]?.line, ...choices().map(({ words }, index) => `${index}) ${words}`)].join('\n'),
    actions: choices().map((_, index) => ({ kind: 'choose', index })),
    over: state.ending !== '',
  });
  return {
    reset() {
      state = { knot: 'lobby', vars: {}, ending: '' };
      return page();
    },
    act({ index }) {
      const knot = choices()[Number(index)]?.knot ?? '';
      const next = KNOTS[knot];
      if (!next) return { ...page(), rejected: true };
      const vars = next.sets ? { ...state.vars, [next.sets]: true } : state.vars;
      state = { knot, vars, ending: next.choices.length === 0 ? knot : '' };
      return page();
    },
  };
}

export const task: Task<Story> = {
  game: defineGame({ name: 'dialogue', connect: story }),
  goal: 'get a confession from the thief',
  done: (s) => s.ending === 'confession',
};
