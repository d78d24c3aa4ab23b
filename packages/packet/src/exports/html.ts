/** Markup that is safe as it stands. Anything else that is put into a template is text, and is escaped. */
export class Html {
  constructor(readonly markup: string) {}
}

type Piece = Html | string | number | null | undefined | false | Piece[];

function markupOf(piece: Piece): string {
  if (piece instanceof Html) return piece.markup;
  if (Array.isArray(piece)) return piece.map(markupOf).join('');
  return piece || piece === 0 ? String(piece).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`) : '';
}

export const html = (markup: TemplateStringsArray, ...pieces: Piece[]): Html =>
  new Html(markup.map((text, index) => text + markupOf(pieces[index])).join(''));
