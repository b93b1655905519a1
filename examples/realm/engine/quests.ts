import { byId, type Quest, type Stage } from '../content/types.ts';
import { gainXp, inBag, owned, receive, removeItem } from './character.ts';
import { npcsHere, type QuestRecord, type Refusal, type Scene, type Turn, type World } from './world.ts';

export type QuestStatus = 'locked' | 'available' | 'active' | 'complete';

export function questStatus(world: World, quest: Quest): QuestStatus {
  const record = world.quests[quest.id];
  if (record) return record.status;
  return quest.requires && world.quests[quest.requires]?.status !== 'complete' ? 'locked' : 'available';
}

export const currentStage = (world: World, quest: Quest): Stage =>
  quest.stages[world.quests[quest.id]?.stage ?? 0] as Stage;

export function progress(world: World, quest: Quest): number {
  const record = world.quests[quest.id];
  const { on, targets, count } = currentStage(world, quest);
  if (record?.status !== 'active' || on !== 'have') return record?.count ?? 0;
  return Math.min(count, owned(world, targets[0] as string));
}

const stageMet = (world: World, quest: Quest): boolean => progress(world, quest) >= currentStage(world, quest).count;

const onLastStage = (world: World, quest: Quest): boolean => world.quests[quest.id]?.stage === quest.stages.length - 1;

export const isReady = (world: World, quest: Quest): boolean =>
  questStatus(world, quest) === 'active' && onLastStage(world, quest) && stageMet(world, quest);

export const activeQuests = ({ world, content }: Scene): Quest[] =>
  content.quests.filter((quest) => questStatus(world, quest) === 'active');

export const turnsInFromLog = ({ content }: Scene, quest: Quest): boolean =>
  quest.type === 'bounty' && content.features.bountiesFromLog;

export const canReport = (scene: Scene, quest: Quest): boolean =>
  turnsInFromLog(scene, quest) || npcsHere(scene).some((npc) => npc.id === (quest.receiver ?? quest.giver));

export function start(turn: Turn, quest: Quest): void {
  const { world, say } = turn;
  world.quests[quest.id] = { status: 'active', stage: 0, count: 0, used: [] };
  say(`Quest started: ${quest.title}. ${currentStage(world, quest).objective}.`);
  if (quest.id === 'signal' && world.abandoned.includes(quest.id) && turn.bug('flare-not-reissued')) return;
  if (quest.gives) receive(turn, quest.gives);
}

/** The active quest whose current stage is waiting for this event. */
export function questAwaiting(scene: Scene, on: Stage['on'], target: string): Quest | undefined {
  const { world } = scene;
  return activeQuests(scene).find((quest) => {
    const stage = currentStage(world, quest);
    const usedBefore = world.quests[quest.id]?.used.includes(target);
    return stage.on === on && stage.targets.includes(target) && !usedBefore && !stageMet(world, quest);
  });
}

const HALFWAY_CHEERS: Record<string, { speaker: string; line: string }> = {
  cull: { speaker: 'A Watch scout', line: 'Halfway there. Keep at them!' },
  wolves: { speaker: 'A woodcutter', line: 'The pack is thinning!' },
};

function cheerHalfway(turn: Turn, quest: Quest): void {
  const key = quest.id === 'cull' && turn.bug('cull-crash') ? quest.title : quest.id;
  const cheer = HALFWAY_CHEERS[key] as { speaker: string; line: string };
  turn.say(`${cheer.speaker} calls out: "${cheer.line}"`);
}

/** Counts one event towards the current stage of a quest that `questAwaiting` gave. */
export function credit(turn: Turn, quest: Quest, target: string): void {
  const { world, say } = turn;
  const record = world.quests[quest.id] as QuestRecord;
  const stage = currentStage(world, quest);
  record.count += 1;
  if (stage.on === 'interact') record.used.push(target);
  if (stage.says) say(stage.says);
  if (stage.takes) removeItem(world, stage.takes);
  if (stage.gives) receive(turn, stage.gives);
  say(`${quest.title}: ${record.count}/${stage.count}.`);
  if (quest.type === 'bounty' && record.count === Math.ceil(stage.count / 2)) cheerHalfway(turn, quest);
}

export function advanceStages(turn: Turn): void {
  const { world } = turn;
  for (const quest of activeQuests(turn)) {
    while (!onLastStage(world, quest) && stageMet(world, quest)) {
      const { stage } = world.quests[quest.id] as QuestRecord;
      world.quests[quest.id] = { status: 'active', stage: stage + 1, count: 0, used: [] };
      turn.say(`New objective: ${currentStage(world, quest).objective}.`);
    }
  }
}

function payReward(turn: Turn, { id, title, reward }: Quest): void {
  turn.world.gold += id === 'herbs' && turn.bug('herbs-underpaid') ? reward.gold - 10 : reward.gold;
  turn.say(`Quest complete: ${title}. You receive ${reward.gold} gold and ${reward.xp} XP.`);
  if (reward.item) receive(turn, reward.item);
  gainXp(turn, reward.xp);
}

export function turnIn(turn: Turn, id: string): Refusal {
  const { world, content } = turn;
  const quest = content.quests.find((candidate) => candidate.id === id);
  const record = quest && world.quests[id];
  if (!quest || !record) return 'You are not on that quest.';
  if (record.status === 'complete') {
    if (id === 'cull' && turn.bug('reward-twice')) return void payReward(turn, quest);
    return 'You have already completed that quest.';
  }
  if (!canReport(turn, quest)) return `Report to ${byId(content.npcs, quest.receiver ?? quest.giver).name}.`;
  const ready = isReady(world, quest) || (id === 'cull' && record.count === 5 && turn.bug('cull-early'));
  if (!ready) return `Not yet: ${currentStage(world, quest).objective}.`;

  record.count = progress(world, quest);
  record.status = 'complete';
  for (const [item, count] of Object.entries(quest.handOver ?? {})) removeItem(world, item, count);
  payReward(turn, quest);
}

export function abandon(turn: Turn, id: string): Refusal {
  const { world, content } = turn;
  const quest = activeQuests(turn).find((candidate) => candidate.id === id);
  if (!quest) return 'You are not on that quest.';
  if (quest.type === 'story') return 'Story quests cannot be abandoned.';
  if (inBag(world, 'parcel') > 0 && id === 'letter' && turn.bug('abandon-exit')) turn.host.exit(70);

  for (const item of [quest.gives, ...quest.stages.map((stage) => stage.gives)]) {
    if (item && byId(content.items, item).type === 'quest') removeItem(world, item);
  }
  delete world.quests[id];
  if (!world.abandoned.includes(id)) world.abandoned.push(id);
  turn.say(`Quest abandoned: ${quest.title}.`);
}
