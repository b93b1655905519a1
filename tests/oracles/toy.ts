import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { defineGame, hunt, play } from 'gametask';
import { onTestFinished } from 'vitest';

export const no = (text = 'No.') => ({ text, rejected: true });

/** A game from its first state and its commands, such as `'buy bread': (s) => ...`. A command returns its text. */
export function toy(first, commands, { offers = () => true, save, guarded, ...definition } = {}) {
  const actionOf = (command) => {
    const [kind, ...target] = command.split(' ');
    return target.length > 0 ? { kind, target: target.join(' ') } : { kind };
  };
  const connect = () => {
    let state = first;
    const look = () => ({
      state,
      actions: Object.keys(commands)
        .filter((name) => offers(state, name))
        .map(actionOf),
    });
    return {
      reset() {
        state = structuredClone(first);
        return look();
      },
      act({ kind, target }) {
        const command = target ? `${kind} ${target}` : kind;
        const outcome = guarded && !offers(state, command) ? no() : commands[command](state);
        const answer = (told) => ({ ...look(), ...(typeof told === 'string' ? { text: told } : told) });
        return outcome instanceof Promise ? outcome.then(answer) : answer(outcome);
      },
      ...(save && {
        save: () => save(structuredClone(state)),
        load(saved) {
          state = saved;
          return look();
        },
      }),
    };
  };
  return defineGame({ name: 'toy', connect, ...definition });
}

export function folder() {
  const root = mkdtempSync(join(tmpdir(), 'gametask oracles-'));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  return root;
}

export async function hunted(game, { docs, root = folder(), ...options } = {}) {
  if (docs) writeFileSync(join(root, 'design.md'), docs);
  const documented = docs ? { ...game, docs: [join(root, 'design.md')] } : game;
  return checked(await hunt({ game: documented, budget: { actions: 200 }, ...options }, { root }));
}

export async function played(task, root = folder()) {
  return checked(await play({ goal: 'win', ...task }, { root }));
}

function checked(run) {
  if (run.error) throw new Error(`${run.error.message}\n${run.error.stack}`);
  return run;
}

export const said = ({ findings }) => findings.map(({ kind, status }) => `${status} ${kind}`);
export const commandsOf = ({ repro }) => repro.map((action) => Object.values(action).join(' '));
