// Patterns for the keys and values of a state or an action.
import { wordsIn } from './words.ts';

/** Names for a place that may hold several rooms. */
export const BROAD_PLACE = /screen|view|page|map|floor|region/i;

/** The keys of a position, in order of preference. */
export const AXES = [['x', 'y', 'z'], ['x', 'y'], ['x', 'z'], ['row', 'col'], ['row', 'column'], ['r', 'c'], ['x']];

/** A flag that says that a thing is not worth walking to. */
export const GONE_FLAG = /^(?:dead|isDead|defeated|collected|taken|picked|done|opened|used|destroyed|visited)$/;

/** The keys that name a thing, in order of preference. */
export const NAME_KEYS = ['name', 'type', 'kind', 'species', 'label', 'title', 'text'];

/** Parameters whose number is an id. Elsewhere it is more often an amount or a coordinate. */
export const ENTITY_PARAM = /id$|target|entity|enemy|foe|npc|mob|unit|item|card|object/i;

/** Clocks, logs and connection ids, as words with spaces between them. */
export const BOOKKEEPING =
  /^(?:(?:server|game|wall|world|play|elapsed|current|last|total) )?(?:ticks?|timestamp|clock|uptime|elapsed|latency|ping|fps|frames?|now|rng|seed|nonce|chat|logs?|history|telemetry|debug|weather|wind speed|messages|time)(?: (?:ms|count|state|log|seconds))?$|^(?:session|connection|request|trace)(?: id)$|^(?:created|updated|started|saved) at$|^(?:turn|move|step|action)s? (?:count|counter|taken|number)$|^(?:turns|moves|steps)$/;

/** Numbers in a price list or a recipe that the player does not pay. */
export const NOT_A_COST = /sell|bid|yield|makes|output|time/i;

/** A number that says which part of a quest is under way. */
export const STAGE_KEY = /^(?:stage|step|phase)$/i;

// Words that say how a state is laid out, and not what the goal is.
export const LAYOUT_WORDS = new Set(
  wordsIn(
    'quest quests status complete completed done active available state player id name count type kind item items inventory finished log flags locked',
  ),
);

/** A key that does not say which thing it is about. */
export const GENERIC_KEY = /^(?:count|qty|quantity|amount|n|num|stack|id|name|type|kind|key|item|owned|length|\d+)$/i;

/** Where someone stands and looks, which changes all the time. */
export const POSE_PATH = /\.(?:pos|position|velocity|rotation)\.[xyz]$|\.(?:facing|yaw|pitch|angle|v[xyz])$/;

export const EMPTY_HAND = /^(?:null|none|)$/i;

/** The keys that identify a thing. */
export const ID_KEYS = ['id', 'uid', 'uuid', 'key'];

/** A path that ends in one axis of a position. */
export const COORDINATE = /(?:^|\.)(?:[xyz]|row|col|column)$/;

/** The parameters that hold a control's label. */
export const LABEL_PARAMS = new Set(['name', 'label', 'text', 'title']);

/** A key that holds an id, or counts them: `targetId`, `next_id`. */
export const ID_SUFFIX = /[a-z](?:Id|ID|_id)$/;
