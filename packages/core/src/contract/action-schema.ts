import * as z from 'zod';
import type { Action } from './game.ts';
import { isAction } from './observation.ts';

export const actionSchema = z.custom<Action>(isAction, 'expected an action, with a string "kind"');
