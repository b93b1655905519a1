import type { GameDefinition } from '../contract/definition.ts';
import type { Host } from '../contract/host.ts';
import { folderFor } from '../contract/report-folder.ts';
import type { Settings } from '../contract/settings/schema.ts';
import { Triage } from '../findings/triage.ts';
import { ModelRecord } from '../llm/model-record.ts';
import { builtInOracles } from '../oracles/built-in.ts';
import { checkOracle } from '../oracles/stated/checks.ts';
import { ruleOracle } from '../oracles/stated/rules.ts';
import { Session } from '../session/session.ts';

/** Makes a run's parts, and a session that has them. With no runner, `title` names the report folder. */
export function createSession<State>(
  game: GameDefinition<State>,
  settings: Settings<State>,
  host: Host,
  title: string = game.name,
  triage: Triage = new Triage(settings, game.name),
  seedsRandom = false,
): Session<State> {
  const variant = [game.name, settings.seed, settings.setup, ...(host.seat ? [host.seat] : [])];
  return new Session(game, settings, host, {
    oracles: (session) => [...builtInOracles, ruleOracle(session), checkOracle(session)],
    rulings: triage,
    seedsRandom,
    model: new ModelRecord(),
    reportFolder: folderFor(settings, host.test, title, variant),
  });
}
