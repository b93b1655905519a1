import { wordsOfName } from '../../inferred/reading/deed.ts';
import { type Check, grouped, type Lead, type Row } from '../book.ts';

const names = ({ said }: Row, name: string): boolean =>
  wordsOfName(name).length > 0 && wordsOfName(name).every((word) => said.has(word));

const opensWith = ({ sentences }: Row, name: string): boolean =>
  wordsOfName(name).length > 0 &&
  wordsOfName(name).every((word) => wordsOfName(sentences[0]?.text ?? '').includes(word));

/** The text names another thing than the one that the action was done to, or that the state now holds. */
export const misnamed: Check = (book) => {
  const stringsOf = ({ changes }: Row): { path: string; before: string; after: string }[] =>
    changes.flatMap(({ path, before, after }) =>
      typeof before === 'string' && typeof after === 'string' ? { path, before, after } : [],
    );
  const settings = book.accepted.flatMap((row) => stringsOf(row).map((change) => ({ ...change, row })));
  const byPath = grouped(settings, ({ path }) => path);
  return (row) => {
    const leads: Lead[] = [];
    const [sentence] = row.sentences;
    if (row.step.rejected || row.step.over || !sentence) return leads;
    const suspect = (wrong: string, right: string, path?: string): number =>
      leads.push({
        kind: 'text',
        cause: `${row.label} names ${wrong}`,
        title: `"${row.label}" tells of "${wrong}" where "${right}" is meant`,
        expected: path
          ? `the text and ${path} to agree`
          : `"${right}" to be named, as the targets of "${row.verb}" otherwise are`,
        observed: `"${row.step.text}"`,
        path,
      });
    const kin = (book.byVerb.get(row.verb) ?? []).filter(
      ({ label, sentences }) => label !== row.label && sentences[0]?.pattern === sentence.pattern,
    );
    row.targets.forEach((target, at) => {
      // Two ways to one place share its description, which may happen to name one of them.
      const isDescription = row.sentences.length > 1 && kin.every(({ step }) => step.text === row.step.text);
      if (opensWith(row, target) || kin.length === 0 || isDescription || target === row.verb) return;
      if (kin.filter((other) => opensWith(other, other.targets[at] ?? '')).length * 2 < kin.length) return;
      const wrong = [...book.allTargets].find(
        (other) =>
          !row.targets.includes(other) &&
          opensWith(row, other) &&
          !kin.every((one) => opensWith(one, other) && !one.targets.includes(other)),
      );
      if (wrong) suspect(wrong, target);
    });
    for (const { path, before, after } of stringsOf(row)) {
      const others = (byPath.get(path) ?? []).filter(
        (other) => other.row.verb === row.verb && other.row.sentences[0]?.form !== sentence.form,
      );
      if (names(row, after) || others.length < 2 || !others.every((other) => names(other.row, other.after))) continue;
      const wrong = [before, ...others.map((other) => other.after)].find((value) => names(row, value));
      if (wrong) suspect(wrong, after, path);
    }
    return leads;
  };
};
