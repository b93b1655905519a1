import type { Action } from '@gametask/core/base';
import { TaskError } from '@gametask/core/base';
import type { ModelClient } from '@gametask/core/engine';
import { plant } from '../bugs/plant.ts';
import { trialHunt } from '../bugs/playtest.ts';
import { type Bug, Tripwires } from '../bugs/trigger.ts';
import type { Dice } from '../dice.ts';
import { type Genre, idOf, type Materials, Workshop } from '../genres/workshop.ts';
import type { Blueprint } from '../rules/blueprint.ts';
import { shortened } from '../rules/survey.ts';
import { type Credit, Lead } from './crew.ts';
import { reviewGame } from './review.ts';
import { balancing, type HouseRules, inventing, naming, type Pitch, pitching, scoping } from './skills.ts';

/** One game of a set, as plain JSON. */
export interface StudioGame {
  version: 1;
  /** The clean twin. The game under test is this with each bug's rule in place. */
  blueprint: Blueprint;
  /** In markdown. It describes the clean twin. */
  design: string;
  features: string[];
  bugs: Bug[];
  /** Winning routes. */
  routes: { clean: Action[]; buggy: Action[] };
  /** How many bugs the last trial hunt ran into, and how often the game grew before that. */
  trial: { found: number; grown: number };
  credits: Credit[];
}

export interface Commission {
  name: string;
  genre: Genre;
  /** Counts the earlier games of this genre. */
  ordinal: number;
  concept?: string;
  bugs: number;
  /** The game grows until a trial hunt runs into this many bugs. */
  threshold: number;
  dice: Dice;
  model?: ModelClient;
}

const FIRST_FEATURES = 3;
const TRIAL_STEPS = 500;
const MAX_ROUNDS = 30;

/** Takes one game from concept to planted bugs. */
export async function produce(commission: Commission): Promise<StudioGame> {
  const { name, genre, ordinal, concept, threshold, dice, model } = commission;
  const credits: Credit[] = [];
  const [producer, design, content, rules] = (['producer', 'design', 'content', 'rules'] as const).map(
    (team) => new Lead(team, dice, credits, model),
  ) as [Lead, Lead, Lead, Lead];
  const pitch = await producer.assign({ task: 'proposal', skill: pitching, brief: { genre, concept, ordinal } });
  const scope = await design.assign({ task: 'rank the mechanics', skill: scoping, brief: { genre, pitch } });
  const backlog = [...new Set([...scope.features, ...Object.keys(genre.features)])];
  let names = await cast(content, genre, pitch);

  let problem = '';
  for (let round = 0, grown = 0; round < MAX_ROUNDS; round++) {
    const features = backlog.slice(0, FIRST_FEATURES + grown);
    const materials: Materials = { ...pitch, features, names, balance: {} };
    const draft = (): Workshop => {
      const shop = new Workshop(materials, dice.fork('workshop'));
      genre.build(shop);
      return shop;
    };
    const brief = { pitch, ranges: draft().ranges };
    materials.balance = await design.assign({ task: `balance, draft ${round + 1}`, skill: balancing, brief });
    const base = draft().finish(name, genre.name);
    const checking = dice.fork(`review ${round}`);
    const plain = reviewGame(base.blueprint, checking);
    if (plain.objection !== undefined) {
      problem = plain.objection;
      // A model's names may clash with the genre's own words.
      if (model) names = await cast(new Lead('content', dice, credits), genre, pitch);
      continue;
    }
    const house = await rules.assign({
      task: `rules, draft ${round + 1}`,
      skill: inventing,
      brief: base,
      review: (work) => reviewGame(extended(base, work).blueprint, checking).objection,
    });
    const game = extended(base, house);
    const review = house.rules.length > 0 ? (reviewGame(game.blueprint, checking) as typeof plain) : plain;
    const wanted = commission.bugs + grown;
    const { bugs, route } = plant(game.blueprint, review.visits, review.route, wanted, dice.fork(`bugs ${round}`));
    const wires = new Tripwires(game.blueprint, bugs);
    const found = trialHunt(wires, dice.fork('trial'), TRIAL_STEPS);
    if (bugs.length === wanted && found >= threshold) {
      const routes = { clean: review.route, buggy: shortened(route, (shorter) => wires.game.wins(shorter)) };
      return { version: 1, ...game, features, bugs, routes, trial: { found, grown }, credits };
    }
    problem = `a trial hunt ran into ${found} of ${bugs.length} bugs, and the threshold is ${threshold}`;
    if (bugs.length === wanted) grown++;
  }
  throw new TaskError('settings', `the studio gave up on ${name} after ${MAX_ROUNDS} drafts: ${problem}`);
}

/** The content team's work: one worker for each slot, in turn, so that no name is used twice. */
async function cast(lead: Lead, genre: Genre, pitch: Pitch): Promise<Materials['names']> {
  const cast: Materials['names'] = {};
  for (const [slot, wanted] of Object.entries(genre.cast)) {
    const review = ({ names }: { names: string[] }): string | undefined => {
      const ids = [...Object.values(cast).flat(), ...names].map(idOf);
      const twice = ids.find((id, at) => ids.indexOf(id) !== at || id in Object.prototype);
      return twice && `the name "${twice}" is taken`;
    };
    cast[slot] = (
      await lead.assign({ task: `name the ${slot}`, skill: naming, brief: { pitch, ...wanted }, review })
    ).names;
  }
  return cast;
}

function extended<Game extends Pick<StudioGame, 'blueprint' | 'design'>>(
  game: Game,
  { rules, text }: HouseRules,
): Game {
  if (rules.length === 0) return game;
  const blueprint = { ...game.blueprint, rules: [...game.blueprint.rules, ...rules] };
  return { ...game, blueprint, design: `${game.design}\n## House rules\n\n${text}\n` };
}
