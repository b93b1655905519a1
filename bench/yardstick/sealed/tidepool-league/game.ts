import type { Action, Observation } from 'gametask';
import { seededDice } from '../../dice.ts';
import type { Engine } from '../../entry.ts';
import type { DexNo, Item } from './content.ts';
import { BEATS, CHARGES, DEX, HATCHERY, KEEPERS, LEVEL_CAP, SPA_FEE, STALL, TEAM_LIMIT, VENOMOUS } from './content.ts';

export type Critter = {
  dex: DexNo;
  lv: number;
  exp: number;
  hp: [now: number, max: number];
  charges: number;
  stage: number;
  poisoned: boolean;
};

type Bout = { keeper: number; round: number; out: number; foe: Critter; foesLeft: number };

export type League = {
  scene: 'pier' | 'bout' | 'champion';
  shells: number;
  badges: number;
  team: Critter[];
  bag: Item[];
  bout: Bout | null;
};

type Session = { league: League; dice: ReturnType<typeof seededDice>; bugs: ReadonlySet<string>; lines: string[] };

const nameOf = (critter: Critter) => DEX[critter.dex].name;
const standing = (critter: Critter) => critter.hp[0] > 0;

function at<T>(list: readonly T[], index: number): T {
  const found = list[index];
  if (found === undefined) throw new RangeError(`Nothing at index ${index}`);
  return found;
}

function hatch(dex: DexNo, lv: number): Critter {
  const hp = DEX[dex].hp + (lv - 1) * 4;
  return { dex, lv, exp: 0, hp: [hp, hp], charges: CHARGES, stage: 0, poisoned: false };
}

function newLeague(): League {
  return { scene: 'pier', shells: 40, badges: 0, team: [hatch(101, 2)], bag: ['kelp'], bout: null };
}

function helps(item: Item, critter: Critter): boolean {
  if (item === 'pearl') return !standing(critter);
  if (!standing(critter)) return false;
  if (item === 'kelp') return critter.hp[0] < critter.hp[1];
  return item === 'rinse' ? critter.poisoned : critter.lv < LEVEL_CAP;
}

function menu({ scene, team, bag, bout, badges }: League): Action[] {
  if (scene === 'champion') return [];
  const swaps = team.flatMap((critter, slot) =>
    standing(critter) && slot !== (bout?.out ?? 0) ? [{ kind: bout ? 'swap' : 'lead', slot }] : [],
  );
  if (bout && !standing(at(team, bout.out))) return [...swaps, { kind: 'forfeit' }];
  const items = [...new Set(bag)].flatMap((item) =>
    team.flatMap((critter, slot) => (helps(item, critter) ? [{ kind: 'give', item, slot }] : [])),
  );
  if (bout) {
    const moves = ['nip', 'signature', 'glare'].map((move) => ({ kind: 'move', move }));
    return [...moves, ...swaps, ...items, { kind: 'forfeit' }];
  }
  return [
    ...KEEPERS.slice(0, badges + 1).map((_, keeper) => ({ kind: 'challenge', keeper })),
    { kind: 'spa' },
    ...Object.keys(STALL).map((item) => ({ kind: 'buy', item })),
    ...HATCHERY.map((dex) => ({ kind: 'adopt', dex })),
    ...swaps,
    ...items,
  ];
}

function objection({ team, bag, bout, shells }: League, action: Action): string | undefined {
  let cost = 0;
  if (action.kind === 'buy') {
    if (bag.length >= 6) return 'Your bag is full.';
    cost = STALL[action.item as Item];
  } else if (action.kind === 'adopt') {
    if (team.length >= TEAM_LIMIT) return 'Your bucket holds only three critters.';
    cost = DEX[action.dex as DexNo].price;
  } else if (action.kind === 'spa') {
    const fresh = team.every(({ hp, charges, poisoned }) => hp[0] === hp[1] && charges === CHARGES && !poisoned);
    if (fresh) return 'Your team is already in top form.';
    cost = SPA_FEE;
  } else if (bout && action.move === 'signature' && at(team, bout.out).charges === 0) {
    return 'No charges left.';
  }
  return cost > shells ? `That costs ${cost} shells, and you have ${shells}.` : undefined;
}

function refresh(critter: Critter) {
  critter.hp[0] = critter.hp[1];
  critter.charges = CHARGES;
  critter.poisoned = false;
}

function levelUp({ lines }: Session, critter: Critter) {
  critter.lv++;
  critter.hp = [critter.hp[0] + 4, critter.hp[1] + 4];
  if (critter.lv === LEVEL_CAP) critter.exp = 0;
  lines.push(`${nameOf(critter)} grows to level ${critter.lv}!`);
}

function shareExp(session: Session, foe: Critter) {
  const exp = foe.lv * 10;
  for (const critter of session.league.team) {
    if (critter.lv === LEVEL_CAP) continue;
    if (!standing(critter) && !session.bugs.has('fainted-share-exp')) continue;
    critter.exp += exp;
    session.lines.push(`${nameOf(critter)} gains ${exp} exp.`);
    while (critter.lv < LEVEL_CAP && critter.exp >= critter.lv * 15) {
      critter.exp = session.bugs.has('spare-exp-lost') ? 0 : critter.exp - critter.lv * 15;
      levelUp(session, critter);
    }
  }
}

function wound({ lines }: Session, critter: Critter, damage: number) {
  critter.hp[0] = Math.max(0, critter.hp[0] - damage);
  if (standing(critter)) return;
  critter.poisoned = false;
  critter.stage = 0;
  lines.push(`${nameOf(critter)} faints.`);
}

function useMove(session: Session, user: Critter, target: Critter, move: string) {
  const { dice, lines } = session;
  const species = DEX[user.dex];
  const who = session.league.team.includes(user) ? `Your ${species.name}` : `The rival ${species.name}`;
  if (move === 'glare') {
    const lowest = target.stage === -2;
    if (!lowest) target.stage--;
    lines.push(`${who} glares. ${nameOf(target)}'s power ${lowest ? 'can fall no further' : 'falls'}.`);
    return;
  }
  let damage = species.power + user.lv + user.stage * 2 + dice.between(0, 2);
  if (move === 'signature') {
    const against = DEX[target.dex].element;
    user.charges--;
    if (BEATS[species.element] === against) damage *= 2;
    else if (BEATS[against] === species.element) damage = Math.floor(damage / 2);
    else damage = Math.floor(damage * 1.5);
  }
  lines.push(`${who} uses ${move === 'signature' ? species.signature : 'Nip'} for ${damage}.`);
  wound(session, target, damage);
  if (move === 'signature' && user.dex === VENOMOUS && standing(target) && !target.poisoned) {
    target.poisoned = true;
    lines.push(`${nameOf(target)} is poisoned.`);
  }
}

function leaveBout({ league, bugs }: Session) {
  league.bout = null;
  league.scene = league.badges === KEEPERS.length ? 'champion' : 'pier';
  if (bugs.has('glare-outlasts-bout')) return;
  for (const critter of league.team) critter.stage = 0;
}

function win(session: Session, bout: Bout) {
  const { league, bugs, lines } = session;
  const { name, prize } = at(KEEPERS, bout.keeper);
  const first = bout.keeper === league.badges;
  const purse = first ? prize : Math.floor(prize / 5);
  league.shells += bugs.has('rematch-pays-in-full') ? prize : purse;
  if (first) league.badges++;
  lines.push(`You beat ${name} and win ${purse} shells${first ? ' and a badge' : ''}.`);
  leaveBout(session);
  if (league.scene === 'champion') lines.push('You are the champion of the Tidepool League!');
}

function lose(session: Session) {
  const { league, lines } = session;
  const fine = Math.ceil(league.shells / 2);
  league.shells -= fine;
  league.team.forEach(refresh);
  lines.push(`You lose the bout and ${fine} shells. The lifeguard patches up your team.`);
  leaveBout(session);
}

function rivalTurn(session: Session, bout: Bout) {
  const { league, dice, lines } = session;
  const mine = at(league.team, bout.out);
  const roll = dice.next();
  let move = 'nip';
  if (roll < 0.2) move = 'glare';
  else if (roll < 0.5 && bout.foe.charges > 0) move = 'signature';
  useMove(session, bout.foe, mine, move);
  if (mine.poisoned) {
    lines.push(`Poison stings ${nameOf(mine)} for 2.`);
    wound(session, mine, 2);
  }
  if (!league.team.some(standing)) lose(session);
}

function finishRound(session: Session, bout: Bout) {
  bout.round++;
  if (standing(bout.foe)) {
    rivalTurn(session, bout);
    return;
  }
  shareExp(session, bout.foe);
  if (bout.foesLeft === 0) {
    win(session, bout);
    return;
  }
  const { name, team } = at(KEEPERS, bout.keeper);
  bout.foe = hatch(...at(team, team.length - bout.foesLeft));
  bout.foesLeft--;
  session.lines.push(`${name} sends out ${nameOf(bout.foe)}.`);
}

function give(session: Session, item: Item, critter: Critter) {
  const { league, bugs, lines } = session;
  if (bugs.has('item-takes-whole-stack')) league.bag = league.bag.filter((each) => each !== item);
  else league.bag.splice(league.bag.indexOf(item), 1);
  lines.push(`You give ${nameOf(critter)} the ${item}.`);
  if (item === 'kelp') critter.hp[0] = Math.min(critter.hp[1], critter.hp[0] + 25);
  else if (item === 'pearl') critter.hp[0] = Math.floor(critter.hp[1] / 2);
  else if (item === 'rinse') critter.poisoned = false;
  else levelUp(session, critter);
}

function playBout(session: Session, bout: Bout, action: Action) {
  const { league, lines } = session;
  const mine = at(league.team, bout.out);
  if (action.kind === 'forfeit') {
    lose(session);
    return;
  }
  if (action.kind === 'swap') {
    bout.out = Number(action.slot);
    lines.push(`Go, ${nameOf(at(league.team, bout.out))}!`);
    if (!standing(mine)) return;
  } else if (action.kind === 'give') {
    give(session, action.item as Item, at(league.team, Number(action.slot)));
  } else {
    useMove(session, mine, bout.foe, String(action.move));
  }
  finishRound(session, bout);
}

function challenge({ league, bugs, lines }: Session, keeper: number) {
  const { name, team } = at(KEEPERS, keeper);
  const out = bugs.has('fainted-lead-sent-out') ? 0 : league.team.findIndex(standing);
  const foe = hatch(...at(team, 0));
  league.scene = 'bout';
  league.bout = { keeper, round: 1, out, foe, foesLeft: team.length - 1 };
  lines.push(`${name} sends out ${nameOf(foe)}. Go, ${nameOf(at(league.team, out))}!`);
}

function playPier(session: Session, action: Action) {
  const { league, lines } = session;
  if (action.kind === 'challenge') {
    challenge(session, Number(action.keeper));
  } else if (action.kind === 'spa') {
    league.shells -= SPA_FEE;
    league.team.forEach(refresh);
    lines.push(`Your team soaks in the spa for ${SPA_FEE} shells and comes out as good as new.`);
  } else if (action.kind === 'buy') {
    const item = action.item as Item;
    league.shells -= STALL[item];
    league.bag.push(item);
    lines.push(`You buy one ${item} for ${STALL[item]} shells.`);
  } else if (action.kind === 'adopt') {
    const dex = action.dex as DexNo;
    league.shells -= DEX[dex].price;
    league.team.push(hatch(dex, 2 + league.badges));
    lines.push(`${DEX[dex].name} joins your team for ${DEX[dex].price} shells.`);
  } else if (action.kind === 'lead') {
    league.team.unshift(...league.team.splice(Number(action.slot), 1));
    lines.push(`${nameOf(at(league.team, 0))} now leads the team.`);
  } else {
    give(session, action.item as Item, at(league.team, Number(action.slot)));
  }
}

export function tidepoolLeague(bugs: ReadonlySet<string> = new Set()): Engine<League> {
  const session: Session = { league: newLeague(), dice: seededDice(0), bugs, lines: [] };
  const view = (text: string, rejected = false): Observation<League> => ({
    state: structuredClone(session.league),
    actions: menu(session.league),
    over: session.league.scene === 'champion',
    text,
    rejected,
  });
  const offered = (action: Action) =>
    menu(session.league).some((choice) =>
      Object.keys({ ...choice, ...action }).every((key) => choice[key] === action[key]),
    );

  return {
    reset({ seed }) {
      session.league = newLeague();
      session.dice = seededDice(seed);
      return view('You step onto the pier with a Squirlet in your bucket. Four keepers await.');
    },
    act(action) {
      const refusal = offered(action) ? objection(session.league, action) : 'That is not on the menu.';
      if (refusal) return view(refusal, true);
      session.lines = [];
      if (session.league.bout) playBout(session, session.league.bout, action);
      else playPier(session, action);
      return view(session.lines.join(' '));
    },
    save: () => ({ league: structuredClone(session.league), dice: session.dice.state }),
    load(saved) {
      const { league, dice } = structuredClone(saved) as { league: League; dice: number };
      session.league = league;
      session.dice.state = dice;
      return view('Welcome back to the league.');
    },
  };
}
