import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { actionText, aligned, counted, oneLine, TaskError } from '@gametask/core/base';
import {
  checkText,
  type ProposedRule,
  readChecks,
  readProposedChecks,
  readProposedRules,
  readRules,
  resolveSettings,
  ruleId,
  type StoredCheck,
  type StoredRule,
  savedRepros,
  sentencesOf,
  writeChecks,
  writeRulesFile,
} from '@gametask/core/engine';

/** The rules, or the checks of the first release. */
interface Store {
  noun: string;
  file: string;
  entries: Entry[];
  /** Rewrites the committed file to hold these entries. */
  commit(entries: Entry[]): void;
}

interface Entry {
  id: string;
  status: 'accepted' | ProposedRule['result'];
  value: StoredRule | StoredCheck;
  game: string | undefined;
  rows: [string, string | undefined][];
  /** Takes a proposal out of the file that it came from. */
  discard?(): void;
}

const STATUSES: Record<Entry['status'], string> = {
  accepted: 'accepted',
  held: 'proposed; it held',
  broken: 'proposed; the game BROKE it',
  untested: 'proposed; it never applied',
};

export async function listRules(): Promise<void> {
  const stores = (await loadStores()).filter(({ entries }, index) => index === 0 || entries.length > 0);
  for (const { noun, file, entries } of stores) {
    for (const { id, game, status, rows } of entries) {
      console.log(`${oneLine(id)}  ${oneLine(game ?? 'every game')}: ${STATUSES[status]}`);
      for (const row of aligned(rows.map(([label, text]) => [label, text && oneLine(text, 2000)])))
        console.log(`  ${row}`);
      console.log();
    }
    const accepted = entries.filter(isAccepted).length;
    console.log(`${counted(accepted, noun)} accepted in ${file}, ${entries.length - accepted} proposed.`);
  }
  if (!stores.every(({ entries }) => entries.every(isAccepted)))
    console.log('Keep some with: npx gametask rules accept <id>..., or --held');
}

export async function acceptRules(ids: string[], { held, all }: { held?: boolean; all?: boolean }): Promise<string> {
  if (ids.length === 0 && !held && !all) throw new TaskError('settings', 'name the rules to accept, or pass --held');
  const isChosen = ({ id, status }: Entry): boolean => all || ids.includes(id) || (!!held && status === 'held');
  const stores = (await loadStores(ids)).filter(({ entries }) =>
    entries.some((one) => !isAccepted(one) && isChosen(one)),
  );
  const lines = stores.map(({ noun, file, entries, commit }) => {
    const chosen = entries.filter((entry) => !isAccepted(entry) && isChosen(entry));
    commit([...entries.filter(isAccepted), ...chosen]);
    for (const entry of chosen) entry.discard?.();
    return `Accepted ${counted(chosen.length, noun)}. Commit ${file}.`;
  });
  return lines.join('\n') || 'There is nothing new to accept.';
}

export async function removeRules(ids: string[]): Promise<string> {
  const lines: string[] = [];
  for (const { noun, file, entries, commit } of await loadStores(ids)) {
    const chosen = entries.filter(({ id }) => ids.includes(id));
    const [accepted, proposed] = [chosen.filter(isAccepted), chosen.filter(({ discard }) => discard)];
    for (const entry of proposed) entry.discard?.();
    if (proposed.length > 0) lines.push(`Removed ${counted(proposed.length, `proposed ${noun}`)}.`);
    if (accepted.length === 0) continue;
    commit(entries.filter((entry) => isAccepted(entry) && !accepted.includes(entry)));
    lines.push(`Removed ${counted(accepted.length, noun)} from ${file}.`);
  }
  // A suspicion that only a proposed rule raised goes with it.
  for (const { repro, file } of savedRepros((await resolveSettings(undefined, {}, {})).outputDir))
    if (repro.rule && ids.includes(ruleId(repro.rule))) rmSync(file);
  return lines.join('\n');
}

function isAccepted({ status }: Entry): boolean {
  return status === 'accepted';
}

async function loadStores(named: string[] = []): Promise<Store[]> {
  const { root, outputDir, rulesFile, checksFile } = await resolveSettings(undefined, {}, {});
  const [rules, checks] = [rulesFile, checksFile].map((file) => relative('.', resolve(root, file))) as [string, string];
  const folder = join(outputDir, 'rules');
  const proposals = (existsSync(folder) ? readdirSync(folder) : []).filter((name) => name.endsWith('.json')).sort();
  const stores: Store[] = [
    {
      noun: 'rule',
      file: rules,
      entries: withoutRepeats([
        ...readRules(rules).map((rule) => ruleEntry(rule, 'accepted')),
        ...proposals.flatMap((name) => proposedEntries(join(folder, name))),
      ]),
      commit: (entries) =>
        writeRulesFile(
          rules,
          entries.map(({ value }) => value as StoredRule),
        ),
    },
    {
      noun: 'check',
      file: checks,
      entries: withoutRepeats([
        ...readChecks(checks).map((check) => checkEntry(check, 'accepted')),
        ...readProposedChecks(outputDir).map((check) => checkEntry(check, check.held ? 'held' : 'broken')),
      ]),
      commit: (entries) =>
        writeChecks(
          checks,
          entries.map(({ value }) => value as StoredCheck),
        ),
    },
  ];
  const unknown = named.find((id) => !stores.some(({ entries }) => entries.some((entry) => entry.id === id)));
  if (unknown !== undefined)
    throw new TaskError('settings', `there is no rule "${unknown}"; "gametask rules list" shows them`);
  return stores;
}

/** Leaves out the proposals that are there already. What a person wrote stays, whatever it repeats. */
function withoutRepeats(entries: Entry[]): Entry[] {
  const seen = new Set<string>();
  return entries.filter((entry) => {
    const isNew = !seen.has(`${entry.id} ${entry.game}`);
    seen.add(`${entry.id} ${entry.game}`);
    return isNew || isAccepted(entry);
  });
}

function proposedEntries(file: string): Entry[] {
  let left = readProposedRules(file);
  return left.map((proposal) => {
    const { result, ...rule } = proposal;
    const discard = (): void => {
      left = left.filter((other) => other !== proposal);
      writeRulesFile(file, left);
    };
    return { ...ruleEntry(rule, result), discard };
  });
}

function ruleEntry(rule: StoredRule, status: Entry['status']): Entry {
  const { game, title, doc, helpers = {}, when, expect, remember, plays } = rule;
  const rows: Entry['rows'] = [
    ['title', title],
    ['sentence', sentencesOf(rule).join(' ') + (doc ? ` (${doc})` : '')],
    ...Object.entries(helpers).map(([name, code]): [string, string] => ['helper', `${name} = ${code}`]),
    ['when', when],
    ['expect', expect],
    ['remember', remember],
    ['plays', plays?.map(({ moves }) => counted(moves.length, 'action')).join(', ')],
  ];
  return { id: ruleId(rule), status, value: rule, game, rows };
}

function checkEntry(check: StoredCheck, status: Entry['status']): Entry {
  const { id, game, hunt, rule, moves, over, expect, seed } = check;
  const said = moves.map(({ action, meaning = action }) => actionText(meaning));
  const rows: Entry['rows'] = [
    ['sentence', `${rule.sentence} (${rule.file})`],
    ['hunt', hunt],
    ['after', said.slice(0, -over).join(', ')],
    ['do', said.slice(-over).join(', ')],
    ['expect', checkText(expect)],
    ['seed', seed === undefined ? undefined : `${seed} only`],
  ];
  return { id, status, value: check, game, rows };
}
