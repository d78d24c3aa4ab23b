const FENCE = /^(?:\s*(?:[-*+]|\d+[.)])\s)?\s*(`{3,}(?=[^`]*$)|~{3,})/;
const BLOCK_QUOTE = /^\s*(?:(?:[-*+]|\d+[.)])\s+)?>/;
const HIDDEN = /(?<![\\`])(?:<!--[\s\S]{0,5000}?-->|<(pre|blockquote)\b[\s\S]{0,5000}?<\/\1>)/gi;

export const LIST_ITEM = /^\s*(?:[-*+•]|\d{1,3}[.)])\s+/;

/** The lines that an agent says itself. Code blocks, block quotations and comments become blank lines. */
export function ownLines(content: string): string[] {
  let fence = '';
  let isAfterBlank = true;
  let isInList = false;
  const lines = content.replace(HIDDEN, '\n').split(/\r\n|[\n\r]/);
  const margin = lines.reduce((least, line) => (line.trim() ? Math.min(least, line.search(/\S/)) : least), Infinity);
  return lines.map((indented) => {
    const line = lines.length > 2 ? indented.slice(margin) : indented;
    const mark = FENCE.exec(line)?.[1] ?? '';
    if (fence || mark) {
      if (!fence) fence = mark;
      else if (mark.startsWith(fence) && line.trim() === mark) fence = '';
      return '';
    }
    if (isAfterBlank && !isInList && /^(?: {4}|\t)/.test(line)) return '';
    isAfterBlank = !line.trim();
    if (LIST_ITEM.test(line)) isInList = true;
    else if (/^\S/.test(line)) isInList = false;
    return BLOCK_QUOTE.test(line) ? '' : line;
  });
}

/** Headings, list items and paragraphs, each with its wrapped lines. */
export function blocksOf(content: string): string[] {
  const blocks: string[] = [];
  let isOpen = false;
  for (const line of ownLines(content)) {
    const standsAlone = /^\s*(?:#{1,6}\s|\||[-=*_]{3,}\s*$)/.test(line);
    const opensWithLabel = /^\s*\*\*[^*]+(?::\*\*|\*\*:)/.test(line);
    if (!line.trim()) isOpen = false;
    else if (isOpen && !standsAlone && !opensWithLabel && !LIST_ITEM.test(line))
      blocks.push(`${blocks.pop()}\n${line}`);
    else {
      blocks.push(line);
      isOpen = !standsAlone;
    }
  }
  return blocks;
}
