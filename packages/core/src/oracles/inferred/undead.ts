import type { Oracle } from '../../contract/oracle.ts';
import type { Step } from '../../contract/step.ts';
import { isRecord, type JsonRecord } from '../../lib/paths.ts';
import { anyOf } from '../../perception/english/lexicon.ts';
import { changesText } from '../evidence.ts';
import { Deeds } from './reading/deed.ts';
import { entriesText } from './reading/entries.ts';
import { excuse } from './reading/excuse.ts';
import { lookUp } from './reading/lookup.ts';

const fights = anyOf('attack kill fight slay hit shoot strike');
const OWN_HEALTH = /^(?:(?:player|hero|character|me)\.)?(?:stats\.)?(?:hp|health)$/i;
const ENOUGH_DEEDS = 2;

/** A player who goes on at no health, or a fallen foe that pays for being killed again. */
export const undead: Oracle = {
  name: 'undead',
  watch(context) {
    const deeds = Deeds.of(context);
    const outlives = excuse(context, /ghost|spirit|downed|unconscious|faint|bleed|last stand|death sav|spectat|party/i);
    const healthOut = (step: Step<unknown>): string | undefined =>
      context.perception.vitals(step).find(({ path, value }) => value <= 0 && OWN_HEALTH.test(path))?.path;
    const isDeed = (step: Step<unknown>): boolean => {
      const { moved, gains, verb, changes } = deeds.at(step);
      return !step.rejected && !step.passive && (moved || gains.length > 0 || (fights(verb) && changes.length > 0));
    };
    return (step, report) => {
      if (!step.before || step.over || step.fault || !isDeed(step)) return;
      const { verb, label, targets, gains, entries } = deeds.at(step);
      const path = healthOut(step);
      let done = 0;
      for (let at = step; path && at.before && done < ENOUGH_DEEDS && healthOut(at.before); at = at.before)
        done += Number(isDeed(at));
      if (path && done >= ENOUGH_DEEDS) {
        report(
          {
            kind: 'value',
            status: 'suspected',
            title: `the player goes on with no ${path.split('.').at(-1)} left`,
            cause: `${path} undead`,
            expected: 'death, or "over" in the observation',
            observed: `"${label}" worked: ${changesText(deeds.at(step).changes)}`,
            paths: [path],
          },
          { unless: () => outlives(step) },
        );
      }
      const loot = gains.filter(({ role, change }) => role === 'money' || !deeds.isAmbient(change.field));
      if (!fights(verb) || loot.length === 0 || entries.length === 0) return;
      const foes = lookUp(step.previous, targets.slice(0, 1))
        .map(({ value }) => value)
        .filter(isRecord);
      const lives = foes.map(isAlive).filter((alive) => alive !== undefined);
      if (lives.length === 0 || lives.includes(true)) return;
      report({
        kind: 'double-reward',
        status: 'suspected',
        title: `"${label}" paid for a foe that had already fallen`,
        cause: verb,
        expected: 'a refusal',
        observed: entriesText(loot),
        paths: loot.map(({ change }) => change.path),
      });
    };
  },
};

function isAlive({ alive, dead, defeated, hp, health }: JsonRecord): boolean | undefined {
  const left = hp ?? health;
  if (typeof left === 'number') return left > 0;
  const fallen = dead ?? defeated;
  return typeof alive === 'boolean' ? alive : typeof fallen === 'boolean' ? !fallen : undefined;
}
