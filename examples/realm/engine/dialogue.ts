import { byId, type Quest } from '../content/types.ts';
import { credit, questAwaiting, questStatus, start } from './quests.ts';
import { approach, npcsHere, type Refusal, type Scene, type Turn } from './world.ts';

export interface DialogueOption {
  id: string;
  text: string;
}

export const questOnOffer = ({ world, content }: Scene, npc: string): Quest | undefined =>
  content.quests.find((quest) => quest.giver === npc && questStatus(world, quest) === 'available');

export function dialogueOptions(scene: Scene): DialogueOption[] {
  const { dialogue } = scene.world;
  if (!dialogue) return [];
  const { topics } = byId(scene.content.npcs, dialogue.npc);
  return [
    ...(dialogue.offer ? [{ id: 'accept', text: `Accept "${byId(scene.content.quests, dialogue.offer).title}"` }] : []),
    ...topics.filter(({ id }) => id !== dialogue.topic).map(({ id, question }) => ({ id, text: question })),
    { id: 'goodbye', text: 'Goodbye.' },
  ];
}

export function talk(turn: Turn, id: string): Refusal {
  const { world, content, say } = turn;
  const npc = npcsHere(turn).find((candidate) => candidate.id === id);
  if (!npc) return 'Nobody of that name is here.';
  approach(turn, npc);

  const delivery = questAwaiting(turn, 'talk', id);
  if (delivery) return void credit(turn, delivery, id);

  const skipsAhead = id === 'healer' && world.quests.herbs?.status === 'active' && !world.quests.crypt;
  const quest = skipsAhead && turn.bug('crypt-unlocks-early') ? byId(content.quests, 'crypt') : questOnOffer(turn, id);
  const line = quest?.pitch ?? npc.greeting;
  say(`${npc.name}: "${line}"`);
  if (quest?.ordered) start(turn, quest);
  else world.dialogue = { npc: id, line, topic: null, offer: quest?.id ?? null };
}

export function choose(turn: Turn, option: string): Refusal {
  const { world, content, say } = turn;
  const { dialogue } = world;
  if (!dialogue) return 'You are not talking to anyone.';
  if (!dialogueOptions(turn).some(({ id }) => id === option)) return 'That is not one of the answers.';
  if (dialogue.topic === 'fares' && turn.bug('fares-frozen')) return;

  const npc = byId(content.npcs, dialogue.npc);
  const topic = npc.topics.find(({ id }) => id === option);
  if (topic) {
    world.dialogue = { ...dialogue, line: topic.answer, topic: topic.id };
    return void say(`${npc.name}: "${topic.answer}"`);
  }
  world.dialogue = null;
  if (option === 'accept' && dialogue.offer) start(turn, byId(content.quests, dialogue.offer));
  else say(`You take your leave of ${npc.name}.`);
}
