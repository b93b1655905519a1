import type { Oracle } from '../../contract/oracle.ts';
import type { Step } from '../../contract/step.ts';
import { valueAt } from '../../lib/paths.ts';
import { anyOf, isErrand } from '../../perception/english/lexicon.ts';
import { changesText } from '../evidence.ts';
import { type Deed, Deeds, wordsOfName } from './reading/deed.ts';
import type { Entry } from './reading/entries.ts';
import { excuse } from './reading/excuse.ts';
import { limitAt } from './reading/limits.ts';
import { addsUp, isClamped, measures } from './reading/prose.ts';
import { type Figure, type Statement, statementsOf } from './reading/statements.ts';

const sells = anyOf('sell');
const PERCENT = 100;
const MOST_LABELS = 5000;

interface About {
  statement: Statement;
  /** It names the action itself, and not only its target. */
  ofVerb: boolean;
}

/** A number in the design docs against the exact change: "Resting costs 5 gold", a table of prices or recipes. */
export const documented: Oracle = {
  name: 'documented',
  watch(context) {
    const deeds = Deeds.of(context);
    const adjusts = excuse(
      context,
      /discount|haggl|\btax|markup|surcharge|multiplier|bonus|doubles?\b|rises?\b|increases?\b/i,
    );
    const byLabel = new Map<string, About[]>();
    let limits: { statement: Statement; figure: Figure }[] | undefined;
    return (step, report) => {
      if (context.docs().length === 0 || step.passive || step.rejected || step.over) return;
      const deed = deeds.at(step);
      const all = statementsOf(context.docs());
      const about = byLabel.get(deed.label) ?? statementsAbout(all, deed);
      if (byLabel.size < MOST_LABELS) byLabel.set(deed.label, about);
      limits ??= all.flatMap((statement) =>
        statement.figures.filter(({ sense }) => sense === 'limit').map((figure) => ({ statement, figure })),
      );
      const suspect = (
        entry: Entry,
        { text, file }: Statement,
        title: string,
        cause: string,
        unless?: () => boolean,
      ): void =>
        report(
          {
            kind: 'design',
            status: 'suspected',
            title,
            cause,
            expected: `"${text}" (${file})`,
            observed: changesText([entry.change]),
            paths: [entry.change.path],
          },
          { unless },
        );
      for (const entry of deed.entries) {
        const { amount, thing, role, after, change } = entry;
        const caps = amount > 0 && role !== 'world' ? limits.filter(({ figure }) => measures(figure.unit, thing)) : [];
        const [cap] = caps.filter(({ statement }) =>
          /\b(?:never|at most|maximum|cap|capped|exceed|carry|no more)\b/i.test(statement.text),
        );
        if (
          cap &&
          caps.every(({ figure }) => after > figure.amount) &&
          limitAt(step.state, change.keys) === undefined
        ) {
          suspect(entry, cap.statement, `${thing} went above the documented ${cap.figure.amount}`, `limit ${thing}`);
        }
        if (about.length === 0 || role === 'tally' || isMuddled(step, deed, entry)) continue;
        const alone = (): boolean =>
          deed.entries.every(
            (other) => other === entry || other.role === 'tally' || deeds.isAmbient(other.change.field),
          );
        const stated = about.flatMap(({ statement, ofVerb }) =>
          statement.figures
            .filter((figure) => describes(figure, entry, deed, ofVerb, alone))
            .map((figure) => ({ statement, figure })),
        );
        const [first] = stated;
        if (!first) continue;
        const times = [1, ...Object.values(step.action).filter((value) => typeof value === 'number')];
        const fits = (): boolean =>
          deeds.drift(change.field).includes(amount) ||
          about.some(({ statement }) =>
            statement.figures.some((figure) => figure.amount === Math.abs(amount) && measures(figure.unit, thing)),
          ) ||
          stated.some(
            ({ figure }) =>
              times.some((count) => addsUp(amount, figure.amount * count, deeds.drift(change.field))) ||
              ((role === 'vital' || role === 'world' || after <= 0) &&
                isClamped(entry, limitAt(step.state, change.keys), figure.amount)),
          );
        // "You may use 3 hints" says how many there are, and a gain may have stopped at a documented cap.
        const isStock =
          amount === -1 && stated.every(({ figure }) => figure.amount === valueAt(step.first, change.keys));
        const ceilings = [limitAt(step.state, change.keys), ...limits.map(({ figure }) => figure.amount), PERCENT];
        const isCapped = amount > 0 && amount < first.figure.amount && ceilings.includes(after);
        if (isStock || isCapped || fits()) continue;
        const title = `"${deed.label}" ${amount < 0 ? 'took' : 'gave'} ${Math.abs(amount)} ${thing}, and the docs say ${first.figure.amount}`;
        suspect(
          entry,
          first.statement,
          title,
          `${deed.verb} ${thing}`,
          () => fits() || (role !== 'item' && isAdjusted(about, step)),
        );
      }
    };

    function isAdjusted(about: About[], step: Step<unknown>): boolean {
      return (
        about.some(
          ({ statement }) =>
            /\b(?:more|less|extra|half|double|twice|bonus|plus)\b/i.test(statement.text) &&
            statement.figures.length === 0 &&
            !/never|no more/i.test(statement.text),
        ) || adjusts(step)
      );
    }
  },
};

function statementsAbout(all: Statement[], { verb, targets }: Deed): About[] {
  const verbWords = wordsOfName(verb);
  const names = targets.map(wordsOfName).filter((words) => words.length > 0);
  return all.flatMap((statement): About[] => {
    const ofVerb = verbWords.length > 0 && verbWords.every((word) => statement.words.has(word));
    if (statement.names) {
      const subjects = names.length > 0 ? names : [verbWords];
      const named = subjects.some((words) => statement.names?.includes(words.join(' ')));
      return named ? [{ statement, ofVerb: names.length === 0 }] : [];
    }
    const named = names.some((words) => words.every((word) => statement.words.has(word)));
    return named || (ofVerb && names.length === 0) ? [{ statement, ofVerb }] : [];
  });
}

function describes(
  { unit, sense }: Figure,
  entry: Entry,
  { verb, gains, losses, targets, changes }: Deed,
  ofVerb: boolean,
  alone: () => boolean,
): boolean {
  const { amount, thing, role } = entry;
  const named =
    measures(unit, thing) ||
    (role === 'money' && unit[0] === 'money') ||
    (role === 'item' && unit.length > 1 && unit.at(-1) === wordsOfName(thing).at(-1));
  if (!named && !(ofVerb && unit.length === 0 && alone())) return false;
  if (role === 'world' && !ofVerb) return false;
  if (sense === 'sale') return role === 'money' && (sells(verb) ? amount > 0 : false);
  // A price or a recipe is about getting the thing, not about all else that can be done with it.
  if (sense === 'cost') return amount < 0 && (ofVerb || gains.some((gain) => targets.includes(gain.thing)));
  if (sense !== 'gain' || amount < 0 || sells(verb)) return false;
  return (
    ofVerb ||
    (role === 'vital'
      ? losses.some((loss) => targets.includes(loss.thing))
      : role !== 'item' && changes.some(({ field }) => isErrand(field)) && losses.every(({ role }) => role !== 'money'))
  );
}

/** Something else moved the number in the same step: a foe's blow, a new level. */
function isMuddled(step: Step<unknown>, { entries }: Deed, { role }: Entry): boolean {
  if (role !== 'vital' && role !== 'points') return false;
  return (
    entries.some(({ thing }) => /^(?:level|lvl|rank)$/i.test(thing)) ||
    (role === 'vital' && (step.text.match(/\d+/g) ?? []).length > 1)
  );
}
