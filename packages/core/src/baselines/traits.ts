import type { Json } from '../contract/game.ts';
import type { Step } from '../contract/step.ts';
import { type Key, valueAt } from '../lib/paths.ts';
import type { Session } from '../session/session.ts';
import { sentenceKey, splitSentences } from './facts.ts';

/** What it is worth that some play shows a trait. */
export const TRAIT_WEIGHTS = {
  /** An action or a field at all. An update grows the file only for these. */
  word: 4,
  effect: 1,
  /** A known effect in other circumstances, where a later build may go wrong although this one does nothing special. */
  circumstance: 0.15,
};

/** Larger numbers are told apart only by their order of size. */
const SMALL = 12;

const magnitudeOf = (value: number): string =>
  Math.abs(value) <= SMALL
    ? String(Math.round(value))
    : `${Math.sign(value)}e${Math.round(Math.log2(Math.abs(value)) * 2)}`;

/** All that sets a step apart from others, each with its weight. */
export function traitsOf<State>({ perception, settings }: Session<State>, step: Step<State>): [string, number][] {
  if (!step.before) return [[`start ${JSON.stringify(settings.setup)}`, TRAIT_WEIGHTS.word]];
  const effects = perception.effects(step);
  const { label, signature, quantities, changes, offered, withdrawn } = effects;
  const before = perception.effects(step.before);
  const answer = `${step.unoffered ? 'unoffered' : ''} ${step.rejected} ${step.over}`;
  const verb = `${effects.verb} ${answer}`;
  const act = `${label} ${answer}`;
  const sentences = splitSentences(step.text).map(sentenceKey);
  const lengthAt = (keys: Key[]): string => magnitudeOf((valueAt(step.state, keys.slice(0, -1)) as Json[]).length);
  const words = step.unoffered ? [] : [label.replace(/\d+/g, '#'), ...changes.map(({ field }) => field)];
  const seen = [
    act,
    `${signature} ${answer}`,
    ...sentences,
    ...quantities.map(({ field, name, amount }) => `${verb} ${field} ${name} ${Math.sign(amount)}`),
    ...changes.flatMap(({ field, after }) => (typeof after === 'string' ? `${field} ${sentenceKey(after)}` : [])),
    ...offered.map(({ kind }) => `${verb} offers ${kind}`),
    ...withdrawn.map(({ kind }) => `${verb} withdraws ${kind}`),
  ];
  const circumstances = [
    `${act} ${signature}`,
    ...changes.flatMap(({ field, keys }) => (field.endsWith('[]') ? `${verb} ${field} of ${lengthAt(keys)}` : [])),
    `${act} after ${before.verb}`,
    `${act} at ${perception.place(step.before)}`,
    `${signature} after ${before.signature}`,
    ...sentences.map((sentence, index) => `${verb} ${sentence} after ${sentences[index - 1]}`),
    ...quantities.flatMap(({ field, amount, after }) => [
      `${verb} ${field} by ${magnitudeOf(amount)}`,
      `${verb} ${field} to ${magnitudeOf(after)}`,
    ]),
  ];
  return [
    ...words.map((word): [string, number] => [`word ${word}`, TRAIT_WEIGHTS.word]),
    ...seen.map((effect): [string, number] => [`effect ${effect}`, TRAIT_WEIGHTS.effect]),
    ...circumstances.map((circumstance): [string, number] => [circumstance, TRAIT_WEIGHTS.circumstance]),
  ];
}
