import type { Action, Observation } from 'gametask';
import { seededDice } from '../../dice.ts';
import type { Engine } from '../../entry.ts';
import { CARDS, type Card, CROSSINGS, FAVOURS, type Intent, SALVAGE, STARTING_DECK } from './content.ts';

const MAX_LIFE = 45;
const HAND_SIZE = 5;

interface Foe {
  name: string;
  life: number;
  block: number;
  rot: number;
  intent: Intent;
}

interface Fight {
  round: number;
  breath: number;
  block: number;
  fury: number;
  hand: string[];
  drawPile: string[];
  discards: string[];
  sunk: string[];
  foes: Foe[];
}

interface Run {
  screen: 'fight' | 'salvage' | 'landing' | 'whetstone' | 'overboard' | 'victory' | 'defeat';
  crossing: number;
  life: number;
  deck: string[];
  favoursUsed: string[];
  salvage: string[];
  fight: Fight;
}

/** What the player sees: no fight between fights, and never the order of the draw pile. */
export interface Table extends Omit<Run, 'fight'> {
  fight: (Omit<Fight, 'drawPile'> & { drawPile: number }) | null;
}

function cardNamed(name: string | undefined): Card {
  const card = CARDS[name ?? ''];
  if (!card) throw new Error(`Unknown card: ${name}`);
  return card;
}

function emptyFight(): Fight {
  return { round: 0, breath: 0, block: 0, fury: 0, hand: [], drawPile: [], discards: [], sunk: [], foes: [] };
}

function newRun(): Run {
  return {
    screen: 'fight',
    crossing: 0,
    life: MAX_LIFE,
    deck: [...STARTING_DECK],
    favoursUsed: [],
    salvage: [],
    fight: emptyFight(),
  };
}

function intentOf(crossing: number, name: string, round: number): Intent {
  const pattern = CROSSINGS[crossing - 1]?.find((monster) => monster.name === name)?.pattern ?? [];
  return pattern[(round - 1) % pattern.length] ?? { move: 'guard', amount: 0 };
}

function fightChoices({ hand, breath, foes }: Fight): Action[] {
  const plays = hand.flatMap((name, card): Action[] => {
    const { cost, damage, rot } = cardNamed(name);
    if (cost > breath) return [];
    return damage || rot ? foes.map((_, foe) => ({ kind: 'play', card, foe })) : [{ kind: 'play', card }];
  });
  return [...plays, { kind: 'endTurn' }];
}

function choices(run: Run): Action[] {
  const names = [...new Set(run.deck)];
  switch (run.screen) {
    case 'fight':
      return fightChoices(run.fight);
    case 'salvage':
      return [...run.salvage.map((name) => ({ kind: 'take', name })), { kind: 'skip' }];
    case 'landing': {
      const left = FAVOURS.filter((name) => !run.favoursUsed.includes(name));
      return [...left.map((name) => ({ kind: 'favour', name })), { kind: 'rowOn' }];
    }
    case 'whetstone':
      return names.filter((name) => !name.endsWith('+')).map((name) => ({ kind: 'sharpen', name }));
    case 'overboard':
      return names.map((name) => ({ kind: 'jettison', name }));
    default:
      return [];
  }
}

export function createGame(bugs: ReadonlySet<string> = new Set()): Engine<Table> {
  let run = newRun();
  let dice = seededDice(0);
  let lines: string[] = [];

  function shuffled(cards: string[]): string[] {
    const left = [...cards];
    const result: string[] = [];
    while (left.length > 0) result.push(...left.splice(dice.between(0, left.length - 1), 1));
    return result;
  }

  function draw(count: number) {
    const { fight } = run;
    for (let drawn = 0; drawn < count; drawn++) {
      if (fight.drawPile.length === 0) {
        if (bugs.has('sunk-cards-resurface')) fight.discards.push(...fight.sunk.splice(0));
        fight.drawPile = shuffled(fight.discards);
        fight.discards = [];
      }
      const card = fight.drawPile.pop();
      if (card) fight.hand.push(card);
    }
  }

  function startRound() {
    const { fight } = run;
    fight.round++;
    fight.block = 0;
    fight.breath = fight.round === 1 && run.favoursUsed.includes('lantern') ? 5 : 3;
    draw(HAND_SIZE);
    for (const foe of fight.foes) {
      foe.intent = intentOf(run.crossing, foe.name, fight.round);
      lines.push(`The ${foe.name} means to ${foe.intent.move} for ${foe.intent.amount}.`);
    }
  }

  function startFight() {
    const monsters = CROSSINGS[run.crossing] ?? [];
    run.crossing++;
    run.screen = 'fight';
    run.fight = {
      ...emptyFight(),
      fury: bugs.has('fury-carries-over') ? run.fight.fury : 0,
      drawPile: shuffled(run.deck),
      foes: monsters.map(({ name, life }) => ({
        name,
        life,
        block: 0,
        rot: 0,
        intent: intentOf(run.crossing, name, 1),
      })),
    };
    lines.push(`Crossing ${run.crossing} of ${CROSSINGS.length} begins.`);
    startRound();
  }

  function wound(foe: Foe, amount: number, cause: string) {
    foe.life -= amount;
    lines.push(`The ${foe.name} takes ${amount} from ${cause}.`);
    if (foe.life > 0) return;
    run.fight.foes = run.fight.foes.filter((other) => other !== foe);
    lines.push(`The ${foe.name} goes under.`);
  }

  function hit(foe: Foe, damage: number, cause: string) {
    const total = damage + run.fight.fury;
    const blocked = Math.min(foe.block, total);
    foe.block -= blocked;
    if (blocked > 0) lines.push(`The ${foe.name} blocks ${blocked}.`);
    wound(foe, total - blocked, cause);
  }

  function winFight() {
    if (run.crossing === CROSSINGS.length) {
      run.screen = 'victory';
      lines.push('You reach the far bank with your toll unpaid. You win!');
      return;
    }
    run.screen = 'salvage';
    run.salvage = shuffled(SALVAGE).slice(0, 3);
    lines.push(`In the wreckage you find: ${run.salvage.join(', ')}.`);
  }

  function play(index: number, target: Foe | undefined) {
    const { fight } = run;
    const [name = ''] = fight.hand.splice(index, 1);
    const card = cardNamed(name);
    fight.breath -= card.cost;
    lines.push(`You play ${name}.`);
    if (card.damage && target) hit(target, card.damage, name);
    if (card.sweep) {
      for (const foe of [...fight.foes]) hit(foe, card.sweep, name);
    }
    if (card.rot && target) {
      target.rot += card.rot;
      lines.push(`The ${target.name} gains ${card.rot} rot.`);
    }
    if (card.block) {
      fight.block = bugs.has('block-does-not-stack') ? card.block : fight.block + card.block;
      lines.push(`You gain ${card.block} block.`);
    }
    if (card.fury) {
      fight.fury += card.fury;
      lines.push(`You gain ${card.fury} fury.`);
    }
    if (card.draw) draw(card.draw);
    (card.sinks ? fight.sunk : fight.discards).push(name);
    if (fight.foes.length === 0) winFight();
  }

  function foeTurn(foe: Foe) {
    const { fight } = run;
    foe.block = 0;
    if (foe.rot > 0) {
      wound(foe, foe.rot, 'rot');
      foe.rot--;
      if (foe.life <= 0 && !bugs.has('rotted-foe-strikes')) return;
    }
    const { move, amount } = foe.intent;
    if (move === 'guard') {
      foe.block = amount;
      lines.push(`The ${foe.name} guards for ${amount}.`);
      return;
    }
    const blocked = Math.min(fight.block, amount);
    fight.block -= blocked;
    run.life = Math.max(0, run.life - (amount - blocked));
    lines.push(`The ${foe.name} attacks for ${amount}, and you block ${blocked}.`);
    if (run.life > 0 && foe.life > 0 && run.favoursUsed.includes('barnacles')) wound(foe, 3, 'barnacles');
  }

  function endTurn() {
    const { fight } = run;
    fight.discards.push(...fight.hand.splice(0));
    let scrapedToDeath = false;
    for (const foe of [...fight.foes]) {
      const survivesRot = foe.life > foe.rot;
      foeTurn(foe);
      scrapedToDeath = survivesRot && foe.life <= 0;
      if (run.life === 0) {
        run.screen = 'defeat';
        lines.push('The river takes you. You lose.');
        return;
      }
    }
    const unnoticed = scrapedToDeath && bugs.has('barnacle-kill-unnoticed');
    if (fight.foes.length === 0 && !unnoticed) winFight();
    else startRound();
  }

  function leaveSalvage(name?: string) {
    if (name) run.deck.push(name);
    run.salvage = [];
    run.screen = 'landing';
    lines.push(name ? `${name} joins your deck.` : 'You leave it all to the river.', 'You tie up at a landing.');
  }

  function askFavour(name: string) {
    run.favoursUsed.push(name);
    if (name === 'whetstone' || name === 'overboard') {
      run.screen = name;
      lines.push('Choose a card.');
      return;
    }
    if (name === 'rest') {
      const healed = Math.min(18, MAX_LIFE - run.life);
      run.life += healed;
      lines.push(`You rest and recover ${healed} life.`);
    } else {
      lines.push(`Your boat now has the ${name}.`);
    }
    startFight();
  }

  function jettison(name: string) {
    if (bugs.has('jettison-all-copies')) run.deck = run.deck.filter((card) => card !== name);
    else run.deck.splice(run.deck.indexOf(name), 1);
    lines.push(`One ${name} goes overboard.`);
    startFight();
  }

  function sharpen(name: string) {
    run.deck[run.deck.indexOf(name)] = `${name}+`;
    lines.push(`One ${name} becomes ${name}+.`);
    startFight();
  }

  function observe(rejected = false): Observation<Table> {
    const fight = run.screen === 'fight' ? { ...run.fight, drawPile: run.fight.drawPile.length } : null;
    const over = run.screen === 'victory' || run.screen === 'defeat';
    return { state: { ...run, fight }, actions: choices(run), text: lines.join(' '), rejected, over };
  }

  return {
    reset({ seed }) {
      run = newRun();
      dice = seededDice(seed);
      lines = [];
      startFight();
      return observe();
    },
    act(action) {
      const choice = choices(run).find((offer) =>
        ['kind', 'card', 'foe', 'name'].every((key) => offer[key] === action[key]),
      );
      lines = choice ? [] : ['That is not one of your choices.'];
      if (!choice) return observe(true);
      const name = String(choice.name);
      if (choice.kind === 'play') play(Number(choice.card), run.fight.foes[Number(choice.foe)]);
      else if (choice.kind === 'endTurn') endTurn();
      else if (choice.kind === 'take') leaveSalvage(name);
      else if (choice.kind === 'skip') leaveSalvage();
      else if (choice.kind === 'favour') askFavour(name);
      else if (choice.kind === 'sharpen') sharpen(name);
      else if (choice.kind === 'jettison') jettison(name);
      else startFight();
      return observe();
    },
    save: () => JSON.stringify([run, dice.state]),
    load(saved) {
      [run, dice.state] = JSON.parse(String(saved));
      lines = ['You take up the oars again.'];
      return observe();
    },
  };
}
