import { relative } from 'node:path';
import { actionText, aligned, counted, oneLine, TaskError } from '@gametask/core/base';
import {
  acceptedFile,
  distinct,
  formatCondition,
  readChecks,
  readProposals,
  resolveSettings,
  type StoredCheck,
  writeChecks,
} from '@gametask/core/engine';
import { Command } from 'commander';

export function checks(): Command {
  const command = new Command('checks')
    .description("list the checks that a model's hunts proposed, and keep those you want")
    .action(list);
  command
    .command('accept')
    .description('copy proposed checks into the committed file, to be replayed with no model')
    .argument('[ids...]')
    .option('--held', 'all that the game passed')
    .action(accept);
  command.command('remove').description('take checks out of the committed file').argument('<ids...>').action(remove);
  return command;
}

async function load(): Promise<{ file: string; accepted: StoredCheck[]; proposed: StoredCheck[] }> {
  const settings = await resolveSettings(undefined, {}, {});
  const file = acceptedFile(settings);
  const accepted = readChecks(file);
  const ids = new Set(accepted.map(({ id }) => id));
  return { file: relative('.', file), accepted, proposed: readProposals(settings).filter(({ id }) => !ids.has(id)) };
}

async function list(): Promise<void> {
  const { file, accepted, proposed } = await load();
  for (const check of accepted) console.log(describe(check, 'accepted'));
  for (const check of proposed)
    console.log(describe(check, `proposed; the game ${check.held ? 'passed' : 'FAILED'} it`));
  console.log(`${accepted.length} accepted in ${file}, ${proposed.length} proposed.`);
  if (proposed.length > 0) console.log('Keep one with: npx gametask checks accept <id>');
}

async function accept(ids: string[], { held }: { held?: boolean }): Promise<void> {
  if (ids.length === 0 && !held) throw new TaskError('settings', 'name the checks to accept, or pass --held');
  const { file, accepted, proposed } = await load();
  const chosen = [...named(ids, [...accepted, ...proposed]), ...proposed.filter((check) => held && check.held)];
  const all = distinct([...accepted, ...chosen]);
  await writeChecks(file, all);
  console.log(`Accepted ${counted(all.length - accepted.length, 'check')}. Commit ${file}.`);
}

async function remove(ids: string[]): Promise<void> {
  const { file, accepted } = await load();
  const chosen = new Set(named(ids, accepted));
  await writeChecks(
    file,
    accepted.filter((check) => !chosen.has(check)),
  );
  console.log(`Removed ${counted(chosen.size, 'check')} from ${file}.`);
}

function named(ids: string[], among: StoredCheck[]): StoredCheck[] {
  return ids.map((id) => {
    const check = among.find((candidate) => candidate.id === id);
    if (!check) throw new TaskError('settings', `there is no check "${id}"; "gametask checks" lists them`);
    return check;
  });
}

function describe({ id, game, hunt, rule, moves, over, expect, seed }: StoredCheck, status: string): string {
  const said = moves.map(({ action, meaning = action }) => actionText(meaning));
  const rows = aligned([
    ['rule', oneLine(`${rule.sentence} (${rule.file})`, 400)],
    ['after', oneLine(said.slice(0, -over).join(', '), 400)],
    ['do', oneLine(said.slice(-over).join(', '), 400)],
    ['expect', oneLine(expect.map(formatCondition).join(' and '), 400)],
    ['seed', seed === undefined ? undefined : `${seed} only`],
  ]);
  return [`${oneLine(id)}  ${oneLine(`${game}, "${hunt}"`)}: ${status}`, ...rows.map((row) => `  ${row}`), ''].join(
    '\n',
  );
}
