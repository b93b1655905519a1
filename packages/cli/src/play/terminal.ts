import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import type { Step } from '@gametask/core/base';
import { isTaskError, messageOf, oneLine, printable, redact, slug } from '@gametask/core/base';
import type { Session } from '@gametask/core/engine';
import { changeText, describeState, savePlayAsRoute } from '@gametask/core/engine';
import chalk from 'chalk';
import { choose, type Offer } from './choose.ts';

const HELP = `Type an action's number, some of its words, or its JSON.
:actions  list them all     :state  show the state     :undo  take one back     :reset  start again
:quit     keep the route and leave (or Ctrl-D)         :drop  leave and keep nothing`;

const SHOWN_ACTIONS = 20;
const SHOWN_CHANGES = 8;

type Game = Session<unknown>;

interface Destination {
  out?: string;
  force?: boolean;
}

const say = (text: string, colour: (text: string) => string = String): void =>
  console.log(colour(printable(redact(text))));

/** False if the play met a confirmed bug. */
export async function playInTerminal(session: Game, destination: Destination): Promise<boolean> {
  try {
    await session.reset('script');
    say(`${HELP}\n`, chalk.dim);
    show(session, session.current);
    let keep = true;
    try {
      keep = await takeTurns(session);
    } finally {
      // Even after an error: the play so far is a person's time.
      if (keep && session.current.number > 0) await keepRoute(session, destination);
    }
  } finally {
    await session.close();
  }
  return ![...session.referee.sightings.values()].some(({ violation }) => violation.status === 'confirmed');
}

/** False if the person wants nothing kept. */
async function takeTurns(session: Game): Promise<boolean> {
  const completer = (typed: string): [string[], string] => [
    offersIn(session).flatMap(({ label }) => (label.startsWith(typed) ? label : [])),
    typed,
  ];
  const lines = createInterface({ input: process.stdin, output: process.stdout, completer });
  let open = true;
  lines
    .on('SIGINT', () => lines.close())
    .on('close', () => {
      open = false;
    });
  try {
    lines.prompt();
    for await (const typed of lines) {
      const line = typed.trim();
      if (!process.stdin.isTTY) say(line);
      if (line === ':quit' || line === ':drop') return line === ':quit';
      if (line !== '') await obey(session, line);
      if (open) lines.prompt();
    }
    return true;
  } finally {
    lines.close();
  }
}

async function obey(session: Game, line: string): Promise<void> {
  const { current } = session;
  if (line === ':actions') return list(offersIn(session), offersIn(session));
  if (line === ':state') return say(describeState(session, current, 2000));
  if (line === ':undo' || line === ':reset') {
    if (!session.canReset) return say('This game cannot be reset, so there is no going back.');
    const back = line === ':undo' && current.before;
    const step = await (back ? session.checkpoints.returnTo(back, 'script') : session.reset('script'));
    say(`Back at step ${step.number}.`);
    return show(session, step);
  }
  if (line.startsWith(':')) return say(HELP, chalk.dim);
  if (current.fault || current.over) return say('The game has ended: :undo, :reset or :quit.');
  const offers = offersIn(session);
  const chosen = choose(line, offers);
  if (typeof chosen === 'string') return say(chosen);
  if (Array.isArray(chosen)) return list(chosen, offers);
  try {
    show(session, await session.step(chosen, { by: 'script' }));
  } catch (error) {
    if (!isTaskError(error, 'forbidden')) throw error;
    say(error.message);
  }
}

function offersIn(session: Game): Offer[] {
  return session
    .offered()
    .map((action) => ({ action, label: oneLine(session.perception.label(action, session.current)) }));
}

function list(shown: Offer[], all: Offer[]): void {
  const numbers = new Map(all.map(({ action }, index) => [action, index + 1]));
  for (const { action, label } of shown) say(`${String(numbers.get(action)).padStart(4)}  ${label}`);
}

function show(session: Game, step: Step<unknown>): void {
  if (step.text) say(step.text);
  if (step.rejected) say('(refused)', chalk.yellow);
  const changes = session.perception.meaningful(step).filter(({ path }) => !session.perception.hidden(path));
  for (const change of changes.slice(0, SHOWN_CHANGES)) say(`  ${changeText(change)}`, chalk.dim);
  for (const { status, kind, title } of step.violations) {
    say(`${status === 'confirmed' ? 'Bug' : 'Suspected'} (${kind}): ${oneLine(title)}`, chalk.red);
  }
  if (step.over) say('The game is over.');
  const offers = offersIn(session);
  list(offers.slice(0, SHOWN_ACTIONS), offers);
  if (offers.length > SHOWN_ACTIONS) say(`      and ${offers.length - SHOWN_ACTIONS} more (:actions)`, chalk.dim);
}

async function keepRoute(session: Game, { out, force }: Destination): Promise<void> {
  const { root, seed, setup } = session.settings;
  const name = slug(session.game.name) || 'game';
  let file = join(root, 'routes', `${name}.route.json`);
  for (let count = 2; existsSync(file); count++) file = join(root, 'routes', `${name}-${count}.route.json`);
  const saveAs = (path: string): Promise<string> => savePlayAsRoute(session, session.current, path);
  // Neither the play nor a file that has appeared in the meantime may be lost.
  const saveElsewhere = (why: string): Promise<string> => {
    say(`\n${out} was not written: ${why}`, chalk.yellow);
    return saveAs(file);
  };
  let written: string;
  if (!out) written = await saveAs(file);
  else if (!force && existsSync(out)) written = await saveElsewhere('another file is there');
  else written = await saveAs(resolve(out)).catch((error: unknown) => saveElsewhere(messageOf(error)));
  say(`\nKept the route in ${written}. A task follows it with:`);
  const withSetup = setup === undefined ? '' : `, setup: ${JSON.stringify(setup)}`;
  say(`  seed: ${seed}${withSetup}, routes: { file: ${JSON.stringify(written)} }`);
}
