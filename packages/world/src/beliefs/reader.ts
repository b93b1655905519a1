import type { Json } from '@gametask/core/base';
import { actionText, hashText, slug } from '@gametask/core/base';
import type { Proposal } from '../engine/definition.ts';
import type { Edit } from '../engine/edits.ts';
import { CARRIED, type Exchange, type Notes } from './notebook.ts';
import { confirms, firstSentence, isAside, isRefusal, nounOf, switchesIn, switchOf, thingsIn } from './phrases.ts';

const MOVE =
  /^(?:(?:go|walk|run|move|climb) )?(north|south|east|west|(?:north|south) ?(?:east|west)|[nsewud]|[ns][ew]|up|down|in|out)$|^(?:go|walk|enter|travel)(?: to)? (.+)$/;
const HANDLE = /^(take|get|grab|pick up|drop|put down|eat|drink) (.+?)(?: from .+)?$/;
const SWITCH = /^((?:(?:turn|switch) )?(\w+)) (.+)$/;
const MAX_TEXT = 10_000;
const MAX_PARAGRAPH = 1000;

/** Proposes notes from one exchange with an English parser game. */
export function readText({ command, reply, view }: Exchange, notes: Notes): Proposal {
  const typed = command ? actionText(command).toLowerCase() : '';
  const said = paragraphsOf(reply);
  const here = notes.player.me?.room ?? undefined;
  const move = MOVE.exec(typed);
  const refused = command !== undefined && isRefusal(said[0] ?? '');
  const arrived = !command || (move && !refused);
  const scene = view === undefined ? (arrived ? said : []) : paragraphsOf(view);
  const description = descriptionIn(scene, notes);
  const room = description ? idOf(description) : here;
  if (refused && room === here) return { narration: '', declined: true };

  // By path, the value that the notes should have. The last word on a path counts.
  const wanted = new Map<string, Json | undefined>();
  const place = (thing: string, at: string | undefined): unknown => wanted.set(`item.${idOf(thing)}`, at && { at });
  if (room && description) {
    if (!notes.room[room]) wanted.set(`room.${room}`, { name: description, exits: {} });
    if (here && move) wanted.set(`room.${here}.exits.${idOf(move[1] ?? move[2] ?? '')}`, room);
    wanted.set('player.me.room', room);
  }
  // A fresh look overrules what was remembered, since things move and rooms may look alike.
  for (const [id, { at }] of view && description ? Object.entries(notes.item) : []) {
    if (at === room) wanted.set(`item.${id}`, undefined);
  }
  const told = [...said, ...scene];
  const stated = told.flatMap(switchesIn);
  for (const thing of [...told.flatMap(thingsIn), ...stated.map(({ thing }) => thing)]) {
    if (room && thing && notes.item[idOf(thing)]?.at !== CARRIED) place(thing, room);
  }
  const [, verb = '', handled] = HANDLE.exec(typed) ?? [];
  if (handled && confirms(said[0] ?? '', verb)) {
    place(nounOf(handled), /^(?:eat|drink)/.test(verb) ? undefined : /^(?:drop|put)/.test(verb) ? room : CARRIED);
  }
  const [, phrase = '', word = '', target = ''] = SWITCH.exec(typed) ?? [];
  const switched = confirms(said[0] ?? '', phrase) ? switchOf(target, word) : [];
  for (const { thing, flag, on } of [...switched, ...stated])
    wanted.set(`flag.${idOf(thing)}-${flag}`, on || undefined);
  return { narration: '', changes: [...wanted].flatMap(([path, value]) => editOf(path, value, notes)) };
}

function paragraphsOf(text: string): string[] {
  // A short first line with no full stop is a room's title, and stands by itself.
  const titled = text
    .slice(0, MAX_TEXT)
    .trim()
    .replaceAll('\r', '')
    .replace(/^(.{0,39}[^.!?,\n])\n(?=\p{Lu})/u, '$1\n\n');
  const paragraphs = titled.split(/\n[ \t]*\n/).map((part) => part.slice(0, MAX_PARAGRAPH).replace(/\s+/g, ' ').trim());
  return paragraphs.filter(Boolean);
}

/** Only the first sentence names a room, since the rest often lists what comes and goes. */
function descriptionIn(paragraphs: string[], notes: Notes): string | undefined {
  const names = paragraphs.filter((paragraph) => !isAside(paragraph)).map(firstSentence);
  return names.find((name) => idOf(name) in notes.room) ?? names.find((name) => !/^there /i.test(name)) ?? names[0];
}

function editOf(path: string, value: Json | undefined, notes: Notes): Edit[] {
  if (value !== undefined) return [{ op: 'set', path, value }];
  const [type, id] = path.split('.') as ['item' | 'flag', string];
  return id in notes[type] ? [{ op: 'remove', path }] : [];
}

/** Long names are cut, so a hash keeps them apart. */
function idOf(name: string): string {
  const id = slug(name);
  return id && id.length < 40 ? id : `${[...id].slice(0, 32).join('')}-${hashText(name).toString(36).slice(-4)}`;
}
