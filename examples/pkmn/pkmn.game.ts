import { TeamGenerators } from '@pkmn/randoms';
import { Battle, type ID, type Side, Teams } from '@pkmn/sim';
import { type Action, defineGame, type Game, type GameDefinition, type Observation } from 'gametask';

type Team = Record<string, { hp: number; maxHp: number; status: string; active: boolean }>;
export type BattleState = { winner: string | null; team: Team; foes: Team };

const teamOf = ({ pokemon }: Side): Team =>
  Object.fromEntries(pokemon.map((p) => [p.name, { hp: p.hp, maxHp: p.maxhp, status: p.status, active: p.isActive }]));

function choices({ activeRequest: request, pokemon, slotConditions }: Side): Action[] {
  const moves = request && 'active' in request ? (request.active[0]?.moves ?? []).filter((m) => !m.disabled) : [];
  const bench = pokemon.filter((p) => !p.isActive && p.fainted === Boolean(slotConditions[0]?.revivalblessing));
  return [...moves.map((m) => ({ kind: 'move', name: m.id })), ...bench.map((p) => ({ kind: 'switch', name: p.name }))];
}

function connect(): Game<BattleState> {
  let battle: Battle;
  const observe = (from: number): Observation<BattleState> => ({
    state: { winner: battle.winner || null, team: teamOf(battle.p1), foes: teamOf(battle.p2) },
    text: battle.log.filter((line, index) => index >= from && !line.startsWith('|t:|')).join('\n'),
    actions: battle.ended ? [] : choices(battle.p1),
    over: battle.ended,
  });
  return {
    reset({ seed }) {
      Teams.setGeneratorFactory(TeamGenerators);
      battle = new Battle({ formatid: 'gen9randombattle' as ID, seed: `${seed},0,0,1` });
      battle.setPlayer('p1', { name: 'Player', seed: `${seed},1,0,1` });
      battle.setPlayer('p2', { name: 'Rival', seed: `${seed},2,0,1` });
      return observe(0);
    },
    act({ kind, name }) {
      const from = battle.log.length;
      const rejected = battle.ended || !battle.choose('p1', `${kind} ${name}`);
      while (!rejected && !battle.ended && battle.p1.isChoiceDone()) battle.choose('p2', 'default');
      return { ...observe(from), rejected };
    },
  };
}

export const pkmn: GameDefinition<BattleState> = defineGame({ name: 'pkmn', connect });
