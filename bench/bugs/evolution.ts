// A learning baseline in the manner of Wuji (Zheng et al., ASE 2019): a population of policies, bred for two aims at
// once, and each improved by policy gradient on its own games. The policies are linear, where Wuji's are neural.
import type { Action } from 'gametask';
import { type Random, seededRandom } from '../../packages/core/src/lib/random.ts';
import type { BareGame } from './bare-game.ts';
import type { Baseline } from './baselines.ts';
import { nameOf } from './reach.ts';

const POPULATION = 6;
const EPISODE = 100;
const MUTATION = 0.5;
const LEARNING_RATE = 0.2;
const DISCOUNT = 0.9;
const GOAL_REWARD = 20;

type Weights = Map<string, number>;

interface Policy {
  weights: Weights;
  /** Higher the sooner the goal was reached; 0 if it was not. */
  completion: number;
  /** The sum over its steps of how rarely the whole population had made them. */
  novelty: number;
}

interface Decision {
  features: string[][];
  odds: number[];
  chosen: number;
  reward: number;
}

export const evolvedPolicies: Baseline = (game, seed) => {
  const random = seededRandom(seed);
  const visits = new Map<string, number>();
  const raise = (weights: Weights): Policy => playEpisode(game, weights, visits, random);
  let population = Array.from({ length: POPULATION }, () => raise(new Map()));
  for (;;) {
    const parent = (): Weights => (population[Math.floor(random() * random() * POPULATION)] as Policy).weights;
    const all = [...population, ...population.map(() => raise(bred(parent(), parent(), random)))];
    const betters = (policy: Policy): number => all.filter((other) => dominates(other, policy)).length;
    population = all.toSorted((a, b) => betters(a) - betters(b)).slice(0, POPULATION);
    // What was new a generation ago is less so now.
    for (const policy of population) policy.novelty *= 0.7;
  }
};

function dominates(one: Policy, other: Policy): boolean {
  const gaps = [one.completion - other.completion, one.novelty - other.novelty];
  return gaps.every((gap) => gap >= 0) && gaps.some((gap) => gap > 0);
}

function bred(mother: Weights, father: Weights, random: Random): Weights {
  const genes = [...new Set([...mother.keys(), ...father.keys()])];
  const inherited = (gene: string): number => (random() < 0.5 ? mother : father).get(gene) ?? 0;
  return new Map(genes.map((gene) => [gene, inherited(gene) + (random() < 0.1 ? (random() * 2 - 1) * MUTATION : 0)]));
}

function playEpisode(game: BareGame, weights: Weights, visits: Map<string, number>, random: Random): Policy {
  const policy = { weights, completion: 0, novelty: 0 };
  const decisions: Decision[] = [];
  game.reset();
  for (let offered = game.offered(); offered.length > 0 && game.line.length < EPISODE; offered = game.offered()) {
    const names = offered.map(nameOf);
    const last = game.line.at(-1);
    const features = offered.map(({ kind }, at) => [kind, `=${names[at]}`, `${last && nameOf(last)}>${names[at]}`]);
    const odds = softmax(features.map((own) => own.reduce((sum, feature) => sum + (weights.get(feature) ?? 0), 0)));
    const chosen = drawn(odds, random());
    game.act(offered[chosen] as Action);
    // What the game said, without its numbers, stands for the state that the step led to.
    const outcome = `${names[chosen]} ${game.seen.text?.replace(/\d+/g, '')}`;
    visits.set(outcome, (visits.get(outcome) ?? 0) + 1);
    const novelty = 1 / (visits.get(outcome) as number);
    const won = policy.completion === 0 && game.done;
    if (won) policy.completion = 1 / game.line.length;
    policy.novelty += novelty;
    decisions.push({ features, odds, chosen, reward: novelty + (won ? GOAL_REWARD : 0) });
  }
  reinforce(weights, decisions);
  return policy;
}

function drawn(odds: number[], lot: number): number {
  let index = 0;
  for (let sum = odds[0] ?? 1; sum <= lot && index < odds.length - 1; sum += odds[index] ?? 0) index++;
  return index;
}

function softmax(scores: number[]): number[] {
  const best = Math.max(...scores);
  const raised = scores.map((score) => Math.exp(score - best));
  const total = raised.reduce((sum, part) => sum + part, 0);
  return raised.map((part) => part / total);
}

function reinforce(weights: Weights, decisions: Decision[]): void {
  const returns = decisions.map(({ reward }) => reward);
  for (let at = returns.length - 2; at >= 0; at--) returns[at] = (returns[at] ?? 0) + DISCOUNT * (returns[at + 1] ?? 0);
  const mean = returns.reduce((sum, value) => sum + value, 0) / returns.length;
  const spread = Math.sqrt(returns.reduce((sum, value) => sum + (value - mean) ** 2, 0) / returns.length) || 1;
  for (const [at, { features, odds, chosen }] of decisions.entries()) {
    const advantage = ((returns[at] ?? 0) - mean) / spread;
    for (const [index, own] of features.entries()) {
      const push = LEARNING_RATE * advantage * (Number(index === chosen) - (odds[index] ?? 0));
      for (const feature of Math.abs(push) > 1e-3 ? own : []) weights.set(feature, (weights.get(feature) ?? 0) + push);
    }
  }
}
