import { Lexer, type MarkedToken } from 'marked';
import type { Passage } from '../contract/doc.ts';
import { sentencesIn } from './english/words.ts';

/** Splits markdown, or plain text, into headings, sentences and table rows, in order. */
export function passagesIn(file: string, markdown: string): Passage[] {
  const passages: Passage[] = [];
  const add = (kind: Passage['kind'], text: string, table?: Pick<Passage, 'cells' | 'columns'>): void => {
    if (text.trim() !== '') passages.push({ file, kind, text: text.replace(/\s+/g, ' ').trim(), ...table });
  };
  const visit = (token: MarkedToken): void => {
    if (token.type === 'heading') add('heading', token.raw);
    else if (token.type === 'list') token.items.forEach(visit);
    else if (token.type === 'list_item' || token.type === 'blockquote') (token.tokens as MarkedToken[]).forEach(visit);
    else if (token.type === 'table') {
      const [header = '', _ruler, ...lines] = token.raw.split('\n');
      const columns = token.header.map(({ text }) => text);
      add('heading', header);
      for (const [index, row] of token.rows.entries())
        add('row', lines[index] ?? '', { columns, cells: row.map(({ text }) => text) });
    } else if (token.type === 'paragraph' || token.type === 'text' || token.type === 'code' || token.type === 'html') {
      for (const sentence of sentencesIn(token.text)) add('sentence', sentence);
    }
  };
  // Blocks only: a passage keeps its inline markup, so that it can be found in the file again.
  (new Lexer().blockTokens(markdown) as MarkedToken[]).forEach(visit);
  return passages;
}
