import { printable } from '../../lib/text.ts';

/** HTML that is already escaped. */
export class Markup {
  readonly source: string;

  constructor(source: string) {
    this.source = source;
  }
}

export type Content = Markup | string | number | false | undefined | Content[];

/** A template that escapes all that is put into it, but for other templates. */
export function html(parts: TemplateStringsArray, ...contents: Content[]): Markup {
  let source = parts[0] ?? '';
  for (const [index, content] of contents.entries()) source += render(content) + parts[index + 1];
  return new Markup(source);
}

function render(content: Content): string {
  if (content instanceof Markup) return content.source;
  if (Array.isArray(content)) return content.map(render).join('');
  if (content === undefined || content === false) return '';
  if (typeof content === 'number') return String(content);
  return printable(String(content)).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}
