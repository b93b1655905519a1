import type { Action } from 'gametask';
import { maxHp } from './character.ts';
import { attack, foesStrike, mobsHere, respawnMobs } from './combat.ts';
import { choose, dialogueOptions, talk } from './dialogue.ts';
import * as items from './items.ts';
import { abandon, activeQuests, advanceStages, canReport, turnIn } from './quests.ts';
import { buy, deposit, rest, sell, stock, withdraw } from './trade.ts';
import { interact, move, relog, revive } from './travel.ts';
import { hasService, here, npcsHere, type Refusal, type Scene, type Turn, type World } from './world.ts';

const BANK_STEP = 25;
const REGROW_TURNS = 5;

interface Command {
  run(turn: Turn, action: Action): Refusal;
  /** The buttons that a client shows. As on any screen, pressing one may still be refused. */
  offers(scene: Scene): Action[];
}

function onTarget(
  kind: string,
  param: string,
  run: (turn: Turn, target: string) => Refusal,
  targets: (scene: Scene) => string[],
): [string, Command] {
  return [
    kind,
    {
      run: (turn, { [param]: target }) =>
        typeof target === 'string' ? run(turn, target) : `"${kind}" needs "${param}".`,
      offers: (scene) => targets(scene).map((target) => ({ kind, [param]: target })),
    },
  ];
}

function plain(kind: string, run: (turn: Turn) => Refusal, shown: (scene: Scene) => boolean): [string, Command] {
  return [kind, { run, offers: (scene) => (shown(scene) ? [{ kind }] : []) }];
}

function atBank(kind: string, run: typeof deposit, source: 'gold' | 'banked'): [string, Command] {
  return [
    kind,
    {
      run: (turn, { amount }) => run(turn, typeof amount === 'number' ? amount : 0),
      offers: (scene) => {
        const amount = Math.min(BANK_STEP, scene.world[source]);
        return hasService(scene, 'bank') && amount > 0 ? [{ kind, amount }] : [];
      },
    },
  ];
}

function dismiss({ world, say }: Turn): Refusal {
  if (!world.notice) return 'There is nothing to dismiss.';
  world.notice = null;
  say('You close the notice.');
}

const ids = (list: readonly { id: string }[] = []): string[] => list.map(({ id }) => id);
const unbound = (scene: Scene): string[] => ids(items.carried(scene).filter(({ type }) => type !== 'quest'));

// biome-ignore format: a table reads best with one row a line
const commands = new Map<string, Command>([
  onTarget('move', 'to', move, (s) => here(s).exits.map((exit) => exit.to)),
  onTarget('talk', 'to', talk, (s) => ids(npcsHere(s))),
  onTarget('choose', 'option', choose, (s) => ids(dialogueOptions(s))),
  onTarget('attack', 'target', attack, (s) => ids(mobsHere(s))),
  onTarget('gather', 'item', items.gather, (s) => here(s).nodes?.map((node) => node.item) ?? []),
  onTarget('interact', 'object', interact, (s) => ids(here(s).objects)),
  onTarget('craft', 'item', items.craft, (s) => s.content.recipes.filter((r) => hasService(s, r.station)).map((r) => r.item)),
  onTarget('buy', 'item', buy, (s) => ids(stock(s))),
  onTarget('sell', 'item', sell, (s) => (stock(s).length > 0 ? unbound(s) : [])),
  onTarget('use', 'item', items.useFromBag, (s) => ids(items.carried(s).filter((item) => items.isUsableFromBag(s, item)))),
  onTarget('quickUse', 'item', items.useFromQuickBar, (s) => ids(items.carried(s).filter((item) => items.isUsable(s, item)))),
  onTarget('equip', 'item', items.equip, (s) => ids(items.carried(s).filter(({ type }) => type === 'weapon' || type === 'armour'))),
  onTarget('unequip', 'item', items.unequip, (s) => Object.values(s.world.equipment).filter((worn) => worn !== null)),
  onTarget('drop', 'item', items.drop, unbound),
  onTarget('turnIn', 'quest', turnIn, (s) => ids(activeQuests(s).filter((quest) => canReport(s, quest)))),
  onTarget('abandon', 'quest', abandon, (s) => ids(activeQuests(s).filter(({ type }) => type !== 'story'))),
  atBank('deposit', deposit, 'gold'),
  atBank('withdraw', withdraw, 'banked'),
  plain('rest', rest, (s) => hasService(s, 'inn')),
  plain('wait', (turn) => void turn.say('Time passes.'), () => true),
  plain('relog', relog, () => true),
  plain('revive', revive, (s) => s.world.hp === 0),
  plain('dismiss', dismiss, (s) => s.world.notice !== null),
]);

/** The one kind of command that is open while something has taken over the screen. */
function modal(world: World): { kind: string; reason: string } | undefined {
  if (world.hp === 0) return { kind: 'revive', reason: 'You are dead.' };
  if (world.notice) return { kind: 'dismiss', reason: 'Close the notice first.' };
  if (world.dialogue) return { kind: 'choose', reason: 'Finish the conversation first.' };
}

export function offeredActions(scene: Scene): Action[] {
  if (scene.world.lives === 0) return [];
  const only = modal(scene.world)?.kind;
  return [...commands].flatMap(([kind, command]) => (only && kind !== only ? [] : command.offers(scene)));
}

function passTime(turn: Turn): void {
  const { world } = turn;
  const { effects } = world;
  world.tick += 1;
  if (effects.might > 0) effects.might -= 1;
  if (effects.poison > 0) {
    effects.poison -= 1;
    world.hp = Math.max(1, world.hp - 1);
  } else if (!here(turn).foes && world.hp < maxHp(world)) world.hp += 1;
  if (world.position.z < 0) world.position.z -= 10;
  if (world.tick % REGROW_TURNS === 0) world.harvested = {};
}

export function perform(turn: Turn, action: Action): Refusal {
  const { world } = turn;
  if (world.lives === 0) return 'The game is over.';
  const command = commands.get(action.kind);
  if (!command) return 'There is no such command.';
  const open = modal(world);
  if (open && open.kind !== action.kind) return open.reason;

  const zoneBefore = world.zone;
  const refusal = command.run(turn, action);
  if (refusal) return refusal;
  advanceStages(turn);
  // Answering a dialogue or a notice takes no time.
  if (action.kind === 'choose' || action.kind === 'dismiss') return;
  passTime(turn);
  if (world.zone === zoneBefore) foesStrike(turn);
  respawnMobs(turn);
}
