const MAY_HAVE_MARKUP = /[*\\#>]|__|\]\(/;

/** The words of Markdown without its headings' marks, quote marks, emphasis and escapes. A link keeps its address. */
export function plainMarkdown(text: string): string {
  if (!MAY_HAVE_MARKUP.test(text)) return text;
  return text
    .replace(/^(?:#{1,6}|>) /gm, '')
    .replace(/(?<!\\)\*\*(?=[^\s*])((?:\\.|[^*\\]){1,2000})\*\*/g, '$1')
    .replace(/(?<![\w\\*])\*(?=[^\s*])([^*\n]{1,500})(?<![\s\\])\*(?![\w*])/g, '$1')
    .replace(/\[([^[\]\n]{1,200})\]\(((?:https?|mailto):[^\s()]{1,500})\)/g, (_, label, address) => {
      return label === address || address.startsWith('mailto:') ? label : `${label} (${address})`;
    })
    .replace(/\\([!-/:-@[\]^_`{-~])|\\$/gm, '$1');
}
